package compare

import (
	"fmt"
	"reflect"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

func findSwallowed(l *Lab) []Fault {
	var suspects []*space.Knob
	for _, k := range l.Solver.Knobs {
		if k.IsField() && swallower(k) != nil {
			suspects = append(suspects, k)
		}
	}
	return judgeEach(l, suspects, 3, l.swallowed)
}

// swallower returns the use that would take a 0 or false for "not set", if that makes a difference.
func swallower(k *space.Knob) *usage.Use {
	for i, use := range k.Value.Uses {
		hasFallback := use.How == usage.Defaulted && use.Func != "dig" && !space.IsEmpty(use.Const) && data.ShapeOf(use.Const).Has(data.Boolean|data.Number)
		fallback, _ := space.NumberOf(use.Const)
		// In most numeric fields of Kubernetes, and in any port, 0 is no value that a user means.
		meansSomething := k.Type == nil && !k.MayBePort(fallback) || k.Type != nil && space.KindOf(k.Type) == reflect.String || use.Const == true
		if hasFallback && (meansSomething || k.ZeroMatters()) || space.IsEmptinessTest(use) && k.ZeroMatters() {
			return &k.Value.Uses[i]
		}
	}
	return nil
}

// swallowed returns a fault if a value's 0 or false renders just as null does, though other values show.
func (l *Lab) swallowed(k *space.Knob) []Fault {
	use := swallower(k)
	var zero, other any = 0.0, 7.0
	switch k.ScalarShape() {
	case data.Boolean:
		zero, other = false, true
	case data.String:
		return nil
	}
	t := l.Start()
	set := &space.Option{Knob: k, Data: zero, Style: space.Emptied}
	if !k.Schema.Allows(zero) || !t.Add(&solve.Goal{Option: set, Guard: use.Guard}) {
		return nil
	}
	culprits := chosenIn(t)
	renderWith := func(value any) *Render { return l.Render(with(culprits, &space.Option{Knob: k, Data: value})) }
	withZero := l.Render(culprits)
	if withZero.Stopped() || !sameOutput(withZero, renderWith(nil)) {
		return nil
	}
	// A false that falls back to true renders as true does; any other value must show.
	if sameOutput(withZero, renderWith(other)) != (use.Const == true) {
		return nil
	}
	f := finding.Finding{
		Check: check.SwallowedValue, File: use.At.File, Line: use.At.Line, Path: k.Value.Path(),
		Message: fmt.Sprintf("%v is taken for not set, and left out", zero),
		Hint:    `default, if and with take 0 and false for empty. Test with kindIs "invalid" or hasKey, or keep the default in values.yaml.`,
	}
	if use.How == usage.Defaulted {
		f.Message = fmt.Sprintf("%v is taken for not set, and replaced by %v", zero, use.Const)
	}
	return []Fault{{Finding: f, Choices: culprits, Mistake: f.Position()}}
}
