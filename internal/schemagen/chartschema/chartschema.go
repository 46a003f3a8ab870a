// Package chartschema generates the schema of one chart: it finds the Go source,
// learns which keys belong to subcharts, and tries the result on the chart's own values.
package chartschema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/pkg/values"
)

const (
	// FileName is where Helm looks for a chart's schema.
	FileName = "values.schema.json"
	// Preset is the name of values.ApplicationChart on the command line.
	Preset = "application"
)

// ErrNoSource says that a chart has no Go types.
var ErrNoSource = errors.New("no values.go and no values/ package")

// A Source says where the types are. The zero value is the type Values in the chart's own Go source.
type Source struct {
	// From is a Go file or a package's folder, and Type the name of a type in it.
	From, Type string
	// Preset names built-in types, and rules out From and Type.
	Preset string
	// Announce is told when the source has hooks that are about to be run. Without it, no code is run.
	Announce func(message string)
}

// Build returns the schema for a chart. The chart may be nil if the source does not depend on it.
func Build(chart *chart.Chart, source Source) ([]byte, error) {
	root, err := source.Load(chart)
	if err != nil {
		return nil, err
	}
	return Generate(chart, root)
}

// Generate is Build for types that are already loaded.
func Generate(chart *chart.Chart, root *gotype.Type) ([]byte, error) {
	var opts generate.Options
	if chart != nil {
		opts.SubchartKeys = subchartKeys(chart)
		opts.Library = func(name string) (generate.Library, error) { return openLibrary(chart, name) }
		for _, dep := range chart.Dependencies() {
			opts.Conditions = append(opts.Conditions, dep.Conditions...)
		}
	}
	return generate.Schema(root, opts)
}

// Load reads the types. Its error is ErrNoSource if the chart has none.
func (s Source) Load(chart *chart.Chart) (*gotype.Type, error) {
	switch {
	case s.Preset == Preset:
		root := gotype.Compiled{}.Of(reflect.TypeFor[values.ApplicationChart]())
		return root, gosource.Annotate(root, "")
	case s.Preset != "":
		return nil, fmt.Errorf("no preset is called %q; the only one is %q", s.Preset, Preset)
	case s.From == "" && chart.Dir != "":
		s.From = gosource.Find(chart.Dir)
	}
	if s.From == "" {
		return nil, fmt.Errorf("%s: %w; 'schemagen import' writes one, or use --from or --preset %s", chart.Path, ErrNoSource, Preset)
	}
	if s.Announce != nil {
		return gosource.LoadAndRun(s.From, cmp.Or(s.Type, "Values"), s.Announce)
	}
	return gosource.Load(s.From, cmp.Or(s.Type, "Values"))
}

// subchartKeys returns the top-level keys that exist for the sake of other charts.
func subchartKeys(chart *chart.Chart) []string {
	keys := map[string]bool{}
	for _, sub := range chart.Subcharts() {
		keys[sub.Key] = true
	}
	for _, dep := range chart.Dependencies() {
		keys[dep.Key()] = true
		for _, imported := range dep.Imports {
			for _, key := range importedKeys(chart, dep, imported) {
				keys[key] = true
			}
		}
	}
	if _, ok := chart.Defaults()["exports"]; ok {
		keys["exports"] = true
	}
	return slices.Sorted(maps.Keys(keys))
}

// importedKeys returns the top-level keys that one entry of import-values fills.
func importedKeys(chart *chart.Chart, dep chart.Dependency, imported chart.Import) []string {
	if top, _, _ := strings.Cut(imported.Parent, "."); top != "" {
		return []string{top}
	}
	var keys []string
	for _, sub := range chart.Subcharts() {
		if sub.Key == dep.Key() {
			table := data.At[map[string]any](sub.Defaults(), strings.Split(imported.Child, ".")...)
			keys = slices.AppendSeq(keys, maps.Keys(table))
		}
	}
	return keys
}
