package explore

import (
	"cmp"
	"context"
	"slices"

	"github.com/chartest/chartest/internal/chart/valueset"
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
	// No case passes while a placeholder of the defaults is not filled in.
	for _, c := range s.causes {
		if len(c.culprits) == 0 {
			s.footing = append(s.footing, c.ruling.Cure...)
		}
	}
	clear(s.judged)
	base := s.observe(nil)
	s.record(base)
	s.queues[ordinary] = s.solver.BranchGoals(s.inspector.Renderer.Branches())
	s.drain(0)

	covered := make([]bool, len(s.hits))
	isDefault := len(s.footing) == 0 && len(s.opts.Values.Data) == 0
	if isDefault && s.passes(base.findings) {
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
	if cases == nil && !isDefault && base.hits != nil && s.passes(base.findings) {
		cases = append(cases, s.caseOf(base.trial))
	}
	return cases, len(slices.DeleteFunc(covered, func(hit bool) bool { return !hit }))
}

// keepSuiteGreen sees to it that only errors make the saved suite fail. A warning gets no case if that would fail, and
// defaults that leave a value to the user are expected to fail.
func (s *search) keepSuiteGreen(ctx context.Context, result *Result) error {
	for i, found := range result.reports {
		if found.own == nil || found.finding.Severity == finding.Error {
			continue
		}
		request := s.base
		request.Target, request.Values = found.own.target, result.plan.Base.Values.With(valueset.Of(found.own.values))
		outcome, err := s.inspector.Inspect(ctx, request)
		if err != nil {
			return err
		}
		if finding.HasError(outcome.Findings) {
			result.reports[i].own = nil
		}
	}
	byDefault := result.plan.Cases[0]
	if len(result.passing) == 0 || byDefault.Error != "" || finding.HasError(result.Findings) {
		return nil
	}
	outcome, err := s.inspector.Inspect(ctx, result.plan.Base)
	if err != nil {
		return err
	}
	for _, f := range outcome.Findings {
		if f.Severity == finding.Error {
			result.defaultFails = cmp.Or(result.defaultFails, f.Check)
		}
	}
	return nil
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
