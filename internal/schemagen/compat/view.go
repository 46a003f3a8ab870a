package compat

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// A view is the schemas that bear on one value, with references and combinators unfolded.
type view struct {
	// always apply. Those in sometimes are alternatives, or depend on a condition.
	always, sometimes []*santhosh.Schema
}

// nothing is the schema of a key that a closed object does not name.
func nothing() *santhosh.Schema {
	return &santhosh.Schema{Always: new(false), MaxItems: -1, MaxProperties: -1, MaxLength: -1}
}

func viewOf(schema *santhosh.Schema) view {
	var v view
	v.add(schema, true)
	return v
}

func (v view) all() []*santhosh.Schema { return slices.Concat(v.always, v.sometimes) }

// targets leaves out the schemas that only refer to others, as each use of a definition has its own.
func (v view) targets() []*santhosh.Schema {
	return slices.DeleteFunc(v.all(), func(s *santhosh.Schema) bool { return s.Ref != nil && s.Properties == nil })
}

func (v *view) add(s *santhosh.Schema, always bool) {
	if s == nil || slices.Contains(v.always, s) || slices.Contains(v.sometimes, s) {
		return
	}
	if always {
		v.always = append(v.always, s)
	} else {
		v.sometimes = append(v.sometimes, s)
	}
	for _, part := range append([]*santhosh.Schema{s.Ref, s.RecursiveRef, s.DynamicRef}, s.AllOf...) {
		v.add(part, always)
	}
	for _, part := range slices.Concat(s.AnyOf, s.OneOf, []*santhosh.Schema{s.Then, s.Else}, dependents(s)) {
		v.add(part, false)
	}
}

// dependents returns the schemas that apply when some key is present.
func dependents(s *santhosh.Schema) []*santhosh.Schema {
	var schemas []*santhosh.Schema
	for _, key := range slices.Sorted(maps.Keys(s.Dependencies)) {
		if schema, ok := s.Dependencies[key].(*santhosh.Schema); ok {
			schemas = append(schemas, schema)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.DependentSchemas)) {
		schemas = append(schemas, s.DependentSchemas[key])
	}
	return schemas
}

// descend returns the view of what pick finds in each schema.
func (v view) descend(pick func(*santhosh.Schema) []*santhosh.Schema) view {
	var below view
	for i, s := range v.all() {
		for _, schema := range pick(s) {
			below.add(schema, i < len(v.always))
		}
	}
	return below
}

func (v view) child(key string) view {
	isNamed := slices.Contains(v.keys(), key)
	return v.descend(func(s *santhosh.Schema) []*santhosh.Schema {
		var schemas []*santhosh.Schema
		if named := s.Properties[key]; named != nil {
			schemas = append(schemas, named)
		}
		for _, pattern := range keyPatterns(s) {
			if pattern.MatchString(key) {
				schemas = append(schemas, s.PatternProperties[pattern])
			}
		}
		switch rest, _ := s.AdditionalProperties.(*santhosh.Schema); {
		case s.PropertyNames != nil && s.PropertyNames.Validate(key) != nil, schemas == nil && s.AdditionalProperties == false:
			return []*santhosh.Schema{nothing()}
		case schemas != nil:
			return schemas
		case rest == nil && !isNamed:
			return []*santhosh.Schema{s.UnevaluatedProperties}
		default:
			return []*santhosh.Schema{rest}
		}
	})
}

// item is the view of a list's first item.
func (v view) item() view {
	return v.descend(func(s *santhosh.Schema) []*santhosh.Schema {
		tuple, _ := s.Items.([]*santhosh.Schema)
		if tuple = slices.Concat(tuple, s.PrefixItems); len(tuple) > 0 {
			return tuple[:1]
		}
		each, _ := s.Items.(*santhosh.Schema)
		return []*santhosh.Schema{each, s.Items2020}
	})
}

func keyPatterns(s *santhosh.Schema) []*regexp.Regexp {
	return slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b *regexp.Regexp) int { return strings.Compare(a.String(), b.String()) })
}

// keys returns, sorted, the keys that some schema names.
func (v view) keys() []string {
	keys := map[string]bool{}
	for _, s := range v.all() {
		for key := range s.Properties {
			keys[key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// otherKeyNames stand for the keys of a map: a plain one, and one that few rules for names allow.
func otherKeyNames() []string { return []string{"example", "Another_Key!"} }

// otherKeys returns keys that stand for those that no schema names.
func (v view) otherKeys() []string {
	keys := otherKeyNames()[:1]
	for _, s := range v.all() {
		for _, pattern := range keyPatterns(s) {
			keys = append(keys, matches(pattern.String(), 1)...)
		}
		if s.PropertyNames != nil {
			keys = append(keys, otherKeyNames()[1])
			for _, rule := range viewOf(s.PropertyNames).all() {
				if rule.Pattern != nil && !rule.Pattern.MatchString(keys[0]) {
					keys = append(keys, matches(rule.Pattern.String(), 1)...)
				}
			}
			for _, name := range viewOf(s.PropertyNames).choices() {
				if name, ok := name.(string); ok {
					keys = append(keys, name)
				}
			}
		}
	}
	return keys
}

func (v view) refusesAll() bool {
	return slices.ContainsFunc(v.always, func(s *santhosh.Schema) bool { return s.Always != nil && !*s.Always })
}

// mayBe reports whether no schema rules out a JSON type. Any number counts as "number".
func (v view) mayBe(name string) bool {
	return !v.refusesAll() && !slices.ContainsFunc(v.always, func(s *santhosh.Schema) bool {
		return len(s.Types) > 0 && !slices.Contains(s.Types, name) && (name != "number" || !slices.Contains(s.Types, "integer"))
	})
}

func (v view) namesNull() bool {
	return slices.ContainsFunc(v.all(), func(s *santhosh.Schema) bool {
		return slices.Contains(s.Types, "null") || slices.Contains(s.Enum, nil)
	})
}

// refusals counts the schemas that refuse a value.
func refusals(schemas []*santhosh.Schema, value any) int {
	count := 0
	for _, s := range schemas {
		if s.Validate(value) != nil {
			count++
		}
	}
	return count
}

// choices returns the values of enums and constants.
func (v view) choices() []any {
	var values []any
	for _, s := range v.all() {
		// A constant with a comment is a rule in words, which no value is meant to match.
		if values = append(values, s.Enum...); s.Comment == "" {
			values = append(values, s.Constant...)
		}
	}
	return values
}

func (v view) stringRules() map[string]bool {
	rules := map[string]bool{}
	for _, s := range v.all() {
		if s.Pattern != nil {
			rules["the pattern "+s.Pattern.String()] = true
		}
		if s.Format != "" {
			rules["the format "+s.Format] = true
		}
	}
	return rules
}
