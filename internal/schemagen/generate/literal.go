package generate

import (
	"reflect"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// isLiteral reports whether placeholders are refused. Whoever tags a value tpl expands them, so that tag wins.
func (m mode) isLiteral() bool { return m&literal != 0 && m&templated == 0 }

// declaresLiteral reports whether a struct's blank field has the keyword, which then holds for all its fields.
func declaresLiteral(t *gotype.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f gotype.Field) bool {
		if f.Name != "_" {
			return false
		}
		parsed, _ := parseTag(f.Tag.Get("jsonschema"))
		return parsed.has("literal")
	})
}

// isComposed reports whether the schema of t is built from those of other types, which a mode reaches by itself.
func isComposed(t *gotype.Type) bool {
	if wellKnown(t) != "" || decodesItself(t) || hasOwnSchema(t) {
		return wellKnown(t) == either
	}
	return slices.Contains([]reflect.Kind{reflect.Struct, reflect.Slice, reflect.Array, reflect.Map}, t.Kind)
}

// refusePlaceholders makes n refuse one in a string, and at any depth of a list or an object.
func (g *generator) refusePlaceholders(n node) {
	switch of := g.typesOf(n); {
	case of.has("object") || of.has("array"):
		n.require(g.literalData())
	case of.has("string") && g.takesBraces(n):
		n.require(g.literalText())
	}
}

// keepLiteral refuses placeholders under the unknown keys of an open struct, if the mode or the struct says so.
func (g *generator) keepLiteral(n node, t *gotype.Type, m mode) {
	if declaresLiteral(t) {
		m |= literal
	}
	if m.isLiteral() {
		n["additionalProperties"] = g.literalData()
	}
}

func (g *generator) literalText() node {
	return g.share("rule.literal", func() node {
		return node{
			"if":   node{"type": types{"string"}, "pattern": data.PlaceholderPattern},
			"then": demand("free of Helm placeholders"),
		}
	}).ref(false)
}

func (g *generator) literalData() node {
	const name = "rule.literal-throughout"
	return g.share(name, func() node {
		self := func() node { return node{"$ref": definitionsPrefix + name} }
		n := node{"items": self(), "additionalProperties": self(), "propertyNames": g.literalText()}
		n.require(g.literalText())
		return n
	}).ref(false)
}

// takesBraces reports whether a string that n accepts may hold a brace. In doubt, it may.
func (g *generator) takesBraces(n node) bool {
	ref, _ := n["$ref"].(string)
	if d := g.named[strings.TrimPrefix(ref, definitionsPrefix)]; d != nil {
		n = d.schema
	}
	if n["enum"] != nil {
		return false
	}
	pattern, _ := n["pattern"].(string)
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpConcat {
		return true
	}
	isAnchored := parsed.Sub[0].Op == syntax.OpBeginText && parsed.Sub[len(parsed.Sub)-1].Op == syntax.OpEndText
	return !isAnchored || matchesBrace(parsed)
}

func matchesBrace(r *syntax.Regexp) bool {
	switch r.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(r.Rune, '{')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(r.Rune, 2) {
			if bounds[0] <= '{' && '{' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(r.Sub, matchesBrace)
}
