package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// Effects say where the values take effect. They come from a few renders in which as many components as possible are
// on and nearly every value holds its mark. Such renders need not pass the checks, and one value in them may hide
// another, so they pick suspects: confirm each with a render of its own.
//
// A flag, a choice among strings and a key of an item take no mark. An item's mark is that of its collection.
type Effects struct {
	// Renders are those that ran to their end.
	Renders []*Render
	// Components have a goal for each kind of object in each template, which switches it on.
	Components []Component

	marks map[*space.Knob]*space.Option
	of    map[*space.Knob][]Effect
}

// An Effect is a field that holds a value's mark, in its key or its content.
type Effect struct {
	Knob   *space.Knob
	Render *Render
	Object Object
	Path   data.Path
}

// A Component is a kind of object that a template writes. Its Kind is empty where the template computes that.
type Component struct {
	Template, Kind string
	Goal           *solve.Goal
}

// Of returns the effects of a knob, by render, object and path.
func (e *Effects) Of(k *space.Knob) []Effect { return e.of[k] }

// Mark returns the option that gives a knob its mark, or nil if it takes none.
func (e *Effects) Mark(k *space.Knob) *space.Option { return e.marks[k] }

// Marks reports whether a knob held its mark in a render.
func (e *Effects) Marks(r *Render, k *space.Knob) bool {
	return e.marks[k] != nil && r.Trial.Chosen(k) == e.marks[k]
}

// In returns the effects of the marks in any render, by knob.
func (e *Effects) In(r *Render) map[*space.Knob][]Effect {
	found := map[*space.Knob][]Effect{}
	for _, object := range r.Objects {
		for _, effect := range e.inObject(r, object) {
			found[effect.Knob] = append(found[effect.Knob], effect)
		}
	}
	return found
}

func (e *Effects) inObject(r *Render, object Object) (found []Effect) {
	knobs := r.Trial.Space().Knobs
	for _, seen := range marksIn(object.Object) {
		if seen.id < 0 || seen.id >= len(knobs) || !e.Marks(r, knobs[seen.id]) {
			continue
		}
		if k := knobs[seen.id]; seen.isNumber == (data.ShapeOf(e.marks[k].Data) == data.Number) {
			found = append(found, Effect{Knob: k, Render: r, Object: object, Path: seen.path})
		}
	}
	return found
}

// goalOf returns the goal that switches on an object, or nil if none is known.
func (e *Effects) goalOf(object Object) (goal *solve.Goal) {
	for _, c := range e.Components {
		switch {
		case c.Template != object.Template:
		case c.Kind == object.Kind:
			return c.Goal
		case c.Kind == "" || goal == nil:
			goal = c.Goal
		}
	}
	return goal
}

// measureEffects fills in Lab.Effects. It finds no fault itself.
func measureEffects(l *Lab) []Fault {
	e := &Effects{
		Components: findComponents(l.Solver),
		marks:      map[*space.Knob]*space.Option{}, of: map[*space.Knob][]Effect{},
	}
	l.Effects = e
	var components, writes []*solve.Goal
	for _, c := range e.Components {
		components = append(components, c.Goal)
	}
	for _, k := range l.Solver.Knobs {
		if mark := marked(l.Solver, k); mark != nil {
			e.marks[k] = mark
			writes = append(writes, writesOf(e.standIn(k))...)
		}
	}
	// banned are the knobs that have stopped a render.
	banned := map[*space.Knob]bool{}
	pending := slices.Concat(components, writes)
	const mostRenders = 12
	// As in the search, a render that stops is given back, or a chart with a few faults would not be measured at all.
	spare := 8
	for len(e.Renders) < mostRenders && l.Left() > 0 {
		t := l.Start()
		allows := t.Allows
		t.Allows = func(t *solve.Trial, o *space.Option) bool { return !banned[o.Knob] && allows(t, o) }
		left := slices.DeleteFunc(slices.Clone(pending), t.Add)
		if len(left) == len(pending) {
			break
		}
		for _, g := range components {
			t.Add(g)
		}
		for _, k := range l.Solver.Knobs {
			if e.marks[k] != nil {
				t.Add(&solve.Goal{Option: e.standIn(k)})
			}
		}
		r := l.Render(e.withMarks(chosenIn(t)))
		if r.Stopped() {
			if !l.banCulprits(r, banned) {
				break
			}
			if spare > 0 {
				spare--
				l.spent.Add(-1)
			}
			continue
		}
		e.Renders = append(e.Renders, r)
		for k, effects := range e.In(r) {
			e.of[k] = append(e.of[k], effects...)
		}
		pending = slices.DeleteFunc(left, e.hasSeen)
	}
	return nil
}

// hasSeen reports whether a goal's value has had an effect in the goal's template.
func (e *Effects) hasSeen(g *solve.Goal) bool {
	isThere := func(effect Effect) bool { return effect.Object.Template == g.Template }
	return g.Option != nil && slices.ContainsFunc(e.of[g.Option.Knob], isThere)
}

// writesOf returns a goal for each condition under which a template writes a value, or anything beneath it.
func writesOf(o *space.Option) (goals []*solve.Goal) {
	const perTemplate = 4
	guards, templates := map[*usage.Cond]bool{}, map[string]int{}
	for v := range o.Knob.Value.All() {
		for _, use := range v.Uses {
			if use.How == usage.Printed && !guards[use.Guard] && templates[use.Template] < perTemplate {
				guards[use.Guard] = true
				templates[use.Template]++
				goals = append(goals, &solve.Goal{Option: o, Guard: use.Guard, Template: use.Template, Branch: -1})
			}
		}
	}
	return goals
}

// findComponents takes what the conditions of all values in an object have in common for that of the object.
func findComponents(solver *solve.Solver) (components []Component) {
	type key struct{ template, kind string }
	index := map[key]int{}
	for v := range solver.Analysis.Values.All() {
		for _, use := range v.Uses {
			if use.Landing == nil {
				continue
			}
			at := key{use.Template, use.Landing.Kind}
			if i, known := index[at]; known {
				components[i].Goal.Guard = sharedStart(components[i].Goal.Guard, use.Guard)
				continue
			}
			index[at] = len(components)
			goal := &solve.Goal{Guard: use.Guard, Template: use.Template, Branch: -1}
			components = append(components, Component{Template: at.template, Kind: at.kind, Goal: goal})
		}
	}
	// A template that writes no value is taken to stand under its first condition.
	known := map[string]bool{}
	for _, c := range components {
		known[c.Template] = true
	}
	for _, b := range solver.Analysis.Branches {
		if file := b.At.File; !known[file] && len(b.Guards) > 0 && !strings.HasPrefix(path.Base(file), "_") {
			known[file] = true
			goal := &solve.Goal{Guard: b.Guards[0], Template: file, Branch: -1}
			components = append(components, Component{Template: file, Goal: goal})
		}
	}
	return components
}

// sharedStart returns the innermost condition that two guards both lie under. A guard is its outer one and a test.
func sharedStart(a, b *usage.Cond) *usage.Cond {
	outer := func(c *usage.Cond) *usage.Cond {
		if c.Op == usage.And {
			return c.X
		}
		return nil
	}
	for ; a != nil; a = outer(a) {
		for c := b; c != nil; c = outer(c) {
			if c == a {
				return a
			}
		}
	}
	return nil
}

// standIn returns what a trial sets where a knob is to hold its mark. That is the option which the solver would
// choose by itself to meet a condition, so that the two never get in each other's way.
func (e *Effects) standIn(k *space.Knob) *space.Option { return cmp.Or(plainOption(k), e.marks[k]) }

// withMarks returns the choices with a mark in place of each that only gives a knob some content.
func (e *Effects) withMarks(choices []*space.Option) []*space.Option {
	choices = slices.Clone(choices)
	for i, o := range choices {
		if o.Style != space.Plain && o.Mutation != space.Example {
			continue
		}
		if mark := e.marks[o.Knob]; mark != nil {
			choices[i] = mark
		} else if list := o.Knob.Collection(); list != nil && e.marks[list] != nil && o.Items == 0 {
			inItem := *o
			inItem.Data = markNames(o.Data, wordFor(list))
			choices[i] = &inItem
		}
	}
	return choices
}
