package generate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A loan tells of a keyword that is borrowed from a marker or a validate tag. Those were written for
// other tools, maybe in another module, so one that does not fit is an omission and never an error.
type loan struct {
	pos, owner string
	// spelling is the marker or the rule as it was written.
	spelling string
	// limit is what the keyword demands of a value that has one of the JSON types in on.
	// It is nil for a keyword that means just what it does in a jsonschema tag.
	limit node
	on    types
	// data is the value of a default or an example.
	data any
	// ofKeys says that limit is for the keys of a map.
	ofKeys bool
	// opens says that the keyword takes the place of the enum that constants imply.
	opens bool
	// sparesZero says that a rule between fields asks nothing while its own field is 0.
	sparesZero bool
}

// An Omission is something in the Go source that the schema does not say.
type Omission struct {
	// File and Line are zero without source.
	File    string
	Line    int
	Message string
}

func (g *generator) omit(pos, message string) {
	omission := Omission{Message: message}
	if colon := strings.LastIndex(pos, ":"); colon >= 0 {
		omission.File = pos[:colon]
		omission.Line, _ = strconv.Atoi(pos[colon+1:]) // A position ends with its line.
	}
	if !slices.Contains(g.omissions, omission) {
		g.omissions = append(g.omissions, omission)
	}
}

func (g *generator) omitLoan(l *loan, why string) {
	g.omit(l.pos, fmt.Sprintf("%s: %s is not carried into the schema: %s", l.owner, l.spelling, why))
}

// onLoan runs build with its errors turned into omissions of l, unless that is nil.
func (g *generator) onLoan(l *loan, build func()) {
	outer := g.loan
	g.loan = l
	build()
	g.loan = outer
}

// keyword returns a borrowed keyword that means what it does in a jsonschema tag.
func (l loan) keyword(name, value string) keyword { return keyword{name: name, value: value, loan: &l} }

// limiting returns a borrowed keyword for values of some JSON types. The keyword name of a jsonschema tag overrules it.
func (l loan) limiting(name string, limit node, on ...string) keyword {
	l.limit, l.on = limit, on
	return l.keyword(name, "")
}

func (k keyword) isLimit() bool { return k.loan != nil && k.loan.limit != nil }

// borrow adds to a field's jsonschema tag, which was read from text, what its markers and its validate tag say.
func (g *generator) borrow(tg *tag, text string, owner *gotype.Type, field gotype.Field) {
	name := strings.TrimPrefix(owner.Name+"."+field.Name, ".")
	borrowed := slices.Concat(g.fieldMarkers(name, field.Markers), g.validateTag(name, owner, field))
	borrowed = slices.DeleteFunc(borrowed, func(k keyword) bool {
		isSwitchedOff := slices.Contains(splitItems(text), k.name+"=false")
		isOverruled := isNote(k.name) && tg.has(k.name)
		return isSwitchedOff || isOverruled
	})
	tg.keywords = append(tg.keywords, borrowed...)
}

// Names of borrowed keywords that choose a value's shape.
const (
	// statedType replaces the JSON types that the Go type has by those in its limit.
	statedType = "statedType"
	// schemaless does so even where they are the same, so that nothing is asked of what a value holds.
	schemaless = "schemaless"
	// preserved lets unknown keys into an object, or into the items of a list.
	preserved = "preserved"
)

// limits are the borrowed keywords for one value.
type limits []keyword

func (ls limits) has(name string) bool {
	return slices.ContainsFunc(ls, func(k keyword) bool { return k.name == name })
}

// takeLimits removes from a tag the limits for the value at hand.
func (t *tag) takeLimits() limits {
	isHere := func(k keyword) bool { return k.isLimit() && k.depth == 0 }
	var taken limits
	for _, k := range t.keywords {
		if isHere(k) {
			taken = append(taken, k)
		}
	}
	t.keywords = slices.DeleteFunc(t.keywords, isHere)
	return taken
}

// descend brings up the keywords for the items or values of the value at hand.
func (t *tag) descend() {
	for i, k := range t.keywords {
		t.keywords[i].depth = max(k.depth-1, 0)
	}
}

// addTypeMarkers adds the markers of a value's type to those of its field. As for
// controller-gen both hold, except that the first enum and the first type stand alone.
func (t *tag) addTypeMarkers(markers []keyword) {
	for _, k := range markers {
		isRival := func(other keyword) bool { return other.isLimit() && other.name == k.name && other.depth == k.depth }
		standsAlone := k.name == "enum" || k.name == statedType
		if !standsAlone || !slices.ContainsFunc(t.keywords, isRival) {
			t.keywords = append(t.keywords, k)
		}
	}
}

// without drops the limits that the keywords of a jsonschema tag overrule.
func (ls limits) without(own *tag) limits {
	synonyms := map[string][]string{
		"minimum": {"exclusiveMinimum"}, "maximum": {"exclusiveMaximum"}, "enum": {"const", "open"},
		"pattern": {"is"}, "format": {"is"},
	}
	return slices.DeleteFunc(ls, func(k keyword) bool {
		if k.loan.ofKeys {
			return own.has("keys")
		}
		return own.has(k.name) || slices.ContainsFunc(synonyms[k.name], own.has)
	})
}

// applyLimits adds limits to the schema n of a value of type t.
func (g *generator) applyLimits(n node, t *gotype.Type, ls limits, nullable bool) {
	of := g.typesOf(n)
	for _, k := range ls {
		if k.name == statedType || k.name == schemaless || k.name == preserved {
			continue
		}
		target, targetTypes, limit := n, of, maps.Clone(k.loan.limit)
		if k.loan.ofKeys {
			if target, _ = n["propertyNames"].(node); target == nil {
				target = node{}
			}
			targetTypes = types{"string"}
		}
		if k.loan.on != nil && !slices.ContainsFunc(k.loan.on, targetTypes.has) {
			g.omitLoan(k.loan, "it does not fit "+describe(t))
			continue
		}
		if choices, ok := limit["enum"].([]any); ok {
			if limit["enum"], ok = choicesOf(choices, targetTypes); !ok {
				g.omitLoan(k.loan, "its values do not fit "+describe(t))
				continue
			}
			if nullable && !k.loan.ofKeys {
				limit.allow(nil, nil)
			}
		}
		if why := contradiction(conjoin(maps.Clone(target), limit)); why != "" {
			g.omitLoan(k.loan, why)
			continue
		}
		if conjoin(target, limit); k.loan.ofKeys {
			n["propertyNames"] = target
		}
	}
}

// choicesOf reads the values of a borrowed enum as values of these JSON types, each once.
func choicesOf(written []any, of types) (choices []any, fit bool) {
	for _, choice := range written {
		// A marker's 1 or true is text where only text will do. Its "1" is never a number.
		if text, isText := choice.(string); !isText {
			choice, fit = parseScalar(fmt.Sprint(choice), of)
		} else {
			choice, fit = text, of.has("string")
		}
		if !fit {
			return nil, false
		}
		if !slices.ContainsFunc(choices, func(known any) bool { return sameValue(known, choice) }) {
			choices = append(choices, choice)
		}
	}
	return choices, fit
}

// conjoin makes n demand what more does too, in its own keywords where those are free or only get tighter.
func conjoin(n, more node) node {
	merged := maps.Clone(n)
	for name, value := range more {
		current, _ := numberIn(n, name)
		bound, isBound := numberIn(more, name)
		isLower, isUpper := slices.Contains(lowerBounds(), name), slices.Contains(upperBounds(), name)
		switch {
		case n[name] == nil || reflect.DeepEqual(n[name], value):
			merged[name] = value
		case !isBound || !isLower && !isUpper:
			n.require(more)
			return n
		case isLower == (bound > current):
			merged[name] = value
		}
	}
	// A $comment lends its words to every pattern, const and "not" beside it.
	worded := []string{"pattern", "const", "not"}
	if merged["$comment"] != nil && n.hasAny(worded...) && more.hasAny(worded...) {
		n.require(more)
		return n
	}
	maps.Copy(n, merged)
	dropIdleBounds(n)
	return n
}

func lowerBounds() []string {
	return []string{"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
}

func upperBounds() []string {
	return []string{"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
}

// dropIdleBounds removes a bound, such as that of an integer's type, where an exclusive one says more.
func dropIdleBounds(n node) {
	if tight, ok := numberIn(n, "exclusiveMinimum"); ok {
		if loose, ok := numberIn(n, "minimum"); ok && loose <= tight {
			delete(n, "minimum")
		}
	}
	if tight, ok := numberIn(n, "exclusiveMaximum"); ok {
		if loose, ok := numberIn(n, "maximum"); ok && loose >= tight {
			delete(n, "maximum")
		}
	}
}
