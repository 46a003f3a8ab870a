// Package chartdiff says how two charts differ, in the objects that they render for their cases and in their files,
// and what upgrading a release from one to the other would do.
package chartdiff

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cores"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/report"
)

// A Side is a chart with the cases to render it with.
type Side struct {
	*chart.Chart
	// Absent says that the side does not have the chart. Chart is then an empty one, and the cases are the other side's.
	Absent bool
	// Shipped holds the chart's files as they would ship.
	Shipped []*chart.File
	Cases   []*suite.Case
	Options render.Options
}

func (s Side) describe() string {
	if s.Absent {
		return s.Path + " (no chart)"
	}
	return fmt.Sprintf("%s (%s %s)", s.Path, s.Name(), s.Version())
}

// A Comparison is two sides, whose cases are matched by name.
type Comparison struct {
	Old, New Side
	// OnlyBreakingFails makes a warning of each difference that is not breaking. The question is then whether the
	// upgrade is safe, so one between equal charts is judged too, and judging nothing is an error.
	OnlyBreakingFails bool
	// Progress may be nil.
	Progress *report.Progress
}

// A pair is one case as each side has it.
type pair struct {
	old, new *suite.Case
	// onlyIn is "old" or "new" if the other side lacks the case. Both charts are then rendered with the one there is.
	onlyIn string
}

// pairs lists the new side's cases, then those that are gone.
func (c Comparison) pairs() []pair {
	unmatched := map[string]*suite.Case{}
	for _, old := range c.Old.Cases {
		unmatched[old.Name] = old
	}
	var pairs []pair
	for _, one := range c.New.Cases {
		if old := unmatched[one.Name]; old != nil {
			pairs = append(pairs, pair{old: old, new: one})
		} else {
			pairs = append(pairs, pair{old: one, new: one, onlyIn: "new"})
		}
		delete(unmatched, one.Name)
	}
	for _, old := range c.Old.Cases {
		if unmatched[old.Name] != nil {
			pairs = append(pairs, pair{old: old, new: old, onlyIn: "old"})
		}
	}
	return pairs
}

// Run reports what is breaking, then what else an upgrade would do, then changed objects, then changed files.
func (c Comparison) Run(ctx context.Context) (report.Report, error) {
	pairs, files := c.pairs(), changedFiles(c.Old.Shipped, c.New.Shipped)
	results, err := c.compareCases(ctx, pairs, len(files) > 0)
	if err != nil {
		return report.Report{}, err
	}
	r := report.Report{IsUpgrade: true}
	counts := map[outcome]int{}
	for _, result := range results {
		counts[result.outcome]++
	}
	findings := c.chartFaults()
	var doubts []finding.Finding
	for i, result := range results {
		if counts[neither] == len(results) {
			finding.Escalate(result.findings)
		}
		status := c.status(result)
		if result.unjudged != "" {
			r.Incomplete = "Not every upgrade was judged, because " + result.unjudged + "."
		}
		if c.OnlyBreakingFails && counts[neither] < len(results) && leavesDoubt(result, results) {
			status, doubts = report.Failed, append(doubts, notJudged(pairs[i], result))
		}
		findings = append(findings, result.findings...)
		r.Cases = append(r.Cases, report.Case{Chart: c.New.Path, Name: pairs[i].new.Name, Status: status})
	}
	findings = slices.Concat(findings, doubts, foldStamps(results, pairs), files)
	if counts[neither] == len(results) {
		findings = append(findings, finding.Finding{Severity: finding.Error, Check: check.NothingTested,
			Message: "no objects were compared, because neither chart renders any case",
			Hint:    "Give the values that the charts need."})
	}
	for i, f := range findings {
		if c.OnlyBreakingFails && !f.Breaking && f.Check != check.NothingTested {
			findings[i].Severity = finding.Warning
		}
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return rank(a) - rank(b) })
	r.Findings, r.Summary = c.New.Claim(findings), c.summary(counts, len(files))
	return r, nil
}

// leavesDoubt reports whether a case that was not judged must fail the run. One that the old chart refuses may just
// test a new feature, so it does only if no case was judged.
func leavesDoubt(r result, all []result) bool {
	isJudged := func(r result) bool { return r.unjudged == "" && r.outcome != neither }
	if r.unjudged == "" {
		return false
	}
	return r.isCompared() || !slices.ContainsFunc(all, isJudged)
}

func notJudged(one pair, r result) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: check.NothingTested, Cases: []string{one.new.Name},
		Message: "the upgrade was not judged, because " + r.unjudged,
		Hint:    "Give the values that the release has now, with any that the new chart needs beside them."}
	if r.isCompared() {
		f.Hint = "Choose the --engine of your Helm program. Without --helm, the report says what fails."
	}
	return f
}

// rank puts first what a reviewer most needs to know.
func rank(f finding.Finding) int {
	order := []string{
		finding.ObjectLost, finding.UpdateRefused, finding.SecretRegenerated, finding.ValueDropped,
		"", // any check that is not listed
		check.NothingTested, check.RendersOnOneSide, finding.UpdateAtRisk, finding.UpdateIgnored, finding.ObjectKept,
		finding.CRDNotApplied, finding.RBACWidened, finding.ImageChanged, finding.PodsRestart, finding.ObjectChanged,
		finding.StampsChanged, finding.FileChanged,
	}
	place := slices.Index(order, f.Check)
	if place < 0 {
		place = slices.Index(order, "")
	}
	if f.Breaking {
		return place
	}
	return len(order) + place
}

// chartFaults returns the faults of the new chart's files. The old chart was what it was, but the new one can be mended.
func (c Comparison) chartFaults() []finding.Finding {
	known := knownErrors(c.Old.Faults())
	faults := c.New.Cases[0].Request.Rules.Apply(c.New.Faults())
	for i, f := range faults {
		faults[i].Breaking = known.lacks(f)
	}
	return faults
}

func (c Comparison) status(r result) report.Status {
	isBreaking := slices.ContainsFunc(r.findings, func(f finding.Finding) bool { return f.Breaking })
	switch {
	case r.outcome == neither:
		return report.Skipped
	case r.outcome == alike, c.OnlyBreakingFails && !isBreaking:
		return report.Passed
	}
	return report.Failed
}

func (c Comparison) summary(counts map[outcome]int, files int) []string {
	cases := fmt.Sprintf("Cases: %d alike, %d different", counts[alike], counts[differs])
	if counts[oneSided] > 0 {
		cases += fmt.Sprintf(", %d rendered by only one chart", counts[oneSided])
	}
	if counts[neither] > 0 {
		cases += fmt.Sprintf(", %d rendered by neither", counts[neither])
	}
	return []string{"Old: " + c.Old.describe(), "New: " + c.New.describe(), cases, fmt.Sprintf("Files: %d different", files)}
}

// An openSide is a side that is ready to render.
type openSide struct {
	Side
	*inspect.Inspector
	// analysis is dear, so it waits for a case that gives values.
	analysis func() *usage.Analysis
	// builtIn is the same side without its Helm program. It is the side itself if that has none.
	builtIn *openSide
}

func (s Side) open() (*openSide, error) {
	inspector, err := inspect.New(s.Chart, s.Options)
	if err != nil {
		return nil, err
	}
	side := &openSide{Side: s, Inspector: inspector}
	side.analysis, side.builtIn = sync.OnceValue(func() *usage.Analysis { return usage.Analyze(s.Chart) }), side
	if s.Options.Program != nil {
		s.Options.Program = nil
		side.builtIn, err = s.open()
	}
	return side, err
}

func (s *openSide) close() {
	s.Renderer.Close()
	if s.builtIn != s {
		s.builtIn.close()
	}
}

func (c Comparison) compareCases(ctx context.Context, pairs []pair, filesDiffer bool) ([]result, error) {
	before, err := c.Old.open()
	if err != nil {
		return nil, err
	}
	defer before.close()
	after, err := c.New.open()
	if err != nil {
		return nil, err
	}
	defer after.close()

	defer c.Progress.Clear()
	var done atomic.Int64
	results := make([]result, len(pairs))
	return results, cores.Each(len(pairs), func(i int) (err error) {
		one := pairs[i]
		t := trial{before: before, after: after, pair: one, filesDiffer: filesDiffer, judgesAlike: c.OnlyBreakingFails}
		results[i], err = t.run(ctx)
		if one.onlyIn != "" {
			lone := failure(oneSided, finding.Finding{}, "only the "+one.onlyIn+" side has the case")
			results[i].outcome, results[i].findings = oneSided, append(lone.findings, results[i].findings...)
		}
		for j := range results[i].findings {
			results[i].findings[j].Cases = []string{one.new.Name}
		}
		c.Progress.Show("%d of %d cases", done.Add(1), len(pairs))
		return err
	})
}
