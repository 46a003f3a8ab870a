package compat

import (
	"maps"
	"slices"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/chartest/chartest/internal/data"
)

// Limits on the objects made up to meet one rule between keys.
const (
	maxRuleKeys      = 6
	maxValuesPerKey  = 8
	maxProbesPerRule = 64
)

// A probe is a value that may tell two schemas apart.
type probe struct {
	value any
	// isChoice says that the old schema lists the value.
	isChoice bool
	// isDefaults says that the probe sets nothing, so that a fault at any depth is one of the defaults.
	isDefaults bool
}

// probes returns the values worth trying at a place, the most natural first.
func (c *comparer) probes(p place) []probe {
	var values []any
	if defaults, err := c.old.merged(map[string]any{}); err == nil && len(p.path) > 0 {
		if value, found := data.Get(defaults, p.path.Names()...); found && value != nil && data.ShapeOf(value) != data.Object {
			values = append(values, value)
		}
	}
	values = slices.Concat(values, p.old.samples(), p.new.edges(), awkwardValues(), collections(p), ruleObjects(p))

	var probes []probe
	for _, value := range distinct(values) {
		kind := data.ShapeOf(value).String()
		// A list or object may still lack parts, which are added before the real trial.
		isWhole := kind != "object" && kind != "array"
		if len(p.path) == 0 && kind != "object" || !p.old.mayBe(kind) || isWhole && (refusals(p.old.always, value) > 0 || !isStricter(p, value)) {
			continue
		}
		isChoice := value != nil && slices.ContainsFunc(p.old.choices(), func(choice any) bool { return spell(choice) == spell(value) })
		probes = append(probes, probe{value: value, isChoice: isChoice})
	}
	// Where a key is gone, any value shows it.
	if p.new.refusesAll() {
		return probes[:min(len(probes), maxValuesPerKey)]
	}
	return probes
}

// isStricter is a quick test of whether the new side could refuse a value that the old one takes.
func isStricter(p place, value any) bool {
	return refusals(p.new.always, value) > 0 || refusals(p.new.sometimes, value) > refusals(p.old.sometimes, value)
}

// collections returns lists and maps just beyond the sizes that the new side allows, and a list with a repeat.
func collections(p place) []any {
	var values []any
	items := p.old.item().accepted()
	for _, s := range p.new.all() {
		if s.UniqueItems && len(items) > 0 {
			values = append(values, []any{items[0], items[0]})
		}
		for _, size := range []int{s.MinItems - 1, s.MaxItems + 1} {
			if size > 0 && size <= maxSize {
				values = append(values, listOf(items, size))
			}
		}
		for _, size := range []int{s.MinProperties - 1, s.MaxProperties + 1} {
			if size > 0 && size <= maxSize {
				values = append(values, p.old.objectOf(size))
			}
		}
	}
	return values
}

// ruleObjects returns objects with one or two of the keys that a new rule names.
func ruleObjects(p place) []any {
	var objects []any
	known := rules(p.old)
	for _, rule := range rules(p.new) {
		if slices.ContainsFunc(known, func(other *santhosh.Schema) bool { return sameSchemas(rule, other) }) {
			continue
		}
		singles := ruleEntries(p, rule)
		candidates := slices.Clone(singles)
		for i, first := range singles {
			for _, second := range singles[:i] {
				if pair := data.Merge(first, second); len(pair) == 2 {
					candidates = append(candidates, pair)
				}
			}
		}
		candidates = slices.DeleteFunc(candidates, func(object map[string]any) bool { return rule.Validate(object) == nil })
		for _, object := range candidates[:min(len(candidates), maxProbesPerRule)] {
			objects = append(objects, object)
		}
	}
	return objects
}

// rules returns the parts of a view that tie keys together, each without the rest of its schema.
func rules(v view) []*santhosh.Schema {
	var found []*santhosh.Schema
	for _, s := range v.all() {
		if s.If != nil || s.Not != nil || len(s.OneOf)+len(s.AnyOf)+len(s.Dependencies)+len(s.DependentRequired)+len(s.DependentSchemas) > 0 {
			rule := *s
			rule.Properties, rule.PatternProperties, rule.AdditionalProperties, rule.UnevaluatedProperties = nil, nil, nil, nil
			rule.Required, rule.AllOf, rule.Ref = nil, nil, nil
			found = append(found, &rule)
		}
	}
	return found
}

// ruleEntries returns objects of one key each: every key that a rule names, with a few values.
func ruleEntries(p place, rule *santhosh.Schema) []map[string]any {
	named := viewOf(rule)
	named.add(rule.If, false)
	named.add(rule.Not, false)
	keys := slices.Concat(named.keys(), slices.Collect(maps.Keys(rule.Dependencies)),
		slices.Collect(maps.Keys(rule.DependentRequired)), slices.Collect(maps.Keys(rule.DependentSchemas)))
	for _, s := range named.all() {
		keys = append(keys, s.Required...)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)

	var entries []map[string]any
	for _, key := range keys[:min(len(keys), maxRuleKeys)] {
		old, asked := p.old.child(key), named.child(key)
		accepted := old.accepted()
		values := slices.Concat(asked.choices(), accepted[:min(len(accepted), 2)], asked.edges(), []any{old.objectOf(1), listOf(old.item().accepted(), 1)})
		values = old.fitting(values)
		for _, value := range values[:min(len(values), maxValuesPerKey)] {
			entries = append(entries, map[string]any{key: value})
		}
	}
	return entries
}

func distinct(values []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value any) bool {
		text := spell(value)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
