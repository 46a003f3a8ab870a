// Package crd judges the schemas of CustomResourceDefinitions, and custom resources by them.
package crd

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

// Definition is the spec of an apiextensions.k8s.io/v1 CustomResourceDefinition. Its schemas, which run to megabytes,
// are only looked into on demand, once. It is safe for concurrent use.
type Definition struct {
	Group, Kind string
	Namespaced  bool
	Versions    []*Version

	cache *Cache
	walks func() []*schemaWalk
	// faults holds a func() []fault.Fault for each kube.Version.
	faults sync.Map
}

// Version is one version of a defined kind.
type Version struct {
	Name               string
	Served, Deprecated bool

	hasStatus bool
	// compiled holds numbers to their format, such as int32, and compiledLax does not.
	compiled, compiledLax func() (*validator, error)
}

// Serves reports whether a cluster that has the definition serves a kind.
func (d *Definition) Serves(apiVersion, kind string) bool {
	return d.Kind == kind && slices.ContainsFunc(d.Versions, func(v *Version) bool {
		return v.Served && apiVersion == d.Group+"/"+v.Name
	})
}

// SchemaFaults returns what a server of version v refuses in the definition's schemas. Nobody may change the result.
func (d *Definition) SchemaFaults(v kube.Version) []fault.Fault {
	judge, _ := d.faults.LoadOrStore(v, sync.OnceValue(func() []fault.Fault {
		var faults []fault.Fault
		for _, w := range d.walks() {
			faults = append(faults, d.cache.schemaFaults(w, v)...)
		}
		sortFaults(faults)
		return faults
	}))
	return judge.(func() []fault.Fault)()
}

// read tolerates a malformed spec, which is reported elsewhere.
func (c *Cache) read(spec map[string]any) *Definition {
	d := &Definition{
		Group:      data.At[string](spec, "group"),
		Kind:       data.At[string](spec, "names", "kind"),
		Namespaced: data.At[string](spec, "scope") != "Cluster",
		cache:      c,
	}
	var schemas []map[string]any
	for _, version := range data.At[[]any](spec, "versions") {
		schema := data.At[map[string]any](version, "schema", "openAPIV3Schema")
		schemas = append(schemas, schema)
		d.Versions = append(d.Versions, &Version{
			Name:        data.At[string](version, "name"),
			Served:      data.At[bool](version, "served"),
			Deprecated:  data.At[bool](version, "deprecated"),
			hasStatus:   data.At[map[string]any](version, "subresources")["status"] != nil,
			compiled:    sync.OnceValues(func() (*validator, error) { return compile(schema, true) }),
			compiledLax: sync.OnceValues(func() (*validator, error) { return compile(schema, false) }),
		})
	}
	d.walks = sync.OnceValue(func() []*schemaWalk { return walkSchemas(schemas) })
	return d
}

// Cache shares one Definition among the objects that share one spec, as a CRD's renders do when only its metadata
// differs. The zero Cache is ready, and safe for concurrent use.
type Cache struct {
	// bySpec is keyed by the identity of the spec's map.
	bySpec data.Cache[unsafe.Pointer, *Definition]
	parts  data.Cache[partKey, func() partVerdict]
}

// specWeight makes a Cache keep at most about 128 specs from being freed.
const specWeight = 128 << 10

// Definition returns what a CustomResourceDefinition's fields define. They must never change.
func (c *Cache) Definition(fields map[string]any) *Definition {
	spec := data.At[map[string]any](fields, "spec")
	return c.bySpec.Get(reflect.ValueOf(spec).UnsafePointer(), specWeight, func() *Definition { return c.read(spec) })
}
