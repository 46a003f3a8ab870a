package generate

import (
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// limitsFor takes from a tag the limits for a value of type t, and adds those of the type's markers.
// The markers of a struct are left to its definition, unless they make it something else.
func (g *generator) limitsFor(t *gotype.Type, tg *tag) limits {
	if slices.ContainsFunc(tg.keywords, func(k keyword) bool { return k.name == schemaless }) {
		return tg.takeLimits()
	}
	markers := limits(g.typeMarkers(t))
	if _, isRestated := markers.statedTypes(t); isRestated || !isPlainStruct(t) {
		tg.addTypeMarkers(markers)
	}
	return tg.takeLimits()
}

// statedTypes returns the JSON types that markers give to t, if those are not the ones that it has anyway.
// They are nil for a value that may be anything.
func (ls limits) statedTypes(t *gotype.Type) (stated types, differ bool) {
	for _, name := range []string{schemaless, statedType} {
		i := slices.IndexFunc(ls, func(k keyword) bool { return k.name == name && k.depth == 0 })
		if i < 0 {
			continue
		}
		stated, _ = ls[i].loan.limit["type"].(types)
		ofForm, _ := wellKnown(t).schema()
		isSame := stated != nil && (slices.Equal(stated, plainTypes(t)) || slices.Equal(stated, ofForm))
		// To controller-gen, a quantity is an int-or-string.
		isQuantity := len(stated) == 2 && wellKnown(t) == quantity
		fits := isSame || isQuantity
		if name == schemaless || !fits {
			return stated, true
		}
	}
	return nil, false
}

// restated returns the schema of a value whose tags or markers give it another JSON type than its Go type has, or nil.
func (g *generator) restated(t *gotype.Type, tg *tag, ls limits, nullable bool) node {
	isInString := tg.takeFlag(inString)
	stated := types(tg.takeList("type", "oneof_type", "anyof_type"))
	marked, isMarked := ls.statedTypes(t)
	switch {
	case stated != nil && !stated.has("array") && t.Kind == reflect.Slice && t.Elem.Kind == reflect.Interface:
		// A list of anything has no type to replace but that of its items.
		return g.typed(types{"array"}, tg, nullable).with("items", g.typed(stated, tg, false))
	case stated != nil && !slices.Equal(stated, plainTypes(t)):
		return g.typed(stated, tg, nullable)
	case stated == nil && isMarked:
		return g.typed(marked, tg, nullable)
	case isInString:
		g.omitStrays(t)
		text := spelt(t)
		if nullable {
			text.allow(nil, nil)
		}
		return conjoin(g.typed(types{"string"}, tg, nullable), text)
	}
	return nil
}

// preserve lets unknown keys into a struct, or into the items of a list, if a marker says so.
func preserve(t *gotype.Type, tg *tag, ls limits) {
	i := slices.IndexFunc(ls, func(k keyword) bool { return k.name == preserved })
	switch {
	case i < 0:
	case isPlainStruct(t):
		tg.keywords = append(tg.keywords, keyword{name: "open", value: "true"})
	case t.Kind == reflect.Slice && wellKnown(t) == "" && !decodesItself(t):
		tg.keywords = append(tg.keywords, keyword{name: preserved, loan: ls[i].loan, depth: 1})
	}
}

// plainTypes returns the JSON type that t has anyway, so that a type= tag that repeats it changes nothing.
func plainTypes(t *gotype.Type) types {
	switch {
	case t.Has("UnmarshalJSON") || t.Has("UnmarshalText") || hasOwnSchema(t) || wellKnown(t) != "":
		return nil
	case t.Kind == reflect.Struct:
		return types{"object"}
	}
	return jsonTypes(t)
}
