package cases

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
)

// A Result is a verdict: all that was found.
type Result struct {
	Findings []Finding

	// Written and Removed list the files that were changed on disk.
	Written, Removed []string

	// shown has the findings with secrets hidden, and summary the lines that follow them.
	shown   []finding.Finding
	summary []string
	// errors tell whether each error holds a text. As functions, they show no secret to what prints a Result's fields.
	errors []func(text string) bool
}

// A Finding is one fault. Its fields are those of the command's JSON, with secrets hidden.
type Finding struct {
	// Severity is "error" or "warning".
	Severity string
	// Check is the stable name of what found the fault, such as "yaml-syntax".
	Check string
	// Message says what is wrong, and Hint what to do. Their wording may change.
	Message, Hint string
	// File is relative to the chart if it lies in it. Line is 0 if it is not known.
	File string
	Line int
	// Related lists the fault's other places. File and Line are the likeliest.
	Related []Place
	// Object is Kind/name, and Path a field in it or, without an Object, in the values.
	Object, Path string
}

// A Place is a file and a line, as in a Finding.
type Place struct {
	File string
	Line int
}

// Failed reports whether any finding is an error.
func (r Result) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == string(finding.Error) })
}

// FailedWith reports whether the check, object, path or message of an error holds text, before secrets were hidden.
func (r Result) FailedWith(text string) bool {
	return slices.ContainsFunc(r.errors, func(holds func(string) bool) bool { return holds(text) })
}

// String returns the findings as the command prints them, with secrets hidden.
func (r Result) String() string { return asText(r.shown, r.summary) }

func (s *Suite) newResult(findings []finding.Finding, summary ...string) Result {
	return newResult(findings, s.opts.ShowSecrets, summary)
}

func newResult(findings []finding.Finding, showSecrets bool, summary []string) Result {
	result := Result{summary: summary}
	for _, f := range findings {
		if f.Severity == finding.Error {
			text := strings.Join([]string{f.Check, f.Object.String(), f.Path.String(), f.Message}, ": ")
			result.errors = append(result.errors, func(part string) bool { return strings.Contains(text, part) })
		}
	}
	if !showSecrets {
		findings = report.WithoutSecrets(findings)
	}
	for _, f := range findings {
		f.Secrets = nil
		result.Findings, result.shown = append(result.Findings, publicFinding(f)), append(result.shown, f)
	}
	return result
}

func publicFinding(f finding.Finding) Finding {
	public := Finding{Severity: string(f.Severity), Check: f.Check, Message: f.Message, Hint: f.Hint,
		File: f.File, Line: f.Line, Object: f.Object.String(), Path: f.Path.String()}
	for _, place := range f.Related {
		public.Related = append(public.Related, Place{File: place.File, Line: place.Line})
	}
	return public
}

func asText(findings []finding.Finding, summary []string) string {
	var text strings.Builder
	// The secrets are gone already, and a Builder takes everything.
	_ = report.Write(&text, report.Report{Findings: findings, Summary: summary}, report.Options{ShowSecrets: true})
	return text.String()
}
