package compare

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/wiring"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// A swallower is a use that would take a 0 or false for "not set", where that makes a difference.
type swallower struct {
	knob *space.Knob
	usage.Use
	// field is the name of the field that the use decides about, if leaving that out is not the same as its zero.
	field string
}

func findSwallowed(l *Lab) []Fault {
	var suspects []swallower
	for _, k := range l.Solver.Knobs {
		if !k.IsField() || k.Parent == nil || k.ScalarShape() == data.String {
			continue
		}
		for _, use := range k.Value.Uses {
			if s := (swallower{knob: k, Use: use, field: l.fieldBehind(k, use)}); s.isSuspect() {
				suspects = append(suspects, s)
				break
			}
		}
	}
	return judgeEach(l, suspects, 3, l.swallowed)
}

func (s swallower) isSuspect() bool {
	k := s.knob
	switch {
	case s.How != usage.Defaulted || s.Func == "dig":
		return s.field != "" && space.IsEmptinessTest(s.Use)
	case s.Instead != nil && k.ScalarShape() == data.Boolean:
		// Where both are false to begin with, either is meant to switch the thing on.
		return k.Base != false || s.Instead.Default == true
	case s.Instead != nil:
		// A default of 0 is the chart's own way to say "not set".
		return s.field != "" && k.Base != 0.0
	case space.IsEmpty(s.Const) || !data.ShapeOf(s.Const).Has(data.Boolean|data.Number):
		return false
	case s.field != "" || s.Const == true:
		return true
	case k.Type != nil:
		// In most numeric fields of Kubernetes, and in any port, 0 is no value that a user means.
		return space.KindOf(k.Type) == reflect.String
	}
	fallback, _ := space.NumberOf(s.Const)
	return !k.MayBePort(fallback)
}

// fieldBehind returns the field whose zero matters, and which a test or a fallback of the knob decides about, or "".
func (l *Lab) fieldBehind(k *space.Knob, test usage.Use) string {
	if test.How != usage.Defaulted && !space.IsEmptinessTest(test) {
		return ""
	}
	for _, use := range k.Value.Uses {
		if use.Landing == nil || use.Template != test.Template || !use.Landing.Verbatim() {
			continue
		}
		if use.Landing.ZeroMatters() && slices.Contains(use.Guard.Values(), k.Value) {
			return space.LastStep(use.Landing)
		}
	}
	if k.ScalarShape() != data.Boolean {
		return ""
	}
	// The body may spell the true itself. The knob stands for the field if it does nothing else.
	field := l.switchedOnAt(test.At)
	isOther := func(use usage.Use) bool { return l.switchedOnAt(use.At) != field }
	if !kubefield.Named(field).ZeroMatters || slices.ContainsFunc(k.Value.Uses, isOther) {
		return ""
	}
	return field
}

// switchedOnAt returns the key to which the line below a place gives true, or "".
func (l *Lab) switchedOnAt(at usage.Position) string {
	if lines := l.SourceLines(at.File); at.Line < len(lines) {
		if key, isTrue := strings.CutSuffix(strings.TrimSpace(lines[at.Line]), ": true"); isTrue {
			return key
		}
	}
	return ""
}

// swallowed returns a fault if a template gives for a value's 0 or false just what it gives for null, though other
// values show.
func (l *Lab) swallowed(s swallower) []Fault {
	k := s.knob
	var zero, other any = 0.0, 7.0
	if k.ScalarShape() == data.Boolean {
		zero, other = false, true
	}
	t := l.Start()
	set := &space.Option{Knob: k, Data: zero, Style: space.Emptied}
	if !k.Schema.Allows(zero) || !t.Add(&solve.Goal{Option: set, Guard: s.Guard}) {
		return nil
	}
	fallsToTrue := s.Const == true
	if s.Instead != nil && zero == false {
		// A fallback that values.yaml lacks is for users of an older chart, and its absence shows the loss.
		fallsToTrue = s.Instead.Declared
		if fallsToTrue && !t.Add(&solve.Goal{Guard: &usage.Cond{Op: usage.Truthy, Value: s.Instead}}) {
			return nil
		}
	}
	culprits := chosenIn(t)
	renderWith := func(value any) *Render { return l.Render(with(culprits, &space.Option{Knob: k, Data: value})) }
	withZero := l.Render(culprits)
	if withZero.Stopped() || s.holdsZero(withZero) || !l.sameOutputOf(s.Template, withZero, renderWith(nil)) {
		return nil
	}
	// A false that falls back to true renders as true does; any other value must show.
	if l.sameOutputOf(s.Template, withZero, renderWith(other)) != fallsToTrue {
		return nil
	}
	f := l.describeSwallowed(s, zero)
	return []Fault{{Finding: f, Choices: culprits, Mistake: f.Position()}}
}

// holdsZero reports whether the template has written the zero after all, as an else may.
func (s swallower) holdsZero(r *Render) bool {
	if s.How == usage.Defaulted {
		return false
	}
	for _, object := range r.Objects {
		if object.Template != s.Template {
			continue
		}
		for path, value := range data.Leaves(object.Fields) {
			if path[len(path)-1].Name == s.field && (value == false || fmt.Sprint(value) == "0") {
				return true
			}
		}
	}
	return false
}

// sameOutputOf reports whether a template gives the same text in two renders.
func (l *Lab) sameOutputOf(template string, a, b *Render) bool {
	textsIn := func(r *Render) (texts []string) {
		for _, m := range r.Manifests {
			if l.Source(m.Template) == template {
				texts = append(texts, m.Text)
			}
		}
		return texts
	}
	texts := textsIn(a)
	return texts != nil && slices.Equal(texts, textsIn(b))
}

func (l *Lab) describeSwallowed(s swallower, zero any) finding.Finding {
	f := finding.Finding{
		Check: check.SwallowedValue, File: s.At.File, Line: s.At.Line, Path: s.knob.Value.Path(),
		Message: fmt.Sprintf("%v is taken for not set, and ", zero),
		Hint: `default, if and with take 0 and false for empty. Test with kindIs "invalid" or hasKey, ` +
			"or keep the default in values.yaml.",
	}
	switch {
	case s.Instead != nil:
		f.Message += "replaced by " + s.Instead.String()
	case s.How == usage.Defaulted:
		f.Message += fmt.Sprint("replaced by ", s.Const)
	default:
		f.Message += fmt.Sprintf("%s is left out, which does not mean %v", s.field, zero)
	}
	f.Related = wiring.Declaration(l.Comments, f.Path)
	return f
}
