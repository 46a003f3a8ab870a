package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/program"
)

// Options say how a suite runs. The zero value compares, and writes nothing.
type Options struct {
	PlanOptions
	// Update writes the goldens of the cases that pass.
	Update bool
	// KeepGoldens limits Update to the goldens that are missing. The others are compared.
	KeepGoldens bool
	// Cover records coverage.
	Cover bool
	// Helm is a Helm program to render with, instead of the built-in engine.
	Helm string
	// Accept is the command that findings name as the way to accept a change.
	Accept string
	// RenderFlags are what `chartest render` needs, besides --tests, to render the cases as this run does.
	RenderFlags []string
}

// A Suite is a chart with its cases and goldens. It is safe for concurrent use, and must be closed.
type Suite struct {
	Plan      *Plan
	Inspector *inspect.Inspector

	opts     Options
	goldens  *golden.Store
	coverage *cover.Recorder
	// hide keeps the tests out of the chart's package, once, and returns what it changed.
	hide       func() ([]string, error)
	survey     survey
	generating sync.Mutex
	// effects holds a golden.Effect for the name of each case that an update has reached.
	effects sync.Map

	defaultVerdict struct {
		sync.Mutex
		known, failed bool
	}
}

// Open reads a chart's tests. Any fault in them is an error, before anything is rendered or written.
func Open(chart *chart.Chart, opts Options) (*Suite, error) {
	if opts.Tests == "" && chart.Dir == "" {
		return nil, fmt.Errorf("%s: a packaged chart has no tests folder; name one with --tests", chart.Path)
	}
	if _, err := os.Stat(opts.Tests); opts.Tests != "" && !opts.Update && err != nil {
		return nil, fmt.Errorf("%s: no such tests folder", opts.Tests)
	}
	plan, err := ReadPlan(chart, opts.PlanOptions)
	if err != nil {
		return nil, err
	}
	how := render.Options{Timeout: plan.Timeout, Program: program.At(opts.Helm)}
	for _, c := range plan.Cases {
		if opts.Update && c.hasGolden && c.Written.Unsure != nil {
			return nil, c.Written.Unsure
		}
		c.Request.Cover, c.Request.NeedsNotes = opts.Cover, c.includeNotes
		if err := how.Check(c.Request.Request); err != nil {
			return nil, fmt.Errorf("case %s: %w", c.Name, err)
		}
	}
	inspector, err := inspect.New(chart, how)
	if err != nil {
		return nil, err
	}
	return &Suite{
		Plan:      plan,
		Inspector: inspector,
		opts:      opts,
		goldens:   golden.Open(filepath.Join(plan.Dir, layout.GoldenDir)),
		coverage:  cover.NewRecorder(inspector.Renderer),
		hide: sync.OnceValues(func() ([]string, error) {
			return packaging.Hide(chart.Dir, packaging.Coming{Tests: plan.Dir})
		}),
	}, nil
}

// Chart returns the chart under test.
func (s *Suite) Chart() *chart.Chart { return s.Inspector.Renderer.Chart() }

// Close frees what the suite keeps between renders.
func (s *Suite) Close() { s.Inspector.Renderer.Close() }

// A Result is the verdict on one case.
type Result struct {
	Findings []finding.Finding
	// Updated says that the case's golden was written.
	Updated bool
	// Written lists the files that were written: the golden, and the values of a case that is written in Go.
	Written []string
	// Unchecked counts the objects that have no known schema.
	Unchecked map[string]int
}

// Failed reports whether the case has an error.
func (r Result) Failed() bool { return finding.HasError(r.Findings) }

// RunCase renders a case, checks it, and compares it with its golden or updates that.
func (s *Suite) RunCase(ctx context.Context, c *Case) (Result, error) {
	if s.opts.Update {
		if _, err := s.hide(); err != nil {
			return Result{}, err
		}
	}
	outcome, result, err := s.judge(ctx, c)
	if err != nil {
		return result, err
	}
	// No case can expect these: they say that another chart was tested than the one that is written.
	result.Findings = append(result.Findings, c.Request.Enforce(c.Request.Rules.Apply(s.Chart().Faults()))...)
	if s.opts.Cover {
		s.coverage.Record(c.Request.Values.Data, outcome.Hits)
	}
	if c == s.Plan.Cases[0] {
		s.defaultVerdict.Lock()
		s.defaultVerdict.known, s.defaultVerdict.failed = true, result.Failed()
		s.defaultVerdict.Unlock()
	}
	if !result.Failed() {
		idle, err := s.idle(ctx, c, &outcome.Result)
		if err != nil {
			return result, err
		}
		unmatched, err := s.idleAsserts(ctx, c)
		if err != nil {
			return result, err
		}
		result.Findings = slices.Concat(result.Findings, idle, unmatched)
	}
	switch updates := s.updates(c); {
	case !c.hasGolden:
	case updates && !result.Failed():
		var effect golden.Effect
		result.Updated, effect, err = s.update(ctx, c, outcome)
		s.effects.Store(c.Name, effect)
	case !updates && outcome.Rendered:
		var changes []finding.Finding
		if changes, err = s.compare(ctx, c, outcome); err == nil {
			err = s.advise(ctx, changes, result.Failed())
		}
		result.Findings = append(result.Findings, changes...)
	}
	if refusal, refused := errors.AsType[needsSecrets](err); refused {
		result.Findings, err = append(result.Findings, refusal.finding()), nil
	}
	if result.Updated {
		result.Written = append(result.Written, s.goldens.Path(c.Name))
	}
	if err == nil && c.generated != nil {
		err = s.holdCurrent(c.generated, &result)
	}
	for i := range result.Findings {
		result.Findings[i].Cases, result.Findings[i].Description = []string{c.Name}, c.Written.Description
	}
	s.Chart().Claim(s.Inspector.Mark(c.Request, outcome, result.Findings))
	return result, err
}

func (s *Suite) updates(c *Case) bool {
	if !s.opts.KeepGoldens {
		return s.opts.Update
	}
	_, err := os.Lstat(s.goldens.Path(c.Name))
	return err != nil
}

// compare returns how the pinned render of a case differs from its golden.
func (s *Suite) compare(ctx context.Context, c *Case, outcome *inspect.Outcome) ([]finding.Finding, error) {
	pinned, err := s.pin(ctx, c, outcome)
	if err != nil || !pinned.IsWhole() {
		// Objects are missing for a reason that has been reported.
		return nil, err
	}
	changes, err := s.goldens.Compare(c.Name, s.renderOf(ctx, c, pinned))
	if err != nil {
		return nil, err
	}
	if len(changes) > 0 && c.Written.Unsure != nil {
		return nil, s.compareUnsure(ctx, c)
	}
	request := inspect.Request{Request: pinned.Request}
	changes, err = s.Inspector.Explain(ctx, request, &inspect.Outcome{Result: *pinned.Result, Rendered: true}, changes)
	for i, f := range changes {
		if f.Check == finding.GoldenMismatch {
			changes[i].Show = s.showCommand(c, f, pinned.Manifests)
		}
	}
	return chartsecret.Stored(func() ([]*manifest.Object, error) { return s.goldens.Objects(c.Name) }).Mark(changes), err
}

func (s *Suite) update(ctx context.Context, c *Case, outcome *inspect.Outcome) (written bool, _ golden.Effect, _ error) {
	if frozen, err := s.defaultFails(ctx); frozen || err != nil {
		return false, golden.None, err
	}
	pinned, err := s.pin(ctx, c, outcome)
	if err != nil {
		return false, golden.None, err
	}
	return s.goldens.Update(c.Name, c.form, s.renderOf(ctx, c, pinned))
}

func (s *Suite) renderOf(ctx context.Context, c *Case, pinned render.Pinned) golden.Render {
	return golden.Render{Manifests: c.Recorded(pinned.Result), Steady: func() ([]manifest.Manifest, error) {
		steady, err := s.Inspector.Renderer.Steady(ctx, pinned)
		if err != nil || steady == nil {
			return nil, err
		}
		return c.Recorded(steady), nil
	}}
}

func (s *Suite) pin(ctx context.Context, c *Case, outcome *inspect.Outcome) (render.Pinned, error) {
	if len(c.Written.Ignored) > 0 && outcome.IsWhole() {
		return s.pinPublic(ctx, c)
	}
	actual := outcome.Result
	// The outcome holds the checks' findings too, which do not stop a render.
	actual.Findings = nil
	return s.Inspector.Renderer.Pin(ctx, c.Request.Request, &actual)
}

// defaultFails reports whether the case default fails, its golden aside. No golden is written or removed then.
func (s *Suite) defaultFails(ctx context.Context) (bool, error) {
	verdict := &s.defaultVerdict
	verdict.Lock()
	defer verdict.Unlock()
	if !verdict.known {
		_, result, err := s.judge(ctx, s.Plan.Cases[0])
		if err != nil {
			return false, err
		}
		verdict.known, verdict.failed = true, result.Failed()
	}
	return verdict.failed, nil
}

// Finish deals with the goldens that no case has. It reports them or, in an update that may prune, removes them and
// returns their paths. If default fails, an update has left all goldens alone, and Finish reports that instead.
func (s *Suite) Finish(ctx context.Context, mayPrune bool) (findings []finding.Finding, removed []string, err error) {
	owners := slices.Clone(s.Plan.goldensOfCI)
	for _, c := range s.Plan.Cases {
		if c.hasGolden {
			owners = append(owners, c.Name)
		}
	}
	if !s.opts.Update {
		findings = s.reportAbandoned()
		orphans, err := s.goldens.Orphans(owners)
		for _, path := range orphans {
			findings = append(findings, finding.Finding{Severity: finding.Error, Check: finding.GoldenOrphan,
				File: path, Outside: true, Message: "no case has this golden",
				Hint: "Bring the case back, or update the whole suite to remove the file."})
		}
		return s.Chart().Claim(findings), nil, errors.Join(err, s.advise(ctx, findings, false))
	}
	if findings, err = s.Frozen(ctx); len(findings) > 0 || err != nil || !mayPrune {
		return findings, nil, err
	}
	if removed, err = s.removeAbandoned(); err != nil {
		return nil, removed, err
	}
	goldens, err := s.goldens.Prune(owners)
	return nil, append(removed, goldens...), err
}

// Frozen returns a finding if an update has to leave all goldens alone.
func (s *Suite) Frozen(ctx context.Context) ([]finding.Finding, error) {
	if frozen, err := s.defaultFails(ctx); !frozen {
		return nil, err
	}
	return s.Chart().Claim([]finding.Finding{{Severity: finding.Error, Check: check.NothingTested,
		Message: "no golden was written, because the case default fails",
		Hint: "Mend its errors. If the chart needs values, list them under `values` in " + layout.SettingsFile +
			", or give default an `error` under `cases`."}}), nil
}

// Notes returns what a run has to say about the tests as a whole, such as the rules that an update added to .helmignore.
func (s *Suite) Notes() (notes []string, err error) {
	// A mistyped --tests would look like a whole suite.
	if s.opts.Tests != "" && s.Plan.Settings == "" && len(s.Plan.Cases) == 1 && !s.opts.KeepGoldens {
		notes = append(notes, "Only the case default ran. Other cases go in "+filepath.Join(s.Plan.Dir, layout.CasesDir)+".")
	}
	if len(s.Plan.goldensOfCI) > 0 {
		notes = append(notes, "The goldens of ci/ were left alone: "+layout.NotOwnTests(s.Plan.Dir)+".")
	}
	if !s.opts.Update {
		return append(notes, packaging.Missing(s.Chart().Dir)...), nil
	}
	hidden, err := s.hide()
	if s.opts.KeepGoldens {
		return notes, err
	}
	return append(notes, hidden...), err
}

// Coverage returns the coverage of the cases that have run. It needs Options.Cover.
func (s *Suite) Coverage() cover.Chart { return s.coverage.Chart() }

// MeasureCoverage renders every case, whichever have run, and returns their coverage.
func (s *Suite) MeasureCoverage(ctx context.Context) (cover.Chart, error) {
	recorder := cover.NewRecorder(s.Inspector.Renderer)
	for _, c := range s.Plan.Cases {
		request := c.Request.Request
		request.Cover = true
		if err := (render.Options{Program: program.At(s.opts.Helm)}).Check(request); err != nil {
			return cover.Chart{}, err
		}
		result, err := s.Inspector.Renderer.Render(ctx, request)
		if err != nil {
			return cover.Chart{}, err
		}
		recorder.Record(request.Values.Data, result.Hits)
	}
	return recorder.Chart(), nil
}
