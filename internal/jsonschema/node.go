package jsonschema

import (
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// A Node is one schema within a schema file. It holds the keywords that are in force under the file's draft, in one
// spelling for all drafts, and its notes even where they stand beside a $ref. Numbers within values are float64, as in
// a values file. Nobody may change a Node.
type Node struct {
	// Pointer is the JSON pointer to the node in its file. That of the root is empty.
	Pointer string
	// IsBoolean marks the schemas true and false, and Refuses the second.
	IsBoolean, Refuses bool

	Title, Description, Comment string
	Deprecated                  bool
	Default                     any
	Examples                    []any

	// Ref is the $ref as written. Targets holds what it and a dynamic reference point to, if that is in the file.
	Ref                 string
	Targets             []*Node
	AllOf, AnyOf, OneOf []*Node
	Not, If, Then, Else *Node

	Types []string
	// Const has one item if there is a constant, which may be null.
	Enum, Const     []any
	Pattern, Format string
	// AssertsFormat says that Format is more than a note.
	AssertsFormat bool
	// A bound is empty, and a size negative, if there is none.
	Minimum, ExclusiveMinimum, Maximum, ExclusiveMaximum, MultipleOf       json.Number
	MinLength, MaxLength, MinItems, MaxItems, MinProperties, MaxProperties int

	// Keys lists Properties in the order of the file.
	Keys, Required                                             []string
	Properties, DependentSchemas                               map[string]*Node
	PatternProperties                                          []PatternProperty
	AdditionalProperties, UnevaluatedProperties, PropertyNames *Node
	DependentRequired                                          map[string][]string

	// Tuple is for the first items of a list, and Items for all the others.
	Tuple       []*Node
	Items       *Node
	Contains    *Node
	UniqueItems bool

	written object
	// base is the address that references start from.
	base *url.URL
	// isKnown says that only keywords of the draft lead to the node.
	isKnown bool
	// values and children are all that is in force, each by its pointer from this node without the first slash.
	values   map[string]any
	children map[string]*Node
	compiled *santhosh.Schema
}

// A PatternProperty is the schema of the keys that match a pattern.
type PatternProperty struct {
	Keys *regexp.Regexp
	Node *Node
}

// Keywords returns, sorted and as the file spells them, the keywords that can refuse a value.
func (n *Node) Keywords() []string {
	var keywords []string
	for _, pointer := range slices.AppendSeq(slices.Collect(maps.Keys(n.values)), maps.Keys(n.children)) {
		keyword, _, _ := strings.Cut(pointer, "/")
		keywords = append(keywords, keyword)
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
}

// Extras returns what is written beside the keywords of the drafts and the notes that have a field: AtMost, and hints
// for editors. It leaves out objects, which may be schemas that references lead to.
func (n *Node) Extras() map[string]any {
	extras := map[string]any{}
	for _, keyword := range n.written.keys {
		_, isObject := n.written.values[keyword].(object)
		isOfDraft := (&document{draft: 2019}).knows(keyword) || keyword == "prefixItems" || keyword == "id"
		hasField := slices.Contains([]string{"title", "description", "deprecated", "default", "examples"}, keyword)
		if !isObject && !isOfDraft && !hasField && !strings.HasPrefix(keyword, "$") {
			extras[keyword] = asValue(n.written.values[keyword])
		}
	}
	return extras
}

// IsEmpty reports whether the node is true or {}.
func (n *Node) IsEmpty() bool { return !n.Refuses && len(n.written.keys) == 0 }

// Value returns what one of Keywords holds, or nil if it holds schemas.
func (n *Node) Value(keyword string) any { return n.values[keyword] }

// Accepts reports whether a plain value meets the node. It needs a node that was reached from Schema.View: of those
// from Parse, only the schema false refuses anything.
func (n *Node) Accepts(value any) bool {
	if n.compiled == nil {
		return !n.Refuses
	}
	return n.compiled.Validate(value) == nil
}

// Rule returns the keywords that can tie keys together as a node of their own, or nil if there are none.
func (n *Node) Rule() *Node {
	isOther := func(pointer string) bool {
		keyword, _, _ := strings.Cut(pointer, "/")
		return !slices.Contains(ruleKeywords, keyword)
	}
	if !slices.ContainsFunc(n.Keywords(), func(keyword string) bool { return !isOther(keyword) }) {
		return nil
	}
	rule := emptyNode()
	rule.Pointer, rule.values, rule.children = n.Pointer, maps.Clone(n.values), maps.Clone(n.children)
	maps.DeleteFunc(rule.values, func(pointer string, _ any) bool { return isOther(pointer) })
	maps.DeleteFunc(rule.children, func(pointer string, _ *Node) bool { return isOther(pointer) })
	rule.AnyOf, rule.OneOf, rule.Not, rule.If, rule.Then, rule.Else = n.AnyOf, n.OneOf, n.Not, n.If, n.Then, n.Else
	rule.DependentRequired, rule.DependentSchemas = n.DependentRequired, n.DependentSchemas
	if whole := n.compiled; whole != nil {
		s := emptySchema(whole, "rule")
		s.AnyOf, s.OneOf, s.Not = whole.AnyOf, whole.OneOf, whole.Not
		s.If, s.Then, s.Else = whole.If, whole.Then, whole.Else
		s.Dependencies, s.DependentRequired = whole.Dependencies, whole.DependentRequired
		s.DependentSchemas, rule.compiled = whole.DependentSchemas, s
	}
	return rule
}

var ruleKeywords = strings.Fields("anyOf oneOf not if then else dependencies dependentRequired dependentSchemas")

func emptyNode() *Node {
	return &Node{MinLength: -1, MaxLength: -1, MinItems: -1, MaxItems: -1, MinProperties: -1, MaxProperties: -1}
}

// Equal reports whether two nodes ask the same of a value and of all that it holds, in the same words.
// Notes, the order of keys and the names of definitions do not count.
func (n *Node) Equal(other *Node) bool {
	// A pair counts as equal when it is met again, which is what ends a recursive schema.
	met := map[[2]*Node]bool{}
	var equal func(a, b *Node) bool
	equal = func(a, b *Node) bool {
		if met[[2]*Node{a, b}] {
			return true
		}
		met[[2]*Node{a, b}] = true
		return a.Refuses == b.Refuses && a.AssertsFormat == b.AssertsFormat &&
			maps.EqualFunc(a.values, b.values, reflect.DeepEqual) && maps.EqualFunc(a.children, b.children, equal)
	}
	return equal(n, other)
}
