package explore

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/finding"
)

// Summary returns the lines that close a report: the first branches that were not reached, and the totals.
func (r *Result) Summary() []string {
	const listed = 10
	var lines []string
	count := r.Coverage.Count()
	for _, t := range r.Coverage.Templates {
		for _, b := range t.Branches {
			if b.Cases == 0 && len(lines) < listed {
				lines = append(lines, fmt.Sprintf("  %s:%d: %s", t.Name, b.Line, strings.Join(strings.Fields(b.Arm), " ")))
			}
		}
	}
	if more := count.Branches - count.Taken - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more; --cover lists all", more))
	}
	if lines != nil {
		lines = append(append([]string{"Branches not reached:"}, lines...), "")
	}
	return append(lines, r.Totals()...)
}

// Totals returns the lines that count what was done and found.
func (r *Result) Totals() []string {
	errors := 0
	for _, f := range r.Findings {
		if f.Severity == finding.Error {
			errors++
		}
	}
	count := r.Coverage.Count()
	lines := []string{fmt.Sprintf("Renders: %d, branch coverage: %s, errors: %d, warnings: %d", r.Renders, count, errors, len(r.Findings)-errors)}
	if r.Known > 0 {
		lines[0] += fmt.Sprintf(", known: %d", r.Known)
	}
	lines = append(lines, r.fixTotals()...)
	if r.Stale > 0 {
		lines = append(lines, fmt.Sprintf("Entries of %s that matched nothing: %d", KnownFile, r.Stale))
	}
	if r.passingHits > 0 {
		lines = append(lines, fmt.Sprintf("Passing cases: %d, with branch coverage %s", len(r.passing), cover.Count{Branches: count.Branches, Taken: r.passingHits}))
	}
	if errors == 0 && r.Stopped > r.Renders/2 {
		lines = append(lines, fmt.Sprintf("The chart refused or failed %d of the renders, so little was checked; give values that it takes with -f, or raise --budget.", r.Stopped))
	}
	if r.Unjudged > 0 {
		lines = append(lines, fmt.Sprintf("Suspects that the comparisons had no renders left for: %d; "+
			"to judge more, raise --budget from %d, as with --budget %d.", r.Unjudged, r.Budget, 2*r.Budget))
	}
	if r.Incomplete != "" {
		lines = append(lines, r.Incomplete)
	}
	return lines
}
