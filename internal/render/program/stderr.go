package program

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// loggedHooks reports the documents that a Helm program left out. Its log names only their annotation.
func loggedHooks(stderr string) []finding.Finding {
	var logged []string
	skipped := regexp.MustCompile(`(?m)skipping unknown hook(?:: |s" hookTypes=)(.*?)\r?$`)
	for _, match := range skipped.FindAllStringSubmatch(stderr, -1) {
		hooks, err := strconv.Unquote(match[1])
		if err != nil {
			hooks = match[1] // Helm 4 quotes only where it must.
		}
		logged = append(logged, hooks)
	}
	slices.Sort(logged)
	var findings []finding.Finding
	for _, hooks := range slices.Compact(logged) {
		if f, unknown := render.UnknownHook(hooks); unknown {
			findings = append(findings, f)
		}
	}
	return findings
}

func errorFinding(j *render.Job, stderr string) finding.Finding {
	_, text, found := strings.Cut(stderr, "Error: ")
	if !found {
		text = stderr
	}
	text, _, _ = strings.Cut(text, "\nUse --debug flag")
	text = strings.TrimSpace(text)
	if rest, found := strings.CutPrefix(text, "YAML parse error on "); found {
		name, cause, _ := strings.Cut(rest, ": ")
		return finding.Finding{Severity: finding.Error, Check: finding.YAMLSyntax, File: render.OutputName(name),
			Message: "YAML parse error: " + cause, Hint: "The line counts in the rendered document. Run without --helm for the template's line."}
	}
	if strings.HasPrefix(text, "values don't meet the specifications") {
		return finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, Message: sortedSchemaError(text)}
	}
	return j.TemplateFinding(render.TemplateError{Text: render.OnOneLine(text)})
}

// sortedSchemaError undoes the map order in which Helm lists charts, their violations, and the names in one.
func sortedSchemaError(text string) string {
	names := regexp.MustCompile(`properties ('.*') not allowed`)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if match := names.FindStringSubmatch(line); match != nil {
			sorted := slices.Sorted(strings.SplitSeq(match[1], ", "))
			lines[i] = strings.Replace(line, match[1], strings.Join(sorted, ", "), 1)
		}
	}
	return strings.Join(append(lines[:1], sortedOutline(lines[1:])...), "\n")
}

// sortedOutline returns the entries of an outline in order, each as one text with the sorted entries below it.
func sortedOutline(lines []string) []string {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }
	var entries []string
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && depth(lines[end]) > depth(lines[0]) {
			end++
		}
		entries = append(entries, strings.Join(append([]string{lines[0]}, sortedOutline(lines[1:end])...), "\n"))
		lines = lines[end:]
	}
	slices.Sort(entries)
	return entries
}
