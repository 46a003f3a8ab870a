package lint

import (
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// Placeholders warns of each given value, and each default of the chart's own, that holds a Helm template which
// nothing will expand. It leaves out the values that already have one of the known findings.
func Placeholders(c *chart.Chart, given valueset.Set, known []finding.Finding) []finding.Finding {
	var findings []finding.Finding
	var analysis *usage.Analysis
	for path, value := range data.Leaves(data.Merge(c.Defaults(), given.Data)) {
		isKnown := func(f finding.Finding) bool { return slices.Equal(f.Path, path) }
		if !data.HasPlaceholder(data.At[string](value)) || slices.ContainsFunc(known, isKnown) {
			continue
		}
		if analysis == nil {
			analysis = usage.Analyze(c)
		}
		keys := path.Names()
		if mayExpand(analysis.Values, keys, callsTpl(c)) {
			continue
		}
		// What no template reads may be there for an anchor, or for import-values.
		if _, _, isGiven := given.Locate(keys); !analysis.Values.Reads(keys...) {
			if !isGiven || given.Shares(keys) {
				continue
			}
		}
		source, line := c.Locate(given, keys)
		findings = append(findings, finding.Finding{
			Severity: finding.Warning, Check: schemacheck.Placeholder,
			File: source.Name, Outside: source.Outside, Line: line, Path: slices.Clone(path),
			Message: "holds a Helm placeholder that stays as it is, since the chart does not pass this value to tpl",
			Hint: "Helm does not expand templates in values files; write the value itself, " +
				"or lay shared values files under this one with -f.",
		})
	}
	return findings
}

// mayExpand reports whether the value that keys lead to from v, or one that holds it, may reach tpl.
// One that the analysis lost sight of may, if the chart calls tpl anywhere.
func mayExpand(v *usage.Value, keys []string, callsTpl bool) bool {
	switch {
	case v == nil:
		return false
	case v.Has(usage.Templated), callsTpl && v.Has(usage.Lost):
		return true
	case slices.ContainsFunc(v.Landings(), isForAnotherChart):
		return true
	case len(keys) == 0:
		return false
	case v.Subchart && keys[0] == "global":
		return mayExpand(v.Parent, keys, callsTpl)
	}
	return mayExpand(v.Fields[keys[0]], keys[1:], callsTpl) || mayExpand(v.Elem, keys[1:], callsTpl)
}

func isForAnotherChart(l *usage.Landing) bool { return kube.InstallsChart(l.Kind) }

func callsTpl(c *chart.Chart) bool {
	for _, each := range c.All() {
		for _, file := range each.Templates() {
			if usage.Mentions(file.Data, "tpl") {
				return true
			}
		}
	}
	return false
}
