package jsonschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// A Violation is one reason why a schema refuses values.
type Violation struct {
	// Path leads to the value, with list indexes in decimal. For an unknown or
	// a missing key it ends with that key.
	Path []string
	// Message says what was found and what was wanted.
	Message string
	// Hint explains a likely cause. It may be empty.
	Hint string
}

// Check returns every violation, one for each cause, ordered by path. It does
// not change values, which may hold anything that encoding/json marshals.
func (s *Schema) Check(values map[string]any) []Violation {
	if values == nil {
		values = map[string]any{}
	}
	if !isPlain(values) {
		var err error
		if values, err = Plain(values); err != nil {
			return []Violation{{Message: err.Error()}}
		}
	}
	err := s.root.Validate(values)
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*santhosh.ValidationError](err)
	if !ok {
		return []Violation{{Message: "the schema cannot be applied: " + tidy(err)}}
	}
	faults := explainer{schemas: s.byLocation(), values: values}.explain(failure)
	if len(faults) == 0 {
		// The library leaves an empty key out of its locations, so the cause cannot be looked up.
		cause := deepestCause(failure)
		return []Violation{{Path: pathOf(cause), Message: cause.Message}}
	}
	var violations []Violation
	for _, f := range withoutEchoes(faults) {
		violations = append(violations, f.violation())
	}
	slices.SortFunc(violations, compareViolations)
	return slices.CompactFunc(violations, func(a, b Violation) bool { return compareViolations(a, b) == 0 })
}

// Plain returns values as the maps, lists and scalars that their JSON holds.
func Plain(values any) (map[string]any, error) {
	var plain map[string]any
	data, err := json.Marshal(values)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		err = decoder.Decode(&plain)
	}
	if err != nil {
		return nil, fmt.Errorf("the values are not a JSON object: %w", err)
	}
	return plain, nil
}

// isPlain reports whether the library can take value as it is. It refuses
// named maps and typed slices, and panics on NaN.
func isPlain(value any) bool {
	switch value := value.(type) {
	case nil, bool, string, int, int64, json.Number:
		return true
	case float64:
		return !math.IsNaN(value) && !math.IsInf(value, 0)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isPlain(item) })
	case map[string]any:
		for _, item := range value {
			if !isPlain(item) {
				return false
			}
		}
		return true
	}
	return false
}

func compareViolations(a, b Violation) int {
	return cmp.Or(slices.CompareFunc(a.Path, b.Path, compareSteps), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Hint, b.Hint))
}

// compareSteps puts list indexes first and in numeric order.
func compareSteps(a, b string) int {
	rank := func(step string) uint64 {
		if index, err := strconv.ParseUint(step, 10, 32); err == nil {
			return index
		}
		return 1 << 32
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}
