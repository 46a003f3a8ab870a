package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/report"
)

// A Run runs the cases of one suite after another on all cores, and gathers one report.
type Run struct {
	Selection Selection
	// FailFast starts no case after one has failed.
	FailFast bool
	// Progress may be nil.
	Progress *report.Progress

	report report.Report
	// matched counts the cases that the filters let through, in all shards.
	matched int
	// names and labels are those of all cases, selected or not.
	names, labels []string
	notes         []string
}

// Add runs the selected cases of a suite. The report is the same at any number of cores.
func (r *Run) Add(ctx context.Context, s *Suite) error {
	var cases []*Case
	for _, c := range s.Plan.Cases {
		r.names, r.labels = append(r.names, c.Name), append(r.labels, c.Labels...)
		if r.Selection.matches(c) {
			if r.Selection.Shard.Holds(r.matched) {
				cases = append(cases, c)
			}
			r.matched++
		}
	}
	results, err := r.runCases(ctx, s, cases)
	if err != nil {
		return err
	}
	for i, c := range cases {
		// Under FailFast, which later cases were under way is chance.
		if result := results[i]; result == nil || r.stopped() && !result.Updated {
			r.addCase(s, c, report.Skipped)
		} else {
			r.addResult(s, c, result)
		}
	}
	r.notes = append(r.notes, updateNotes(s.Chart().Name(), cases, results)...)
	notes, err := s.Notes()
	if err != nil {
		return err
	}
	r.notes = append(r.notes, notes...)
	if s.opts.Helm != "" && slices.ContainsFunc(results, (*Result).mismatches) {
		r.notes = append(r.notes, "Under --helm, random values and the clock are not held still: `mask` the fields that hold them.")
	}
	if r.stopped() {
		return nil
	}
	return r.finish(ctx, s)
}

func (r *Run) stopped() bool { return r.FailFast && finding.HasError(r.report.Findings) }

func (r *Run) runCases(ctx context.Context, s *Suite, cases []*Case) ([]*Result, error) {
	results := make([]*Result, len(cases))
	// Under FailFast, every case before a failed one must still run, however late its worker is.
	var lastToRun, done atomic.Int64
	lastToRun.Store(int64(len(cases)))
	run := func(i int) error {
		if r.FailFast && (r.stopped() || int64(i) > lastToRun.Load()) {
			return nil
		}
		result, err := s.RunCase(ctx, cases[i])
		results[i] = &result
		if result.Failed() {
			lastToRun.CompareAndSwap(int64(len(cases)), int64(i))
		}
		r.Progress.Show("%s: %d of %d cases", s.Chart().Name(), done.Add(1), len(cases))
		return err
	}
	defer r.Progress.Clear()
	start := 0
	// The other goldens are stored as changes to default's, so that is written first.
	if s.opts.Update && len(cases) > 0 && cases[0] == s.Plan.Cases[0] {
		if err := run(0); err != nil {
			return nil, err
		}
		start = 1
	}
	return results, OnAllCores(len(cases)-start, func(i int) error { return run(start + i) })
}

func (r *Run) addResult(s *Suite, c *Case, result *Result) {
	status := report.Passed
	if result.Failed() {
		status = report.Failed
	} else if result.Updated {
		status = report.Updated
	}
	r.addCase(s, c, status)
	r.report.Findings = append(r.report.Findings, result.Findings...)
	for kind, count := range result.Unchecked {
		if r.report.Unchecked == nil {
			r.report.Unchecked = map[string]int{}
		}
		r.report.Unchecked[kind] = max(r.report.Unchecked[kind], count)
	}
}

func (r *Run) addCase(s *Suite, c *Case, status report.Status) {
	file, within := s.Chart().Relative(c.File)
	if !within {
		file = c.File
	}
	r.report.Cases = append(r.report.Cases, report.Case{
		Chart: s.Chart().Path, Name: c.Name, Description: c.Written.Description, File: file, Status: status,
	})
}

// finish deals with the goldens that have no case. Of several shards, the first reports them.
func (r *Run) finish(ctx context.Context, s *Suite) error {
	leavesOrphans := r.Selection.filters() || r.Selection.Shard.Index > 1
	if !s.opts.Update && leavesOrphans {
		return nil
	}
	findings, removed, err := s.Finish(ctx, r.Selection.isAll() && !s.opts.KeepGoldens)
	r.report.Findings = append(r.report.Findings, findings...)
	for _, path := range removed {
		r.notes = append(r.notes, "Removed "+path+", which no case has.")
	}
	return err
}

// Report returns what the run found.
func (r *Run) Report() report.Report {
	result := r.report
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
	result.Summary = append(slices.Clone(r.notes), totals)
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
