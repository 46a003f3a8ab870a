package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// The shares of a comment keep one long part from crowding out the others.
const (
	maxBlock       = 6000
	keptForSummary = 4000
)

// asMarkdown returns a pull-request comment. All text from a chart goes into code spans and blocks: escaping would
// not stop @mentions and #references from taking effect.
func asMarkdown(r Report) string {
	var b strings.Builder
	all := entries(r.Findings)
	if r.IsUpgrade && len(all) > 0 {
		b.WriteString(markdownLead(r, all))
	} else {
		b.WriteString("### " + verdict(all) + "\n")
	}
	if commands := acceptCommands(r.Findings); commands != nil {
		b.WriteString("\n" + acceptIntro + "\n\n" + fenced("sh", strings.Join(commands, "\n"), maxBlock))
	}
	shown := markdownEntries(all, r.hasSeveralCharts(), maxComment-keptForSummary-b.Len())
	b.WriteString(strings.Join(shown, ""))
	if len(shown) < len(all) {
		fmt.Fprintf(&b, "\n%d more are left out for length.\n", len(all)-len(shown))
	}
	if len(r.Summary) > 0 {
		b.WriteString("\n" + fenced("text", strings.Join(r.Summary, "\n"), maxComment-b.Len()-1))
	}
	return b.String()
}

// markdownEntries returns the entries that fit into room, tier by tier. The charts take turns, so that one
// with many findings hides no other.
func markdownEntries(all []entry, withChart bool, room int) []string {
	var shown []string
	for wanted := range 3 {
		same := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return tier(e) != wanted })
		order, turns, counts := make([]int, len(same)), make([]int, len(same)), map[string]int{}
		for i, e := range same {
			order[i], turns[i] = i, counts[e.Chart]
			counts[e.Chart]++
		}
		slices.SortStableFunc(order, func(a, b int) int { return turns[a] - turns[b] })
		texts := make([]string, len(same))
		for _, i := range order {
			text := markdownEntry(same[i], withChart)
			if room -= len(text); room < 0 {
				break
			}
			texts[i] = text
		}
		shown = append(shown, slices.DeleteFunc(texts, func(text string) bool { return text == "" })...)
	}
	return shown
}

// tier is 0 for what is breaking, 1 for errors and the effects of an upgrade, and 2 for the rest.
func tier(e entry) int {
	word, _ := label(e.Finding)
	switch word {
	case "breaking":
		return 0
	case "notice", string(finding.Error):
		return 1
	}
	return 2
}

func verdict(all []entry) string {
	var counts []string
	for _, same := range data.GroupBy(all, func(e entry) string { word, _ := label(e.Finding); return word }) {
		noun, _ := label(same[0].Finding)
		switch noun {
		case "breaking":
			noun = "breaking change"
		case "differs":
			noun = "difference"
		}
		if len(same) > 1 {
			noun += "s"
		}
		counts = append(counts, fmt.Sprint(len(same), " ", noun))
	}
	if counts == nil {
		return "No findings"
	}
	return strings.Join(counts, ", ")
}

func markdownEntry(e entry, withChart bool) string {
	word, _ := label(e.Finding)
	text := "\n**" + word + "** " + codeSpan(e.Check)
	if withChart && e.Chart != "" {
		text += " in " + codeSpan(e.Chart)
	}
	if position := e.Position(); position != "" {
		text += " at " + codeSpan(position)
	}
	// The diff gets a block of its own, which GitHub colours.
	var diff, fix, body page
	diff.block("", e.Diff, func(string) style { return plain })
	body.line("", plain, strings.TrimPrefix(e.title(), e.Position()+": "))
	fix.block("", shownFix(e.Finding), func(string) style { return plain })
	e.Diff, e.Fix = "", ""
	body.details(e, "")
	text += "\n\n" + fenced("text", body.String(), maxBlock)
	if diff.Len() > 0 {
		text += fenced("diff", diff.String(), maxBlock)
	}
	if fix.Len() > 0 {
		text += "\n" + fixIntro(e.Finding) + "\n\n" + fenced("diff", fix.String(), maxBlock)
	}
	return text
}

func codeSpan(text string) string {
	text = clip(visible(text))
	ticks := backticks(text, 1)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fenced returns a code block of at most limit bytes. Its fence is one longer than any run of backticks in it, so
// a very long run is broken up.
func fenced(language, text string, limit int) string {
	const longestRun = 100
	run := strings.Repeat("`", longestRun)
	text = strings.ReplaceAll(Inert(strings.TrimSuffix(text, "\n")), run, run+" ")
	fence := backticks(text, 3)
	return fence + language + "\n" + within(limit-len(language)-2*len(fence+"\n\n"), text) + "\n" + fence + "\n"
}

// backticks returns a run of at least the given length that text does not hold.
func backticks(text string, least int) string {
	run := 0
	for _, c := range []byte(text) {
		if run++; c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
