// Package gotype describes Go types as far as a schema needs them, in one form
// whether they were compiled in or read as source.
//
// Package reflect cannot build named or recursive types, and knows nothing of
// comments, constants or positions; hence a form of our own.
//
// The files that Portable holds are also built into a program in the user's module.
// They keep to Go 1.22, and import only the standard library and invopop.
package gotype

import (
	"reflect"
	"slices"
	"strings"
)

// A Type is a Go type. Types refer to each other, and may do so in a cycle.
type Type struct {
	// Kind is reflect.Invalid for a type that could not be worked out, and Problem says why.
	// With another Kind, the Problem is only with its constants.
	Kind    reflect.Kind
	Problem string

	// PkgPath and Name are empty unless the type is declared. The Name of a
	// generic type ends with its arguments in brackets.
	PkgPath, Name string
	// Pos is "file:line", and empty without source.
	Pos, Doc string
	// Markers are the type's own, and then those of the types that it is declared as.
	Markers []Marker
	// Unheeded is set on the type that was asked for. It holds the markers of aliases that can have none.
	Unheeded []AliasMarkers

	Key, Elem *Type `json:"-"`
	Len       int
	Fields    []Field
	// Constants are the strings or json.Numbers that make the type an enum.
	Constants []any
	// Strays seem to be meant as further Constants.
	Strays []Stray
	// Methods are those that the type or a pointer to it has, among JSONMethods.
	Methods []string
	// Hooks is nil unless the type has such methods and they have been run.
	Hooks *Hooks
	// Local marks a type from an imported package of the user's own module or workspace, or from a folder that
	// replaces a module.
	Local bool
	// Compiled is nil for a type that was read as source.
	Compiled reflect.Type `json:"-"`
	// Like is the built-in type that this one is declared as, as in "type Sidecar corev1.Container".
	Like *Type `json:"-"`
}

// A Marker is a line of a comment such as +optional. Its Text starts after the plus.
type Marker struct {
	Text, Pos string
	// Trailing says that it follows the declaration on its line, where controller-gen does not look.
	Trailing bool
}

// AliasMarkers are the markers on the declaration of an alias.
type AliasMarkers struct {
	Alias   string
	Markers []Marker
}

// A Stray is a constant that is left out of an enum.
type Stray struct{ Name, Pos, Why string }

// A Field is a field of a struct. Its Type is nil unless NeedsType.
type Field struct {
	Name               string
	Pos, Doc           string
	Tag                reflect.StructTag
	Markers            []Marker
	Embedded, Exported bool
	Type               *Type `json:"-"`
}

// NeedsType reports whether the field's type bears on the schema. That of a blank field does if it narrows another.
func (f Field) NeedsType() bool {
	return f.Exported || f.Embedded || (f.Name == "_" && strings.Contains(f.Tag.Get("jsonschema"), "narrows="))
}

// JSONMethods lists the methods by which a type takes its JSON form, or its
// schema, into its own hands.
func JSONMethods() []string {
	return append(hookMethods(), "UnmarshalJSON", "MarshalJSON", "UnmarshalText", "MarshalText")
}

// Has reports whether t has one of JSONMethods.
func (t *Type) Has(method string) bool { return slices.Contains(t.Methods, method) }

// BaseName is Name without type arguments.
func (t *Type) BaseName() string {
	name, _, _ := strings.Cut(t.Name, "[")
	return name
}

// Target returns the type behind any pointers.
func (t *Type) Target() *Type {
	for seen := []*Type{}; t.Kind == reflect.Pointer; t = t.Elem {
		if slices.Contains(seen, t) {
			return &Type{Problem: t.Name + " points to itself"}
		}
		seen = append(seen, t)
	}
	return t
}

// A Compiled turns compiled types into Types, each of them once.
type Compiled map[reflect.Type]*Type

// Of describes a compiled type, and runs its hooks. Only Kubernetes' enums get their Constants.
func (c Compiled) Of(from reflect.Type) *Type {
	if t, ok := c[from]; ok {
		return t
	}
	t := &Type{Kind: from.Kind(), Compiled: from}
	c[from] = t
	if from.PkgPath() != "" {
		t.PkgPath, t.Name = from.PkgPath(), from.Name()
	}
	t.Methods, t.Constants = MethodsOf(from), builtInConstants(from)
	switch from.Kind() {
	case reflect.Pointer, reflect.Slice:
		t.Elem = c.Of(from.Elem())
	case reflect.Array:
		t.Elem, t.Len = c.Of(from.Elem()), from.Len()
	case reflect.Map:
		t.Key, t.Elem = c.Of(from.Key()), c.Of(from.Elem())
	case reflect.Struct:
		for i := range from.NumField() {
			f := from.Field(i)
			field := Field{Name: f.Name, Tag: f.Tag, Embedded: f.Anonymous, Exported: f.IsExported()}
			if field.NeedsType() {
				field.Type = c.Of(f.Type)
			}
			t.Fields = append(t.Fields, field)
		}
	}
	if t.HasHook() {
		t.Hooks = c.runHooks(from)
	}
	return t
}

// MethodsOf returns which of JSONMethods a compiled type, or a pointer to it, has.
func MethodsOf(t reflect.Type) []string {
	pointer := reflect.PointerTo(t)
	return slices.DeleteFunc(JSONMethods(), func(name string) bool {
		_, ok := pointer.MethodByName(name)
		return !ok
	})
}

// Basic returns the predeclared boolean, string, integer or float type of a kind, or nil.
func Basic(kind reflect.Kind) reflect.Type {
	for _, zero := range []any{
		false, "", float32(0), float64(0),
		int(0), int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	} {
		if basic := reflect.TypeOf(zero); basic.Kind() == kind {
			return basic
		}
	}
	return nil
}
