package generate

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/notation"
)

// constrain applies to n the keywords of a tag that fit one of its JSON types.
func (g *generator) constrain(n node, of types, tg *tag) {
	numeric := slices.ContainsFunc(of, isNumeric)
	for jsonType, fits := range map[string]bool{"string": of.has("string"), "number": numeric, "array": of.has("array")} {
		if fits {
			maps.Copy(n, standardKeywords(tg, jsonType))
		}
	}
	if of.has("object") {
		for _, k := range tg.takeIf(func(k keyword) bool { return strings.HasSuffix(k.name, "Properties") }) {
			n[k.name] = json.Number(k.value)
		}
	}
	if numeric || of.has("string") || of.has("boolean") {
		g.applySort(n, of.has("string"), numeric, tg)
		g.applyEnum(n, of, tg.take("enum", "const"))
	}
	if why := contradiction(n); why != "" {
		g.failf("%s", why)
	}
}

// contradiction says why no value fits the bounds of n, or returns "".
func contradiction(n node) string {
	for _, pair := range [][2]string{{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"}} {
		low, hasLow := numberIn(n, pair[0])
		if high, hasHigh := numberIn(n, pair[1]); hasLow && hasHigh && low > high {
			return fmt.Sprintf("%s=%v is above %s=%v, so no value fits", pair[0], n[pair[0]], pair[1], n[pair[1]])
		}
	}
	for _, pair := range [][2]string{{"exclusiveMinimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "exclusiveMaximum"}} {
		low, hasLow := numberIn(n, pair[0])
		if high, hasHigh := numberIn(n, pair[1]); hasLow && hasHigh && low >= high {
			return fmt.Sprintf("%s=%v is not below %s=%v, so no value fits", pair[0], n[pair[0]], pair[1], n[pair[1]])
		}
	}
	return ""
}

// applySort adds the constraints that is= names. A bound in the tag goes before the sort's.
func (g *generator) applySort(n node, isString, isNumber bool, tg *tag) {
	fits := func(k keyword) bool {
		return k.name == "is" && (isString && sorts()[k.value]["pattern"] != nil || isNumber && sorts()[k.value]["minimum"] != nil)
	}
	for _, k := range tg.takeIf(fits) {
		if n["pattern"] != nil {
			g.failf("is=%s and pattern cannot be combined", k.value)
		}
		for name, value := range sorts()[k.value] {
			if onNumbers := keywordSpecs()[name].on == "number"; n[name] == nil && (onNumbers && isNumber || !onNumbers && isString) {
				n[name] = value
			}
		}
	}
}

// applyEnum limits n to the values in a tag, which must be among its type's constants if it has any.
func (g *generator) applyEnum(n node, of types, texts []string) {
	constants, _ := n["enum"].([]any)
	var enum []any
	for _, text := range texts {
		value, ok := parseScalar(text, of)
		switch {
		case !ok:
			g.failf("enum value %q is no %s", text, finding.Either(of))
		case constants != nil && !slices.Contains(constants, value):
			g.failf("enum value %q is not among the type's constants %v", text, constants)
		case !slices.ContainsFunc(enum, func(known any) bool { return sameValue(known, value) }):
			enum = append(enum, value)
		}
	}
	if enum != nil {
		n["enum"] = enum
	}
}

func sameValue(a, b any) bool {
	x, isNumber := a.(json.Number)
	if y, ok := b.(json.Number); ok && isNumber {
		first, _ := x.Float64()
		second, _ := y.Float64()
		return first == second
	}
	return reflect.DeepEqual(a, b)
}

// parseScalar reads text from a tag as the most exact of the JSON types.
func parseScalar(text string, of types) (any, bool) {
	switch {
	case notation.IsNumber(text) && (of.has("number") || of.has("integer") && !strings.ContainsAny(text, ".eE")):
		return json.Number(text), true
	case of.has("boolean") && (text == "true" || text == "false"):
		return text == "true", true
	}
	return text, of.has("string")
}

func numberIn(n node, keyword string) (float64, bool) {
	value, err := strconv.ParseFloat(fmt.Sprint(n[keyword]), 64)
	return value, err == nil
}
