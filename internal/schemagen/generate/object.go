package generate

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A field is a member whose schema has been built.
type field struct {
	member
	schema node
	types  types
	// rules are the keywords that tie it to other fields.
	rules *tag
	// climbing are the rules of fields within it that name a key outside it.
	climbing []rule
}

// object returns the schema of a struct. Other charts also write under sharedKeys.
func (g *generator) object(t *gotype.Type, m mode, sharedKeys []string) node {
	n := node{"type": types{"object"}, "additionalProperties": false}
	var fields []field
	var declared properties
	var required []string
	var ofStruct []keyword
	var narrowing []member
	for _, mb := range g.members(t) {
		mb.mode |= m &^ open
		if slices.Contains(sharedKeys, mb.key) {
			mb.mode |= shared | partial
		}
		if mb.Name == "_" && mb.tag.has("narrows") {
			narrowing = append(narrowing, mb)
			continue
		}
		g.at(mb.where, func() {
			before := len(g.climbing)
			if mb.key == "" {
				ofStruct = append(ofStruct, mb.tag.takeIf(countsKeys)...)
				mb.tag.takeIf(func(k keyword) bool { return t == g.root && g.namesLibraries(k) })
				g.applyKeyless(n, t, mb)
			} else {
				isRequired := mb.tag.takeFlag("required") && mb.mode&partial == 0
				if isRequired {
					required = append(required, mb.key)
				}
				f := g.field(mb, mb.tag.takeFlag("nullable") || !isRequired)
				if blockOf(f) != nil {
					f.climbing = below(f.key, g.takeClimbing(before))
				}
				fields, declared = append(fields, f), append(declared, property{f.key, f.schema})
			}
			// A key outside a list or a map is not the business of one item.
			g.strand(g.takeClimbing(before))
			g.refuseRest(mb.tag, describe(mb.Type))
		})
	}
	if m&(open|shared) != 0 {
		delete(n, "additionalProperties")
	}
	if n["additionalProperties"] == nil && m&shared == 0 {
		g.keepLiteral(n, t, m)
	}
	if declared != nil {
		n["properties"] = declared
	}
	if required != nil {
		n["required"] = required
	}
	g.fields[t] = fields
	g.addRules(n, fields, ofStruct, m)
	for _, mb := range narrowing {
		g.at(mb.where, func() { n.require(g.narrow(mb, fields)...) })
	}
	g.extend(n, t, &tag{}, m, false)
	return n
}

// refuseRest reports the keywords that nothing has taken.
func (g *generator) refuseRest(tg *tag, what string) {
	for _, k := range tg.keywords {
		if k.loan != nil {
			g.omitLoan(k.loan, "it does not fit "+what)
		} else {
			g.failf("%s does not fit %s", strings.TrimSuffix(k.name+"="+k.value, "=true"), what)
		}
	}
}

// applyKeyless applies to an object its inline map, the tag of its blank field, or markers.
func (g *generator) applyKeyless(n node, t *gotype.Type, mb member) {
	ls := mb.tag.takeLimits()
	if mb.mode&partial != 0 {
		ls = slices.DeleteFunc(ls, func(k keyword) bool { return k.name == "minProperties" || k.name == "embedded" })
	}
	g.applyLimits(n, t, ls, true)
	mb.tag.descend()
	if mb.Type != nil {
		delete(n, "additionalProperties")
		if rest := g.value(mb.Type.Target().Elem, mb.tag, mb.mode, true); len(rest) > 0 {
			n["additionalProperties"] = rest
		}
		return
	}
	if mb.tag.takeFlag("open") || ls.has(preserved) {
		delete(n, "additionalProperties")
	}
	g.constrain(n, types{"object"}, mb.tag)
	for _, k := range mb.tag.takeIf(func(k keyword) bool { return k.name == "title" || k.name == "description" }) {
		n[k.name] = k.value
	}
}

func (g *generator) field(mb member, nullable bool) field {
	tg, m := mb.tag, mb.mode
	f := field{member: mb, rules: &tag{tg.takeIf(func(k keyword) bool { return isRule(k.name) })}}
	notes := &tag{tg.takeIf(func(k keyword) bool { return isNote(k.name) })}
	otherTypes, empty := tg.takeList("or"), tg.takeFlag("empty")
	unsized, exceptions := takeSized(mb.Type.Target(), tg, otherTypes)
	if tg.has("tpl") {
		m |= templated
	}
	if tg.has("partial") {
		m |= partial
	}

	f.schema = g.value(mb.Type, tg, m, nullable)
	if tg.take("tpl"); holdsStruct(mb.Type) {
		tg.take("partial")
	}
	f.types = g.typesOf(f.schema)
	itemTypes := g.itemTypes(f.schema)

	if inQuotes := quotedScalar(f.types); inQuotes != nil && tg.takeFlag("quoted") {
		exceptions = append(exceptions, inQuotes)
	}
	f.schema = widen(f.schema, unsized, empty)
	for _, exception := range exceptions {
		f.schema = f.schema.unless(exception)
	}
	if otherTypes != nil && m.isLiteral() {
		f.schema.require(g.literalData())
	}
	g.annotate(f.schema, mb, notes, f.types.with(otherTypes...), itemTypes)
	return f
}

// holdsStruct reports whether t is a struct, or a pointer, list or map that leads to one.
func holdsStruct(t *gotype.Type) bool {
	for seen := map[*gotype.Type]bool{}; t.Elem != nil && !seen[t]; t = t.Elem {
		seen[t] = true
	}
	return t.Kind == reflect.Struct
}

func (g *generator) itemTypes(n node) types {
	if inner, ok := n["else"].(node); ok {
		return g.itemTypes(inner)
	}
	items, _ := n["items"].(node)
	return g.typesOf(items)
}

// describe names a type for an error about its tag.
func describe(t *gotype.Type) string {
	switch {
	case t == nil:
		return "a whole struct"
	case t.Name != "":
		return "the type " + t.Name
	case t.Kind == reflect.Pointer:
		return describe(t.Elem)
	case t.Kind == reflect.Interface:
		return "the type any"
	case t.Elem != nil:
		return "a " + t.Kind.String() + " of " + strings.TrimPrefix(describe(t.Elem), "the type ")
	}
	return "the type " + t.Kind.String()
}
