// Package kubetypes tells what the source of k8s.io/api says and reflection
// cannot: which type a name stands for, which strings an enum takes, which
// fields are required, and how lists are merged.
//
// Where the source leaves doubt the tables say nothing, because refusing a
// right value is worse than letting a wrong one in. They are built on first
// use, and every function is safe for concurrent use.
package kubetypes

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

//go:generate go run ../../../tools/kubetables tables_generated.go

var (
	enums       = sync.OnceValue(enumTable)
	required    = sync.OnceValue(requiredTable)
	mergedLists = sync.OnceValue(mergedListTable)

	// packages maps an import path and a name to a type.
	packages = sync.OnceValue(func() map[string]map[string]reflect.Type {
		byPath := map[string]map[string]reflect.Type{}
		add := func(path, name string, t reflect.Type) {
			if byPath[path] == nil {
				byPath[path] = map[string]reflect.Type{}
			}
			byPath[path][name] = t
		}
		for _, pointer := range typeTable() {
			t := reflect.TypeOf(pointer).Elem()
			add(t.PkgPath(), t.Name(), t)
		}
		for name, t := range aliasTable() {
			add(name[0], name[1], t)
		}
		return byPath
	})
)

// Lookup returns the type that the package at importPath exports under name.
// It knows all of k8s.io/api, and the types of k8s.io/apimachinery that hold
// data, such as metav1.LabelSelector, resource.Quantity and intstr.IntOrString.
func Lookup(importPath, name string) (reflect.Type, bool) {
	t, ok := packages()[importPath][name]
	return t, ok
}

// Names returns, sorted, the names that Lookup knows in a package.
func Names(importPath string) []string { return slices.Sorted(maps.Keys(packages()[importPath])) }

// Owns reports whether t is a named type of k8s.io/api or k8s.io/apimachinery.
func Owns(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), "k8s.io/api/") || strings.HasPrefix(t.PkgPath(), "k8s.io/apimachinery/")
}

// IsCustom reports whether t is a struct of a custom resource, as package customkind makes them. It has the fields of
// one version of a CRD, and no name.
func IsCustom(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.Name() == "" }

// Enum returns the values of a string type in the order of the source, or nil
// if the type is not a closed set: ResourceName and SecretType have constants,
// yet take other strings too.
//
// The empty string is never listed. A server reads it as "not set" in a field
// that is no pointer, so there it is legal unless the field is required.
func Enum(t reflect.Type) []string {
	return words(enums()[t])
}

// Required returns the JSON names of the fields that a struct cannot do
// without, including those of the structs inlined in it. A field whose zero
// value a server accepts is left out, even if OpenAPI calls it required.
func Required(t reflect.Type) []string {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for field := range t.Fields() {
		if tag := jsonfield.ReadTag(field.Tag); tag.Inlines(field.Anonymous) {
			names = append(names, Required(field.Type)...)
		} else if IsCustom(t) && len(tag.Options) == 0 {
			names = append(names, tag.Name)
		}
	}
	return append(names, words(required()[t])...)
}

// ListKeys reports whether server-side apply merges a field of a struct, or of one inlined in it, item by item, and
// returns the keys that tell the items apart. A set has none.
func ListKeys(t reflect.Type, field reflect.StructField) (keys []string, isMerged bool) {
	if above := field.Index[:len(field.Index)-1]; len(above) > 0 {
		t = t.FieldByIndex(above).Type
	}
	for list := range strings.SplitSeq(mergedLists()[t], "|") {
		if keys, found := strings.CutPrefix(list, field.Name+"="); found {
			return strings.FieldsFunc(keys, func(r rune) bool { return r == ',' }), true
		}
	}
	return nil, false
}

// JSONTypes returns what a field of type t holds, in the words of JSON Schema.
// It returns nil for a type that holds anything.
func JSONTypes(t reflect.Type) []string {
	if t.Kind() == reflect.Pointer {
		return JSONTypes(t.Elem())
	}
	if form := kubefield.FormOf(t); form != "" {
		return form.JSONTypes()
	}
	switch kind := t.Kind(); {
	case kind == reflect.String || t == reflect.TypeFor[[]byte]():
		return []string{"string"}
	case kind == reflect.Bool:
		return []string{"boolean"}
	case reflect.Int <= kind && kind <= reflect.Uint64:
		return []string{"integer"}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return []string{"number"}
	case kind == reflect.Slice:
		return []string{"array"}
	case kind == reflect.Map, kind == reflect.Struct && Owns(t), IsCustom(t):
		return []string{"object"}
	}
	return nil
}

func words(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, "|")
}
