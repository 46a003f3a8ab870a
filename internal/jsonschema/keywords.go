package jsonschema

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strconv"

	"github.com/go-openapi/jsonpointer"
)

// knows reports whether the draft has a keyword that can refuse a value, or that holds definitions.
func (d *document) knows(keyword string) bool {
	switch keyword {
	case "$ref", "definitions", "allOf", "anyOf", "oneOf", "not", "type", "enum", "format", "pattern",
		"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"items", "uniqueItems", "minItems", "maxItems", "minProperties", "maxProperties",
		"properties", "patternProperties", "additionalProperties", "required", "dependencies":
		return true
	case "const", "contains", "propertyNames":
		return d.draft >= 6
	case "if", "then", "else":
		return d.draft >= 7
	case "$defs", "$recursiveRef", "dependentRequired", "dependentSchemas", "minContains", "maxContains",
		"unevaluatedProperties", "unevaluatedItems":
		return d.draft >= 2019
	case "$dynamicRef", "prefixItems":
		return d.draft >= 2020
	case "additionalItems":
		return d.draft < 2020
	}
	return false
}

// A keywordReader reads the keywords of a node that are in force, and records each in the node's values or children.
// It passes over one of the wrong type.
type keywordReader struct {
	doc  *document
	node *Node
}

// fill gives a node its keywords, once the document has all its nodes.
func (d *document) fill(n *Node) {
	notes := n.written
	n.Title, n.Description, n.Comment = notes.text("title"), notes.text("description"), notes.text("$comment")
	n.Deprecated, n.Default = notes.values["deprecated"] == true, asValue(notes.values["default"])
	n.Examples, _ = asValue(notes.values["examples"]).([]any)

	n.values, n.children = map[string]any{}, map[string]*Node{}
	r := keywordReader{d, n}
	r.readCombinators()
	r.readScalars()
	r.readObject()
	r.readList()
}

func (r keywordReader) readCombinators() {
	n := r.node
	n.Ref = n.written.text("$ref")
	for _, keyword := range []string{"$ref", "$recursiveRef", "$dynamicRef"} {
		ref, isRef := r.written(keyword).(string)
		if !isRef {
			continue
		}
		if target := r.doc.resolve(n, ref); target != nil {
			n.Targets, n.children[keyword] = append(n.Targets, target), target
		} else {
			n.values[keyword] = ref
		}
	}
	n.AllOf, n.AnyOf, n.OneOf, n.Not = r.list("allOf"), r.list("anyOf"), r.list("oneOf"), r.one("not")
	if n.If = r.one("if"); n.If != nil {
		n.Then, n.Else = r.one("then"), r.one("else")
	}
}

func (r keywordReader) readScalars() {
	n := r.node
	n.Types = stringsIn(listOf(r.value("type")))
	n.Enum, _ = r.value("enum").([]any)
	if constant, isSet := n.written.values["const"]; isSet && r.isInForce("const") {
		n.Const, n.values["const"] = []any{asValue(constant)}, asValue(constant)
	}
	n.Pattern, _ = r.value("pattern").(string)
	n.Format, _ = r.value("format").(string)
	n.AssertsFormat = n.Format != "" && r.doc.draft < 2019
	n.MinLength, n.MaxLength, n.MultipleOf = r.size("minLength"), r.size("maxLength"), r.number("multipleOf")
	n.Minimum, n.ExclusiveMinimum = r.bounds("minimum", "exclusiveMinimum")
	n.Maximum, n.ExclusiveMaximum = r.bounds("maximum", "exclusiveMaximum")
}

func (r keywordReader) readObject() {
	n := r.node
	n.Required = stringsIn(listOf(r.value("required")))
	n.MinProperties, n.MaxProperties = r.size("minProperties"), r.size("maxProperties")
	n.AdditionalProperties, n.UnevaluatedProperties = r.one("additionalProperties"), r.one("unevaluatedProperties")
	n.PropertyNames = r.one("propertyNames")
	n.Keys, n.Properties = r.named("properties")
	patterns, byPattern := r.named("patternProperties")
	for _, pattern := range patterns {
		if keys, err := regexp.Compile(pattern); err == nil {
			n.PatternProperties = append(n.PatternProperties, PatternProperty{keys, byPattern[pattern]})
		}
	}
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		dependencies, _ := r.written(keyword).(object)
		for _, key := range dependencies.keys {
			if n.DependentSchemas == nil {
				n.DependentRequired, n.DependentSchemas = map[string][]string{}, map[string]*Node{}
			}
			pointer := keyword + "/" + jsonpointer.Escape(key)
			if needed, isList := dependencies.values[key].([]any); isList {
				n.DependentRequired[key], n.values[pointer] = stringsIn(needed), needed
			} else if child := r.child(pointer); child != nil {
				n.DependentSchemas[key] = child
			}
		}
	}
}

func (r keywordReader) readList() {
	n := r.node
	n.MinItems, n.MaxItems, n.UniqueItems = r.size("minItems"), r.size("maxItems"), r.value("uniqueItems") == true
	if n.Tuple = r.list("items"); n.Tuple != nil {
		n.Items = r.one("additionalItems")
	} else {
		n.Tuple, n.Items = r.list("prefixItems"), r.one("items")
	}
	n.Contains = r.one("contains")
	// These have no field, but Keywords and Equal must see them.
	r.one("unevaluatedItems")
	r.value("minContains")
	r.value("maxContains")
}

func (r keywordReader) isInForce(keyword string) bool {
	if r.doc.hidesSiblings(r.node) && keyword != "$ref" {
		// Against the drafts, Helm's validator heeds a const here.
		return keyword == "const" && r.doc.knows(keyword)
	}
	return r.doc.knows(keyword)
}

// written returns a keyword as decode read it, or nil.
func (r keywordReader) written(keyword string) any {
	if value := r.node.written.values[keyword]; value != nil && r.isInForce(keyword) {
		return value
	}
	return nil
}

func (r keywordReader) value(keyword string) any {
	value := asValue(r.written(keyword))
	if value != nil {
		r.node.values[keyword] = value
	}
	return value
}

func (r keywordReader) number(keyword string) json.Number {
	r.value(keyword)
	number, _ := r.written(keyword).(json.Number)
	return number
}

// bounds also reads the spelling of draft 4, in which the exclusive keyword is a switch on the other.
func (r keywordReader) bounds(keyword, exclusiveKeyword string) (inclusive, exclusive json.Number) {
	isExclusive, isSwitch := r.written(exclusiveKeyword).(bool)
	if !isSwitch {
		return r.number(keyword), r.number(exclusiveKeyword)
	}
	bound := r.number(keyword)
	if !isExclusive || bound == "" {
		return bound, ""
	}
	delete(r.node.values, keyword)
	r.node.values[exclusiveKeyword] = asValue(bound)
	return "", bound
}

func (r keywordReader) size(keyword string) int { return sizeOf(r.number(keyword)) }

// sizeOf returns -1 for no size. One beyond int64 wraps around, as it does in Helm, and is -2 if that is negative.
func sizeOf(value any) int {
	text, _ := value.(json.Number)
	size, ok := new(big.Rat).SetString(text.String())
	if !ok || !size.IsInt() {
		return -1
	}
	if wrapped := int(size.Num().Int64()); wrapped >= 0 {
		return wrapped
	}
	return -2
}

func (r keywordReader) child(pointer string) *Node {
	child := r.doc.byPointer[r.node.Pointer+"/"+pointer]
	if child != nil {
		r.node.children[pointer] = child
	}
	return child
}

func (r keywordReader) one(keyword string) *Node {
	if r.written(keyword) == nil {
		return nil
	}
	return r.child(keyword)
}

func (r keywordReader) list(keyword string) []*Node {
	items, _ := r.written(keyword).([]any)
	var nodes []*Node
	for i := range items {
		if child := r.child(keyword + "/" + strconv.Itoa(i)); child != nil {
			nodes = append(nodes, child)
		}
	}
	return nodes
}

func (r keywordReader) named(keyword string) (names []string, nodes map[string]*Node) {
	members, isSet := r.written(keyword).(object)
	if !isSet {
		return nil, nil
	}
	nodes = map[string]*Node{}
	for _, name := range members.keys {
		if child := r.child(keyword + "/" + jsonpointer.Escape(name)); child != nil {
			names, nodes[name] = append(names, name), child
		}
	}
	return names, nodes
}

// listOf reads a list that may be written as its only item.
func listOf(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}
