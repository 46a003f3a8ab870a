// Package jsonfield reads the keys that the fields of a Go struct have in JSON.
package jsonfield

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Tag is what a field's json tag says or, if it has none, its yaml tag.
type Tag struct {
	// Name is empty if the tag gives none.
	Name    string
	Options []string
	// Skipped is set by the tag "-".
	Skipped bool
}

// ReadTag reads the tags of a field.
func ReadTag(tags reflect.StructTag) Tag {
	text, hasJSON := tags.Lookup("json")
	if !hasJSON {
		text = tags.Get("yaml")
	}
	parts := strings.Split(text, ",")
	return Tag{Name: parts[0], Options: parts[1:], Skipped: text == "-"}
}

// Inlines reports whether the field has no key of its own, so that what it holds stands beside its siblings.
func (t Tag) Inlines(isEmbeddedStruct bool) bool {
	if t.Name != "" {
		return false
	}
	return isEmbeddedStruct || slices.Contains(t.Options, "inline")
}

// cache holds the result of Of for each type.
var cache sync.Map

// Of returns the fields of a struct that tags name, by those names, with the fields of the structs inlined in it.
// The map is shared, and must not be changed.
func Of(t reflect.Type) map[string]reflect.StructField {
	if cached, ok := cache.Load(t); ok {
		return cached.(map[string]reflect.StructField)
	}
	fields := map[string]reflect.StructField{}
	for field := range t.Fields() {
		tag := ReadTag(field.Tag)
		if field.Type.Kind() == reflect.Struct && tag.Inlines(field.Anonymous) {
			for name, inner := range Of(field.Type) {
				if _, hidden := fields[name]; !hidden {
					inner.Index = slices.Concat(field.Index, inner.Index)
					fields[name] = inner
				}
			}
		} else if tag.Name != "" && !tag.Skipped {
			fields[tag.Name] = field
		}
	}
	cache.Store(t, fields)
	return fields
}
