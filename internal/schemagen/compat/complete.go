package compat

import (
	"slices"
	"strconv"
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
	at := c.old.Schema.View()
	for _, step := range data.PathIn(values, violation.Path...) {
		if step.Kind == data.Item {
			at = at.Item(step.Index())
		} else {
			at = at.Key(step.Name)
		}
	}
	var mended []map[string]any
	add := func(steps []string, v jsonschema.View) {
		if _, isSet := data.Get(values, steps...); isSet {
			return
		}
		options := accepted(v)
		for _, option := range options[:min(len(options), maxValuesPerKey)] {
			next := data.Clone(values)
			put(next, steps, option)
			mended = append(mended, data.Clone(next))
		}
	}
	add(violation.Path, at)
	if !strings.HasPrefix(violation.Message, jsonschema.Missing) {
		// An object may want one key of several.
		for _, s := range sometimes(at) {
			for _, key := range s.Required {
				add(append(slices.Clip(violation.Path), key), at.Key(key))
			}
		}
	}
	return mended
}

// wrap returns the smallest values that hold value at a path, whose steps into lists all take the first item.
func wrap(path data.Path, value any) map[string]any {
	for _, step := range slices.Backward(path) {
		if step.Kind == data.Item {
			value = []any{value}
		} else {
			value = map[string]any{step.Name: value}
		}
	}
	values, _ := value.(map[string]any)
	return values
}

// put sets a value within root, which it changes, and makes the maps that lead there.
func put(root any, steps []string, value any) any {
	if len(steps) == 0 {
		return value
	}
	if list, ok := root.([]any); ok {
		if index, err := strconv.Atoi(steps[0]); err == nil && index >= 0 && index < len(list) {
			list[index] = put(list[index], steps[1:], value)
		}
		return list
	}
	object, ok := root.(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	object[steps[0]] = put(object[steps[0]], steps[1:], value)
	return object
}
