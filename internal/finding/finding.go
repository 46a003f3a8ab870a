// Package finding holds the one record of a fault in a user's chart, values or goldens.
package finding

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/secret"
)

// Severity says whether a finding fails the run.
type Severity string

// An Error fails the run; a Warning does so only under --strict.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Finding is one fault. Its JSON form is part of the commands' interface.
type Finding struct {
	Severity Severity `json:"severity"`
	// Check is the stable name of what found the fault.
	Check   string `json:"check"`
	Message string `json:"message"`
	// Hint is the next step.
	Hint string `json:"hint,omitempty"`
	// Breaking says that an upgrade would fail, or lose something.
	Breaking bool `json:"breaking,omitempty"`
	// Rule names the rule by which explore blamed the chart, or did not.
	Rule string `json:"rule,omitempty"`

	// Chart is the chart as it was given. File is relative to it, unless Outside is set.
	Chart string `json:"chart,omitempty"`
	File  string `json:"file,omitempty"`
	// Outside says that File is not in the chart, and is spelt as it was given.
	Outside bool `json:"-"`
	// Line counts in File itself, never in rendered text.
	Line int `json:"line,omitempty"`
	// Related lists the fault's other places. File and Line are the likeliest.
	Related []Place `json:"related,omitempty"`
	// Template is set when File is a helper or holds values: it is the template whose output holds the fault.
	Template string `json:"template,omitempty"`
	// RenderedLine counts in the text that the template rendered.
	RenderedLine int `json:"renderedLine,omitempty"`
	// Excerpt is the rendered text around RenderedLine.
	Excerpt []ExcerptLine `json:"excerpt,omitempty"`
	// Secret says that Excerpt is from a Secret, where no Object tells: the text may not have parsed.
	Secret bool `json:"-"`
	// Secrets know the secrets of the releases that the finding is about. A report hides those in all its findings.
	Secrets []secret.Source `json:"-"`

	// Path leads to a field of Object or, without an Object, to one of the values.
	Object Object    `json:"object,omitzero"`
	Path   data.Path `json:"path,omitempty"`
	// Diff shows a change as lines that start with "-" (old), "+" (new) or a space.
	Diff string `json:"diff,omitempty"`
	// Fix is a unified diff of the chart's templates that cures the fault, and Repairs names the kinds of its edits.
	Fix     string   `json:"fix,omitempty"`
	Repairs []string `json:"repairs,omitempty"`

	Cases []string `json:"cases,omitempty"`
	// Description is that of the first of Cases.
	Description string `json:"-"`
	// Values and Settings reproduce the finding when laid over those given.
	Values   map[string]any `json:"values,omitempty"`
	Settings *Settings      `json:"settings,omitempty"`
	// Command reproduces the finding or, for a golden, accepts the change.
	Command string `json:"command,omitempty"`
	// Show is a command that prints the output of the first of Cases, where that differs from its golden.
	Show string `json:"show,omitempty"`
}

// A Place is a line of a file, spelt as those of a Finding are.
type Place struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Outside bool   `json:"-"`
	// RenderedLine counts in the output of File, until Line is known.
	RenderedLine int `json:"-"`
	// Role says what the place has to do with the fault, in words that its position completes.
	Role string `json:"-"`
}

// Position is "file:line" or "file".
func (p Place) Position() string { return Finding{File: p.File, Line: p.Line}.Position() }

// An ExcerptLine is one line of rendered text.
type ExcerptLine struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
}

// Settings is what a finding needs besides values, spelt as in chartest.yaml.
type Settings struct {
	KubeVersion string   `json:"kubeVersion,omitempty"`
	APIVersions []string `json:"apiVersions,omitempty"`
	Release     *Release `json:"release,omitempty"`
}

// Release names a release as chartest.yaml does.
type Release struct {
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Upgrade   bool   `json:"upgrade,omitempty"`
}

// Position is "file:line", "file" or empty.
func (f Finding) Position() string {
	if f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

// String gives the position, object, path and message on one line.
func (f Finding) String() string {
	text := ""
	for _, part := range []string{f.Position(), f.Object.String(), f.Path.String()} {
		if part != "" {
			text += part + ": "
		}
	}
	return text + f.Message
}

// InSecretData reports whether the finding is about the data of a Secret.
func (f Finding) InSecretData() bool {
	if f.Object.Kind != "Secret" || len(f.Path) == 0 {
		return false
	}
	return f.Path[0].Name == "data" || f.Path[0].Name == "stringData"
}

// IsChange reports whether a finding tells of a difference rather than a fault at one place.
func (f Finding) IsChange() bool {
	return f.Check == GoldenMismatch || f.Check == ObjectChanged || f.IsEffect()
}

// Escalate turns warnings into errors.
func Escalate(findings []Finding) {
	for i := range findings {
		findings[i].Severity = Error
	}
}

// HasError reports whether any finding fails the run.
func HasError(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}

// Sort puts errors first, then orders by position.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		byPosition := cmp.Or(
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Chart, b.Chart),
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.RenderedLine, b.RenderedLine),
		)
		if byPosition != 0 {
			return byPosition
		}
		return cmp.Or(
			cmp.Compare(a.Object.String(), b.Object.String()),
			cmp.Compare(a.Path.String(), b.Path.String()),
			cmp.Compare(a.Check, b.Check),
			cmp.Compare(a.Message, b.Message),
		)
	})
}
