package compat

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

// Limits on the objects made up to meet one rule between keys.
const (
	maxRuleDepth     = 4
	maxRuleKeys      = 6
	maxProbesPerRule = 64
)

// A probe is a value that may tell two schemas apart.
type probe struct {
	value any
	// isChoice says that the old schema lists the value.
	isChoice bool
	// isDefaults says that the probe sets nothing, so that a fault at any depth is one of the defaults.
	isDefaults bool
	// isForRule says that the probe is made to break a rule between keys, which may blame a key deep within it.
	isForRule bool
}

// probes returns the values worth trying at a place, the most natural first.
func (c *comparer) probes(p place) []probe {
	var values []any
	if defaults, err := c.old.Merge(map[string]any{}); err == nil && len(p.path) > 0 {
		if value, _ := data.Get(defaults, p.path.Names()...); !data.ShapeOf(value).Has(data.Null | data.Object) {
			values = append(values, value)
		}
	}
	values = slices.Concat(values, trial.Samples(p.old), trial.Edges(p.new), awkwardValues(),
		multiples(p), overlong(p.old, p.new), collections(p))
	firstForRule := len(trial.Distinct(slices.Clone(values)))
	values = append(values, ruleObjects(p)...)

	var probes []probe
	for i, value := range trial.Distinct(values) {
		kind := data.ShapeOf(value)
		if len(p.path) == 0 && kind != data.Object {
			continue
		}
		// A list or object may still lack parts, which are added before the real trial.
		mayTell := kind.Has(data.Collections) || isStricter(p, value)
		if !p.old.MayBe(kind) || !mayTell {
			continue
		}
		isSame := func(choice any) bool { return trial.Spell(choice) == trial.Spell(value) }
		isChoice := value != nil && slices.ContainsFunc(p.old.Choices(), isSame)
		probes = append(probes, probe{value: value, isChoice: isChoice, isForRule: i >= firstForRule})
	}
	// Where a key is gone, any value shows it.
	if p.new.RefusesAll() {
		return probes[:min(len(probes), trial.MaxValuesPerKey)]
	}
	return probes
}

// isStricter is a quick test of whether the new side could refuse a value that the old one takes.
func isStricter(p place, value any) bool {
	if trial.Refusals(p.old.Only(jsonschema.Always), value) > 0 {
		return false
	}
	return trial.Refusals(p.new.Only(jsonschema.Always), value) > 0 ||
		trial.Refusals(trial.Sometimes(p.new), value) > trial.Refusals(trial.Sometimes(p.old), value)
}

// collections returns lists and maps just beyond the sizes that the new side allows, and a list with a repeat.
func collections(p place) []any {
	var values []any
	items := trial.Accepted(p.old.Item(0))
	for _, s := range p.new {
		if s.UniqueItems && len(items) > 0 {
			values = append(values, []any{items[0], items[0]})
		}
		for _, size := range []int{s.MinItems - 1, s.MaxItems + 1} {
			if size > 0 && size <= trial.MaxSize {
				values = append(values, trial.ListOf(varied(p.old.Item(0), size), size))
			}
		}
		for _, size := range []int{s.MinProperties - 1, s.MaxProperties + 1} {
			if size > 0 && size <= trial.MaxSize {
				values = append(values, trial.ObjectOf(p.old, size))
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
		if slices.ContainsFunc(known, rule.Equal) {
			continue
		}
		singles := ruleEntries(p.old, jsonschema.ViewOf(rule, rule.If, rule.Not), maxRuleDepth)
		candidates := slices.Clone(singles)
		for i, first := range singles {
			for _, second := range singles[:i] {
				// Two values for one key make no pair.
				if pair := data.Merge(first, second); trial.Spell(pair) != trial.Spell(second) {
					candidates = append(candidates, pair)
				}
			}
		}
		candidates = slices.DeleteFunc(candidates, func(object map[string]any) bool { return rule.Accepts(object) })
		for _, object := range candidates[:min(len(candidates), maxProbesPerRule)] {
			objects = append(objects, object)
		}
	}
	return objects
}

// rules returns the parts of a view that tie keys together, each without the rest of its schema.
func rules(v jsonschema.View) []*jsonschema.Node {
	var found []*jsonschema.Node
	for _, s := range v {
		if rule := s.Rule(); rule != nil {
			found = append(found, rule)
		}
	}
	return found
}

// ruleEntries returns objects of one key each: every key that a rule names, also within a block, with a few values.
func ruleEntries(within, named jsonschema.View, depth int) []map[string]any {
	keys := named.Keys()
	for _, s := range named {
		keys = slices.AppendSeq(append(keys, s.Required...), maps.Keys(s.DependentRequired))
		keys = slices.AppendSeq(keys, maps.Keys(s.DependentSchemas))
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)

	var entries []map[string]any
	for _, key := range keys[:min(len(keys), maxRuleKeys)] {
		old, asked := within.Key(key), named.Key(key)
		if depth > 0 {
			for _, inner := range ruleEntries(old, asked, depth-1) {
				entries = append(entries, map[string]any{key: inner})
			}
		}
		usual := trial.Accepted(old)
		filled := []any{trial.ObjectOf(old, 1), trial.ListOf(trial.Accepted(old.Item(0)), 1)}
		values := trial.Fitting(old, slices.Concat(asked.Choices(), usual[:min(len(usual), 2)], trial.Edges(asked), filled))
		for _, value := range append(values[:min(len(values), trial.MaxValuesPerKey)], idleBlocks(old)...) {
			entries = append(entries, map[string]any{key: value})
		}
	}
	return entries
}

// idleBlocks returns objects that are not empty though nothing in them is switched on. A rule that asked about one key
// of a block, and now asks about the whole, refuses them.
func idleBlocks(v jsonschema.View) []any {
	var blocks []any
	for _, key := range v.Keys() {
		for _, off := range []any{false, "", nil} {
			if len(blocks) < 2 && trial.Refusals(v.Key(key).Only(jsonschema.Always), off) == 0 {
				blocks = append(blocks, map[string]any{key: off})
				break
			}
		}
	}
	return blocks
}

// awkwardValues are of every type, and of shapes that rules often forbid.
func awkwardValues() []any {
	return []any{"", "1", "An example!", "{{ .Values.example }}", int64(0), int64(-1), 0.5, false, []any{}, nil}
}
