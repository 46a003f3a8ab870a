package generate

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// widen makes a schema also accept any value of some types, and the empty string.
func widen(n node, more types, empty bool) node {
	if more != nil {
		of, typed := n["type"].(types)
		overlaps := slices.ContainsFunc(more, func(name string) bool { return of.has(name) || isNumeric(name) && slices.ContainsFunc(of, isNumeric) })
		if typed && !overlaps && !n.hasAny("enum", "if", "anyOf", "allOf") {
			n.allow(more)
		} else {
			n = n.unless(node{"type": more})
		}
	}
	switch of, _ := n["type"].(types); {
	case !empty || takesAnyString(n) || more.has("string"):
	case n["enum"] != nil && of.has("string") && !n.hasAny("pattern", "minLength", "format", "allOf", "not", "if"):
		n.allow(nil, "")
	default:
		n = n.unless(node{"const": ""})
	}
	return n
}

// takeSized takes the sizes in a tag that speak of a list or map which only or= lets in, as
// "or=object,maxProperties=0" does on a slice. It returns the other types, and a schema for each that has a size.
func takeSized(t *gotype.Type, tg *tag, more types) (unsized types, sized []node) {
	own := plainTypes(t)
	if t.Kind == reflect.Slice || t.Kind == reflect.Array {
		own = types{"array"}
	}
	for _, jsonType := range more {
		names := map[string][]string{"object": {"minProperties", "maxProperties"}, "array": {"minItems", "maxItems"}}[jsonType]
		n := node{"type": types{jsonType}}
		for _, k := range tg.takeIf(func(k keyword) bool { return !own.has(jsonType) && slices.Contains(names, k.name) }) {
			n[k.name] = json.Number(k.value)
		}
		if len(n) > 1 {
			sized = append(sized, n)
		} else {
			unsized = append(unsized, jsonType)
		}
	}
	return unsized, sized
}

// quotedScalar returns the schema of the strings that spell a number or a boolean of these types, or nil for others.
func quotedScalar(of types) node {
	switch {
	case of.has("number"):
		return matching(`-?[0-9]+(\.[0-9]+)?`, "a number in quotes").with("type", types{"string"})
	case of.has("integer"):
		return matching(`-?[0-9]+`, "a whole number in quotes").with("type", types{"string"})
	case of.has("boolean"):
		return matching(`(true|false)`, "true or false in quotes").with("type", types{"string"})
	}
	return nil
}
