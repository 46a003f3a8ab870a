package space

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
)

// A Schema is what values.schema.json says of one value. It only guides the choice of values, which the real
// validator judges when they are rendered.
type Schema struct {
	parts jsonschema.View
	// hasExceptions says that values pass which the parts do not describe.
	hasExceptions bool
}

func schemaOf(v jsonschema.View) Schema {
	return Schema{parts: v.Described(), hasExceptions: len(v.Only(jsonschema.Exception)) > 0}
}

func (h Schema) property(name string) Schema { return schemaOf(h.parts.Named(name)) }

func (h Schema) member() Schema { return schemaOf(append(h.parts.Item(0), h.parts.Entries()...)) }

// isScalar reports whether the schema names types, and no list or map among them.
func (h Schema) isScalar() bool {
	shapes := h.shapes()
	return len(shapes) > 0 && slices.Max(shapes) < data.Array
}

// isClosed reports whether a map can have no keys but those that the schema lists.
func (h Schema) isClosed() bool {
	return h.parts.IsClosed() && !h.parts.Any(func(n *jsonschema.Node) bool { return len(n.PatternProperties) > 0 })
}

// required returns keys that are enough: those that are always required, and those of the first alternative with any.
func (h Schema) required() []string {
	var keys, first []string
	for _, part := range h.parts {
		if part.Role == jsonschema.Always {
			keys = append(keys, part.Required...)
		} else if first == nil {
			first = part.Required
		}
	}
	return append(keys, first...)
}

// Requires reports whether a map needs the key.
func (h Schema) Requires(name string) bool { return slices.Contains(h.required(), name) }

func (h Schema) constants() []any {
	return slices.DeleteFunc(h.parts.Choices(), func(value any) bool { return value == nil })
}

func (h Schema) shapes() []data.Shape {
	var shapes []data.Shape
	for _, name := range h.parts.Types() {
		switch shape := data.ShapeNamed(name); shape {
		case data.Null, data.Unknown:
		case data.Integer:
			shapes = append(shapes, data.Number)
		default:
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// Allows reports whether a value suits all parts that always apply, and one of the alternatives that name a type.
func (h Schema) Allows(value any) bool {
	if value == nil {
		return true
	}
	if h.parts.Only(jsonschema.Always).Any(func(n *jsonschema.Node) bool { return !suits(n, value) }) {
		return false
	}
	alternatives := slices.DeleteFunc(h.parts.Only(jsonschema.Alternative), func(p jsonschema.Part) bool {
		return len(p.Types)+len(p.Enum)+len(p.Const) == 0
	})
	if h.hasExceptions || len(alternatives) == 0 {
		return true
	}
	return alternatives.Any(func(n *jsonschema.Node) bool { return suits(n, value) })
}

// suits reports whether a value is of a node's type, among its choices and within its bounds.
func suits(n *jsonschema.Node, value any) bool {
	shape := data.ShapeOf(value)
	if number, isNumber := NumberOf(value); isNumber {
		if low, err := n.Minimum.Float64(); err == nil && number < low {
			return false
		}
		if high, err := n.Maximum.Float64(); err == nil && number > high {
			return false
		}
		value = number
	}
	if choices := slices.Concat(n.Enum, n.Const); len(choices) > 0 && shape.Has(data.Scalars) {
		return slices.Contains(choices, value)
	}
	return n.MayBe(shape)
}

// sample returns the least that a list or map needs to meet the schema, or nil if the schema says too little.
func (h Schema) sample(k *Knob, name string, depth int) any {
	if constants := h.constants(); len(constants) > 0 {
		return constants[0]
	}
	shapes := h.shapes()
	if len(shapes) == 0 || depth == 0 {
		return nil
	}
	switch shapes[0] {
	case data.Array:
		if item := h.member().sample(k, name, depth-1); item != nil {
			return []any{item}
		}
	case data.Object:
		entries := map[string]any{}
		for _, field := range h.required() {
			entries[field] = h.property(field).sample(k, field, depth-1)
		}
		if len(entries) > 0 {
			return entries
		}
		if entry := h.member().sample(k, name, depth-1); entry != nil {
			return map[string]any{k.Label: entry}
		}
	default:
		return k.scalar(shapes[0], name)
	}
	return nil
}

// HasMistypedDefault reports whether the default is set, and of a type that the schema refuses.
func (k *Knob) HasMistypedDefault() bool {
	shapes := k.Schema.shapes()
	return !IsUnset(k.Base) && len(shapes) > 0 && !slices.Contains(shapes, data.ShapeOf(k.Base)) && !k.Schema.Allows(k.Base)
}

// asSchemaWants returns a flag or a number as text, if the schema takes only that and the default is none.
func (k *Knob) asSchemaWants(value any) any {
	_, hasText := k.Base.(string)
	wantsText := slices.Equal(k.Schema.shapes(), []data.Shape{data.String})
	if hasText || !wantsText || !k.Declared || !data.ShapeOf(value).Has(data.Boolean|data.Number) {
		return value
	}
	if number, isNumber := NumberOf(value); isNumber {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// IsForbidden reports whether the schema refuses the key, or one above it, as it does those that templates set for their helpers.
func (k *Knob) IsForbidden() bool {
	for ; k.Parent != nil; k = k.Parent {
		if k.IsField() && !k.Declared && k.Parent.Schema.parts.IsClosed() && !k.Parent.Schema.parts.Declares(k.Name) {
			return true
		}
	}
	return false
}

func (k *Knob) learnSchema(h Schema) {
	if len(h.parts) == 0 {
		return
	}
	k.Schema = h
	for _, part := range h.parts {
		for _, example := range part.Examples {
			k.learn(example)
		}
	}
	for _, field := range k.Fields {
		field.learnSchema(h.property(field.Name))
	}
	if k.Elem == nil {
		return
	}
	// The first entry of a map stands for all, so what the schema says of its key goes for the item.
	name, _, _ := FirstMember(k.Base)
	if keys := h.parts.Keys(); name == "" && h.isClosed() && len(keys) > 0 {
		name = slices.Min(keys)
	}
	own := h.property(name)
	if len(own.parts) == 0 {
		k.Elem.learnSchema(h.member())
		return
	}
	k.Elem.learnSchema(own)
	if k.Key != nil {
		k.Key.learnSchema(schemaOf(jsonschema.ViewOf(&jsonschema.Node{Enum: []any{name}})))
	}
}

// describesContent reports whether the schema says more of a block than that it holds strings.
func (h Schema) describesContent() bool {
	member := h.member()
	return len(h.required())+len(member.required())+len(member.constants()) > 0
}
