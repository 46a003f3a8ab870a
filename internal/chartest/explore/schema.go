package explore

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// A schemaHint is what values.schema.json says of one value. It only guides
// the choice of values, which the real validator judges when they are rendered,
// so it reads allOf, anyOf and oneOf alike: as more that may be said.
type schemaHint struct {
	document map[string]any
	parts    []map[string]any
}

func parseSchema(text []byte) schemaHint {
	var h schemaHint
	if json.Unmarshal(text, &h.document) != nil {
		return schemaHint{}
	}
	return h.at(h.document)
}

// at returns the hint of the subschemas, with those that they refer to.
func (h schemaHint) at(subschemas ...any) schemaHint {
	const maxParts = 32
	found := schemaHint{document: h.document}
	for i := 0; i < len(subschemas) && i < maxParts; i++ {
		part, ok := subschemas[i].(map[string]any)
		if !ok {
			continue
		}
		found.parts = append(found.parts, part)
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			more, _ := part[keyword].([]any)
			subschemas = append(subschemas, more...)
		}
		if ref, _ := part["$ref"].(string); strings.HasPrefix(ref, "#/") {
			var target any = h.document
			for step := range strings.SplitSeq(ref[2:], "/") {
				entries, _ := target.(map[string]any)
				target = entries[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
			}
			subschemas = append(subschemas, target)
		}
	}
	return found
}

// all returns the values of a keyword. One that is a list gives its items.
func (h schemaHint) all(keyword string) []any {
	var found []any
	for _, part := range h.parts {
		if items, ok := part[keyword].([]any); ok {
			found = append(found, items...)
		} else if value, ok := part[keyword]; ok {
			found = append(found, value)
		}
	}
	return found
}

func (h schemaHint) property(name string) schemaHint {
	var subschemas []any
	for _, properties := range h.all("properties") {
		entries, _ := properties.(map[string]any)
		subschemas = append(subschemas, entries[name])
	}
	return h.at(subschemas...)
}

func (h schemaHint) member() schemaHint {
	return h.at(append(h.all("items"), h.all("additionalProperties")...)...)
}

// isScalar reports whether the schema names types, and no list or map among them.
func (h schemaHint) isScalar() bool {
	shapes := h.shapes()
	return len(shapes) > 0 && slices.Max(shapes) < data.Array
}

// isClosed reports whether a map can have no keys but those that the schema lists.
func (h schemaHint) isClosed() bool {
	return slices.Contains(h.all("additionalProperties"), any(false)) && len(h.all("patternProperties")) == 0
}

func (h schemaHint) lists(name string) bool {
	return slices.ContainsFunc(h.all("properties"), func(properties any) bool { return data.At[any](properties, name) != nil })
}

func (h schemaHint) firstProperty() (name string) {
	if properties := h.all("properties"); len(properties) > 0 {
		name, _, _ = firstMember(properties[0])
	}
	return name
}

func (h schemaHint) requires(name string) bool { return slices.Contains(h.all("required"), any(name)) }

func (h schemaHint) constants() []any {
	return slices.DeleteFunc(append(h.all("enum"), h.all("const")...), func(data any) bool { return data == nil })
}

func (h schemaHint) shapes() []data.Shape {
	var shapes []data.Shape
	for _, name := range h.all("type") {
		name, _ := name.(string)
		shape := map[string]data.Shape{
			"boolean": data.Boolean, "integer": data.Number, "number": data.Number,
			"string": data.String, "array": data.Array, "object": data.Object,
		}[name]
		if shape != data.Unknown {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// allows reports whether data is of a type, and within the bounds, that the schema names.
func (h schemaHint) allows(value any) bool {
	shape := data.ShapeOf(value)
	if shapes := h.shapes(); value != nil && len(shapes) > 0 && !slices.Contains(shapes, shape) {
		return false
	}
	if enum := h.all("enum"); len(enum) > 0 && len(h.parts) == 1 && value != nil && !shape.Has(data.Collections) {
		return slices.Contains(enum, value)
	}
	number, isNumber := numberOf(value)
	beyond := func(keyword string, sign float64) bool {
		return slices.ContainsFunc(h.all(keyword), func(bound any) bool {
			limit, ok := numberOf(bound)
			return ok && sign*number > sign*limit
		})
	}
	return !isNumber || !beyond("minimum", -1) && !beyond("maximum", 1)
}

// sample returns the least that a list or map needs to meet the schema, or nil if the schema says too little.
func (h schemaHint) sample(k *knob, name string, depth int) any {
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
		for _, required := range h.all("required") {
			if field, ok := required.(string); ok {
				entries[field] = h.property(field).sample(k, field, depth-1)
			}
		}
		if len(entries) > 0 {
			return entries
		}
		if entry := h.member().sample(k, name, depth-1); entry != nil {
			return map[string]any{k.label: entry}
		}
	default:
		return k.scalar(shapes[0], name)
	}
	return nil
}

// isForbidden reports whether the schema refuses the key, or one above it, as it does those that templates set for their helpers.
func (k *knob) isForbidden() bool {
	for ; k.parent != nil; k = k.parent {
		if k.isField() && !k.declared && k.parent.schema.isClosed() && !k.parent.schema.lists(k.name) {
			return true
		}
	}
	return false
}

func (k *knob) learnSchema(h schemaHint) {
	if len(h.parts) == 0 {
		return
	}
	k.schema = h
	for _, example := range h.all("examples") {
		k.learn(example)
	}
	for _, field := range k.fields {
		field.learnSchema(h.property(field.name))
	}
	if k.elem == nil {
		return
	}
	// The first entry of a map stands for all, so what the schema says of its key goes for the item.
	name, _, _ := firstMember(k.base)
	if name == "" && h.isClosed() {
		name = h.firstProperty()
	}
	own := h.property(name)
	if len(own.parts) == 0 {
		k.elem.learnSchema(h.member())
		return
	}
	k.elem.learnSchema(own)
	if k.key != nil {
		k.key.learnSchema(h.at(map[string]any{"enum": []any{name}}))
	}
}
