package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A lane is a class of goals that can share renders. Each allows more than the one before.
type lane int

const (
	// ordinary goals avoid all that is known to fail, and all that is likely to.
	ordinary lane = iota
	// doubtful goals need a guess or an upgrade. Charts often refuse those, and each refusal hides the other goals of
	// its render and takes many more to explain, so they wait until the likely errors have had their share.
	doubtful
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
	choices []*space.Option
	goals   []*solve.Goal
	lane    lane
}

// start returns a trial that holds what the chart needs to render at all, and keeps to a lane.
func (s *search) start(l lane) *solve.Trial {
	t := s.solver.NewTrial(s.footing...)
	t.Footing = len(s.footing)
	t.Allows = func(t *solve.Trial, o *space.Option) bool {
		if o.Knob == s.solver.Settings.Kube && l < otherKube {
			return false
		}
		isDoubtful := o.Trust == space.Guessed || o.Knob == s.solver.Settings.Upgrade
		if isDoubtful && l < doubtful {
			return false
		}
		return l == doomed || !slices.ContainsFunc(s.hazards[o.Knob], func(c *cause) bool {
			return (l < tainted || c.fatal) && (c.masks || s.cleanOnly) && c.completedBy(t, o)
		})
	}
	return t
}

// pack takes from the first lane that has goals as many as fit one render. It
// moves to the next lane those that would not fit even an empty one.
func (s *search) pack() (b batch, found bool) {
	for l := range lanes {
		if len(s.queues[l]) == 0 {
			continue
		}
		t, empty := s.start(l), s.start(l)
		start := empty.Mark()
		var left []*solve.Goal
		for _, g := range s.queues[l] {
			switch {
			case g.Branch >= 0 && (s.judged[g.Branch] || l >= tainted && s.hits[g.Branch]):
			case l == doomed && len(b.goals) > 0:
				left = append(left, g)
			case l == doomed && g.Option == nil && t.Pursue(g), l < doomed && t.Add(g):
				b.goals = append(b.goals, g)
			case l < doomed && empty.Add(g):
				empty.Undo(start)
				left = append(left, g)
			case l < doomed && (!s.cleanOnly || l < otherKube):
				s.queues[l+1] = append(s.queues[l+1], g)
			}
		}
		s.queues[l] = left
		if len(b.goals) > 0 {
			b.choices, b.lane = t.Choices[len(s.footing):], l
			return b, true
		}
	}
	return b, false
}

// findModes returns the goals of the switches on which most branches depend, by option.
func findModes(branchGoals, optionGoals []*solve.Goal) [][]*solve.Goal {
	const most = 8
	depend := map[*usage.Value]int{}
	for _, g := range branchGoals {
		for _, v := range g.Guard.Values() {
			depend[v]++
		}
	}
	switches := slices.DeleteFunc(slices.Clone(optionGoals), func(g *solve.Goal) bool {
		o := g.Option
		return depend[o.Knob.Value] == 0 || !blame.IsSwitch(o) || o.Style == space.Emptied || o.Trust != space.Sure
	})
	modes := data.GroupBy(switches, func(g *solve.Goal) *space.Option { return g.Option })
	slices.SortStableFunc(modes, func(a, b []*solve.Goal) int {
		return depend[b[0].Option.Knob.Value] - depend[a[0].Option.Knob.Value]
	})
	return modes[:min(len(modes), most)]
}

// mix returns a random share of the goals as one render. Packed renders have
// nearly everything set; mixed ones find what breaks when a neighbour is not.
func (s *search) mix(rng *rand.Rand) batch {
	t := s.start(doubtful)
	t.Random = rng
	if len(s.modes) > 0 && rng.IntN(2) == 0 {
		// The first goal settles the mode, and most goals lie in the usual one.
		goals := s.modes[rng.IntN(len(s.modes))]
		t.Add(goals[rng.IntN(len(goals))])
	}
	share := []float64{0.04, 0.1, 0.2, 0.35, 0.6}[rng.IntN(5)]
	for _, i := range rng.Perm(len(s.byKnob)) {
		goals := s.byKnob[i]
		if rng.Float64() < share {
			t.Add(goals[rng.IntN(len(goals))])
		}
	}
	for range int(share * float64(len(s.unreached))) {
		t.Add(s.unreached[rng.IntN(len(s.unreached))])
	}
	return batch{choices: t.Choices[len(s.footing):]}
}
