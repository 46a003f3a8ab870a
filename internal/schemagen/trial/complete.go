package trial

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
)

// MaxValuesPerKey bounds the values that are tried where any one would do.
const MaxValuesPerKey = 8

// maxTrials bounds the search for the keys that one example lacks.
const maxTrials = 200

// Complete adds to values what the schemas require besides, and leaves what
// they hold as it is. It reports whether the judge accepts the result.
func (j Judge) Complete(values map[string]any) (map[string]any, bool) {
	trials := 0
	var search func(values map[string]any) (map[string]any, bool)
	search = func(values map[string]any) (map[string]any, bool) {
		violations := j.Check(values)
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
		for _, next := range j.mend(values, violations[0]) {
			if done, ok := search(next); ok || trials > maxTrials {
				return done, ok
			}
		}
		return nil, false
	}
	return search(data.Clone(values))
}

// mend returns copies of values that each try to do away with a violation by adding one key.
func (j Judge) mend(values map[string]any, violation jsonschema.Violation) []map[string]any {
	at := j.ViewAt(data.PathIn(values, violation.Path...))
	var mended []map[string]any
	add := func(steps []string, v jsonschema.View) {
		if _, isSet := data.Get(values, steps...); isSet {
			return
		}
		options := Accepted(v)
		for _, option := range options[:min(len(options), MaxValuesPerKey)] {
			next := data.Clone(values)
			data.Put(next, data.PathIn(next, steps...), option)
			mended = append(mended, data.Clone(next))
		}
	}
	add(violation.Path, at)
	if !strings.HasPrefix(violation.Message, jsonschema.Missing) {
		// An object may want one key of several.
		for _, s := range Sometimes(at) {
			for _, key := range s.Required {
				add(append(slices.Clip(violation.Path), key), at.Key(key))
			}
		}
	}
	return mended
}

// Wrap returns the smallest values that hold value at a path, whose steps into lists all take the first item.
func Wrap(path data.Path, value any) map[string]any {
	values, _ := data.Put(nil, path, value).(map[string]any)
	return values
}
