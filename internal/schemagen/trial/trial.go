// Package trial tries made-up values on a chart's schemas as Helm would apply them, and makes up such values.
package trial

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
)

// A Judge gives the verdict on values: that of a chart with its defaults and subcharts, or of a schema on its own.
type Judge struct {
	// Parts are the chart and its subcharts, each before those below it.
	Parts []Part
}

// A Part is one chart of a release. Its Chart is nil for a schema on its own, and its Schema if it has none.
type Part struct {
	Chart  *chart.Chart
	Schema *jsonschema.Schema
	// Keys lead to the part's values.
	Keys []string
}

// View returns what the part's own schema says of its values.
func (p Part) View() jsonschema.View {
	if p.Schema == nil {
		return nil
	}
	return p.Schema.View()
}

// OfSchema returns the judge for a schema without a chart. The schema may be nil.
func OfSchema(schema *jsonschema.Schema) Judge { return Judge{[]Part{{Schema: schema}}} }

// OfChart returns the judge for a chart. It fails if Helm cannot compile one of the schemas.
func OfChart(root *chart.Chart) (Judge, error) {
	var j Judge
	for _, c := range root.All() {
		schema, err := c.CompiledSchema()
		if err != nil {
			return Judge{}, fmt.Errorf("%s%c%w", filepath.Clean(root.Path), filepath.Separator, err)
		}
		j.Parts = append(j.Parts, Part{c, schema, c.Keys})
	}
	return j, nil
}

// HasSchema reports whether any part has a schema.
func (j Judge) HasSchema() bool {
	return slices.ContainsFunc(j.Parts, func(p Part) bool { return p.Schema != nil })
}

// Part returns the part whose values lie under keys.
func (j Judge) Part(keys []string) (_ Part, found bool) {
	if i := slices.IndexFunc(j.Parts, func(p Part) bool { return slices.Equal(p.Keys, keys) }); i >= 0 {
		return j.Parts[i], true
	}
	return Part{}, false
}

// Merge lays values over the defaults, if there is a chart.
func (j Judge) Merge(values map[string]any) (map[string]any, error) {
	if root := j.Parts[0].Chart; root != nil {
		return root.Merge(values)
	}
	return values, nil
}

// Check returns what the schemas of the enabled charts refuse, with paths from the top of the values.
func (j Judge) Check(values map[string]any) []jsonschema.Violation {
	root := j.Parts[0]
	if root.Chart == nil {
		return root.check(values, nil)
	}
	release, err := root.Chart.Resolve(valueset.Of(values))
	if err != nil {
		return []jsonschema.Violation{{Message: err.Error()}}
	}
	var violations []jsonschema.Violation
	for c, keys := range release.Charts {
		part, _ := j.Part(c.Keys)
		violations = append(violations, part.check(release.Values, keys)...)
	}
	return violations
}

func (p Part) check(merged map[string]any, keys []string) []jsonschema.Violation {
	if p.Schema == nil {
		return nil
	}
	violations := p.Schema.Check(data.At[map[string]any](merged, keys...))
	for i, violation := range violations {
		violations[i].Path = slices.Concat(keys, violation.Path)
	}
	return violations
}

// ViewAt returns what the schemas of a chart and of those above it say of the value at a path of keys and items.
func (j Judge) ViewAt(path data.Path) jsonschema.View {
	var all jsonschema.View
	for _, part := range j.Parts {
		if !path.HasPrefix(data.PathOf(part.Keys...)) {
			continue
		}
		v := part.View()
		for _, step := range path[len(part.Keys):] {
			if step.Kind == data.Item {
				v = v.Item(step.Index())
			} else {
				v = v.Key(step.Name)
			}
		}
		all = append(all, v...)
	}
	return all
}

// Switches returns the values that switch on the subchart under keys. They are empty if it is on by default.
func (j Judge) Switches(keys []string) map[string]any {
	values := map[string]any{}
	for depth, key := range keys {
		parent, _ := j.Part(keys[:depth])
		if parent.Chart == nil || j.isOn(keys[:depth+1], values) {
			continue
		}
		for _, dep := range parent.Chart.Dependencies() {
			switch {
			case dep.Key() != key:
			case len(dep.Conditions) > 0:
				data.Put(values, data.PathOf(keys[:depth]...).Key(strings.Split(dep.Conditions[0], ".")...), true)
			case len(dep.Tags) > 0:
				data.Put(values, data.PathOf("tags", dep.Tags[0]), true)
			}
		}
	}
	return values
}

func (j Judge) isOn(keys []string, values map[string]any) (isOn bool) {
	if release, err := j.Parts[0].Chart.Resolve(valueset.Of(values)); err == nil {
		for c := range release.Charts {
			isOn = isOn || slices.Equal(c.Keys, keys)
		}
	}
	return isOn
}
