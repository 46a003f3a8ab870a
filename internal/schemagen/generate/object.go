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
}

// object returns the schema of a struct. Other charts also write under sharedKeys.
func (g *generator) object(t *gotype.Type, m mode, sharedKeys []string) node {
	n := node{"type": types{"object"}, "additionalProperties": false}
	var fields []field
	var declared properties
	var required []string
	for _, mb := range g.members(t) {
		mb.mode |= m &^ open
		if slices.Contains(sharedKeys, mb.key) {
			mb.mode |= shared | partial
		}
		g.at(mb.where, func() {
			if mb.key == "" {
				g.applyKeyless(n, mb)
			} else {
				isRequired := mb.tag.takeFlag("required") && mb.mode&partial == 0
				if isRequired {
					required = append(required, mb.key)
				}
				f := g.field(mb, mb.tag.takeFlag("nullable") || !isRequired)
				fields, declared = append(fields, f), append(declared, property{f.key, f.schema})
			}
			for _, k := range mb.tag.keywords {
				g.failf("%s does not fit %s", strings.TrimSuffix(k.name+"="+k.value, "=true"), describe(mb.Type))
			}
		})
	}
	if m&(open|shared) != 0 {
		delete(n, "additionalProperties")
	}
	if declared != nil {
		n["properties"] = declared
	}
	if required != nil {
		n["required"] = required
	}
	g.addRules(n, fields)
	return n
}

// applyKeyless applies to an object its inline map, or the tag of its blank field.
func (g *generator) applyKeyless(n node, mb member) {
	if mb.Type != nil {
		delete(n, "additionalProperties")
		if rest := g.value(mb.Type.Target().Elem, mb.tag, mb.mode, true); len(rest) > 0 {
			n["additionalProperties"] = rest
		}
		return
	}
	if mb.tag.takeFlag("open") {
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

	if n := g.restated(mb, nullable); n != nil {
		f.schema = g.orTemplate(n, tg, m)
	} else {
		f.schema = g.value(mb.Type, tg, m, nullable)
	}
	if tg.take("tpl"); holdsStruct(mb.Type) {
		tg.take("partial")
	}
	f.types = g.typesOf(f.schema)
	itemTypes := g.itemTypes(f.schema)

	if inQuotes := quotedNumber(f.types); inQuotes != nil && tg.takeFlag("quoted") {
		exceptions = append(exceptions, inQuotes)
	}
	f.schema = widen(f.schema, unsized, empty)
	for _, exception := range exceptions {
		f.schema = f.schema.unless(exception)
	}
	g.annotate(f.schema, mb, notes, f.types.with(otherTypes...), itemTypes)
	return f
}

// restated returns the schema of a field whose tags give it another JSON type than its Go type has, or nil.
func (g *generator) restated(mb member, nullable bool) node {
	t := mb.Type.Target()
	stated := types(mb.tag.takeList("type", "oneof_type", "anyof_type"))
	switch {
	case stated != nil && !stated.has("array") && t.Kind == reflect.Slice && t.Elem.Kind == reflect.Interface:
		// A list of anything has no type to replace but that of its items.
		return g.typed(types{"array"}, mb.tag, nullable).with("items", g.typed(stated, mb.tag, false))
	case stated != nil && !slices.Equal(stated, plainTypes(t)):
		return g.typed(stated, mb.tag, nullable)
	case mb.quoted && reflect.Bool <= t.Kind && t.Kind <= reflect.Float64:
		return g.typed(types{"string"}, mb.tag, nullable)
	}
	return nil
}

// holdsStruct reports whether t is a struct, or a pointer, list or map that leads to one.
func holdsStruct(t *gotype.Type) bool {
	for seen := map[*gotype.Type]bool{}; t.Elem != nil && !seen[t]; t = t.Elem {
		seen[t] = true
	}
	return t.Kind == reflect.Struct
}

// plainTypes returns the JSON type that t has anyway, so that a type= tag that repeats it changes nothing.
func plainTypes(t *gotype.Type) types {
	if len(t.Methods) > 0 || wellKnown(t) != "" {
		return nil
	}
	if t.Kind == reflect.Struct {
		return types{"object"}
	}
	if compiled := standIn(t); compiled != nil {
		of, _ := reflected(compiled, nil)["type"].(types)
		return of
	}
	return nil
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
