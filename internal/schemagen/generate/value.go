package generate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// value returns the schema of a field, a list item or a map value. Keywords of
// the tag that t has no use for pass on to the items or values that it holds.
func (g *generator) value(t *gotype.Type, tg *tag, m mode, nullable bool) node {
	return g.orTemplate(g.shape(t.Target(), tg, m, nullable), tg, m)
}

// orTemplate lets a template stand in for a value, where the mode says so.
func (g *generator) orTemplate(n node, tg *tag, m mode) node {
	// Deeper in a struct, a template stays a string, and so can stand only for one.
	accepted := g.typesOf(n)
	if m&templated != 0 && !takesAnyString(n) && (tg.has("tpl") || accepted.has("string")) {
		return n.unless(node{"type": types{"string"}, "pattern": `\{\{`})
	}
	return n
}

func takesAnyString(n node) bool {
	of, typed := n["type"].(types)
	if typed && !of.has("string") {
		return false
	}
	return !n.hasAny("$ref", "enum", "pattern", "format", "minLength", "maxLength", "if", "anyOf", "allOf", "not")
}

// typesOf returns the JSON types that a schema accepts, leaving exceptions aside.
func (g *generator) typesOf(n node) types {
	ref, _ := n["$ref"].(string)
	if d := g.named[strings.TrimPrefix(ref, definitionsPrefix)]; d != nil {
		return d.types
	}
	if of, ok := n["type"].(types); ok {
		return of
	}
	if inner, ok := n["else"].(node); ok {
		return g.typesOf(inner)
	}
	return valueTypes()
}

// shape returns the schema of a value that is no pointer: what its Go type gives, or the JSON types that
// a tag or marker states instead, within the limits that markers and validate tags set.
func (g *generator) shape(t *gotype.Type, tg *tag, m mode, nullable bool) node {
	ls := g.limitsFor(t, tg)
	own := &tag{slices.Clone(tg.keywords)}
	isEnum := hasConstants(t) || ls.has("enum")
	isTaggedOpen := isEnum && tg.takeFlag("open")
	if isTaggedOpen || !isClosedByConstants(t) || slices.ContainsFunc(ls, func(k keyword) bool { return k.loan.opens }) {
		t = withoutConstants(t)
	}
	ls = ls.without(own)

	n := g.restated(t, tg, ls, nullable)
	isWhole := n != nil || !isComposed(t)
	switch {
	case n != nil:
	case hasOwnSchema(t):
		n = g.hooked(t, tg, m, nullable)
	default:
		preserve(t, tg, ls)
		if n = g.inferred(t, tg, m, nullable); !isPlainStruct(t) {
			g.extend(n, t, own, m, nullable)
		}
	}
	g.applyLimits(n, t, ls, nullable)
	if isWhole && m.isLiteral() {
		g.refusePlaceholders(n)
	}
	return n
}

// hasConstants reports whether t has constants, even if their values are unknown.
func hasConstants(t *gotype.Type) bool {
	return gotype.Basic(t.Kind) != nil && (len(t.Constants) > 0 || t.Problem != "")
}

func withoutConstants(t *gotype.Type) *gotype.Type {
	if !hasConstants(t) {
		return t
	}
	opened := *t
	opened.Constants, opened.Problem = nil, ""
	return &opened
}

// inferred returns the schema that a Go type gives.
func (g *generator) inferred(t *gotype.Type, tg *tag, m mode, nullable bool) node {
	if known := wellKnown(t); known == either {
		return g.either(t, tg, m, nullable)
	} else if known != "" {
		return g.wellKnown(known, tg, nullable)
	}
	if t.Has("UnmarshalJSON") && !decodesItself(t) && !t.HasHook() {
		g.omit(t.Pos, t.Name+": its UnmarshalJSON method is not carried into the schema: "+
			"as for controller-gen, its declaration and markers stand for it")
	}
	var n node
	switch {
	case t.Problem != "":
		g.failf("%s", t.Problem)
		return refused(tg)
	case decodesItself(t):
		return g.selfDecoded(t, tg, nullable)
	case t.Kind == reflect.Struct:
		if tg.takeFlag("open") {
			m |= open
		}
		if t.Name != "" {
			n = g.define(t, m, types{"object"}, func(m mode) node { return g.object(t, m, nil) }).ref(nullable)
			g.constrain(n, types{"object"}, tg)
			return n
		}
		n = g.object(t, m, nil)
		g.constrain(n, types{"object"}, tg)
	case t.Kind == reflect.Interface:
		return g.typed(nil, tg, nullable)
	case t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8 && len(t.Elem.Methods) == 0:
		n = g.bytes(t, tg, m)
	case t.Kind == reflect.Slice || t.Kind == reflect.Array || t.Kind == reflect.Map:
		if g.inlining[t] {
			return g.recursive(t, m).ref(nullable)
		}
		g.inlining[t] = t.Name != ""
		n = g.collection(t, tg, m)
		delete(g.inlining, t)
	case standIn(t) != nil:
		n = g.scalar(t, tg)
	default:
		g.failf(`a %s has no JSON form; tag the field json:"-"`, t.Kind)
		return refused(tg)
	}
	if nullable {
		n.allow(types{"null"}, nil)
	}
	return n
}

// refused stands in for a type that has an error, and keeps its tag from causing more.
func refused(tg *tag) node {
	tg.keywords = nil
	return node{}
}

// typed returns the schema of a value with these JSON types, or of any if there are none.
func (g *generator) typed(of types, tg *tag, nullable bool) node {
	n := node{}
	if of == nil {
		of = valueTypes()
		if !nullable {
			n["type"] = of
		}
	} else {
		n["type"] = of
	}
	g.constrain(n, of, tg)
	if nullable || of.has("null") {
		n.allow(types{"null"}, nil)
	}
	return n
}

func (g *generator) wellKnown(f form, tg *tag, nullable bool) node {
	of, sort := f.schema()
	if sort == "" {
		n := g.typed(of, tg, nullable)
		if f == intOrString {
			g.limitRange(n, reflect.Int32)
		}
		if f == number {
			inQuotes := matching(`-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?`, "a number in quotes")
			return n.unless(inQuotes.with("type", types{"string"}))
		}
		return n
	}
	name := string(f)
	tg.takeIf(func(k keyword) bool { return f == microTime && k.name == "is" && k.value == "timestamp" })
	// A tag may repeat the form's own sort, or name a narrower quantity.
	for _, k := range tg.takeIf(func(k keyword) bool {
		return k.name == "is" && (k.value == sort || f == quantity && strings.HasSuffix(k.value, "Quantity"))
	}) {
		if k.value != sort {
			name, sort = strings.ToUpper(k.value[:1])+k.value[1:], k.value
		}
	}
	// A bound would hold for 2 and not for "2", so these forms take no keywords.
	return g.share("builtin."+name, func() node { return maps.Clone(sorts()[sort]).with("type", of) }).ref(nullable)
}

// decodesItself reports whether a method reads the JSON of t, so that its declaration does not tell its form.
// Methods that only write have no say in which values are right. Hooks and markers vouch for a declaration.
func decodesItself(t *gotype.Type) bool {
	if !t.Has("UnmarshalJSON") {
		return t.Has("UnmarshalText")
	}
	markers := slices.Clone(t.Markers)
	for _, field := range t.Fields {
		markers = append(markers, field.Markers...)
	}
	isKnown := func(m marker) bool { return strings.HasPrefix(m.name, validation) || markerSpecs()[m.name].read != nil }
	return !t.HasHook() && !slices.ContainsFunc(splitMarkers("", markers), isKnown)
}

// isPlainStruct reports whether t is a struct whose fields tell its schema.
func isPlainStruct(t *gotype.Type) bool {
	return t.Kind == reflect.Struct && wellKnown(t) == "" && !decodesItself(t) && !hasOwnSchema(t)
}

func (g *generator) selfDecoded(t *gotype.Type, tg *tag, nullable bool) node {
	if !t.Has("UnmarshalJSON") {
		return g.typed(types{"string"}, tg, nullable)
	}
	embedded := slices.IndexFunc(t.Fields, func(f gotype.Field) bool {
		return f.Embedded && f.Type.Target().Has("UnmarshalJSON")
	})
	if embedded >= 0 {
		g.failf("%s has the method UnmarshalJSON, its own or that of the embedded %s, "+
			"so its fields do not tell its schema; "+
			"give the embedded field a name, use its type directly, or give the type a JSONSchema method",
			cmp.Or(t.Name, "the struct"), t.Fields[embedded].Name)
	} else {
		g.failf("%s has its own UnmarshalJSON method, so its fields do not tell its schema; "+
			"give it a JSONSchema method or a +kubebuilder:validation:Type marker, or give the field a type= tag", t.Name)
	}
	return refused(tg)
}

// either picks one of two shapes by the JSON type, so that Helm reports on that one alone.
func (g *generator) either(t *gotype.Type, tg *tag, m mode, nullable bool) node {
	var shapes [2]node
	left := slices.Clone(tg.keywords)
	for i := range shapes {
		own := &tag{keywords: slices.Clone(tg.keywords)}
		shapes[i] = g.shape(t.Fields[i].Type.Target(), own, m, false)
		left = slices.DeleteFunc(left, func(k keyword) bool { return !slices.Contains(own.keywords, k) })
	}
	tg.keywords = left

	first, second := g.typesOf(shapes[0]), g.typesOf(shapes[1])
	n := node{"if": node{"type": first}, "then": shapes[0], "else": shapes[1]}
	if slices.ContainsFunc(first, func(name string) bool {
		return second.has(name) || isNumeric(name) && slices.ContainsFunc(second, isNumeric)
	}) {
		n = node{"anyOf": shapes[:]}
	}
	if nullable {
		return n.unless(node{"type": types{"null"}}).with("type", first.with(second...).with("null"))
	}
	return n.with("type", first.with(second...))
}

func isNumeric(jsonType string) bool { return jsonType == "integer" || jsonType == "number" }

func (g *generator) scalar(t *gotype.Type, tg *tag) node {
	n := reflected(standIn(t), nil)
	if len(t.Constants) > 0 {
		n["enum"] = t.Constants
		g.omitStrays(t)
	}
	g.constrain(n, g.typesOf(n), tg)
	g.limitRange(n, t.Kind)
	return n
}

func (g *generator) omitStrays(t *gotype.Type) {
	for _, stray := range t.Strays {
		g.omit(stray.Pos, fmt.Sprintf("the constant %s is left out of the enum %s, as %s", stray.Name, t.Name, stray.Why))
	}
}

// limitRange keeps an integer within what its Go type holds. The range of a
// 64-bit type is left out, as Helm reads numbers as float64.
func (g *generator) limitRange(n node, kind reflect.Kind) {
	limits, limited := map[reflect.Kind][2]float64{
		reflect.Int8: {math.MinInt8, math.MaxInt8}, reflect.Uint8: {0, math.MaxUint8},
		reflect.Int16: {math.MinInt16, math.MaxInt16}, reflect.Uint16: {0, math.MaxUint16},
		reflect.Int32: {math.MinInt32, math.MaxInt32}, reflect.Uint32: {0, math.MaxUint32},
		reflect.Uint: {0, math.Inf(1)}, reflect.Uint64: {0, math.Inf(1)},
	}[kind]
	if !limited {
		return
	}
	enum, _ := n["enum"].([]any)
	for _, value := range enum {
		if number, err := strconv.ParseFloat(fmt.Sprint(value), 64); err == nil && (number < limits[0] || number > limits[1]) {
			g.failf("enum value %v is outside the range of %s", value, kind)
		}
	}
	for i, keywords := range [][]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		if enum == nil && !n.hasAny(keywords...) && !math.IsInf(limits[i], 0) {
			n[keywords[0]] = int64(limits[i])
		}
		if bound, ok := numberIn(n, keywords[0]); ok && (bound < limits[0] || bound > limits[1]) {
			g.failf("%s=%v is outside the range of %s", keywords[0], n[keywords[0]], kind)
		}
	}
}
