package importer

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// shapeOf returns the shape that a value asks of its type. Null asks for none.
func shapeOf(value any) data.Shape { return data.NarrowShapeOf(value) &^ data.Null }

// inTag spells a set of shapes as a tag does.
func inTag(s data.Shape) string { return strings.Join(s.Beyond(data.Unknown).Names(), ";") }

// A goType is the type of one key, together with what its tag adds.
type goType struct {
	// base is a predeclared type or one of Kubernetes. A struct embeds it. It is nil for
	// a list or map that has an elem, for a struct that embeds nothing, and for any.
	base reflect.Type
	// kind is reflect.Slice or reflect.Map if there is an elem, reflect.Struct
	// for a type that the file declares, reflect.Interface for any, and else zero.
	kind   reflect.Kind
	elem   *goType
	fields []*field

	// also is the shapes that are accepted besides. For any, it is all that are, if they are known.
	also data.Shape
	// flags are the keywords that loosen the type, and limits those that narrow it.
	flags  []string
	limits []limit
	// doubt says why the type is not exact.
	doubt string
	path  data.Path
}

// The keywords of docs/reference/tags.md that loosen a type.
const (
	flagEmpty   = "empty"
	flagOpen    = "open"
	flagPartial = "partial"
	flagQuoted  = "quoted"
	flagTpl     = "tpl"
)

// A limit is a keyword that narrows a type.
type limit struct {
	keyword string
	values  []string
	// carried means that it comes from the existing schema.
	carried bool
}

// otherKeys is the key of an inline map, which takes the keys that no other field names.
const otherKeys = "\x00"

type field struct {
	key string
	doc []string
	typ *goType
	// pointer is set where the zero value differs from leaving the key out.
	pointer  bool
	required bool
}

func basic[T any]() *goType { return &goType{base: reflect.TypeFor[T]()} }

func anything(doubt string) *goType { return &goType{kind: reflect.Interface, doubt: doubt} }

func collectionOf(kind reflect.Kind, elem *goType) *goType { return &goType{kind: kind, elem: elem} }

// loosest returns the type that holds every value of these shapes.
func loosest(s data.Shape, doubt string) *goType {
	switch s {
	case data.Object:
		return collectionOf(reflect.Map, anything(doubt))
	case data.Array:
		return collectionOf(reflect.Slice, anything(doubt))
	}
	return anything(doubt)
}

func (t *goType) flag(name string, on bool) *goType {
	if on && !slices.Contains(t.flags, name) {
		t.flags = append(t.flags, name)
	}
	return t
}

// hasFlag reports whether the type, or what it holds as a list or map, has a flag.
func (t *goType) hasFlag(name string) bool {
	if t == nil {
		return false
	}
	return slices.Contains(t.flags, name) || t.elem.hasFlag(name)
}

func (t *goType) unflag(name string) {
	t.flags = slices.DeleteFunc(t.flags, func(flag string) bool { return flag == name })
}

func (t *goType) limit(keyword string, values ...string) {
	t.limits = append(t.limits, limit{keyword: keyword, values: values})
}

func (t *goType) field(key string) *field {
	if i := slices.IndexFunc(t.fields, func(f *field) bool { return f.key == key }); i >= 0 {
		return t.fields[i]
	}
	return nil
}

// innermost returns the type within any lists and maps.
func (t *goType) innermost() *goType {
	for t.elem != nil {
		t = t.elem
	}
	return t
}

// shapes returns what the type accepts, apart from its flags.
func (t *goType) shapes() data.Shape {
	switch t.kind {
	case reflect.Slice:
		return data.Array | t.also
	case reflect.Map, reflect.Struct:
		return data.Object | t.also
	case reflect.Interface:
		if t.also == 0 {
			return data.Scalars | data.Collections
		}
		return t.also
	}
	return shapesOfType(t.base) | t.also
}

// reason returns the doubt about a type or about what it holds.
func (t *goType) reason() string {
	if t.doubt == "" && t.elem != nil {
		return t.elem.reason()
	}
	return t.doubt
}

// count returns how many keys beneath a struct are typed, and how many open.
func (t *goType) count() (typed, open int) {
	for _, f := range t.fields {
		inner := f.typ.innermost()
		if f.typ.reason() != "" {
			open++
		} else if len(inner.fields) == 0 {
			typed++
		}
		moreTyped, moreOpen := inner.count()
		typed, open = typed+moreTyped, open+moreOpen
	}
	return typed, open
}
