// Package report prints findings, in each of the formats that the commands offer.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
)

// A Format is a way to print a report. The zero Format is Text.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	JUnit    Format = "junit"
	GitHub   Format = "github"
	Markdown Format = "markdown"
)

// Formats lists the formats.
func Formats() []Format { return []Format{Text, JSON, JUnit, GitHub, Markdown} }

// A Report is what one command found.
type Report struct {
	// Findings that differ only in their Cases are printed as one.
	Findings []finding.Finding `json:"findings"`
	// Dropped holds what explore saw and did not blame on the chart, if that was asked for.
	Dropped []finding.Finding `json:"dropped,omitempty"`
	// Cases lists every case that ran, in order.
	Cases []Case `json:"cases,omitempty"`
	// Unchecked counts, by apiVersion/Kind, the objects for which no schema is known.
	Unchecked map[string]int `json:"unchecked,omitempty"`
	// Coverage is set when branch coverage was measured.
	Coverage *Coverage `json:"coverage,omitempty"`
	// SchemaCoverage is set when the strength of a schema was measured.
	SchemaCoverage *SchemaCoverage `json:"schemaCoverage,omitempty"`
	// Incomplete says why a search was cut short, or an upgrade was not judged.
	Incomplete string `json:"incomplete,omitempty"`
	// Summary is the lines that close a report for people.
	Summary []string `json:"-"`
	// IsUpgrade opens a report for people with whether anything is breaking.
	IsUpgrade bool `json:"-"`
	// FoldWarnings makes one entry, in text, of the warnings of one check and rule.
	FoldWarnings bool `json:"-"`
	// Kept lists the files that the command keeps up to date, or has removed.
	Kept []Kept `json:"-"`
}

// A Kept is a file that belongs in the same commit as what it follows from.
type Kept struct {
	// Chart is the chart's folder. Source is the file of a case, and may be empty.
	Path, Chart, Source string
}

// Add appends the report on another chart.
func (r *Report) Add(other Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Dropped = append(r.Dropped, other.Dropped...)
	r.Cases = append(r.Cases, other.Cases...)
	r.Summary = append(r.Summary, other.Summary...)
	r.Incomplete = strings.TrimSpace(r.Incomplete + " " + other.Incomplete)
	r.Kept = append(r.Kept, other.Kept...)
	r.IsUpgrade = r.IsUpgrade || other.IsUpgrade
	for kind, count := range other.Unchecked {
		if r.Unchecked == nil {
			r.Unchecked = map[string]int{}
		}
		r.Unchecked[kind] += count
	}
}

// A Case is the verdict on one case.
type Case struct {
	Chart       string `json:"chart,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	File        string `json:"file,omitempty"`
	Status      Status `json:"status"`
}

// A Status is the verdict on a case.
type Status string

// The verdicts. An updated case passed, and its golden was written.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Updated Status = "updated"
	Skipped Status = "skipped"
)

// Coverage counts the branches of a chart, and those that ran.
type Coverage struct {
	Branches int `json:"branches"`
	Taken    int `json:"taken"`
}

// SchemaCoverage counts the keys that were given a value of the wrong type, and those at which Helm refuses it.
type SchemaCoverage struct {
	Keys    int `json:"keys"`
	Refused int `json:"refused"`
	// Percent is their ratio, rounded down to one decimal.
	Percent float64 `json:"percent"`
}

// Options say how to print. The zero value is plain text with secrets hidden.
type Options struct {
	Format      Format
	Color       bool
	ShowSecrets bool
	// Arguments are the command's. The credentials of those that are addresses are secrets.
	Arguments []string
	// Workspace is the folder that GitHub annotations name files from. It defaults to the current one.
	Workspace string
	// Plugin spells commands as `helm chartest` takes them.
	Plugin bool
}

// Write prints a report, with the findings in the order given.
func Write(w io.Writer, r Report, opts Options) error {
	r.Findings = Merge(r.Findings)
	if !opts.ShowSecrets {
		r = r.withoutSecrets(opts.Arguments)
	}
	if opts.Plugin {
		r = r.asPlugin()
	}
	if len(r.Unchecked) > 0 {
		kinds := listed("kind", slices.Sorted(maps.Keys(r.Unchecked)))
		r.Summary = append([]string{"Unchecked, for want of a schema: " + kinds}, r.Summary...)
	}
	var text string
	switch opts.Format {
	case Text, "":
		text = asText(r, opts.Color)
	case JSON:
		var b strings.Builder
		encoder := json.NewEncoder(&b)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(r); err != nil {
			return err
		}
		// As defuse does, in a spelling that reads back the same.
		text = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`).Replace(b.String())
	case JUnit:
		return writeJUnit(w, r)
	case GitHub:
		text = asGitHub(r, opts.Workspace)
	case Markdown:
		text = asMarkdown(r)
	default:
		return fmt.Errorf("unknown format %q", opts.Format)
	}
	_, err := io.WriteString(w, text)
	return err
}
