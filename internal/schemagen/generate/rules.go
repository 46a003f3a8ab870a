package generate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/jsonschema"
)

// A schema cannot compare two values, so atMost lists thresholds k and refuses
// low ≥ k > high. Every integer up to exactUpTo+1 is a threshold; from there to
// coarseUpTo only every coarseStep-th, since Helm's time grows with the list.
const (
	exactUpTo  = 100
	coarseStep = 50
	coarseUpTo = 1000
)

func isRule(name string) bool {
	return slices.Contains([]string{"atMost", "requiredIf", "excludes", "oneof_required", "anyof_required"}, name)
}

// addRules adds to an object the rules between its fields.
func (g *generator) addRules(n node, fields []field) {
	var rules []node
	for _, f := range fields {
		g.at(f.where, func() {
			for _, key := range f.rules.takeList("atMost") {
				if high, ok := g.sibling(fields, f, "atMost", key); ok {
					rules = append(rules, g.atMost(f, high)...)
				}
			}
			for _, condition := range f.rules.take("requiredIf") {
				key, values, _ := strings.Cut(condition, ":")
				if other, ok := g.sibling(fields, f, "requiredIf", key); ok && f.mode&partial == 0 {
					rules = append(rules, g.requiredIf(f, other, values))
				}
			}
			keys := slices.DeleteFunc(f.rules.takeList("excludes"), func(key string) bool {
				_, ok := g.sibling(fields, f, "excludes", key)
				return !ok
			})
			if len(keys) > 0 {
				rules = append(rules, excludes(f.key, keys))
			}
		})
	}
	rules = slices.Concat(rules, groups(fields, "oneof_required", "oneOf"), groups(fields, "anyof_required", "anyOf"))
	if len(rules) == 1 && rules[0]["if"] != nil {
		// Without an allOf, Helm's message is a line shorter.
		n["if"], n["then"] = rules[0]["if"], rules[0]["then"]
	} else {
		n.require(rules...)
	}
}

func (g *generator) sibling(fields []field, from field, keyword, key string) (field, bool) {
	var keys []string
	for _, f := range fields {
		if f.key == from.key {
			continue
		}
		if f.key == key {
			return f, true
		}
		keys = append(keys, f.key)
	}
	g.failf("%s: the struct has no other key %q%s", keyword, key, suggest.DidYouMean(key, keys))
	return field{}, false
}

// demand returns a schema that no value passes, and that has Helm print
// "value must be" and then words. It is the only way to get our words into its message.
func demand(words string) node {
	return node{"$comment": jsonschema.WantPrefix + "it " + words, "const": words}
}

// when returns a schema for objects that have key, with a value that passes condition.
func when(key string, condition node) node {
	return node{"required": []string{key}, "properties": properties{{key, condition}}}
}

func then(condition node, key string, schema node) node {
	return node{"if": condition, "then": node{"properties": properties{{key, schema}}}}
}

func (g *generator) atMost(low, high field) []node {
	if !low.types.has("integer") || !high.types.has("integer") || low.types.has("number") || high.types.has("number") {
		g.failf("atMost compares integers, and %s or %s is none", low.key, high.key)
		return nil
	}
	integer := func() node { return node{"type": types{"integer"}} }
	name := strings.Join(word().FindAllString(low.key+" above "+high.key, -1), "-")
	// Keys that differ only in punctuation must not share a definition.
	if name != low.key+"-above-"+high.key {
		name += fmt.Sprintf("-%x", low.key+"\x00"+high.key)
	}
	above := g.share("rule."+name, func() node {
		var pairs []node
		for k := 0; k <= coarseUpTo; k++ {
			if k <= exactUpTo+1 || k%coarseStep == 0 {
				pairs = append(pairs, node{"properties": properties{{low.key, node{"minimum": k}}, {high.key, node{"maximum": k - 1}}}})
			}
		}
		both := node{"required": []string{low.key, high.key}, "properties": properties{{low.key, integer()}, {high.key, integer()}}}
		return node{"if": both, "then": node{"anyOf": pairs}, "else": false}
	})
	rules := []node{then(above.ref(false), low.key, demand("at most "+high.key))}

	alone := func(present field, condition node, missing field) node {
		return node{"required": []string{present.key}, "properties": properties{{present.key, condition}, {missing.key, node{"type": types{"null"}}}}}
	}
	if limit, ok := high.schema["default"].(json.Number); ok {
		words := fmt.Sprintf("at most %s, which defaults to %s", high.key, limit)
		rules = append(rules, then(alone(low, integer().with("exclusiveMinimum", limit), high), low.key, demand(words)))
	}
	if limit, ok := low.schema["default"].(json.Number); ok {
		floor, _ := numberIn(low.schema, "default")
		if ceiling, ok := numberIn(high.schema, "default"); ok && floor > ceiling {
			g.failf("default=%s is above the default of %s", limit, high.key)
		}
		// The rule is needless where the other field's own minimum says as much.
		if minimum, ok := numberIn(high.schema, "minimum"); !ok || minimum < floor {
			words := fmt.Sprintf("at least %s, which defaults to %s", low.key, limit)
			rules = append(rules, then(alone(high, integer().with("exclusiveMaximum", limit), low), high.key, demand(words)))
		}
	}
	return rules
}

// isSet is the condition that a template's "if" tests, except that 0 is a value.
func isSet() node {
	return node{"not": node{"enum": []any{nil, "", false, []any{}, map[string]any{}}}}
}

// requiredIf demands f when other has one of the values, or without any, when it is set.
func (g *generator) requiredIf(f, other field, values string) node {
	condition, why := when(other.key, isSet()), "when "+other.key+" is set"
	if values != "" {
		allowed, _ := other.schema["enum"].([]any)
		var enum []any
		for _, text := range (types{}).with(strings.Split(values, ";")...) {
			value, ok := parseScalar(text, other.types)
			if !ok || allowed != nil && !slices.Contains(allowed, value) {
				g.failf("requiredIf: %s cannot be %q", other.key, text)
			}
			enum = append(enum, value)
		}
		condition, why = when(other.key, node{"enum": enum}), "when "+other.key+" is "+finding.Either(strings.Split(values, ";"))
		if slices.Contains(enum, other.schema["default"]) {
			condition = node{"properties": properties{{other.key, node{"enum": append(enum, nil)}}}}
		}
	}
	// A values.yaml often holds the key already, with "" or [] for its value.
	blank := node{"if": node{"enum": []any{nil, "", []any{}}}, "then": demand("set " + why)}
	return node{"if": condition, "then": when(f.key, blank).with("$comment", jsonschema.RequiredPrefix+why)}
}

func excludes(key string, others []string) node {
	var rivals []node
	for _, other := range others {
		rivals = append(rivals, when(other, isSet()))
	}
	condition := when(key, isSet())
	condition["anyOf"] = rivals
	return then(condition, key, demand("left out when "+finding.Either(others)+" is set"))
}

// groups demands all keys of one group, or of at least one, as invopop's oneof_required and anyof_required do.
func groups(fields []field, keyword, combinator string) []node {
	var alternatives []node
	byName := map[string]node{}
	for _, f := range fields {
		for _, name := range f.rules.takeList(keyword) {
			if f.mode&partial != 0 {
				continue
			}
			if byName[name] == nil {
				byName[name] = node{"title": name}
				alternatives = append(alternatives, byName[name])
			}
			required, _ := byName[name]["required"].([]string)
			present, _ := byName[name]["properties"].(properties)
			byName[name]["required"] = append(required, f.key)
			byName[name]["properties"] = append(present, property{f.key, node{"type": valueTypes()}})
		}
	}
	if alternatives == nil {
		return nil
	}
	return []node{{"if": node{"type": types{"object"}}, "then": node{combinator: alternatives}}}
}
