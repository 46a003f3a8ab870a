// Package crd judges the schemas of CustomResourceDefinitions, and custom resources by them.
package crd

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
)

// Definition is the spec of an apiextensions.k8s.io/v1 CustomResourceDefinition. Its schemas, which run to megabytes,
// are only looked into on demand, once. It is safe for concurrent use.
type Definition struct {
	Group, Kind string
	Namespaced  bool
	Versions    []*Version

	faults func() []fault.Fault
}

// Version is one version of a defined kind.
type Version struct {
	Name               string
	Served, Deprecated bool

	hasStatus bool
	compiled  func() (*validator, error)
}

// SchemaFaults returns what is wrong in the definition's schemas. Nobody may change the result.
func (d *Definition) SchemaFaults() []fault.Fault {
	return d.faults()
}

// read tolerates a malformed spec, which is reported elsewhere.
func read(spec map[string]any) *Definition {
	d := &Definition{
		Group:      data.At[string](spec, "group"),
		Kind:       data.At[string](spec, "names", "kind"),
		Namespaced: data.At[string](spec, "scope") != "Cluster",
	}
	var schemas []map[string]any
	for _, version := range data.At[[]any](spec, "versions") {
		schema := data.At[map[string]any](version, "schema", "openAPIV3Schema")
		schemas = append(schemas, schema)
		d.Versions = append(d.Versions, &Version{
			Name:       data.At[string](version, "name"),
			Served:     data.At[bool](version, "served"),
			Deprecated: data.At[bool](version, "deprecated"),
			hasStatus:  data.At[map[string]any](version, "subresources")["status"] != nil,
			compiled:   sync.OnceValues(func() (*validator, error) { return compile(schema) }),
		})
	}
	d.faults = sync.OnceValue(func() []fault.Fault { return schemaFaults(schemas) })
	return d
}

// Cache shares one Definition among the objects that share one spec, as a CRD's renders do when only its metadata
// differs. The zero Cache is ready, and safe for concurrent use.
type Cache struct {
	// bySpec is keyed by the identity of the spec's map.
	bySpec data.Cache[unsafe.Pointer, *Definition]
}

// specWeight makes a Cache keep at most about 128 specs from being freed.
const specWeight = 128 << 10

// Definition returns what a CustomResourceDefinition's fields define. They must never change.
func (c *Cache) Definition(fields map[string]any) *Definition {
	spec := data.At[map[string]any](fields, "spec")
	return c.bySpec.Get(reflect.ValueOf(spec).UnsafePointer(), specWeight, func() *Definition { return read(spec) })
}
