// Package importer writes Go types for the values of a chart that has none.
//
// It gathers what is known of each key: where templates put it, what the
// chart's own files give it, its comment, and an existing schema. A key gets the
// narrowest type that all of these allow, and stays open where they leave doubt.
// The schema of the result is then tried on the chart's own values, and
// whatever refuses one of them is loosened.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
)

// FileName is the file that an import is meant for.
const FileName = "values.go"

// A Result is the types of one chart.
type Result struct {
	// Source is a gofmt-clean Go file that declares the type Values.
	Source []byte
	// Schema is what generating from Source gives. It accepts the chart's own values.
	Schema []byte
	// Typed counts the keys with an exact type, and Open those that Source marks
	// with "+open". A key that only groups others counts if it is open.
	Typed, Open int
	// Lost lists what the chart's existing schema says and Source does not, by path.
	Lost []Loss
	// Notes say whose rules Source takes, of the libraries that read the chart's values.
	Notes []string
}

// A Loss is constraints of the existing schema that were not carried over.
type Loss struct {
	// Path is the key, as in "ingress.hosts[].name". It is empty for the top level.
	Path string
	// What names the keywords, and Why gives the reason.
	What, Why string
}

// String returns the loss on one line.
func (l Loss) String() string {
	return fmt.Sprintf("%s: %s: %s", cmp.Or(l.Path, "(top level)"), l.What, l.Why)
}

type importer struct {
	chart    *chart.Chart
	analysis *usage.Analysis
	lost     []Loss
}

// Import works out the types of a chart in a folder. It writes nothing.
func Import(chart *chart.Chart) (*Result, error) {
	// A missing library chart would hide most of what the templates do.
	if err := chart.CheckDependencies(); err != nil {
		return nil, err
	}
	im := &importer{chart: chart, analysis: usage.Analyze(chart)}
	if len(im.analysis.Unparsed) > 0 {
		return nil, fmt.Errorf("%s: %w", chart.Path, errors.Join(im.analysis.Unparsed...))
	}
	cases, err := layout.PassingValues(chart.Dir)
	if err != nil {
		return nil, err
	}
	own, err := layout.OtherCIValues(chart.Dir, chart.Defaults())
	if err != nil {
		return nil, err
	}
	for _, values := range cases {
		own = append(own, values.Data)
	}
	previous, err := readPrevious(chart.Dir)
	if err != nil {
		return nil, err
	}

	raw, _ := chart.File("values.yaml")
	top := &place{
		uses:     []*usage.Value{im.analysis.Values},
		own:      []any{im.analysis.Values.Default},
		fallback: im.analysis.Values.Default,
		doc:      valuesdoc.Parse(raw, im.analysis.Names),
		old:      previous,
		// What a library's helpers read depends on the chart that calls them.
		passedOn: chart.IsLibrary(),
	}
	for _, values := range own {
		top.own = append(top.own, values)
	}
	root := im.root(top)

	result, err := im.settle(root, own)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(chart.Path, FileName), err)
	}
	result = im.takeLibraries(root, result, own)
	result.Typed, result.Open = root.count()
	if root.doubt != "" {
		result.Open++
	}
	slices.SortStableFunc(im.lost, func(a, b Loss) int { return cmp.Compare(a.Path, b.Path) })
	result.Lost = slices.Compact(im.lost)
	return result, nil
}
