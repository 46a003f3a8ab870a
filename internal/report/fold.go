package report

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/finding"
)

// folded groups the entries that text shows as one.
func (r Report) folded(all []entry) [][]entry {
	type kind struct {
		check, rule string
		apart       int
	}
	count := 0
	return data.GroupBy(all, func(e entry) kind {
		if count++; !r.FoldWarnings || e.Severity != finding.Warning {
			return kind{apart: count}
		}
		return kind{check: e.Check, rule: e.Rule}
	})
}

// others lists, by their titles, the entries that are folded into the one before.
func (p *page) others(others []entry) {
	if len(others) > 0 {
		p.line(indent, faint, fmt.Sprintf("%d more of this kind:", len(others)))
	}
	for i, e := range others {
		if i == maxFolded {
			p.line(indent+"  ", faint, fmt.Sprintf("… and %d more, which --format json has", len(others)-i))
			return
		}
		p.line(indent+"  ", plain, e.title())
	}
}

// dropped lists findings under the rule that dropped them.
func (p *page) dropped(findings []finding.Finding) {
	for _, ofRule := range data.GroupBy(findings, func(f finding.Finding) string { return f.Rule }) {
		p.line("", bold, "dropped by "+ofRule[0].Rule+": "+ofRule[0].Hint)
		for _, f := range ofRule {
			p.line(indent, plain, entry{Finding: f}.title()+" ["+f.Check+"]")
			if len(f.Values) > 0 {
				p.block(indent+indent, strings.TrimSpace(yamltext.Encode(f.Values)), func(string) style { return faint })
			}
			if settings := describeSettings(f.Settings); settings != "" {
				p.line(indent+indent, faint, "with "+settings)
			}
		}
	}
}
