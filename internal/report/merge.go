package report

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// Merge makes one finding, with all their Cases, of those that are the same fault. The first of them gives the
// place in the order, and the excerpt and command, which may differ by case. The result is never nil.
func Merge(findings []finding.Finding) []finding.Finding {
	type fault struct {
		severity                                           finding.Severity
		check, message, hint, chart, file, template, input string
		object, path, diff                                 string
		line, renderedLine                                 int
	}
	merged := []finding.Finding{}
	for _, same := range data.GroupBy(findings, func(f finding.Finding) fault {
		key := fault{severity: f.Severity, check: f.Check, message: f.Message, hint: f.Hint, chart: f.Chart, file: f.File,
			template: f.Template, object: f.Object.String(), path: f.Path.String(), diff: f.Diff, line: f.Line}
		if f.Line == 0 && f.Object.IsZero() {
			key.renderedLine = f.RenderedLine // Nothing else says where it is.
		}
		if f.Values != nil || f.Settings != nil {
			input, _ := json.Marshal([]any{f.Values, f.Settings})
			key.input = string(input)
		}
		return key
	}) {
		first := same[0]
		first.Cases = casesOf(same)
		// An update may refuse one of the cases and take another.
		for _, f := range same {
			first.Command = cmp.Or(first.Command, f.Command)
		}
		merged = append(merged, first)
	}
	return merged
}

// An entry is what people see as one finding: it may be the same change to many objects.
type entry struct {
	finding.Finding
	// objects is set, and Object is not, when there are several.
	objects []string
	// paths lists the paths that Path stands for, if it stands for several.
	paths []string
	// first has a place to point to even then.
	first finding.Finding
}

// entries groups merged findings.
func entries(findings []finding.Finding) []entry {
	type sameChange struct {
		severity                                finding.Severity
		check, message, hint, chart, path, diff string
		apart                                   int
	}
	count := 0
	groups := data.GroupBy(findings, func(f finding.Finding) sameChange {
		if count++; f.Object.IsZero() || !f.IsChange() || f.Breaking {
			return sameChange{apart: count}
		}
		return sameChange{f.Severity, f.Check, f.Message, f.Hint, f.Chart, f.Path.String(), f.Diff, 0}
	})
	grouped := make([]entry, len(groups))
	for i, same := range groups {
		e := entry{Finding: same[0], first: same[0]}
		e.Cases = casesOf(same)
		if objects := distinct(same, func(f finding.Finding) []string { return []string{f.Object.String()} }); len(objects) > 1 {
			e.objects = objects
			e.withoutObject()
			// One line of a helper may have written them all.
			if slices.ContainsFunc(same, func(f finding.Finding) bool { return f.Position() != e.Position() }) {
				e.File, e.Line = "", 0
			}
		}
		grouped[i] = e
	}
	return acrossNames(grouped)
}

func (e *entry) withoutObject() {
	e.Object, e.Template, e.RenderedLine, e.Excerpt = finding.Object{}, "", 0, nil
}

func casesOf(findings []finding.Finding) []string {
	return distinct(findings, func(f finding.Finding) []string { return f.Cases })
}

// distinct returns each of the texts that the findings yield once, in order of appearance.
func distinct(findings []finding.Finding, textsOf func(finding.Finding) []string) []string {
	var texts []string
	for _, f := range findings {
		texts = append(texts, textsOf(f)...)
	}
	return slices.Clip(once(texts))
}
