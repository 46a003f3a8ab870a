package solve

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// A Goal is something that some render should do: take a branch, or bring an option to a place that uses it.
type Goal struct {
	Option   *space.Option // nil for a branch
	Guard    *usage.Cond
	Template string // whose failure hides the outcome; empty if any may
	Branch   int    // an index of the renderer's branches, or -1
	Misses   int    // renders that failed before it could be judged
}

func (t *Trial) Pursue(g *Goal) bool {
	return t.try(func() bool { return (g.Option == nil || t.set(g.Option)) && t.satisfy(g.Guard, Holds) })
}

func (m *Solver) BranchGoals(branches []rewrite.Branch) []*Goal {
	type key struct {
		file   string
		offset int
		isElse bool
	}
	index := map[key]int{}
	for i, b := range branches {
		index[key{b.File, b.Offset, b.Else}] = i
	}
	var goals []*Goal
	for _, b := range m.Analysis.Branches {
		if i, probed := index[key{b.At.File, b.At.Offset, b.Else}]; probed {
			for _, guard := range b.Guards {
				goals = append(goals, &Goal{Guard: guard, Branch: i})
			}
		}
	}
	return goals
}

// OptionGoals returns goals that take each option to each place where it could matter.
func (m *Solver) OptionGoals() []*Goal {
	var goals []*Goal
	scratch := m.NewTrial()
	for _, k := range m.Knobs {
		if k == m.Settings.Kube {
			continue
		}
		for _, o := range k.Options {
			if k.Value == nil {
				goals = append(goals, &Goal{Option: o, Branch: -1})
				continue
			}
			goals = append(goals, scratch.goalsFor(o)...)
		}
	}
	slices.SortStableFunc(goals, func(a, b *Goal) int { return int(a.Option.Style) - int(b.Option.Style) })
	return goals
}

// goalsFor returns the goals of an option that the trial, which it leaves as it is, could meet.
func (t *Trial) goalsFor(o *space.Option) (goals []*Goal) {
	const perPlace, perOption = 2, 40
	uses := slices.Clone(o.Knob.Value.Uses)
	if o.Data == nil || o.Knob.Elem != nil {
		// A missing block breaks what reads beneath it, and an item shows where its keys are written.
		for v := range o.Knob.Value.All() {
			if v != o.Knob.Value {
				uses = append(uses, v.Uses...)
			}
		}
	}
	start := t.Mark()
	places, guards := map[usage.Position]int{}, map[*usage.Cond]bool{}
	for _, use := range uses {
		if guards[use.Guard] || places[use.At] == perPlace || len(goals) == perOption {
			continue
		}
		guards[use.Guard] = true
		if g := (&Goal{Option: o, Guard: use.Guard, Template: use.Template, Branch: -1}); t.Pursue(g) {
			goals = append(goals, g)
			places[use.At]++
			t.Undo(start)
		}
	}
	return goals
}

// Add pursues a goal without running into a fail.
func (t *Trial) Add(g *Goal) bool {
	before := len(t.Choices)
	return t.try(func() bool {
		if !t.Pursue(g) {
			return false
		}
		for i := before; i < len(t.Choices); i++ {
			if !t.avoid(t.solver.refusals[t.Choices[i].Knob]) {
				return false
			}
		}
		return true
	})
}
