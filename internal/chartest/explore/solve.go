package explore

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// A verdict is whether a condition holds.
type verdict int8

const (
	fails verdict = iota - 1
	undecided
	holds
)

func verdictOf(b bool) verdict {
	if b {
		return holds
	}
	return fails
}

// A pin is an atom that must stay as it is.
type pin struct {
	knob *knob
	atom *usage.Cond
	want verdict
}

// decide evaluates a condition on the trial's values.
func (t *trial) decide(c *usage.Cond) verdict {
	if c == nil {
		return holds
	}
	switch c.Op {
	case usage.Never:
		return fails
	case usage.Not:
		return -t.decide(c.X)
	case usage.And:
		if y := t.decide(c.Y); y != fails {
			return min(y, t.decide(c.X))
		}
		return fails
	case usage.Or:
		if y := t.decide(c.Y); y != holds {
			return max(y, t.decide(c.X))
		}
		return holds
	}
	k := t.model.knobFor(c)
	if k == nil || k.parent != nil && k == k.parent.key && k.parent.collectionShape() == data.Array {
		return undecided
	}
	return t.decideAtom(c, k)
}

func (t *trial) decideAtom(atom *usage.Cond, k *knob) verdict {
	value := t.data(k)
	if k == t.model.settings.kube {
		return t.model.settings.kubeHolds(atom, value.(string))
	}
	number, isNumber := numberOf(value)
	switch atom.Op {
	case usage.Present:
		return verdictOf(value != nil || t.filled(k))
	case usage.Equals:
		return verdictOf(!data.ShapeOf(value).Has(data.Collections) && value == atom.Const || isNumber && atom.Const == number)
	case usage.Greater:
		bound, _ := numberOf(atom.Const)
		if data.ShapeOf(value).Has(data.String|data.Collections) || t.filled(k) {
			return undecided
		}
		return verdictOf(number > bound)
	case usage.Matches:
		text, _ := value.(string)
		part, _ := atom.Const.(string)
		return verdictOf(strings.Contains(text, part))
	case usage.IsKind:
		shape := data.ShapeOf(value)
		if t.filled(k) && k.elem != nil {
			shape = k.collectionShape()
		} else if t.filled(k) {
			shape = data.Object
		}
		return verdictOf(atom.Const == kindNames[shape])
	}
	return verdictOf(!t.isEmpty(k))
}

// kindNames are what a template's kindOf calls the shapes.
var kindNames = map[data.Shape]string{
	data.Null: "invalid", data.Boolean: "bool", data.Number: "float64",
	data.String: "string", data.Array: "slice", data.Object: "map",
}

// try runs f, and takes back what it did if it fails.
func (t *trial) try(f func() bool) bool {
	start := t.mark()
	if f() {
		return true
	}
	t.undo(start)
	return false
}

// satisfy sets knobs until a condition has the wanted verdict, and pins what it
// relied on. What cannot be decided counts as met. If it fails, nothing has changed.
func (t *trial) satisfy(c *usage.Cond, want verdict) bool {
	return t.try(func() bool {
		// What leaves no choice comes first, so that it can narrow the rest.
		var open []pin
		return t.satisfyForced(c, want, &open) && !slices.ContainsFunc(open, func(p pin) bool { return !t.satisfyEither(p.atom, p.want) })
	})
}

func (t *trial) satisfyForced(c *usage.Cond, want verdict, open *[]pin) bool {
	switch {
	case c == nil:
		return want == holds
	case c.Op == usage.Never:
		return want == fails
	case c.Op == usage.Not:
		return t.satisfyForced(c.X, -want, open)
	case c.Op == usage.And && want == holds, c.Op == usage.Or && want == fails:
		return t.satisfyForced(c.X, want, open) && t.satisfyForced(c.Y, want, open)
	case c.Op == usage.And || c.Op == usage.Or:
		*open = append(*open, pin{atom: c, want: want})
		return true
	}
	return t.satisfyAtom(c, want)
}

func (t *trial) satisfyEither(c *usage.Cond, want verdict) bool {
	first, second := c.X, c.Y
	if c.Op == usage.And {
		// The last test of a guard closes the least.
		first, second = second, first
	}
	x, y := t.decide(first)*want, t.decide(second)*want
	if y > x || y == x && t.rng != nil && t.rng.IntN(2) == 0 {
		first, second = second, first
	}
	return t.satisfy(first, want) || t.satisfy(second, want)
}

func (t *trial) satisfyAtom(atom *usage.Cond, want verdict) bool {
	k := t.model.knobFor(atom)
	switch now := t.decide(atom); {
	case now == undecided:
		return true
	case now != want && !t.change(k, func() bool { return t.decide(atom) != -want }):
		return false
	}
	p := pin{k, atom, want}
	if !slices.Contains(t.pinned[k], p) {
		t.pins, t.pinned[k] = append(t.pins, p), append(t.pinned[k], p)
	}
	return true
}

// change sets a knob, or else something beneath it, so that enough holds.
func (t *trial) change(k *knob, enough func() bool) bool {
	for _, o := range k.options {
		if t.try(func() bool { return t.set(o) && enough() }) {
			return true
		}
	}
	if !t.isEmpty(k) {
		return false
	}
	// A key that the templates cannot do without makes the most natural content.
	for _, optional := range []bool{false, true} {
		for _, field := range k.fields {
			if field.optional() == optional && t.change(field, func() bool { return !t.isEmpty(field) && enough() }) {
				return true
			}
		}
	}
	return false
}

// set chooses an option, unless that goes against the choices and pins so far. If it fails, nothing has changed.
func (t *trial) set(o *option) bool {
	k := o.knob
	if t.chosen[k.id] != nil && !t.mayReplace(o) {
		return t.chosen[k.id] == o
	}
	if o.items == 0 && data.ShapeOf(o.data) != data.Object && t.touched[k.id] > 0 || o.items == 0 && k.elem != nil && t.touched[k.id] > 0 {
		return false
	}
	for above := k.parent; above != nil; above = above.parent {
		if a := t.chosen[above.id]; a != nil && a.items == 0 && (a.style == emptied || !data.ShapeOf(a.data).Has(data.Collections)) {
			return false
		}
	}
	return t.try(func() bool {
		if c := k.collection(); c != nil && t.isEmpty(c) && !slices.ContainsFunc(c.options, func(o *option) bool { return o.items > 0 && t.set(o) }) {
			return false
		}
		if t.allows != nil && !t.allows(t, o) {
			return false
		}
		t.put(o)
		for above := k.parent; above != nil; above = above.parent {
			if !t.keepsPins(above) {
				return false
			}
		}
		return t.keepsPinsBeneath(k)
	})
}

func (t *trial) keepsPins(k *knob) bool {
	return !slices.ContainsFunc(t.pinned[k], func(p pin) bool { return t.decideAtom(p.atom, k) == -p.want })
}

func (t *trial) keepsPinsBeneath(k *knob) bool {
	return t.keepsPins(k) && !slices.ContainsFunc(k.children(), func(child *knob) bool { return !t.keepsPinsBeneath(child) })
}

// avoid steers the trial around those of the calls of fail that it would surely reach.
func (t *trial) avoid(refusals []usage.Refusal) bool {
	for _, refusal := range refusals {
		if t.decide(refusal.Guard) == holds && !t.satisfy(refusal.Guard, fails) {
			return false
		}
	}
	return true
}

// linkRefusals tells each knob which calls of fail its setting may bring about.
func (m *model) linkRefusals() {
	for _, refusal := range m.analysis.Refusals {
		linked := map[*knob]bool{}
		var link func(k *knob, beneath bool)
		link = func(k *knob, beneath bool) {
			if !linked[k] {
				linked[k], k.refusals = true, append(k.refusals, refusal)
			}
			for _, child := range k.children() {
				if beneath {
					link(child, true)
				}
			}
		}
		for _, atom := range refusal.Guard.Atoms() {
			k := m.knobFor(atom)
			for above := k; above != nil; above = above.parent {
				link(above, above == k)
			}
		}
	}
}
