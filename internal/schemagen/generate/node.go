package generate

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/data"
)

// A node is a schema, by keyword. Subschemas are a node, a []node or properties.
type node map[string]any

// types is the value of the keyword "type".
type types []string

func (t types) has(name string) bool { return slices.Contains(t, name) }

// with returns t and those of more that it lacks.
func (t types) with(more ...string) types {
	t = slices.Clone(t)
	for _, name := range more {
		if !t.has(name) {
			t = append(t, name)
		}
	}
	return t
}

func valueTypes() types { return (data.Scalars | data.Collections).Names() }

// properties are schemas by name, in the order in which they are printed.
type properties []property

type property struct {
	name   string
	schema node
}

func (p properties) find(name string) node {
	for _, entry := range p {
		if entry.name == name {
			return entry.schema
		}
	}
	return nil
}

// set returns a copy of p in which name has this schema.
func (p properties) set(name string, schema node) properties {
	p = slices.Clone(p)
	if i := slices.IndexFunc(p, func(entry property) bool { return entry.name == name }); i >= 0 {
		p[i].schema = schema
		return p
	}
	return append(p, property{name, schema})
}

func (n node) withAll(more node) node {
	maps.Copy(n, more)
	return n
}

func (n node) hasAny(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return n[keyword] != nil })
}

// allow makes a schema with no combinators accept more types, and for an enum, more values.
func (n node) allow(more types, values ...any) {
	if current, ok := n["type"].(types); ok {
		n["type"] = current.with(more...)
	}
	if enum, ok := n["enum"].([]any); ok {
		for _, value := range values {
			if !slices.Contains(enum, value) {
				enum = append(slices.Clip(enum), value)
			}
		}
		n["enum"] = enum
	}
}

// unless returns a schema that accepts what exception does, and else what n does.
// An anyOf would say the same, but make Helm complain about both branches.
func (n node) unless(exception node) node {
	return node{"if": exception, "else": n}
}

// require adds subschemas that must all hold.
func (n node) require(rules ...node) {
	if all, _ := n["allOf"].([]node); len(rules) > 0 {
		n["allOf"] = slices.Concat(all, rules)
	}
}

// walk visits n and every schema within it.
func walk(n node, visit func(node)) {
	visit(n)
	for _, keyword := range sortedKeys(n) {
		switch value := n[keyword].(type) {
		case node:
			walk(value, visit)
		case []node:
			for _, child := range value {
				walk(child, visit)
			}
		case properties:
			for _, child := range value {
				walk(child.schema, visit)
			}
		}
	}
}

// isolateRef moves a $ref into allOf if it has constraints beside it, which draft 7 ignores.
func isolateRef(n node) {
	if n["$ref"] == nil {
		return
	}
	for keyword := range n {
		switch keyword {
		case "$ref", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly":
		default:
			n.require(node{"$ref": n["$ref"]})
			delete(n, "$ref")
			return
		}
	}
}
