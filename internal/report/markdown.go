package report

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// maxMarkdown leaves room for the report's end within the 65,536 characters that GitHub allows a comment.
const maxMarkdown = 58_000

// asMarkdown returns a pull-request comment. All text from a chart goes into code spans and blocks: escaping would
// not stop @mentions and #references from taking effect.
func asMarkdown(r Report) string {
	var b strings.Builder
	all := entries(r.Findings)
	b.WriteString("### " + verdict(all) + "\n")
	if len(r.Summary) > 0 {
		b.WriteString("\n" + fenced("text", strings.Join(r.Summary, "\n")))
	}
	for i, e := range all {
		text := markdownEntry(e, r.hasSeveralCharts())
		if b.Len()+len(text) > maxMarkdown {
			fmt.Fprintf(&b, "\n%d more are left out for length.\n", len(all)-i)
			break
		}
		b.WriteString(text)
	}
	if commands := acceptCommands(r.Findings); commands != nil {
		b.WriteString("\n" + acceptIntro + "\n\n" + fenced("sh", strings.Join(commands, "\n")))
	}
	return b.String()
}

func verdict(all []entry) string {
	var counts []string
	for _, same := range data.GroupBy(all, func(e entry) string { word, _ := label(e.Finding); return word }) {
		noun, _ := label(same[0].Finding)
		if noun != string(finding.Error) && noun != string(finding.Warning) {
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
	var diff, body page
	diff.block("", e.Diff, func(string) style { return plain })
	body.line("", plain, strings.TrimPrefix(e.title(), e.Position()+": "))
	e.Diff = ""
	body.details(e, "")
	text += "\n\n" + fenced("text", body.String())
	if diff.Len() > 0 {
		text += fenced("diff", diff.String())
	}
	return text
}

func codeSpan(text string) string {
	text = visible(text)
	ticks := backticks(text, 1)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func fenced(language, text string) string {
	var p page
	p.line("", plain, strings.TrimSuffix(text, "\n"))
	fence := backticks(text, 3)
	return fence + language + "\n" + p.String() + fence + "\n"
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
