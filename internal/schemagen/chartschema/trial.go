package chartschema

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
)

// Try returns what a new schema would refuse in a chart's values.yaml and ci/ files.
//
// A required key without a default is only a warning if some ci/ file passes:
// the chart then asks its users for that key on purpose.
func Try(chart *chart.Chart, schema []byte) ([]finding.Finding, error) {
	with, without := chart.WithSchema(schema), chart.WithSchema(nil)
	// What a subchart's own schema refuses is no fault of this one.
	refusals := func(values valueset.Set) []finding.Finding {
		return chartsecret.Of(chart, values.Data, nil).Mark(except(with.Validate(values), without.Validate(values)))
	}
	sets, err := ciValues(chart.Dir)
	if err != nil {
		return nil, err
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
	return append(ofDefaults, ofFiles...), nil
}

func except(findings, known []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(known, func(other finding.Finding) bool { return other.String() == f.String() })
	})
}

// ciValues reads chart-testing's files from disk, because .helmignore often hides them.
func ciValues(dir string) ([]valueset.Set, error) {
	paths, err := yamlfile.List(filepath.Join(dir, yamlfile.CIDir))
	if err != nil {
		return nil, err
	}
	var sets []valueset.Set
	for _, found := range paths {
		if _, ok := yamlfile.CIName(found); !ok {
			continue
		}
		file, err := yamlfile.Read(found)
		if err != nil {
			return nil, err
		}
		sets = append(sets, valueset.From(valueset.Source{Name: path.Join(yamlfile.CIDir, filepath.Base(found)), File: file, Data: file.Data}))
	}
	return sets, nil
}
