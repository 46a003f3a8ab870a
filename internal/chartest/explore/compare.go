package explore

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/compare"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
)

// The shares of the budget that the search for errors leaves to the comparisons, and to explaining warnings.
const forComparisons, forWarnings = 0.11, 0.07

// compareRenders gives the comparisons their share of the budget, or all that the search has left if that is more.
func (s *search) compareRenders() {
	renders := max(int(float64(s.opts.Budget)*forComparisons), s.left(forWarnings))
	faults, unjudged := compare.Run(compare.Search{
		Solver: s.solver, Chart: s.inspector.Renderer.Chart(), Comments: s.comments, Workers: s.opts.Workers,
		Start:   func() *solve.Trial { return s.start(doubtful) },
		Observe: s.observeEdited,
		Explain: s.explainIn, SourceLines: s.inspector.Renderer.SourceLines,
		Met:    s.hasMet,
		Source: func(output string) string { return cmp.Or(s.sources[output], output) },
	}, renders)
	if s.ctx.Err() != nil {
		// A render that the time limit cut short may have looked like a difference.
		return
	}
	s.unjudged = unjudged
	for _, fault := range faults {
		for _, symptom := range fault.Symptoms {
			s.deferred = slices.DeleteFunc(s.deferred, func(seen sighting) bool { return seen.signature == signatureOf(symptom) })
		}
		f := fault.Finding
		f.Severity = cmp.Or(f.Severity, finding.Warning)
		s.causes = append(s.causes, &cause{
			culprits: fault.Choices, finding: f, signatures: []signature{signatureOf(f)}, compared: &fault,
			ruling: blame.Ruling{Rule: blame.ChartsFault, Severity: f.Severity},
		})
	}
}

func (s *search) hasMet(f finding.Finding) bool {
	sig := signatureOf(f)
	return slices.ContainsFunc(s.deferred, func(seen sighting) bool { return seen.signature == sig }) ||
		slices.ContainsFunc(s.causes, func(c *cause) bool { return !c.ruling.Dropped() && slices.Contains(c.signatures, sig) })
}

func (s *search) observeEdited(choices []*space.Option, edit func(*inspect.Request)) *compare.Render {
	r := &compare.Render{Choices: choices, Trial: s.trialOf(choices)}
	r.Request = s.request(r.Trial)
	if edit != nil {
		edit(&r.Request)
	}
	outcome, err := s.inspector.Inspect(s.ctx, r.Request)
	if err != nil {
		s.fail(err)
		return r
	}
	s.renders.Add(1)
	r.Outcome = *outcome
	return r
}

func (s *search) explainIn(r *compare.Render, f finding.Finding) finding.Finding {
	explained, err := s.inspector.Explain(s.ctx, r.Request, &r.Outcome, []finding.Finding{f})
	if err != nil {
		s.fail(err)
		return f
	}
	return explained[0]
}
