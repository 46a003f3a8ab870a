package data

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
)

// A Shape is one of JSON Schema's types, or a set of them joined with |.
type Shape uint8

// The shapes, in the order in which Names lists them.
const (
	String Shape = 1 << iota
	Integer
	Number
	Boolean
	Array
	Object
	Null

	// Unknown is the empty set.
	Unknown     Shape = 0
	Scalars           = String | Integer | Number | Boolean
	Collections       = Array | Object
)

var shapeNames = [...]string{"string", "integer", "number", "boolean", "array", "object", "null"}

// ShapeNamed returns the set of the shapes that JSON Schema calls by these names. Other names add nothing.
func ShapeNamed(names ...string) Shape {
	var set Shape
	for _, name := range names {
		if i := slices.Index(shapeNames[:], name); i >= 0 {
			set |= 1 << i
		}
	}
	return set
}

// ShapeOf returns the shape of a value as JSON has it, where every number is a Number.
func ShapeOf(value any) Shape {
	switch value.(type) {
	case nil:
		return Null
	case string:
		return String
	case int, int64, float64, json.Number:
		return Number
	case bool:
		return Boolean
	case []any:
		return Array
	case map[string]any:
		return Object
	}
	return Unknown
}

// NarrowShapeOf is ShapeOf, except that a whole number which fits in 64 bits is an Integer.
func NarrowShapeOf(value any) Shape {
	switch value := value.(type) {
	case int, int64:
		return Integer
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return Integer
		}
	case json.Number:
		if number, err := value.Float64(); err == nil {
			return NarrowShapeOf(number)
		}
	}
	return ShapeOf(value)
}

// Has reports whether s holds any of the given shapes.
func (s Shape) Has(some Shape) bool { return s&some != 0 }

// Beyond returns the shapes of s that other does not cover. A Number covers an Integer.
func (s Shape) Beyond(other Shape) Shape {
	if (s | other).Has(Number) {
		s &^= Integer
	}
	return s &^ other
}

// Names returns JSON Schema's name for each shape in s.
func (s Shape) Names() []string {
	var names []string
	for i, name := range shapeNames {
		if s.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

// String spells the set as in "string|integer".
func (s Shape) String() string { return strings.Join(s.Names(), "|") }
