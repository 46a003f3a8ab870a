// Package chartdiff says how two charts differ: in the objects that they render for their cases, and in their files.
package chartdiff

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/change"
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

// A Comparison is two sides, whose cases are matched by name.
type Comparison struct {
	Old, New Side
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

// An outcome is how one case fared.
type outcome int

const (
	alike outcome = iota
	differs
	oneSided
	neither
)

type result struct {
	outcome  outcome
	findings []finding.Finding
}

// Run reports the cases that only one chart renders, then changed objects, then changed files. Each is an error.
func (c Comparison) Run(ctx context.Context) (report.Report, error) {
	pairs := c.pairs()
	results, err := c.compareCases(ctx, pairs)
	if err != nil {
		return report.Report{}, err
	}
	var r report.Report
	counts := map[outcome]int{}
	findings := map[outcome][]finding.Finding{}
	for i, result := range results {
		counts[result.outcome]++
		findings[result.outcome] = append(findings[result.outcome], result.findings...)
		status := map[outcome]report.Status{alike: report.Passed, differs: report.Failed, oneSided: report.Failed, neither: report.Skipped}
		r.Cases = append(r.Cases, report.Case{Chart: c.New.Path, Name: pairs[i].new.Name, Status: status[result.outcome]})
	}
	if counts[neither] == len(results) {
		finding.Escalate(findings[neither])
		findings[neither] = append(findings[neither], finding.Finding{Severity: finding.Error, Check: check.NothingTested,
			Message: "no objects were compared, because neither chart renders any case", Hint: "Give the values that the charts need."})
	}
	files := changedFiles(c.Old.Shipped, c.New.Shipped)
	// The old chart was what it was, but the new one can be mended.
	faults := c.New.Cases[0].Request.Rules.Apply(c.New.Faults())
	r.Findings = c.New.Claim(slices.Concat(faults, findings[oneSided], findings[differs], files, findings[neither]))

	summary := fmt.Sprintf("Cases: %d alike, %d different", counts[alike], counts[differs])
	if counts[oneSided] > 0 {
		summary += fmt.Sprintf(", %d rendered by only one chart", counts[oneSided])
	}
	if counts[neither] > 0 {
		summary += fmt.Sprintf(", %d rendered by neither", counts[neither])
	}
	r.Summary = []string{"Old: " + c.Old.describe(), "New: " + c.New.describe(), summary,
		fmt.Sprintf("Files: %d different", len(files))}
	return r, nil
}

func (s Side) describe() string {
	if s.Absent {
		return s.Path + " (no chart)"
	}
	return fmt.Sprintf("%s (%s %s)", s.Path, s.Name(), s.Version())
}

func (c Comparison) compareCases(ctx context.Context, pairs []pair) ([]result, error) {
	before, err := inspect.New(c.Old.Chart, c.Old.Options)
	if err != nil {
		return nil, err
	}
	defer before.Renderer.Close()
	after, err := inspect.New(c.New.Chart, c.New.Options)
	if err != nil {
		return nil, err
	}
	defer after.Renderer.Close()

	defer c.Progress.Clear()
	var done atomic.Int64
	results := make([]result, len(pairs))
	return results, cores.Each(len(pairs), func(i int) (err error) {
		one := pairs[i]
		results[i], err = c.compareCase(ctx, before, after, one)
		if one.onlyIn != "" {
			lone := failure(oneSided, finding.Finding{}, "only the "+one.onlyIn+" side has the case")
			results[i] = result{oneSided, append(lone.findings, results[i].findings...)}
		}
		for j := range results[i].findings {
			results[i].findings[j].Cases = []string{one.new.Name}
		}
		c.Progress.Show("%d of %d cases", done.Add(1), len(pairs))
		return err
	})
}

func (c Comparison) compareCase(ctx context.Context, before, after *inspect.Inspector, p pair) (result, error) {
	// One view of both renders: a change of what goldens hold changes nothing that is deployed.
	one := p.new.AlsoHiding(p.old)
	was, oldFault, err := renderCase(ctx, before, p.old)
	if err != nil {
		return result{}, err
	}
	is, newFault, err := renderCase(ctx, after, one)
	// A side without the chart renders nothing, so it has no say in whether a case renders.
	if c.Old.Absent {
		oldFault = newFault
	} else if c.New.Absent && oldFault != nil {
		newFault = &finding.Finding{Message: oldFault.String(), Secrets: oldFault.Secrets}
	}
	switch {
	case err != nil:
		return result{}, err
	case oldFault != nil && newFault != nil && one.Error != "":
		return result{outcome: neither}, nil
	case oldFault != nil && newFault != nil:
		return failure(neither, *newFault, "neither chart renders the case: "), nil
	case newFault != nil:
		return failure(oneSided, *newFault, "only the old chart renders the case: "), nil
	case oldFault != nil:
		// Its place is in the old chart, and a report's files are those of the new.
		return failure(oneSided, finding.Finding{Message: oldFault.String(), Secrets: oldFault.Secrets}, "only the new chart renders the case; in the old one: "), nil
	}
	pinnedWas, err := before.Renderer.Pin(ctx, p.old.Request.Request, was)
	if err != nil {
		return result{}, err
	}
	pinnedIs, err := after.Renderer.Pin(ctx, one.Request.Request, is)
	if err != nil {
		return result{}, err
	}
	findings := change.Findings(one.Recorded(pinnedWas.Result), one.Recorded(pinnedIs.Result))
	if findings == nil {
		return result{outcome: alike}, nil
	}
	for i := range findings {
		findings[i].Severity, findings[i].Check = finding.Error, finding.ObjectChanged
	}
	findings, err = after.Explain(ctx, inspect.Request{Request: pinnedIs.Request},
		&inspect.Outcome{Result: *pinnedIs.Result, Rendered: true}, findings)
	return result{differs, before.Mark(p.old.Request, &inspect.Outcome{Result: *pinnedWas.Result}, findings)}, err
}

func failure(o outcome, fault finding.Finding, intro string) result {
	fault.Severity, fault.Check, fault.Message = finding.Error, check.RendersOnOneSide, intro+strings.TrimSpace(fault.Message)
	if o == neither {
		fault.Severity, fault.Check = finding.Warning, check.NothingTested
	}
	return result{o, []finding.Finding{fault}}
}

// renderCase returns the first fault at which Helm would stop, if there is one. It runs no checks.
func renderCase(ctx context.Context, chart *inspect.Inspector, c *suite.Case) (*render.Result, *finding.Finding, error) {
	rendered, err := chart.Renderer.Render(ctx, c.Request.Request)
	if err != nil {
		return nil, nil, err
	}
	faults := slices.DeleteFunc(slices.Clone(rendered.Findings), func(f finding.Finding) bool { return !render.Stops(f) })
	for _, m := range rendered.Manifests {
		if m.Err != nil {
			faults = append(faults, m.SyntaxFinding())
		}
	}
	if len(faults) == 0 {
		return rendered, nil, nil
	}
	if faults, err = chart.Explain(ctx, c.Request, &inspect.Outcome{Result: *rendered}, faults[:1]); err != nil {
		return nil, nil, err
	}
	return rendered, &faults[0], nil
}
