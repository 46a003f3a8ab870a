package compat

import (
	"fmt"
	"reflect"
	"slices"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// sameViews reports whether two views ask the same of a value and of all that it holds.
func sameViews(a, b view) bool {
	return slices.EqualFunc(a.always, b.always, sameSchemas) && slices.EqualFunc(a.sometimes, b.sometimes, sameSchemas)
}

func sameSchemas(a, b *santhosh.Schema) bool {
	return equality{}.holds(reflect.ValueOf(a), reflect.ValueOf(b))
}

// An equality holds the pairs of schemas being compared. They count as equal
// when met again, which is what ends a recursive schema.
type equality map[[2]*santhosh.Schema]bool

// holds compares by reflection, so that no keyword can be forgotten.
func (e equality) holds(a, b reflect.Value) bool {
	if a.Kind() == reflect.Interface {
		a, b = a.Elem(), b.Elem()
	}
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		if first, ok := a.Interface().(*santhosh.Schema); ok {
			return e.schemas(first, b.Interface().(*santhosh.Schema))
		}
		if text, ok := a.Interface().(fmt.Stringer); ok {
			return text.String() == fmt.Sprint(b)
		}
		return e.holds(a.Elem(), b.Elem())
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if !e.holds(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Map:
		// Keys may be regular expressions, which are equal by their text.
		others := map[string]reflect.Value{}
		for key, value := range b.Seq2() {
			others[fmt.Sprint(key)] = value
		}
		for key, value := range a.Seq2() {
			if other, ok := others[fmt.Sprint(key)]; !ok || !e.holds(value, other) {
				return false
			}
		}
		return a.Len() == b.Len()
	}
	return a.Equal(b)
}

func (e equality) schemas(a, b *santhosh.Schema) bool {
	if e[[2]*santhosh.Schema{a, b}] {
		return true
	}
	e[[2]*santhosh.Schema{a, b}] = true
	notes := []string{"Location", "Title", "Description", "Default", "Comment", "ReadOnly", "WriteOnly", "Examples", "Deprecated"}
	for field, value := range reflect.ValueOf(a).Elem().Fields() {
		// The draft decides only whether a format is asserted.
		matters := field.IsExported() && !slices.Contains(notes, field.Name) && (field.Name != "Draft" || a.Format != "")
		if matters && !e.holds(value, reflect.ValueOf(b).Elem().FieldByIndex(field.Index)) {
			return false
		}
	}
	return true
}
