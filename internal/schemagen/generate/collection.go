package generate

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

func (g *generator) collection(t *gotype.Type, tg *tag, m mode) node {
	if t.Kind == reflect.Map {
		return g.mapping(t, tg, m)
	}
	n := reflected(standIn(t), nil)
	delete(n, "items")
	g.constrain(n, types{"array"}, tg)
	tg.descend()
	if !tg.has("partial") {
		m &^= partial | shared
	}
	// A nil pointer, list or map marshals to null.
	canBeNil := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, t.Elem.Kind)
	if items := g.value(t.Elem, tg, m, canBeNil || wellKnown(t.Elem) == anyValue); len(items) > 0 {
		n["items"] = items
	}
	return n
}

func (g *generator) mapping(t *gotype.Type, tg *tag, m mode) node {
	n := reflected(standIn(t), nil)
	g.constrain(n, types{"object"}, tg)
	keys := g.keys(t.Key, tg)
	if m.isLiteral() && g.takesBraces(keys) {
		keys = conjoin(g.literalText(), keys)
	}
	if len(keys) > 0 {
		n["propertyNames"] = keys
	}
	tg.descend()
	// Null drops a key from a map as it does from a struct.
	if values := g.value(t.Elem, tg, m, true); len(values) > 0 && m&shared == 0 {
		n["additionalProperties"] = values
	}
	return n
}

func (g *generator) keys(t *gotype.Type, tg *tag) node {
	if named := tg.take("keys"); named != nil {
		sort := named[0]
		if sorts()[sort]["pattern"] == nil {
			g.failf("keys=%s does not fit: keys are strings", sort)
		}
		return maps.Clone(sorts()[sort])
	}
	switch {
	case t.Kind == reflect.Invalid:
		g.failf("%s", t.Problem)
	case t.Has("UnmarshalText"):
	case t.Kind == reflect.String && (hasConstants(t) || len(t.Markers) > 0) && !decodesItself(t) && !t.HasHook():
		names := g.shape(t, &tag{}, 0, false)
		delete(names, "type")
		return names
	case reflect.Int <= t.Kind && t.Kind <= reflect.Uint64:
		return wholeNumerals(t.Kind, "+", "")
	case t.Kind != reflect.String && !t.Has("MarshalText"):
		g.failf("a map with %s keys has no JSON form", t.Kind)
	}
	return nil
}

// bytes returns the schema of a slice of bytes, which encoding/json writes in base64. It reads a list
// too, and that is how people write one whose items have a type of their own, such as a small enum.
func (g *generator) bytes(t *gotype.Type, tg *tag, m mode) node {
	if t.Elem.Name == "" {
		return conjoin(g.typed(types{"string"}, tg, false), base64Text())
	}
	return conjoin(g.collection(t, tg, m).with("type", types{"array", "string"}), base64Text())
}

// recursive defines a list or map that holds itself, and so cannot be written in place.
func (g *generator) recursive(t *gotype.Type, m mode) *definition {
	of, _ := reflected(standIn(t), nil)["type"].(types)
	return g.define(t, m, of, func(m mode) node { return g.collection(t, &tag{}, m) })
}
