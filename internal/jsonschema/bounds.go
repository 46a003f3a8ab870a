package jsonschema

import (
	"maps"
	"slices"
	"strings"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// A bound is a way to read a schema that has gaps. Taking a gap for "anything passes" is not enough: under not, if
// or oneOf that would refuse values which are right.
type bound bool

const (
	// lenient refuses only what the schema refuses whatever its gaps hold.
	lenient bound = true
	// strict accepts only what the schema accepts whatever its gaps hold.
	strict bound = false
)

type bounder struct {
	// uncertain holds the schemas that lead to a gap.
	uncertain map[*santhosh.Schema]bool
	made      map[bound]map[*santhosh.Schema]*santhosh.Schema
}

// withoutGaps returns the lenient bound of a schema.
func withoutGaps(root *santhosh.Schema) *santhosh.Schema {
	all := map[string]*santhosh.Schema{}
	index(all, root)
	b := bounder{uncertain: map[*santhosh.Schema]bool{}, made: map[bound]map[*santhosh.Schema]*santhosh.Schema{lenient: {}, strict: {}}}
	holders := map[*santhosh.Schema][]*santhosh.Schema{}
	var pending []*santhosh.Schema
	for _, schema := range all {
		for _, child := range children(schema) {
			holders[child] = append(holders[child], schema)
		}
		if isGap(schema) {
			pending = append(pending, schema)
		}
	}
	for len(pending) > 0 {
		schema := pending[0]
		if pending = pending[1:]; !b.uncertain[schema] {
			b.uncertain[schema], pending = true, append(pending, holders[schema]...)
		}
	}
	return b.of(root, lenient)
}

func isGap(schema *santhosh.Schema) bool { return strings.HasPrefix(schema.Location, gapURL) }

func (b bounder) of(schema *santhosh.Schema, side bound) *santhosh.Schema {
	if !b.uncertain[schema] {
		return schema
	}
	if made := b.made[side][schema]; made != nil {
		return made
	}
	s := new(*schema)
	b.made[side][schema] = s
	if side == strict {
		// Errors are traced back to their schema by its location.
		s.Location = "strict:" + s.Location
	}
	if isGap(schema) {
		s.Always = new(bool(side))
		return s
	}
	if (s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil) && b.mayEvaluateAnything(schema, map[*santhosh.Schema]bool{}) {
		s.UnevaluatedProperties, s.UnevaluatedItems = nil, nil
		giveUp(s, side)
	}
	if s.MaxContains >= 0 && b.uncertain[s.Contains] {
		s.MaxContains = -1
		giveUp(s, side)
	}
	if s.DynamicRef != nil || s.RecursiveRef != nil {
		// Their target is chosen during validation, and may be of the other side.
		giveUp(s, side)
	}
	b.boundChildren(s, side)
	s.Not = b.of(s.Not, !side)
	if b.uncertain[s.If] {
		// Leniently, then applies where the condition surely holds, and else where it surely does not.
		otherwise := emptySchema(s, "else")
		otherwise.If, otherwise.Else = b.of(s.If, side), s.Else
		s.If, s.Else, s.AllOf = b.of(s.If, !side), nil, append(s.AllOf, otherwise)
	}
	if slices.ContainsFunc(s.OneOf, func(branch *santhosh.Schema) bool { return b.uncertain[branch] }) {
		// Leniently, one branch may match, and no two surely do.
		some, sure, single := emptySchema(s, "some"), emptySchema(s, "sure"), emptySchema(s, "single")
		some.AnyOf, sure.AnyOf = b.each(s.OneOf, side), b.each(s.OneOf, !side)
		single.OneOf = sure.AnyOf
		some.If, some.Then = sure, single
		s.OneOf, s.AllOf = nil, append(s.AllOf, some)
	}
	return s
}

// giveUp makes up for a keyword that was dropped from s.
func giveUp(s *santhosh.Schema, side bound) {
	if side == strict {
		s.Always = new(false)
	}
}

// emptySchema returns a schema that accepts anything, for a part of holder.
func emptySchema(holder *santhosh.Schema, role string) *santhosh.Schema {
	return &santhosh.Schema{Location: role + ":" + holder.Location, Draft: holder.Draft,
		MinProperties: -1, MaxProperties: -1, MinItems: -1, MaxItems: -1, MinContains: 1, MaxContains: -1, MinLength: -1, MaxLength: -1}
}

// boundChildren replaces the children of s that make it accept more when they do.
func (b bounder) boundChildren(s *santhosh.Schema, side bound) {
	for _, child := range []**santhosh.Schema{&s.Ref, &s.RecursiveRef, &s.DynamicRef, &s.Then, &s.Else, &s.PropertyNames,
		&s.UnevaluatedProperties, &s.Items2020, &s.Contains, &s.UnevaluatedItems} {
		*child = b.of(*child, side)
	}
	s.AllOf, s.AnyOf, s.PrefixItems = b.each(s.AllOf, side), b.each(s.AnyOf, side), b.each(s.PrefixItems, side)
	one := func(child *santhosh.Schema) *santhosh.Schema { return b.of(child, side) }
	s.Properties, s.PatternProperties = mapValues(s.Properties, one), mapValues(s.PatternProperties, one)
	s.DependentSchemas = mapValues(s.DependentSchemas, one)
	either := func(child any) any {
		switch child := child.(type) {
		case *santhosh.Schema:
			return b.of(child, side)
		case []*santhosh.Schema:
			return b.each(child, side)
		}
		return child
	}
	s.AdditionalProperties, s.Items, s.AdditionalItems = either(s.AdditionalProperties), either(s.Items), either(s.AdditionalItems)
	s.Dependencies = mapValues(s.Dependencies, either)
}

func (b bounder) each(schemas []*santhosh.Schema, side bound) []*santhosh.Schema {
	var bounded []*santhosh.Schema
	for _, schema := range schemas {
		bounded = append(bounded, b.of(schema, side))
	}
	return bounded
}

func mapValues[K comparable, V any](from map[K]V, change func(V) V) map[K]V {
	changed := maps.Clone(from)
	for key, value := range from {
		changed[key] = change(value)
	}
	return changed
}

// mayEvaluateAnything reports whether a gap decides which keys and items count as evaluated by a schema.
func (b bounder) mayEvaluateAnything(s *santhosh.Schema, seen map[*santhosh.Schema]bool) bool {
	if !b.uncertain[s] || seen[s] {
		return false
	}
	seen[s] = true
	conditions := slices.Concat([]*santhosh.Schema{s.If, s.Not, s.Contains}, s.OneOf)
	if isGap(s) || slices.ContainsFunc(conditions, func(child *santhosh.Schema) bool { return b.uncertain[child] }) {
		return true
	}
	inPlace := slices.Concat([]*santhosh.Schema{s.Ref, s.RecursiveRef, s.DynamicRef, s.Then, s.Else}, s.AllOf, s.AnyOf)
	inPlace = slices.AppendSeq(inPlace, maps.Values(s.DependentSchemas))
	for _, dependency := range s.Dependencies {
		if schema, isSchema := dependency.(*santhosh.Schema); isSchema {
			inPlace = append(inPlace, schema)
		}
	}
	return slices.ContainsFunc(inPlace, func(child *santhosh.Schema) bool { return b.mayEvaluateAnything(child, seen) })
}
