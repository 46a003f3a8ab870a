package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// The lead opens the report of an upgrade. It has a heading and at most leadLines more, enough to act on.
const leadLines = 4

func (r Report) heading(all []entry) string {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b entry) int { return tier(a) - tier(b) })
	isUnusable := func(e entry) bool { return e.Check == finding.UnusableChart }
	switch {
	case all[0].Breaking:
		return verdict(all)
	case r.Incomplete != "" || slices.ContainsFunc(all, isUnusable):
		return "Not all could be judged: " + verdict(all)
	}
	return "Nothing breaking: " + verdict(all)
}

// leading returns the entries of a tier that the lead has room for, and a line about the rest. The checks take turns,
// so that many findings of one hide no other.
func leading(all []entry, wanted int) (shown []entry, rest string) {
	same := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return tier(e) != wanted })
	if len(same) <= leadLines {
		return same, ""
	}
	checks := data.GroupBy(same, func(e entry) string { return e.Check })
	for turn := 0; len(shown) < leadLines-1; turn++ {
		for _, ofCheck := range checks {
			if turn < len(ofCheck) && len(shown) < leadLines-1 {
				shown = append(shown, ofCheck[turn])
			}
		}
	}
	return shown, fmt.Sprintf("and %d more below", len(same)-len(shown))
}

// gist says what will happen, without the place in the templates.
func (e entry) gist(withChart bool) string {
	if !e.Object.IsZero() || e.objects != nil {
		e.File, e.Line = "", 0
	}
	text := e.title()
	if e.objects != nil {
		text = listed("object", e.objects) + ": " + text
	}
	if withChart && e.Chart != "" {
		text = e.Chart + ": " + text
	}
	return text
}

func (e entry) advice() string { return strings.Join(strings.Fields(e.Hint), " ") }

// lead lists what is breaking, unless that is one entry, which follows at once.
func (p *page) lead(r Report, all []entry) {
	withChart := r.hasSeveralCharts()
	p.line("", bold, r.heading(all))
	shown, rest := leading(all, 0)
	followsAtOnce := len(shown) == 1 && all[0].Breaking
	if len(shown) == 0 || followsAtOnce {
		return
	}
	for _, e := range shown {
		p.line("- ", plain, strings.TrimSpace(strings.ReplaceAll(e.gist(withChart), "\n", " ")+". "+clip(e.advice())))
	}
	if rest != "" {
		p.line("- ", plain, rest)
	}
	p.WriteByte('\n')
}

// markdownLead lists what is breaking or, if nothing is, what else the upgrade does.
func markdownLead(r Report, all []entry) string {
	text, withChart := "### "+r.heading(all)+"\n", r.hasSeveralCharts()
	shown, rest := leading(all, 0)
	if len(shown) == 0 {
		shown, rest = leading(all, 1)
	}
	for _, e := range shown {
		if text += "- " + codeSpan(e.gist(withChart)); e.Hint != "" {
			text += " **To do:** " + codeSpan(e.advice())
		}
		text += "\n"
	}
	if rest != "" {
		text += "- " + rest + "\n"
	}
	return text
}
