package generate

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// Names of rules that only markers and validate tags can spell.
const (
	atLeast      = "atLeast"
	atMostOneOf  = "atMostOneOf"
	atLeastOneOf = "atLeastOneOf"
)

func isRule(name string) bool {
	names := []string{"atMost", atLeast, "requiredIf", "excludes", "switch", "oneof_required", "anyof_required"}
	return slices.Contains(names, name)
}

func countsKeys(k keyword) bool { return k.name == atMostOneOf || k.name == atLeastOneOf }

// An operand is a field, with the keys that lead to it from the object that has the rule.
type operand struct {
	field
	path []string
}

func (o operand) name() string { return strings.Join(o.path, ".") }

// A rule ties a field to others, which have yet to be found.
type rule struct {
	keyword
	subject operand
	// others are the keys that the rule names, and values what follows the colon in requiredIf.
	others []string
	values string
	// problem says what the field's own struct lacks.
	problem string
}

func (g *generator) rulesOf(f field) []rule {
	var rules []rule
	for _, name := range []string{"atMost", atLeast, "requiredIf", "excludes"} {
		subject := operand{f, []string{f.key}}
		if name == "excludes" {
			g.at(f.where, func() { subject = g.switchOf(subject) })
		}
		for _, k := range f.rules.takeIf(func(k keyword) bool { return k.name == name }) {
			keys, values := strings.Split(k.value, ";"), ""
			if name == "requiredIf" {
				keys = []string{k.value}
				keys[0], values, _ = strings.Cut(k.value, ":")
			}
			rules = append(rules, rule{keyword: k, subject: subject, others: types{}.with(keys...), values: values})
		}
	}
	return rules
}

// switchOf returns the key that tells whether a block is in use, if its tag names one, and else the block.
func (g *generator) switchOf(block operand) operand {
	keys := block.rules.take("switch")
	if keys == nil {
		return block
	}
	if !block.rules.has("excludes") {
		g.failf("switch has no effect without excludes")
	}
	if inner, ok := g.need([]field{block.field}, block.key+"."+keys[0]); ok {
		return inner
	}
	return block
}

// addRules adds to an object the rules between its fields, and those of nested fields that name a key further out.
// A rule whose key is not found here climbs on to the object that holds this one.
func (g *generator) addRules(n node, fields []field, ofStruct []keyword, m mode) {
	var schemas []node
	for _, f := range fields {
		for _, r := range append(g.rulesOf(f), f.climbing...) {
			schemas = append(schemas, g.applyRule(r, fields)...)
		}
	}
	schemas = slices.Concat(schemas, groups(fields, "oneof_required", "oneOf"), groups(fields, "anyof_required", "anyOf"))
	for _, k := range ofStruct {
		g.onLoan(k.loan, func() { schemas = append(schemas, g.oneOf(k, fields, m)...) })
	}
	if len(schemas) == 1 && schemas[0]["if"] != nil {
		// Without an allOf, Helm's message is a line shorter.
		conjoin(n, schemas[0])
	} else {
		n.require(schemas...)
	}
}

func (g *generator) applyRule(r rule, fields []field) (schemas []node) {
	var found []operand
	for _, key := range r.others {
		other, ok := g.find(fields, key)
		if ok && !slices.Equal(other.path, r.subject.path) {
			found = append(found, other)
			continue
		}
		keys := slices.DeleteFunc(g.keysBelow(fields, key), func(other string) bool { return other == r.subject.name() })
		climbing := r
		if climbing.others = []string{key}; r.problem == "" {
			climbing.problem = r.name + ": the struct has no other key " + scalar(key) + suggest.DidYouMean(key, keys)
		}
		g.climbing = append(g.climbing, climbing)
	}
	g.blame(r, func() {
		if r.name == "excludes" && found != nil {
			schemas = []node{excludes(r.subject, found)}
			return
		}
		for _, other := range found {
			switch {
			case r.name == "atMost":
				schemas = append(schemas, g.atMost(r.subject, other)...)
			case r.name == atLeast:
				schemas = append(schemas, g.atMost(other, r.subject)...)
			case r.subject.mode&partial == 0:
				schemas = append(schemas, g.requiredIf(r.subject, other, r.values)...)
			}
		}
	})
	if r.loan != nil && r.loan.sparesZero && schemas != nil {
		return []node{{"if": when(r.subject.path, node{"not": node{"const": 0}}), "then": node{"allOf": schemas}}}
	}
	return schemas
}

// blame runs build with its errors laid at the place where a rule is written.
func (g *generator) blame(r rule, build func()) {
	g.at(r.subject.where, func() { g.onLoan(r.loan, build) })
}

// takeClimbing returns the rules that have begun to climb since there were only so many.
func (g *generator) takeClimbing(since int) []rule {
	taken := slices.Clone(g.climbing[since:])
	g.climbing = g.climbing[:since]
	return taken
}

// strand reports rules that can climb no further.
func (g *generator) strand(rules []rule) {
	for _, r := range rules {
		g.blame(r, func() { g.failf("%s", r.problem) })
	}
}

// below returns rules as the object sees them that has theirs under key.
func below(key string, rules []rule) []rule {
	for i, r := range rules {
		rules[i].subject.path = append([]string{key}, r.subject.path...)
	}
	return rules
}

// find returns the field with a key, or at a path of keys with dots between them.
func (g *generator) find(fields []field, key string) (operand, bool) {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.key == key }); i >= 0 {
		return operand{fields[i], []string{key}}, true
	}
	for _, f := range fields {
		if rest, ok := strings.CutPrefix(key, f.key+"."); ok {
			if inner, ok := g.find(g.fields[blockOf(f)], rest); ok {
				return operand{inner.field, append([]string{f.key}, inner.path...)}, true
			}
		}
	}
	return operand{}, false
}

// need is find for a key that has to be there.
func (g *generator) need(fields []field, key string) (operand, bool) {
	o, ok := g.find(fields, key)
	if !ok {
		g.failf("the struct has no key %q%s", key, suggest.DidYouMean(key, g.keysBelow(fields, key)))
	}
	return o, ok
}

// blockOf returns the struct that is the value of a field, or nil.
func blockOf(f field) *gotype.Type {
	if t := f.Type.Target(); isPlainStruct(t) {
		return t
	}
	return nil
}

// keysBelow lists the keys that a misspelt one may have meant.
func (g *generator) keysBelow(fields []field, key string) []string {
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key)
		if _, rest, nested := strings.Cut(key, "."); nested {
			for _, inner := range g.keysBelow(g.fields[blockOf(f)], rest) {
				keys = append(keys, f.key+"."+inner)
			}
		}
	}
	return keys
}

// demand returns a schema that no value passes, and that has Helm print
// "value must be" and then words. It is the only way to get our words into its message.
func demand(words string) node {
	return node{"$comment": jsonschema.WantPrefix + "it " + words, "const": words}
}

// when returns a schema for objects that have a value at path, which passes condition.
func when(path []string, condition node) node {
	if len(path) > 1 {
		condition = when(path[1:], condition).with("type", types{"object"})
	}
	return node{"required": []string{path[0]}, "properties": properties{{path[0], condition}}}
}

// ifAny returns a schema for objects whose value at path, if there is one, passes condition.
func ifAny(path []string, condition node) node {
	for _, key := range slices.Backward(path) {
		condition = node{"properties": properties{{key, condition}}}
	}
	return condition
}

// both joins two schemas that when and ifAny have made.
func both(a, b node) node {
	required, _ := a["required"].([]string)
	more, _ := b["required"].([]string)
	first, second := a["properties"].(properties), b["properties"].(properties)
	if first.find(second[0].name) != nil {
		return node{"allOf": []node{a, b}}
	}
	return node{"required": slices.Concat(required, more), "properties": slices.Concat(first, second)}
}

func then(condition node, path []string, schema node) node {
	if schema["const"] != nil {
		// Editors offer a key's const as its value, unless it stands behind a condition of its own.
		schema = node{"doNotSuggest": true, "if": node{}, "then": schema}
	}
	return node{"if": condition, "then": ifAny(path, schema)}
}

func unset() []any { return []any{nil, "", false, []any{}, map[string]any{}} }

// isSet is the condition that a template's "if" tests, except that 0 is a value.
func isSet() node { return node{"not": node{"enum": unset()}} }

// defaultsTo reports whether the default of a field is one of some values.
func defaultsTo(o operand, values []any) bool {
	return slices.ContainsFunc(values, func(value any) bool { return sameValue(value, o.schema["default"]) })
}

// isOneOf returns the condition that a field has one of the values that a keyword lists, or nil if it cannot.
func (g *generator) isOneOf(o operand, keyword, values string) node {
	allowed, _ := o.schema["enum"].([]any)
	var enum []any
	for _, text := range (types{}).with(strings.Split(values, ";")...) {
		value, ok := parseScalar(text, o.types)
		if !ok || allowed != nil && !slices.Contains(allowed, value) {
			g.failf("%s: %s cannot be %q", keyword, o.name(), text)
			return nil
		}
		enum = append(enum, value)
	}
	if defaultsTo(o, enum) {
		return ifAny(o.path, node{"enum": append(enum, nil)})
	}
	return when(o.path, node{"enum": enum})
}

// requiredIf demands f when other has one of the values, or without any, when it is set.
// The default of either stands in for a key that is missing or null.
func (g *generator) requiredIf(f, other operand, values string) []node {
	condition, why := when(other.path, isSet()), "when "+other.name()+" is set"
	if !defaultsTo(other, unset()) {
		condition = ifAny(other.path, node{"not": node{"enum": unset()[1:]}})
	}
	if values != "" {
		if condition = g.isOneOf(other, "requiredIf", values); condition == nil {
			return nil
		}
		why = "when " + other.name() + " is " + finding.Either(strings.Split(values, ";"))
	}
	// A values.yaml often holds the key already, with "" or [] for its value.
	blanks := []any{nil, "", []any{}}
	if !defaultsTo(f, blanks) {
		return []node{then(condition, f.path, node{"if": node{"enum": blanks[1:]}, "then": demand("set " + why)})}
	}
	demanded := node{"if": node{"enum": blanks}, "then": demand("set " + why)}
	for i, key := range slices.Backward(f.path) {
		if demanded = when([]string{key}, demanded).with("$comment", jsonschema.RequiredPrefix+why); i > 0 {
			demanded["type"] = types{"object"}
		}
	}
	return []node{{"if": condition, "then": demanded}}
}

func excludes(f operand, others []operand) node {
	return leftOut(f, others, isSet)
}

// leftOut refuses f together with any of others. The condition tells whether a value counts.
func leftOut(f operand, others []operand, counts func() node) node {
	var rivals []node
	var names []string
	for _, other := range others {
		rivals, names = append(rivals, when(other.path, counts())), append(names, other.name())
	}
	condition := when(f.path, counts()).with("anyOf", rivals)
	return then(condition, f.path, demand("left out when "+finding.Either(names)+" is set"))
}

// oneOf applies a marker that counts how many of some keys are there. As on a server, any value but null counts.
func (g *generator) oneOf(k keyword, fields []field, m mode) []node {
	isThere := func() node { return node{"type": valueTypes()} }
	var operands []operand
	var schemas, alternatives []node
	for _, key := range (types{}).with(strings.Split(k.value, ";")...) {
		o, ok := g.need(fields, key)
		if !ok {
			return nil
		}
		if operands != nil {
			schemas = append(schemas, leftOut(o, operands, isThere))
		}
		operands, alternatives = append(operands, o), append(alternatives, when(o.path, isThere()))
	}
	switch {
	case k.name == atMostOneOf:
		return schemas
	case m&partial != 0:
		return nil
	}
	return []node{{"if": node{"type": types{"object"}}, "then": node{"anyOf": alternatives}}}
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
