package solve

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A Solver finds the options that make a condition of the templates hold, and adds what they need.
type Solver struct {
	*space.Space
	// needs go with what a trial turns on, and baseNeeds with what is on by default.
	needs, baseNeeds []need
	// refusals are the calls of fail that depend on each knob.
	refusals map[*space.Knob][]usage.Refusal
}

// New returns a solver for a chart's values.
func New(values *space.Space) *Solver {
	m := &Solver{Space: values, refusals: map[*space.Knob][]usage.Refusal{}}
	m.findNeeds()
	m.linkRefusals()
	return m
}

// A Truth is whether a condition holds.
type Truth int8

const (
	Fails Truth = iota - 1
	Undecided
	Holds
)

func verdictOf(b bool) Truth {
	if b {
		return Holds
	}
	return Fails
}

// A pin is an atom that must stay as it is.
type pin struct {
	knob *space.Knob
	atom *usage.Cond
	want Truth
}

// Decide evaluates a condition on the trial's values.
func (t *Trial) Decide(c *usage.Cond) Truth {
	if c == nil {
		return Holds
	}
	switch c.Op {
	case usage.Never:
		return Fails
	case usage.Not:
		return -t.Decide(c.X)
	case usage.And:
		if y := t.Decide(c.Y); y != Fails {
			return min(y, t.Decide(c.X))
		}
		return Fails
	case usage.Or:
		if y := t.Decide(c.Y); y != Holds {
			return max(y, t.Decide(c.X))
		}
		return Holds
	}
	k := t.solver.KnobFor(c)
	if k == nil || k.Parent != nil && k == k.Parent.Key && k.Parent.CollectionShape() == data.Array {
		return Undecided
	}
	return t.decideAtom(c, k)
}

func (t *Trial) decideAtom(atom *usage.Cond, k *space.Knob) Truth {
	value := t.Data(k)
	if k == t.solver.Settings.Kube {
		return kubeHolds(&t.solver.Settings, atom, value.(string))
	}
	number, isNumber := space.NumberOf(value)
	switch atom.Op {
	case usage.Present:
		return verdictOf(value != nil || t.Filled(k))
	case usage.Equals:
		return verdictOf(!data.ShapeOf(value).Has(data.Collections) && value == atom.Const || isNumber && atom.Const == number)
	case usage.Greater:
		bound, _ := space.NumberOf(atom.Const)
		if data.ShapeOf(value).Has(data.String|data.Collections) || t.Filled(k) {
			return Undecided
		}
		return verdictOf(number > bound)
	case usage.Matches:
		text, _ := value.(string)
		part, _ := atom.Const.(string)
		return verdictOf(strings.Contains(text, part))
	case usage.IsKind:
		shape := data.ShapeOf(value)
		if t.Filled(k) && k.Elem != nil {
			shape = k.CollectionShape()
		} else if t.Filled(k) {
			shape = data.Object
		}
		return verdictOf(atom.Const == kindNames[shape])
	}
	return verdictOf(!t.IsEmpty(k))
}

// kindNames are what a template's kindOf calls the shapes.
var kindNames = map[data.Shape]string{
	data.Null: "invalid", data.Boolean: "bool", data.Number: "float64",
	data.String: "string", data.Array: "slice", data.Object: "map",
}

// try runs f, and takes back what it did if it fails.
func (t *Trial) try(f func() bool) bool {
	start := t.Mark()
	if f() {
		return true
	}
	t.Undo(start)
	return false
}

// satisfy sets knobs until a condition has the wanted verdict, and pins what it
// relied on. What cannot be decided counts as met. If it fails, nothing has changed.
func (t *Trial) satisfy(c *usage.Cond, want Truth) bool {
	return t.try(func() bool {
		// What leaves no choice comes first, so that it can narrow the rest.
		var open []pin
		return t.satisfyForced(c, want, &open) && !slices.ContainsFunc(open, func(p pin) bool { return !t.satisfyEither(p.atom, p.want) })
	})
}

func (t *Trial) satisfyForced(c *usage.Cond, want Truth, open *[]pin) bool {
	switch {
	case c == nil:
		return want == Holds
	case c.Op == usage.Never:
		return want == Fails
	case c.Op == usage.Not:
		return t.satisfyForced(c.X, -want, open)
	case c.Op == usage.And && want == Holds, c.Op == usage.Or && want == Fails:
		return t.satisfyForced(c.X, want, open) && t.satisfyForced(c.Y, want, open)
	case c.Op == usage.And || c.Op == usage.Or:
		*open = append(*open, pin{atom: c, want: want})
		return true
	}
	return t.satisfyAtom(c, want)
}

func (t *Trial) satisfyEither(c *usage.Cond, want Truth) bool {
	first, second := c.X, c.Y
	if c.Op == usage.And {
		// The last test of a guard closes the least.
		first, second = second, first
	}
	x, y := t.Decide(first)*want, t.Decide(second)*want
	if y > x || y == x && t.Random != nil && t.Random.IntN(2) == 0 {
		first, second = second, first
	}
	return t.satisfy(first, want) || t.satisfy(second, want)
}

func (t *Trial) satisfyAtom(atom *usage.Cond, want Truth) bool {
	k := t.solver.KnobFor(atom)
	switch now := t.Decide(atom); {
	case now == Undecided:
		return true
	case now != want && !t.change(k, func() bool { return t.Decide(atom) != -want }):
		return false
	}
	p := pin{k, atom, want}
	if !slices.Contains(t.pinned[k], p) {
		t.pins, t.pinned[k] = append(t.pins, p), append(t.pinned[k], p)
	}
	return true
}

// change sets a knob, or else something beneath it, so that enough holds.
func (t *Trial) change(k *space.Knob, enough func() bool) bool {
	for _, o := range k.Options {
		if t.try(func() bool { return t.set(o) && enough() }) {
			return true
		}
	}
	if !t.IsEmpty(k) {
		return false
	}
	// A key that the templates cannot do without makes the most natural content.
	for _, optional := range []bool{false, true} {
		for _, field := range k.Fields {
			if field.Optional() == optional && t.change(field, func() bool { return !t.IsEmpty(field) && enough() }) {
				return true
			}
		}
	}
	return false
}

// set chooses an option, unless that goes against the choices and pins so far. If it fails, nothing has changed.
func (t *Trial) set(o *space.Option) bool {
	k := o.Knob
	if t.chosen[k.ID] != nil && !t.mayReplace(o) {
		return t.chosen[k.ID] == o
	}
	if o.Items == 0 && data.ShapeOf(o.Data) != data.Object && t.touched[k.ID] > 0 || o.Items == 0 && k.Elem != nil && t.touched[k.ID] > 0 {
		return false
	}
	for above := k.Parent; above != nil; above = above.Parent {
		if a := t.chosen[above.ID]; a != nil && a.Items == 0 && (a.Style == space.Emptied || !data.ShapeOf(a.Data).Has(data.Collections)) {
			return false
		}
	}
	return t.try(func() bool {
		if c := k.Collection(); c != nil && t.IsEmpty(c) && !slices.ContainsFunc(c.Options, func(o *space.Option) bool { return o.Items > 0 && t.set(o) }) {
			return false
		}
		if t.Allows != nil && !t.Allows(t, o) {
			return false
		}
		t.put(o)
		for above := k.Parent; above != nil; above = above.Parent {
			if !t.keepsPins(above) {
				return false
			}
		}
		return t.keepsPinsBeneath(k)
	})
}

func (t *Trial) keepsPins(k *space.Knob) bool {
	return !slices.ContainsFunc(t.pinned[k], func(p pin) bool { return t.decideAtom(p.atom, k) == -p.want })
}

func (t *Trial) keepsPinsBeneath(k *space.Knob) bool {
	return t.keepsPins(k) && !slices.ContainsFunc(k.Children(), func(child *space.Knob) bool { return !t.keepsPinsBeneath(child) })
}

// avoid steers the trial around those of the calls of fail that it would surely reach.
func (t *Trial) avoid(refusals []usage.Refusal) bool {
	for _, refusal := range refusals {
		if t.Decide(refusal.Guard) == Holds && !t.satisfy(refusal.Guard, Fails) {
			return false
		}
	}
	return true
}

// linkRefusals tells each knob which calls of fail its setting may bring about.
func (m *Solver) linkRefusals() {
	for _, refusal := range m.Analysis.Refusals {
		linked := map[*space.Knob]bool{}
		var link func(k *space.Knob, beneath bool)
		link = func(k *space.Knob, beneath bool) {
			if !linked[k] {
				linked[k], m.refusals[k] = true, append(m.refusals[k], refusal)
			}
			for _, child := range k.Children() {
				if beneath {
					link(child, true)
				}
			}
		}
		for _, atom := range refusal.Guard.Atoms() {
			k := m.KnobFor(atom)
			for above := k; above != nil; above = above.Parent {
				link(above, above == k)
			}
		}
	}
}

// kubeHolds decides an atom about the cluster for a version of Kubernetes.
func kubeHolds(s *space.Settings, atom *usage.Cond, version string) Truth {
	text, _ := atom.Const.(string)
	meets, known := s.Meets[version][text]
	if !known && atom.Op == usage.KubeIs {
		return Undecided
	}
	return verdictOf(meets)
}
