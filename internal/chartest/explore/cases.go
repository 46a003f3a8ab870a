package explore

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// A newCase is a case that can be saved.
type newCase struct {
	values map[string]any
	target render.Target
}

// findSuite returns a few cases without errors that together take as many branches as it can reach, and that number.
func (s *search) findSuite() (cases []newCase, taken int) {
	s.cleanOnly, s.opts.Budget, s.opts.spare = true, int(s.renders.Load())+s.budget()/2, 0
	// The search's own renders set all they can. These set only what a branch needs, and make cases that can be read.
	spare := s.clean
	s.clean, s.queues = nil, [lanes][]*solve.Goal{}
	clear(s.shrinks)
	clear(s.judged)
	base := s.observe(nil)
	s.record(base)
	s.queues[ordinary] = s.solver.BranchGoals(s.inspector.Renderer.Branches())
	s.drain(0)

	covered := make([]bool, len(s.hits))
	if len(s.footing) == 0 && !finding.HasError(base.findings) {
		copy(covered, base.hits)
	}
	for _, candidates := range [][]*outcome{s.clean, spare} {
		for {
			best := mostNew(candidates, covered)
			if best == nil {
				break
			}
			for i, hit := range best.hits {
				covered[i] = covered[i] || hit
			}
			cases = append(cases, s.caseOf(s.trialOf(best.choices)))
		}
	}
	return cases, len(slices.DeleteFunc(covered, func(hit bool) bool { return !hit }))
}

// mostNew returns the outcome that takes the most branches not yet covered, or nil if none takes any.
func mostNew(outcomes []*outcome, covered []bool) (best *outcome) {
	most := 0
	for _, out := range outcomes {
		gain := 0
		for i, hit := range out.hits {
			if hit && !covered[i] {
				gain++
			}
		}
		if gain > most || gain == most && gain > 0 && len(out.choices) < len(best.choices) {
			best, most = out, gain
		}
	}
	return best
}
