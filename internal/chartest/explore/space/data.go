package space

import (
	"maps"
	"reflect"

	"github.com/chartest/chartest/internal/data"
)

// KindOf returns the kind of a type, which may be nil.
func KindOf(t reflect.Type) reflect.Kind {
	if t == nil {
		return reflect.Invalid
	}
	return t.Kind()
}

// IsEmpty reports whether "if" takes data for false.
func IsEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case map[string]any:
		return len(data) == 0
	}
	number, isNumber := NumberOf(data)
	return data == nil || data == "" || data == false || isNumber && number == 0
}

// IsUnset reports whether data is empty in the way that says nothing: unlike 0 and false.
func IsUnset(value any) bool {
	shape := data.ShapeOf(value)
	return IsEmpty(value) && shape != data.Boolean && shape != data.Number
}

// NumberOf returns the number that data is, if it is one.
func NumberOf(data any) (float64, bool) {
	switch data := data.(type) {
	case float64:
		return data, true
	case int64:
		return float64(data), true
	}
	return 0, false
}

// FirstMember returns the first item of a list, or the first entry of a map with its key.
func FirstMember(data any) (key string, member any, found bool) {
	if items, ok := data.([]any); ok && len(items) > 0 {
		return "", items[0], true
	}
	entries, _ := data.(map[string]any)
	for name := range entries {
		if !found || name < key {
			key, found = name, true
		}
	}
	return key, entries[key], found
}

// CloneMap returns a shallow copy of a map, or an empty map for anything else.
func CloneMap(data any) map[string]any {
	entries, _ := data.(map[string]any)
	if entries == nil {
		return map[string]any{}
	}
	return maps.Clone(entries)
}
