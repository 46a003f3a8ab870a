package cover

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/render"
)

// A Recorder gathers the coverage of one chart, case by case. It is safe for concurrent use.
type Recorder struct {
	renderer *render.Renderer

	mu    sync.Mutex
	cases []int
	given []map[string]any
}

// NewRecorder returns a Recorder for the renders of r.
func NewRecorder(r *render.Renderer) *Recorder {
	return &Recorder{renderer: r, cases: make([]int, len(r.Branches()))}
}

// Record counts one case: the values that it gave, and the branches that ran.
func (r *Recorder) Record(values map[string]any, hits []bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.given = append(r.given, values)
	for i, ran := range hits {
		if ran {
			r.cases[i]++
		}
	}
}

// Chart returns the coverage so far.
func (r *Recorder) Chart() Chart {
	r.mu.Lock()
	defer r.mu.Unlock()
	chart := r.renderer.Chart()
	analysis := usage.Analyze(chart)
	guards := guardsOf(analysis)

	c := Chart{Name: chart.Name(), Path: chart.Path, Unset: unset(analysis.Values, r.given, []string{})}
	next := 0
	for _, source := range r.renderer.Sources() {
		t := Template{Name: source.Name, Text: strings.ReplaceAll(source.Text, "\r\n", "\n")}
		for _, branch := range source.Branches() {
			cases := r.cases[next]
			next++
			guard, isReachable := guards[armKey{branch.File, branch.Offset, branch.Else}]
			if !isReachable && isInLibrary(chart, source.Name) {
				continue
			}
			arm := branch.Keyword + " " + branch.Condition
			if branch.Else {
				arm = "else of " + arm
			}
			t.Branches = append(t.Branches, Branch{Line: branch.Line, EndLine: branch.EndLine, Arm: arm, Cases: cases, Guard: guard})
		}
		if len(t.Branches) > 0 {
			slices.SortStableFunc(t.Branches, func(a, b Branch) int { return cmp.Compare(a.Line, b.Line) })
			c.Templates = append(c.Templates, t)
		}
	}
	slices.SortFunc(c.Templates, func(a, b Template) int { return cmp.Compare(a.Name, b.Name) })
	return c
}

// isInLibrary reports whether a file belongs to a library that the chart depends on. Such a
// library holds helpers for many charts, and no case could reach those that this one does not use.
func isInLibrary(c *chart.Chart, file string) bool {
	return slices.ContainsFunc(c.All()[1:], func(sub *chart.Chart) bool {
		return strings.HasPrefix(file, sub.Prefix) && sub.IsLibrary()
	})
}

type armKey struct {
	file   string
	offset int
	isElse bool
}

// guardsOf returns for each arm that can be reached the shortest condition for that, which is empty if there is none.
func guardsOf(analysis *usage.Analysis) map[armKey]string {
	guards := map[armKey]string{}
	for _, branch := range analysis.Branches {
		key := armKey{branch.At.File, branch.At.Offset, branch.Else}
		shortest := guards[key]
		for _, guard := range branch.Guards {
			if text := guard.String(); guard != nil && (shortest == "" || len(text) < len(shortest)) {
				shortest = text
			}
		}
		guards[key] = shortest
	}
	return guards
}

// unset appends the values under v that no case sets. The given values are what the cases hold at v.
// Lists and open maps count as one value.
func unset(v *usage.Value, given []map[string]any, found []string) []string {
	for _, field := range v.Children() {
		if field == v.Elem || field == v.Key {
			continue
		}
		var below []map[string]any
		isSet := false
		for _, values := range given {
			value, has := values[field.Step.Name]
			isSet = isSet || has
			if inner, isMap := value.(map[string]any); isMap {
				below = append(below, inner)
			}
		}
		switch {
		case len(field.Fields) > 0 || field.Subchart:
			found = unset(field, below, found)
		case !isSet && !field.Has(usage.Assigned):
			found = append(found, field.String())
		}
	}
	return found
}
