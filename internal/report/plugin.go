package report

import (
	"regexp"
	"slices"
	"strings"
)

// ownCommand matches one of our commands where advice puts it: at the start of a line, after a colon or in quotes.
var ownCommand = regexp.MustCompile("(?m)(^ *|: |['\"`])(?:chartest|(schemagen))( [a-z])")

// AsPlugin respells the commands in advice as `helm chartest` takes them. Helm puts no plugin on PATH.
func AsPlugin(advice string) string {
	return ownCommand.ReplaceAllStringFunc(advice, func(match string) string {
		parts := ownCommand.FindStringSubmatch(match)
		return parts[1] + strings.TrimSpace("helm chartest "+parts[2]) + parts[3]
	})
}

// commandAsPlugin respells only the program, since the arguments are the user's text.
func commandAsPlugin(command string) string {
	switch program, _, _ := strings.Cut(command, " "); program {
	case "chartest":
		return "helm " + command
	case "schemagen":
		return "helm chartest " + command
	}
	return command
}

// asPlugin leaves messages alone, which quote the chart.
func (r Report) asPlugin() Report {
	r.Findings, r.Summary = slices.Clone(r.Findings), slices.Clone(r.Summary)
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Hint, f.Command, f.Show = AsPlugin(f.Hint), commandAsPlugin(f.Command), commandAsPlugin(f.Show)
	}
	for i, line := range r.Summary {
		r.Summary[i] = AsPlugin(line)
	}
	return r
}
