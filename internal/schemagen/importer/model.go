package importer

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
)

// shapes is a set of JSON types.
type shapes uint8

const (
	isString shapes = 1 << iota
	isInteger
	isNumber
	isBoolean
	isArray
	isObject

	scalars = isString | isInteger | isNumber | isBoolean
)

func shapeNames() []string {
	return []string{"string", "integer", "number", "boolean", "array", "object"}
}

// shapeNamed returns the shape that JSON Schema calls name, or none.
func shapeNamed(name string) shapes {
	if i := slices.Index(shapeNames(), name); i >= 0 {
		return 1 << i
	}
	return 0
}

func shapeOf(value any) shapes {
	if number, ok := value.(float64); ok && number == math.Trunc(number) {
		return isInteger
	}
	return shapeFor(usage.ShapeOf(value))
}

func shapeFor(shape usage.Shape) shapes {
	return [...]shapes{usage.Bool: isBoolean, usage.Number: isNumber, usage.String: isString, usage.List: isArray, usage.Map: isObject}[shape]
}

func (s shapes) has(some shapes) bool { return s&some != 0 }

// beyond returns the shapes of s that other does not cover. A number covers an integer.
func (s shapes) beyond(other shapes) shapes {
	if (s | other).has(isNumber) {
		s &^= isInteger
	}
	return s &^ other
}

// String spells the set as a tag does.
func (s shapes) String() string {
	var names []string
	for i, name := range shapeNames() {
		if s.beyond(0).has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ";")
}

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
	also shapes
	// flags are the keywords that loosen the type, and limits those that narrow it.
	flags  []string
	limits []limit
	// doubt says why the type is not exact.
	doubt string
	path  usage.Path
}

// The keywords of docs/schemas.md that loosen a type.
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
func loosest(s shapes, doubt string) *goType {
	switch s {
	case isObject:
		return collectionOf(reflect.Map, anything(doubt))
	case isArray:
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
func (t *goType) shapes() shapes {
	switch t.kind {
	case reflect.Slice:
		return isArray | t.also
	case reflect.Map, reflect.Struct:
		return isObject | t.also
	case reflect.Interface:
		if t.also == 0 {
			return scalars | isArray | isObject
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
