package cover

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding"
)

// Lines returns the report for a terminal: the branches not taken, the values not set, and a table.
func (p *Profile) Lines() []string {
	var lines []string
	for _, c := range p.Charts {
		lines = append(lines, c.missed()...)
		if len(c.Unset) > 0 {
			lines = append(lines, fmt.Sprintf("Values of %s that no case sets:", c.Name))
			lines = append(lines, wrapped(c.Unset)...)
			lines = append(lines, "")
		}
		lines = append(lines, c.table()...)
	}
	return lines
}

func (c Chart) missed() []string {
	var lines []string
	for _, t := range c.Templates {
		for _, branch := range t.Branches {
			if branch.Cases > 0 {
				continue
			}
			lines = append(lines, fmt.Sprintf("  %s:%d: %s", t.Name, branch.Line, strings.Join(strings.Fields(branch.Arm), " ")))
			if branch.Guard != "" {
				lines = append(lines, "      needs "+branch.Guard)
			}
		}
	}
	if lines == nil {
		return nil
	}
	return append(append([]string{fmt.Sprintf("Branches of %s that no case takes:", c.Name)}, lines...), "")
}

func (c Chart) table() []string {
	total := "Branch coverage of " + c.Name
	width := len(total)
	for _, t := range c.Templates {
		width = max(width, len(t.Name)+2)
	}
	var lines []string
	row := func(name string, count Count) {
		percent, ratio, _ := strings.Cut(count.String(), " ")
		lines = append(lines, fmt.Sprintf("%-*s  %6s %s", width, name, percent, ratio))
	}
	for _, t := range c.Templates {
		row("  "+t.Name, t.Count())
	}
	row(total, c.Count())
	return append(lines, "")
}

func wrapped(words []string) []string {
	const width = 100
	lines := []string{" "}
	for _, word := range words {
		if last := lines[len(lines)-1]; len(last) > 1 && len(last)+len(word) >= width {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + word
	}
	return lines
}

// Gate returns a finding for each chart whose coverage is under a percentage.
func (p *Profile) Gate(least float64) []finding.Finding {
	var findings []finding.Finding
	for _, c := range p.Charts {
		if count := c.Count(); count.Percent() < least {
			findings = append(findings, finding.Finding{Severity: finding.Error, Check: check.LowCoverage, Chart: c.Path,
				Message: fmt.Sprintf("branch coverage of %s is %s, under the minimum of %g%%", c.Name, count, least),
				Hint:    "Add cases for the branches that no case takes."})
		}
	}
	return findings
}
