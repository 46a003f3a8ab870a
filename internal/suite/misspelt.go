package suite

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/rewrite"
	"github.com/chartest/chartest/internal/suggest"
	"github.com/chartest/chartest/internal/valueset"
)

// A slip is a key of a case that the chart's defaults lack, and that looks like one of theirs.
type slip struct {
	path []string
	hint string
}

// misspeltKeys warns of the slips that change nothing. Without a schema, such a case passes and tests no more than default.
func (s *Suite) misspeltKeys(ctx context.Context, c *Case, rendered *render.Result) ([]finding.Finding, error) {
	var findings []finding.Finding
	given := c.Request.Values
	for _, slip := range slips(given.Data, nil, s.Chart(), []map[string]any{s.Chart().Defaults()}) {
		parent, key := slip.path[:len(slip.path)-1], slip.path[len(slip.path)-1]
		// A key that a template names may be behind a switch that this case leaves off.
		if slices.ContainsFunc(s.Sources(), func(source *rewrite.Source) bool { return namesKey(source.Text, key) }) {
			continue
		}
		request := c.Request.Request
		request.Values = valueset.Of(valueset.Clone(given.Data))
		holder, _ := valueset.Get(request.Values.Data, parent)
		delete(holder.(map[string]any), key)
		without, err := s.Render(ctx, request)
		if err != nil {
			return nil, err
		}
		if without.Notes != rendered.Notes || !slices.EqualFunc(without.Manifests, rendered.Manifests, sameText) {
			continue
		}
		source, line, _ := given.Locate(slip.path)
		findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.IgnoredValue,
			File: source.Name, Outside: source.Outside, Line: line, Path: valueset.FormatPath(given.Data, slip.path),
			Message: "the chart does not know this key, and it changes nothing", Hint: slip.hint})
	}
	return c.Request.Rules.Apply(findings), nil
}

func sameText(a, b manifest.Manifest) bool { return a.Text == b.Text }

// namesKey reports whether a template has key as a field or as a string.
func namesKey(template, key string) bool {
	if strings.Contains(template, `"`+key+`"`) {
		return true
	}
	return !strings.Contains(key, ".") && slices.ContainsFunc(strings.Split(template, "."+key)[1:], func(rest string) bool {
		return rest == "" || !unicode.IsLetter(rune(rest[0])) && !unicode.IsDigit(rune(rest[0]))
	})
}

// slips compares the values at a path with the defaults there. The chart is nil unless its values start there.
func slips(values map[string]any, path []string, chart *render.Chart, defaults []map[string]any) (found []slip) {
	knows := func(key string) bool {
		return slices.ContainsFunc(defaults, func(d map[string]any) bool { _, has := d[key]; return has })
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var subchart *render.Chart
		var below []map[string]any
		for _, d := range defaults {
			if inner, isMap := d[key].(map[string]any); isMap {
				below = append(below, inner)
			}
		}
		if chart != nil {
			if at := slices.IndexFunc(chart.Subcharts(), func(sub *render.Chart) bool { return sub.Key == key }); at >= 0 {
				subchart = chart.Subcharts()[at]
				below = append(below, subchart.Defaults())
			}
		}
		here := append(slices.Clip(path), key)
		if subchart != nil || knows(key) {
			inner, _ := values[key].(map[string]any)
			found = append(found, slips(inner, here, subchart, below)...)
			continue
		}
		var siblings []string
		for _, d := range defaults {
			siblings = slices.AppendSeq(siblings, maps.Keys(d))
		}
		if first, _, dotted := strings.Cut(key, "."); dotted && knows(first) {
			found = append(found, slip{here, "Dots in a key are not split; write nested keys."})
		} else if nearest := suggest.Nearest(key, siblings); nearest != "" {
			found = append(found, slip{here, fmt.Sprintf("Did you mean %q?", nearest)})
		}
	}
	return found
}
