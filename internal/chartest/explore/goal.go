package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// A goal is something that some render should do: take a branch, or bring an option to a place that uses it.
type goal struct {
	option   *option // nil for a branch
	guard    *usage.Cond
	template string // whose failure hides the outcome; empty if any may
	branch   int    // an index of the renderer's branches, or -1
	misses   int    // renders that failed before it could be judged
}

func (t *trial) pursue(g *goal) bool {
	return t.try(func() bool { return (g.option == nil || t.set(g.option)) && t.satisfy(g.guard, holds) })
}

func (m *model) branchGoals(branches []rewrite.Branch) []*goal {
	type key struct {
		file   string
		offset int
		isElse bool
	}
	index := map[key]int{}
	for i, b := range branches {
		index[key{b.File, b.Offset, b.Else}] = i
	}
	var goals []*goal
	for _, b := range m.analysis.Branches {
		if i, probed := index[key{b.At.File, b.At.Offset, b.Else}]; probed {
			for _, guard := range b.Guards {
				goals = append(goals, &goal{guard: guard, branch: i})
			}
		}
	}
	return goals
}

// optionGoals returns goals that take each option to each place where it could matter.
func (m *model) optionGoals() []*goal {
	var goals []*goal
	scratch := m.newTrial()
	for _, k := range m.knobs {
		if k == m.settings.kube {
			continue
		}
		for _, o := range k.options {
			if k.value == nil {
				goals = append(goals, &goal{option: o, branch: -1})
				continue
			}
			goals = append(goals, scratch.goalsFor(o)...)
		}
	}
	slices.SortStableFunc(goals, func(a, b *goal) int { return int(a.option.style) - int(b.option.style) })
	return goals
}

// goalsFor returns the goals of an option that the trial, which it leaves as it is, could meet.
func (t *trial) goalsFor(o *option) (goals []*goal) {
	const perPlace, perOption = 2, 40
	uses := slices.Clone(o.knob.value.Uses)
	if o.data == nil || o.knob.elem != nil {
		// A missing block breaks what reads beneath it, and an item shows where its keys are written.
		for v := range o.knob.value.All() {
			if v != o.knob.value {
				uses = append(uses, v.Uses...)
			}
		}
	}
	start := t.mark()
	places, guards := map[usage.Position]int{}, map[*usage.Cond]bool{}
	for _, use := range uses {
		if guards[use.Guard] || places[use.At] == perPlace || len(goals) == perOption {
			continue
		}
		guards[use.Guard] = true
		if g := (&goal{option: o, guard: use.Guard, template: use.Template, branch: -1}); t.pursue(g) {
			goals = append(goals, g)
			places[use.At]++
			t.undo(start)
		}
	}
	return goals
}

// A lane is a class of goals that can share renders. Each allows more than the one before.
type lane int

const (
	// ordinary goals avoid all that is known to fail.
	ordinary lane = iota
	// otherKube goals need another version of Kubernetes.
	otherKube
	// tainted goals need values that are known to break some template's output.
	tainted
	// doomed goals stop the render, so each has its own.
	doomed
	lanes
)

// A batch is one render's trial and the goals that it pursues.
type batch struct {
	choices []*option
	goals   []*goal
	lane    lane
}

// start returns a trial that holds what the chart needs to render at all, and keeps to a lane.
func (s *search) start(l lane) *trial {
	t := s.model.newTrial(s.footing...)
	t.footing = len(s.footing)
	t.allows = func(t *trial, o *option) bool {
		if o.knob == s.model.settings.kube && l < otherKube {
			return false
		}
		return l == doomed || !slices.ContainsFunc(s.hazards[o.knob], func(c *cause) bool {
			return (l < tainted || c.fatal) && (c.masks || s.cleanOnly) && c.completedBy(t, o)
		})
	}
	return t
}

// add pursues a goal without running into a fail.
func (t *trial) add(g *goal) bool {
	before := len(t.choices)
	return t.try(func() bool {
		if !t.pursue(g) {
			return false
		}
		for i := before; i < len(t.choices); i++ {
			if !t.avoid(t.choices[i].knob.refusals) {
				return false
			}
		}
		return true
	})
}

// pack takes from the first lane that has goals as many as fit one render. It
// moves to the next lane those that would not fit even an empty one.
func (s *search) pack() (b batch, found bool) {
	for l := range lanes {
		if len(s.queues[l]) == 0 {
			continue
		}
		t, empty := s.start(l), s.start(l)
		start := empty.mark()
		var left []*goal
		for _, g := range s.queues[l] {
			switch {
			case g.branch >= 0 && (s.judged[g.branch] || l >= tainted && s.hits[g.branch]):
			case l == doomed && len(b.goals) > 0:
				left = append(left, g)
			case l == doomed && g.option == nil && t.pursue(g), l < doomed && t.add(g):
				b.goals = append(b.goals, g)
			case l < doomed && empty.add(g):
				empty.undo(start)
				left = append(left, g)
			case l < doomed && (!s.cleanOnly || l == ordinary):
				s.queues[l+1] = append(s.queues[l+1], g)
			}
		}
		s.queues[l] = left
		if len(b.goals) > 0 {
			b.choices, b.lane = t.choices[len(s.footing):], l
			return b, true
		}
	}
	return b, false
}

// mix returns a random share of the goals as one render. Packed renders have
// nearly everything set; mixed ones find what breaks when a neighbour is not.
func (s *search) mix(rng *rand.Rand) batch {
	t := s.start(ordinary)
	t.rng = rng
	share := []float64{0.04, 0.1, 0.2, 0.35, 0.6}[rng.IntN(5)]
	for _, i := range rng.Perm(len(s.byKnob)) {
		goals := s.byKnob[i]
		if rng.Float64() < share {
			t.add(goals[rng.IntN(len(goals))])
		}
	}
	for range int(share * float64(len(s.unreached))) {
		t.add(s.unreached[rng.IntN(len(s.unreached))])
	}
	return batch{choices: t.choices[len(s.footing):]}
}
