package chartschema

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
)

// Try returns what a new schema would refuse in a chart's values.yaml, and in its cases that are not meant to fail.
//
// A required key without a default is only a warning if some case passes:
// the chart then asks its users for that key on purpose.
func Try(chart *chart.Chart, schema []byte) ([]finding.Finding, error) {
	sets, err := layout.PassingValues(chart.Dir)
	if err != nil {
		return nil, err
	}
	return TryOn(chart, schema, sets), nil
}

// TryOn is Try with the values of the cases given.
//
// A published schema meets both Helms, which differ over nulls. The verdict is that of the engine in the chart's
// settings, and what only the other refuses is a warning.
func TryOn(c *chart.Chart, schema []byte, sets []valueset.Set) []finding.Finding {
	own, other := chart.Helm3, chart.Helm4
	if isForHelm4(c) {
		own, other = other, own
	}
	ofOwn, ofOther := tryAs(c.As(own), schema, sets), tryAs(c.As(other), schema, sets)
	var findings []finding.Finding
	for _, f := range ofOwn {
		if !slices.ContainsFunc(ofOther, sameRefusal(f)) {
			f = onlyIn(own, f)
		}
		findings = append(findings, f)
	}
	for _, f := range ofOther {
		if !slices.ContainsFunc(ofOwn, sameRefusal(f)) {
			f.Severity = finding.Warning
			findings = append(findings, onlyIn(other, f))
		}
	}
	return findings
}

// isForHelm4 passes over a fault in the settings, which whoever read the cases has met.
func isForHelm4(c *chart.Chart) bool {
	tests, err := layout.Open(c.Dir, layout.Options{})
	if err != nil {
		return false
	}
	base, err := tests.Base()
	return err == nil && base.Settings.Engine == string(chart.Helm4)
}

func sameRefusal(f finding.Finding) func(finding.Finding) bool {
	return func(other finding.Finding) bool {
		return slices.Equal(f.Path, other.Path) && f.Message == other.Message
	}
}

// onlyIn says of a refusal that the Helms disagree on it.
func onlyIn(engine chart.Engine, f finding.Finding) finding.Finding {
	if engine == chart.Helm3 {
		f.Message += " (only in Helm 3)"
		return f
	}
	if strings.HasPrefix(f.Message, jsonschema.Missing) {
		f.Hint = "Helm 4 deletes a default that is null before it validates. Give the key another default, or do not require it."
	}
	f.Message += " (only in Helm 4)"
	return f
}

func tryAs(chart *chart.Chart, schema []byte, sets []valueset.Set) []finding.Finding {
	with, without := chart.WithSchema(schema), chart.WithSchema(nil)
	// What a subchart's own schema refuses is no fault of this one.
	refusals := func(values valueset.Set) []finding.Finding {
		return chartsecret.OfSet(chart, values, nil).Mark(except(with.Validate(values), without.Validate(values)))
	}
	ofDefaults := refusals(valueset.Set{})
	var ofFiles []finding.Finding
	anyPasses := false
	for _, values := range sets {
		found := refusals(values)
		anyPasses = anyPasses || len(found) == 0
		ofFiles = append(ofFiles, except(found, slices.Concat(ofDefaults, ofFiles))...)
	}
	for i, f := range ofDefaults {
		switch {
		case !strings.HasPrefix(f.Message, jsonschema.Missing):
		case anyPasses:
			ofDefaults[i].Severity, ofDefaults[i].Hint = finding.Warning, "The key has no default, so 'helm lint' fails unless it is given values."
		default:
			ofDefaults[i].Hint = "Give the key a default or, if users must set it, set it in a file such as ci/required-values.yaml."
		}
	}
	return chart.Claim(append(ofDefaults, ofFiles...))
}

func except(findings, known []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(known, func(other finding.Finding) bool { return other.String() == f.String() })
	})
}
