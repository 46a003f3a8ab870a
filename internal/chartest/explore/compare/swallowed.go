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
	// zero is the value that may be lost, and other one that should show.
	zero, other any
	// goals lead to the use with the zero set, and choices are those that they take by themselves.
	goals   []*solve.Goal
	choices []*space.Option
}

func findSwallowed(l *Lab) []Fault {
	var suspects []swallower
	for _, k := range l.Solver.Knobs {
		if !k.IsField() || k.Parent == nil || k.ScalarShape() == data.String {
			continue
		}
		for _, use := range k.Value.Uses {
			if s := (swallower{knob: k, Use: use, field: l.fieldBehind(k, use)}); s.isSuspect() {
				if l.plan(&s) {
					suspects = append(suspects, s)
				}
				break
			}
		}
	}
	// Users meet a lost false more often than a lost 0, so it comes first where the share is short.
	flags := slices.DeleteFunc(slices.Clone(suspects), func(s swallower) bool { return s.zero != false })
	numbers := slices.DeleteFunc(suspects, func(s swallower) bool { return s.zero == false })
	faults, left := judgeFirst(l, l.packSwallowers(append(flags, numbers...)), 3, l.swallowed)
	for _, pack := range left {
		l.unjudged += len(pack.suspects)
	}
	return faults
}

func (s swallower) isSuspect() bool {
	k := s.knob
	switch {
	case s.How != usage.Defaulted || s.Func == "dig":
		return s.field != "" && space.IsEmptinessTest(s.Use)
	case s.Instead != nil && k.ScalarShape() == data.Boolean:
		// A value that is only ever tested may as well be a text, for which false means nothing.
		isFlag := k.Base != nil || k.Type != nil || data.ShapeOf(s.Instead.Default) == data.Boolean
		// Where both are false to begin with, either is meant to switch the thing on.
		return isFlag && (k.Base != false || s.Instead.Default == true)
	case s.Instead != nil:
		// A default of 0 is the chart's own way to say "not set".
		return s.field != "" && k.Base != 0.0
	case space.IsEmpty(s.Const) || !data.ShapeOf(s.Const).Has(data.Boolean|data.Number):
		return false
	case s.field != "" || s.Const == true:
		return true
	case !k.Declared && !usage.Mentions([]byte(k.Doc()), "0"):
		// The fallback is the only default of a value that nobody is offered a 0 for.
		return false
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

// plan fills in how to show a suspect, and reports whether there is a way.
func (l *Lab) plan(s *swallower) bool {
	s.zero, s.other = 0.0, 7.0
	if s.knob.ScalarShape() == data.Boolean {
		s.zero, s.other = false, true
	}
	s.goals = []*solve.Goal{{Option: &space.Option{Knob: s.knob, Data: s.zero, Style: space.Emptied}, Guard: s.Guard}}
	if s.Instead != nil && s.fallsToTrue() {
		s.goals = append(s.goals, &solve.Goal{Guard: &usage.Cond{Op: usage.Truthy, Value: s.Instead}})
	}
	t := l.Start()
	if !s.knob.Schema.Allows(s.zero) || !s.addTo(t) {
		return false
	}
	s.choices = chosenIn(t)
	return true
}

// fallsToTrue reports whether a false is to become true. A fallback that values.yaml lacks is left unset, and its
// absence shows the loss.
func (s swallower) fallsToTrue() bool {
	if s.Instead != nil {
		return s.zero == false && s.Instead.Declared
	}
	return s.Const == true
}

func (s swallower) addTo(t *solve.Trial) bool {
	start := t.Mark()
	for _, g := range s.goals {
		if !t.Add(g) {
			t.Undo(start)
			return false
		}
	}
	return true
}

// A swallowerPack is suspects that share their renders. None has a say in the template of another.
type swallowerPack struct {
	suspects []swallower
	trial    *solve.Trial
}

func (l *Lab) packSwallowers(suspects []swallower) (packs []*swallowerPack) {
	for _, s := range suspects {
		meets := func(other swallower) bool { return s.bearsOn(other.Template) || other.bearsOn(s.Template) }
		at := slices.IndexFunc(packs, func(p *swallowerPack) bool {
			return !slices.ContainsFunc(p.suspects, meets) && s.addTo(p.trial)
		})
		if at < 0 {
			at, packs = len(packs), append(packs, &swallowerPack{trial: l.Start()})
			s.addTo(packs[at].trial)
		}
		packs[at].suspects = append(packs[at].suspects, s)
	}
	return packs
}

func (s swallower) bearsOn(template string) bool {
	for v := s.knob.Value; v != nil; v = v.Parent {
		for _, use := range v.Uses {
			reachesKnob := v == s.knob.Value || use.PassesOn()
			if reachesKnob && use.Template == template {
				return true
			}
		}
	}
	return false
}

// swallowed returns a fault for each value whose template gives for its 0 or false just what it gives for null, though
// other values show.
func (l *Lab) swallowed(p *swallowerPack) (faults []Fault) {
	zeros := chosenIn(p.trial)
	nulls, others := zeros, zeros
	for _, s := range p.suspects {
		nulls = with(nulls, &space.Option{Knob: s.knob})
		others = with(others, &space.Option{Knob: s.knob, Data: s.other})
	}
	withZero, withNull, withOther := l.Render(zeros), l.Render(nulls), l.Render(others)
	if withZero.Stopped() || withNull.Stopped() || withOther.Stopped() {
		return l.swallowedInHalves(p.suspects)
	}
	for _, s := range p.suspects {
		isTakenForNull := !s.holdsZero(withZero) && l.sameOutputOf(s.Template, withZero, withNull)
		// A false that falls back to true renders as true does; any other value must show.
		if isTakenForNull && l.sameOutputOf(s.Template, withZero, withOther) == s.fallsToTrue() {
			f := l.describeSwallowed(s)
			faults = append(faults, Fault{Finding: f, Choices: s.choices, Mistake: f.Position()})
		}
	}
	return faults
}

// swallowedInHalves keeps a suspect that stops the render from hiding those in its pack.
func (l *Lab) swallowedInHalves(suspects []swallower) (faults []Fault) {
	if len(suspects) < 2 {
		return nil
	}
	for half := range slices.Chunk(suspects, (len(suspects)+1)/2) {
		for _, p := range l.packSwallowers(half) {
			faults = append(faults, l.swallowed(p)...)
		}
	}
	return faults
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
			if path[len(path)-1].Name == s.field && fmt.Sprint(value) == fmt.Sprint(s.zero) {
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

func (l *Lab) describeSwallowed(s swallower) finding.Finding {
	f := finding.Finding{
		Check: check.SwallowedValue, File: s.At.File, Line: s.At.Line, Path: s.knob.Value.Path(),
		Message: fmt.Sprintf("%v is taken for not set, and ", s.zero),
		Hint: `default, if and with take 0 and false for empty. Test with kindIs "invalid" or hasKey, ` +
			"or keep the default in values.yaml.",
	}
	// A test may let the zero through to a fallback on the next line.
	fallback := slices.IndexFunc(s.knob.Value.Uses, func(use usage.Use) bool {
		isHere := use.At == s.At || s.How != usage.Defaulted && use.At.File == s.At.File && use.At.Line == s.At.Line+1
		return isHere && use.How == usage.Defaulted && use.Const != nil
	})
	switch {
	case s.Instead != nil:
		f.Message += "replaced by " + s.Instead.String()
	case fallback >= 0:
		f.Message += fmt.Sprint("replaced by ", s.knob.Value.Uses[fallback].Const)
	default:
		f.Message += fmt.Sprintf("%s is left out, which does not mean %v", s.field, s.zero)
	}
	f.Related = wiring.Declaration(l.Comments, f.Path)
	return f
}
