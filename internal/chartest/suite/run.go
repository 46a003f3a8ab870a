package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/cores"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/report"
)

// A Run deals out the cases of one or more suites, and sums up their reports.
type Run struct {
	Selection Selection
	// FailFast starts no case after one has failed. The parts must then run in turn.
	FailFast bool
	// Progress may be nil.
	Progress *report.Progress

	// matched counts the cases that the filters let through, in all shards.
	matched int
	// names and labels are those of all cases, selected or not.
	names, labels []string
	// failed is set once a part has ended with an error among its findings.
	failed atomic.Bool
}

// A Part is the share that one suite has in a Run. Parts may run side by side.
type Part struct {
	// Coverage is set by Run, under Options.Cover.
	Coverage cover.Chart

	run    *Run
	suite  *Suite
	cases  []*Case
	report report.Report
}

// Add selects the cases of a suite. Shards go by the order in which suites are added.
func (r *Run) Add(s *Suite) *Part {
	p := &Part{run: r, suite: s}
	for _, c := range s.Plan.Cases {
		r.names, r.labels = append(r.names, c.Name), append(r.labels, c.Labels...)
		// An update of default may rewrite the goldens of cases that it does not run.
		p.keep(s.goldens.Path(c.Name), c.File)
		if r.Selection.matches(c) {
			if r.Selection.Shard.Holds(r.matched) {
				p.cases = append(p.cases, c)
			}
			r.matched++
		}
	}
	return p
}

// Run runs the cases, and closes the suite. The report is the same at any number of cores.
func (p *Part) Run(ctx context.Context) (report.Report, error) {
	err := p.runAll(ctx)
	if p.suite.opts.Cover {
		p.Coverage = p.suite.Coverage()
	}
	p.suite.Close()
	// A run of many charts would otherwise hold what each has rendered.
	p.suite, p.cases = nil, nil
	if finding.HasError(p.report.Findings) {
		p.run.failed.Store(true)
	}
	return p.report, err
}

func (p *Part) runAll(ctx context.Context) error {
	s, cases := p.suite, p.cases
	results, err := p.runCases(ctx)
	if err != nil {
		return err
	}
	for i, c := range cases {
		// Under FailFast, which later cases were under way is chance.
		if result := results[i]; result == nil || p.stopped() && !result.Updated {
			p.addCase(c, report.Skipped)
		} else {
			p.addResult(c, result)
		}
	}
	p.report.Summary = append(p.report.Summary, s.UpdateNotes()...)
	notes, err := s.Notes()
	if err != nil {
		return err
	}
	p.report.Summary = append(p.report.Summary, notes...)
	if s.opts.Helm != "" && slices.ContainsFunc(results, (*Result).mismatches) {
		p.report.Summary = append(p.report.Summary,
			"Under --helm, random values and the clock are not held still: `mask` the fields that hold them.")
	}
	if p.stopped() {
		return nil
	}
	return p.finish(ctx)
}

func (p *Part) keep(path, source string) {
	p.report.Kept = append(p.report.Kept, report.Kept{Path: path, Chart: p.suite.Chart().Dir, Source: source})
}

func (p *Part) stopped() bool {
	return p.run.FailFast && (p.run.failed.Load() || finding.HasError(p.report.Findings))
}

func (p *Part) runCases(ctx context.Context) ([]*Result, error) {
	s, cases := p.suite, p.cases
	results := make([]*Result, len(cases))
	// Under FailFast, every case before a failed one must still run, however late its worker is.
	var lastToRun, done atomic.Int64
	lastToRun.Store(int64(len(cases)))
	run := func(i int) error {
		if p.run.FailFast && (p.stopped() || int64(i) > lastToRun.Load()) {
			return nil
		}
		result, err := s.RunCase(ctx, cases[i])
		results[i] = &result
		if result.Failed() {
			lastToRun.CompareAndSwap(int64(len(cases)), int64(i))
		}
		p.run.Progress.Show("%s: %d of %d cases", s.Chart().Name(), done.Add(1), len(cases))
		return err
	}
	defer p.run.Progress.Clear()
	start := 0
	// The other goldens are stored as changes to default's, so that is written first.
	if s.opts.Update && len(cases) > 0 && cases[0] == s.Plan.Cases[0] {
		if err := run(0); err != nil {
			return nil, err
		}
		start = 1
	}
	return results, cores.Each(len(cases)-start, func(i int) error { return run(start + i) })
}

func (p *Part) addResult(c *Case, result *Result) {
	status := report.Passed
	if result.Failed() {
		status = report.Failed
	} else if result.Updated {
		status = report.Updated
	}
	p.addCase(c, status)
	p.report.Findings = append(p.report.Findings, result.Findings...)
	for kind, count := range result.Unchecked {
		if p.report.Unchecked == nil {
			p.report.Unchecked = map[string]int{}
		}
		p.report.Unchecked[kind] = max(p.report.Unchecked[kind], count)
	}
}

func (p *Part) addCase(c *Case, status report.Status) {
	s := p.suite
	file, within := s.Chart().Relative(c.File)
	if !within {
		file = c.File
	}
	p.report.Cases = append(p.report.Cases, report.Case{
		Chart: s.Chart().Path, Name: c.Name, Description: c.Written.Description, File: file, Status: status,
	})
}

// finish deals with the goldens that have no case. Of several shards, the first reports them.
func (p *Part) finish(ctx context.Context) error {
	s := p.suite
	leavesOrphans := p.run.Selection.filters() || p.run.Selection.Shard.Index > 1
	if !s.opts.Update && leavesOrphans {
		return nil
	}
	findings, removed, err := s.Finish(ctx, p.run.Selection.isAll() && !s.opts.KeepGoldens)
	p.report.Findings = append(p.report.Findings, findings...)
	for _, path := range removed {
		p.keep(path, "")
		p.report.Summary = append(p.report.Summary, "Removed "+path+", which no case has.")
	}
	return err
}

// Conclude completes the joined reports of the parts, which say nothing if there were none.
func (r *Run) Conclude(result report.Report) report.Report {
	if r.names == nil {
		return result
	}
	if r.matched == 0 {
		result.Findings = append(slices.Clip(result.Findings), r.noMatch())
	} else if len(result.Cases) == 0 {
		// A CI matrix may well have more shards than a filter leaves cases, so this never fails.
		result.Findings = append(slices.Clip(result.Findings), finding.Finding{Severity: finding.Warning, Check: check.NothingTested,
			Message: fmt.Sprintf("shard %s is empty: there are only %d cases", &r.Selection.Shard, r.matched)})
	}
	// Faults come before the changes that they may have caused, and both before warnings.
	slices.SortStableFunc(result.Findings, func(a, b finding.Finding) int { return rank(a) - rank(b) })

	counts := map[report.Status]int{}
	for _, c := range result.Cases {
		counts[c.Status]++
	}
	totals := fmt.Sprintf("Cases: %d passed, %d failed", counts[report.Passed]+counts[report.Updated], counts[report.Failed])
	for _, status := range []report.Status{report.Skipped, report.Updated} {
		if counts[status] > 0 {
			totals += fmt.Sprintf(", %d %s", counts[status], status)
		}
	}
	result.Summary = append(result.Summary, totals)
	return result
}

func (r *Run) noMatch() finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: check.NothingTested, Message: "no case matches the filter"}
	switch labels := slices.Compact(slices.Sorted(slices.Values(r.labels))); {
	case r.Selection.Name != nil && !slices.ContainsFunc(r.names, r.Selection.Name.MatchString):
		f.Message += suggest.DidYouMean(r.Selection.Name.String(), r.names)
		f.Hint = "A case is named after its file, without the extension; those of ci/ start with ci-."
	case len(labels) == 0:
		f.Hint = "No case has a label. Give some with `labels` in " + layout.SettingsFile + "."
	default:
		f.Hint = "The labels are: " + strings.Join(labels, ", ") + "."
	}
	return f
}

// mismatches reports whether the case ran and differs from its golden.
func (r *Result) mismatches() bool {
	return r != nil && slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Check == finding.GoldenMismatch })
}

func rank(f finding.Finding) int {
	switch {
	case f.Severity == finding.Warning:
		return 2
	case f.Check == finding.GoldenMismatch:
		return 1
	}
	return 0
}
