package compat

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

// maxLength bounds the strings that are made to break a new limit.
const maxLength = 1 << 16

// multiples returns numbers that keep the old side's step, beside each bound of either side, and halves of a new step.
func multiples(p place) []any {
	bounds, steps := []*big.Rat{new(big.Rat)}, []*big.Rat{}
	for _, s := range slices.Concat(p.old, p.new) {
		bounds = append(bounds, rationals(s.Minimum, s.ExclusiveMinimum, s.Maximum, s.ExclusiveMaximum)...)
	}
	for _, s := range p.old {
		steps = append(steps, rationals(s.MultipleOf)...)
	}
	for _, s := range p.new {
		for _, step := range rationals(s.MultipleOf) {
			steps = append(steps, step.Quo(step, big.NewRat(2, 1)), big.NewRat(1, 1))
		}
	}
	var values []any
	for _, step := range steps {
		for _, bound := range bounds {
			times := new(big.Rat).Quo(bound, step)
			whole := new(big.Rat).SetInt(new(big.Int).Div(times.Num(), times.Denom()))
			for _, more := range []int64{0, 1, 2, -1, -2} {
				multiple := new(big.Rat).Add(whole, big.NewRat(more, 1))
				values = append(values, trial.Number(multiple.Mul(multiple, step)))
			}
		}
	}
	return values
}

func rationals(numbers ...json.Number) []*big.Rat {
	var set []*big.Rat
	for _, number := range numbers {
		if r, isSet := new(big.Rat).SetString(number.String()); isSet {
			set = append(set, r)
		}
	}
	return set
}

// overlong returns, for each new limit on length, a string just past it that the old side takes. It repeats one
// character of a sample, since that often keeps a pattern or a format.
func overlong(before, after jsonschema.View) []any {
	var values []any
	for _, s := range after {
		if s.MaxLength < 0 || s.MaxLength >= maxLength {
			continue
		}
		for _, sample := range trial.Accepted(before) {
			text, _ := sample.(string)
			if longer, ok := stretched(before, []rune(text), s.MaxLength+1); ok {
				values = append(values, longer)
				break
			}
		}
	}
	return values
}

func stretched(v jsonschema.View, text []rune, length int) (string, bool) {
	for i := len(text) - 1; i >= 0 && len(text) <= length; i-- {
		longer := string(text[:i]) + strings.Repeat(string(text[i]), length-len(text)) + string(text[i:])
		if trial.Refusals(v.Only(jsonschema.Always), longer) == 0 {
			return longer, true
		}
	}
	return "", false
}

// varied returns up to count different values that a view takes, for a list that may have no repeats.
func varied(v jsonschema.View, count int) []any {
	values := trial.Accepted(v)
	for _, sample := range slices.Clone(values) {
		var more []any
		for i := range count {
			switch sample := sample.(type) {
			case string:
				more = append(more, fmt.Sprint(sample, i))
			case int64:
				more = append(more, sample+int64(i))
			case json.Number:
				first, _ := sample.Int64() // Any other number serves as a start too.
				more = append(more, first+int64(i))
			}
		}
		if len(values) < count {
			values = trial.Fitting(v, append(values, more...))
		}
	}
	return values
}

// droppedName returns a key of a map that only the old side's rule for names lets in.
func droppedName(p place) (_ string, found bool) {
	names := func(n *jsonschema.Node) *jsonschema.Node { return n.PropertyNames }
	before, after := p.old.Below(names), p.new.Below(names)
	if len(before) == 0 || before.Equal(after) {
		return "", false
	}
	for _, value := range slices.Concat(trial.Samples(before), overlong(before, after)) {
		if data.ShapeOf(value) == data.String && isStricter(place{old: before, new: after}, value) {
			return value.(string), true
		}
	}
	return "", false
}
