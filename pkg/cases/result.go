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

	text string
}

// A Finding is one fault. Its fields are those of the command's JSON.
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
	// Object is Kind/name, and Path a field in it or, without an Object, in the values.
	Object, Path string
}

// Failed reports whether any finding is an error.
func (r Result) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == string(finding.Error) })
}

// String returns the findings as the command prints them, with Secret data hidden.
func (r Result) String() string { return r.text }

func newResult(findings []finding.Finding, summary ...string) Result {
	var result Result
	for _, f := range findings {
		result.Findings = append(result.Findings, Finding{Severity: string(f.Severity), Check: f.Check, Message: f.Message,
			Hint: f.Hint, File: f.File, Line: f.Line, Object: f.Object, Path: f.Path})
	}
	var text strings.Builder
	_ = report.Write(&text, report.Report{Findings: findings, Summary: summary}, report.Options{}) // A Builder takes everything.
	result.text = text.String()
	return result
}
