package compat

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
)

// maxTrials bounds the search for the keys that one example lacks.
const maxTrials = 200

// complete adds to values what the old side requires besides, and leaves what
// they hold as it is. It reports whether the old side accepts the result.
func (c *comparer) complete(values map[string]any) (map[string]any, bool) {
	trials := 0
	var search func(values map[string]any) (map[string]any, bool)
	search = func(values map[string]any) (map[string]any, bool) {
		violations := c.old.check(values)
		if len(violations) == 0 {
			return values, true
		}
		// Only a missing key can be mended by adding. Any other fault in what was added means a wrong turn.
		isDeadEnd := func(v jsonschema.Violation) bool {
			value, isSet := data.Get(values, v.Path...)
			return isSet && data.ShapeOf(value) != data.Object
		}
		if trials++; trials > maxTrials || slices.ContainsFunc(violations, isDeadEnd) {
			return nil, false
		}
		for _, next := range c.mend(values, violations[0]) {
			if done, ok := search(next); ok || trials > maxTrials {
				return done, ok
			}
		}
		return nil, false
	}
	return search(data.Clone(values))
}

// mend returns copies of values that each try to do away with a violation by adding one key.
func (c *comparer) mend(values map[string]any, violation jsonschema.Violation) []map[string]any {
	at := viewOf(c.old.Schema.Root())
	for i, key := range violation.Path {
		if above, _ := data.Get(values, violation.Path[:i]...); data.ShapeOf(above) == data.Array {
			at = at.item()
		} else {
			at = at.child(key)
		}
	}
	var mended []map[string]any
	add := func(steps []string, v view) {
		if _, isSet := data.Get(values, steps...); isSet {
			return
		}
		options := v.accepted()
		for _, option := range options[:min(len(options), maxValuesPerKey)] {
			next := data.Clone(values)
			put(next, steps, option)
			mended = append(mended, data.Clone(next))
		}
	}
	add(violation.Path, at)
	if !strings.HasPrefix(violation.Message, jsonschema.Missing) {
		// An object may want one key of several.
		for _, s := range at.sometimes {
			for _, key := range s.Required {
				add(append(slices.Clip(violation.Path), key), at.child(key))
			}
		}
	}
	return mended
}
