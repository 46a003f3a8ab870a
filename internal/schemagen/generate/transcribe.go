package generate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/jsonschema"
)

var notInName = regexp.MustCompile(`[^\w.-]`)

// A transcriber writes a library's schema, of whatever draft, as draft-07 nodes that mean the same.
type transcriber struct {
	library string
	// definitions are the chart's own, and then those that the library's references lead to.
	definitions properties
	names       map[*jsonschema.Node]string
	err         error
}

// inlined is schema for a node whose keys are not required where supplied has them. A definition serves other
// places too, so it is written out here.
func (t *transcriber) inlined(from *jsonschema.Node, supplied map[string]any) node {
	if from.IsBoolean {
		if from.Refuses {
			return node{"not": node{}}
		}
		return node{}
	}
	n := t.notes(from)
	t.checkKeywords(from)
	for _, target := range from.Targets {
		if len(supplied) > 0 {
			n.require(t.inlined(target, supplied))
		} else {
			n.require(node{"$ref": t.define(target)})
		}
	}
	for _, part := range from.AllOf {
		n.require(t.inlined(part, supplied))
	}
	t.addScalars(n, from)
	t.addObject(n, from, supplied)
	t.addSubschemas(n, from)
	// A reference that stands alone needs no allOf around it.
	if all, _ := n["allOf"].([]node); len(from.Keywords()) == 1 && len(all) == 1 && from.Targets != nil {
		delete(n, "allOf")
		return all[0].withAll(n)
	}
	return n
}

func (t *transcriber) schema(from *jsonschema.Node) node { return t.inlined(from, nil) }

// addSubschemas goes in a fixed order, since the first definition of a name keeps it.
func (t *transcriber) addSubschemas(n node, from *jsonschema.Node) {
	single := map[string]*jsonschema.Node{"not": from.Not, "if": from.If, "then": from.Then, "else": from.Else,
		"propertyNames": from.PropertyNames, "contains": from.Contains, "items": from.Items}
	if from.Tuple != nil {
		single["items"], single["additionalItems"] = nil, from.Items
	}
	for _, keyword := range sortedKeys(single) {
		if child := single[keyword]; child != nil {
			n[keyword] = t.schema(child)
		}
	}
	lists := map[string][]*jsonschema.Node{"anyOf": from.AnyOf, "oneOf": from.OneOf, "items": from.Tuple}
	for _, keyword := range sortedKeys(lists) {
		var schemas []node
		for _, child := range lists[keyword] {
			schemas = append(schemas, t.schema(child))
		}
		if schemas != nil {
			n[keyword] = schemas
		}
	}
}

func (t *transcriber) notes(from *jsonschema.Node) node {
	n := node(from.Extras())
	for keyword, text := range map[string]string{"title": from.Title, "description": from.Description} {
		if text != "" {
			n[keyword] = text
		}
	}
	if from.Comment != "" && from.Pointer != "" {
		n["$comment"] = from.Comment
	}
	if from.Deprecated {
		n["deprecated"] = true
	}
	if from.Default != nil {
		n["default"] = from.Default
	}
	if from.Examples != nil {
		n["examples"] = from.Examples
	}
	return n
}

// checkKeywords fails on a rule that would be lost.
func (t *transcriber) checkKeywords(from *jsonschema.Node) {
	if from.Ref != "" && from.Targets == nil {
		t.err = cmp.Or(t.err, fmt.Errorf("its schema refers to %s; copy what it needs into that schema", from.Ref))
	}
	for _, keyword := range from.Keywords() {
		// At the top, the chart decides which keys are let in.
		if keyword == "unevaluatedProperties" && from.Pointer == "" {
			continue
		}
		if slices.Contains([]string{"unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains"}, keyword) {
			t.err = cmp.Or(t.err, fmt.Errorf("its schema has %s at #%s, which draft-07 cannot say", keyword, from.Pointer))
		}
	}
}

func (t *transcriber) addScalars(n node, from *jsonschema.Node) {
	if from.Types != nil {
		n["type"] = types(from.Types)
	}
	if len(from.Enum) > 0 {
		n["enum"] = from.Enum
	} else if from.Enum != nil {
		// Draft-07 has no empty enum.
		n.require(node{"not": node{}})
	}
	if from.Const != nil {
		n["const"] = from.Const[0]
	}
	if from.Pattern != "" {
		n["pattern"] = from.Pattern
	}
	if from.AssertsFormat {
		n["format"] = from.Format
	}
	if from.UniqueItems {
		n["uniqueItems"] = true
	}
	for keyword, bound := range map[string]json.Number{
		"minimum": from.Minimum, "exclusiveMinimum": from.ExclusiveMinimum, "multipleOf": from.MultipleOf,
		"maximum": from.Maximum, "exclusiveMaximum": from.ExclusiveMaximum,
	} {
		if bound != "" {
			n[keyword] = bound
		}
	}
	for keyword, size := range map[string]int{
		"minLength": from.MinLength, "maxLength": from.MaxLength, "minItems": from.MinItems, "maxItems": from.MaxItems,
		"minProperties": from.MinProperties, "maxProperties": from.MaxProperties,
	} {
		if size >= 0 {
			n[keyword] = size
		}
	}
}

func (t *transcriber) addObject(n node, from *jsonschema.Node, supplied map[string]any) {
	required := slices.DeleteFunc(slices.Clone(from.Required), func(key string) bool { return supplied[key] != nil })
	if len(required) > 0 {
		n["required"] = required
	}
	var declared, patterns properties
	for _, key := range from.Keys {
		within, _ := supplied[key].(map[string]any)
		declared = append(declared, property{key, t.inlined(from.Properties[key], within)})
	}
	for _, pattern := range from.PatternProperties {
		patterns = append(patterns, property{pattern.Keys.String(), t.schema(pattern.Node)})
	}
	if declared != nil {
		n["properties"] = declared
	}
	if patterns != nil {
		n["patternProperties"] = patterns
	}
	switch others := from.AdditionalProperties; {
	case others == nil:
	case others.Refuses:
		n["additionalProperties"] = false
	case !others.IsBoolean:
		n["additionalProperties"] = t.schema(others)
	}
	for _, key := range sortedKeys(from.DependentRequired) {
		n.require(node{"dependencies": properties{{key, node{"required": from.DependentRequired[key]}}}})
	}
	for _, key := range sortedKeys(from.DependentSchemas) {
		n.require(node{"dependencies": properties{{key, t.schema(from.DependentSchemas[key])}}})
	}
}

// define returns the reference to a definition, which keeps its name unless that is taken.
func (t *transcriber) define(target *jsonschema.Node) string {
	if t.names[target] == "" {
		name := target.Pointer[strings.LastIndexByte(target.Pointer, '/')+1:]
		name = notInName.ReplaceAllString(cmp.Or(name, t.library), "_")
		for t.definitions.find(name) != nil {
			name += "-" + notInName.ReplaceAllString(t.library, "_")
		}
		definition := node{}
		t.names[target], t.definitions = name, append(t.definitions, property{name, definition})
		definition.withAll(t.schema(target))
	}
	return definitionsPrefix + t.names[target]
}
