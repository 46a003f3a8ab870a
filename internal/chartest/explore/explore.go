package explore

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/chartest/explore/mend"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// DefaultTime is the default of Options.Time.
const DefaultTime = 40 * time.Second

// Options say how to explore. The zero value is the default.
type Options struct {
	suite.PlanOptions
	// Values are laid over the suite's, and under every render.
	Values valueset.Set
	// Seed picks the random mixes. With one seed and budget the result is the same, unless Time runs out.
	Seed uint64
	// Budget is the number of renders to search with. The default depends on the
	// chart's size, and grows by the renders that stop. Findings that are being shrunk when it runs out are finished.
	Budget int
	// Time limits the search, but not the confirming of what it found. Looking for fixes takes what the search
	// left of it, and up to a quarter on top.
	Time time.Duration
	// Workers is how many renders run at once. The default is one for each core.
	Workers int
	// Save readies the cases that Result.Save writes.
	Save bool
	// Suite also looks for a few passing cases that keep the coverage, with up to half of Budget and Time on top.
	Suite bool
	// ShowDropped fills in Result.Dropped. It does not change the search.
	ShowDropped bool
	// Flags are the user's own flags, which the command that reproduces a finding repeats.
	Flags []string
	// Progress, if set, is called now and then, from one goroutine at a time.
	Progress func(Progress)

	// spare is how far a default Budget may grow.
	spare int
}

// Progress is how far a search has come.
type Progress struct {
	Renders, Budget int
	Taken, Branches int
	Errors          int
}

// A Result is what an exploration found.
type Result struct {
	// Findings leave out the known ones. Errors come first, and of each severity the likeliest to be met.
	Findings []finding.Finding
	// Dropped holds, after Options.ShowDropped, what a rule of blame did not let through.
	Dropped []finding.Finding
	// Known counts the findings that the list of known ones holds, and Stale its entries that matched none.
	Known, Stale int
	Coverage     cover.Chart
	// Renders counts all renders, and Stopped those that the chart refused or failed before any output.
	Renders, Stopped int
	// TimedOut says that Time ended the search, so that another run may differ.
	TimedOut bool
	// Incomplete says what cut the search short. It is empty if the search ran its course.
	Incomplete string
	// Unjudged counts the suspects of the comparisons that Budget, the one that the search had, did not last for.
	Unjudged, Budget int

	chart   *chart.Chart
	plan    *suite.Plan
	reports []report
	known   []knownFinding
	// passing are the cases of Options.Suite, and passingHits the number of branches that they and the defaults take.
	passing     []newCase
	passingHits int
	fixes       *mend.Fixes
	// defaultFails is the check that the case default fails, if the chart leaves a value to its users.
	defaultFails string
}

// Run explores a chart under the settings of its tests, if it has any. A fault
// of the chart is a finding; an error means that the job could not be done.
func Run(ctx context.Context, chart *chart.Chart, opts Options) (*Result, error) {
	if opts.Budget < 0 || opts.Time < 0 || opts.Workers < 0 {
		return nil, errors.New("the budget, the time limit and the number of jobs cannot be negative")
	}
	plan, err := suite.ReadPlan(chart, opts.PlanOptions)
	if err != nil {
		return nil, err
	}
	chart, opts.Values = chart.As(plan.Base.Engine), plan.Base.Engine.Reads(opts.Values)
	known, err := readKnown(plan.Dir)
	if err != nil {
		return nil, err
	}
	inspector, err := inspect.New(chart, render.Options{Timeout: plan.Timeout})
	if err != nil {
		return nil, err
	}
	defer inspector.Renderer.Close()

	base := plan.Base
	base.Values, base.Cover = base.Values.With(opts.Values), true
	var cases []map[string]any
	for _, c := range plan.Cases {
		if c.Error == "" && !isSaved(c.Name) {
			cases = append(cases, c.PublicValues(chart).Data)
		}
	}
	m := space.New(chart, base.Values.Data, cases, base.Target)
	opts = opts.withDefaults(m)
	s := newSearch(opts, inspector, base, solve.New(m))
	result := &Result{chart: chart, plan: plan}

	// The defaults are judged however short the time is, so that a run never passes having checked nothing.
	s.ctx = ctx
	end := time.Now().Add(opts.Time)
	renders := s.findFooting()
	result.TimedOut, err = s.within(ctx, opts.Time, func() {
		if renders {
			s.run()
		}
	})
	if err != nil {
		return nil, err
	}
	result.Incomplete = s.whyIncomplete(renders, result.TimedOut)
	result.Unjudged, result.Budget = s.unjudged, s.budget()
	tooLittle := s.checkedTooLittle()
	if result.reports, err = s.confirmAll(ctx, plan); err != nil {
		return nil, err
	}
	if opts.ShowDropped {
		result.Dropped = chart.Claim(s.dropped())
	}
	if opts.Suite && renders {
		if _, err := s.within(ctx, opts.Time/2, func() { result.passing, result.passingHits = s.findSuite() }); err != nil {
			return nil, err
		}
	}
	if err := s.guardSecrets(ctx, result); err != nil {
		return nil, err
	}
	recorder := cover.NewRecorder(inspector.Renderer)
	recorder.Record(nil, s.hits)
	result.Coverage, result.Renders = recorder.Chart(), int(s.renders.Load())
	result.Coverage.Unset, result.Stopped = nil, int(s.stopped.Load())
	result.Findings = base.Rules.Apply(chart.Faults())
	result.known = known
	if err := s.findFixes(ctx, result, max(time.Until(end), 0)+opts.Time/4); err != nil {
		return nil, err
	}
	result.sift(known)
	// An error fails the run already, and is the likely reason. Accepting findings does not accept this one.
	if !finding.HasError(result.Findings) {
		result.Findings = append(tooLittle, result.Findings...)
	}
	base.Enforce(result.Findings)
	if opts.Save {
		if err := s.keepSuiteGreen(ctx, result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (o Options) withDefaults(m *space.Space) Options {
	if o.Budget == 0 {
		const spare = 800
		o.Budget, o.spare = defaultBudget(m), spare
	}
	o.Time = cmp.Or(o.Time, DefaultTime)
	o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	return o
}

// defaultBudget gives a chart more renders the more there is to set, until
// their cost, which grows with the number of uses, would outlast DefaultTime on two cores.
func defaultBudget(m *space.Space) int {
	uses := 1
	for v := range m.Analysis.Values.All() {
		uses += len(v.Uses)
	}
	const least, perKnob, work = 400, 4, 14_000_000
	return max(least, min(least+perKnob*len(m.Knobs), work/uses)/50*50)
}

// within runs f with a time limit on its renders.
func (s *search) within(ctx context.Context, limit time.Duration, f func()) (timedOut bool, err error) {
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithTimeout(ctx, limit)
	defer cancel()
	f()
	if failure := s.failure.Load(); failure != nil {
		return false, *failure
	}
	return s.ctx.Err() != nil, ctx.Err()
}
