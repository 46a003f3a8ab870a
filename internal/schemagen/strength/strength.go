// Package strength measures how well a chart's schemas guard it. It puts a value of the wrong type at each key that
// templates read, and asks whether Helm's validation would take it. It renders nothing.
package strength

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

// A Result is the verdict on each key of a chart and its subcharts.
type Result struct {
	// Tried holds the keys that were given a wrong value, parents first.
	Tried []Verdict
	// Untyped are the keys for which the chart shows no type to be wrong, and Unseen those whose schema lies in a
	// document that only Helm fetches.
	Untyped, Unseen []data.Path
	// Base is the case that wrong values were laid over, if the schemas ask for more than can be made up.
	Base map[string]any
}

// A Verdict says whether Helm refuses the wrong types at one key.
type Verdict struct {
	Path data.Path
	// Read is where a template reads the key.
	Read usage.Position
	// Subchart is the key of the top chart's subchart that holds it, or empty.
	Subchart string
	// Taken is nil if every wrong type is refused. Otherwise it is values that pass, with Wrong at Path.
	Taken map[string]any
	Wrong any
	// Right are the shapes that the chart may mean.
	Right data.Shape
}

type meter struct {
	judge trial.Judge
	base  map[string]any
	// switches holds what turns on each of the judge's parts, and passes the verdicts on footings, by their JSON.
	switches []map[string]any
	passes   map[string]bool
}

// Measure tries a chart. It fails where the result would say nothing, as for a schema that refuses all values.
func Measure(ctx context.Context, c *chart.Chart) (Result, error) {
	if c.IsLibrary() {
		return Result{}, fmt.Errorf("%s: a library renders nothing by itself; measure a chart that uses it", c.Path)
	}
	if err := c.CheckDependencies(); err != nil {
		return Result{}, err
	}
	analysis := usage.Analyze(c)
	if len(analysis.Unparsed) > 0 {
		return Result{}, fmt.Errorf("%s: %w", c.Path, errors.Join(analysis.Unparsed...))
	}
	judge, err := trial.OfChart(c)
	if err != nil {
		return Result{}, err
	}
	cases, err := passingValues(c)
	if err != nil {
		return Result{}, err
	}
	m := meter{judge: judge, passes: map[string]bool{}}
	for _, part := range judge.Parts {
		m.switches = append(m.switches, judge.Switches(part.Keys))
	}
	if m.base, err = acceptedBase(judge, cases); err != nil {
		return Result{}, fmt.Errorf("%s: %w", c.Path, err)
	}
	top := &key{value: analysis.Values, own: []any{analysis.Values.Default}}
	for _, values := range cases {
		top.own = append(top.own, values)
	}

	result := Result{Base: m.base}
	for _, k := range top.below() {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if k.value.Subchart || isRetired(k, analysis) {
			continue
		}
		t := k.typing()
		if t.right == 0 || len(valuesBeyond(t.right)) == 0 {
			result.Untyped = append(result.Untyped, k.path)
			continue
		}
		verdict, isSeen := m.try(k, t)
		if first := analysis.Values.Fields[k.path[0].Name]; first != nil && first.Subchart {
			verdict.Subchart = k.path[0].Name
		}
		if isSeen {
			result.Tried = append(result.Tried, verdict)
		} else {
			result.Unseen = append(result.Unseen, k.path)
		}
	}
	return result, nil
}

func passingValues(c *chart.Chart) ([]map[string]any, error) {
	if c.Dir == "" {
		return nil, nil
	}
	sets, err := layout.PassingValues(c.Dir)
	var cases []map[string]any
	for _, set := range sets {
		cases = append(cases, set.Data)
	}
	return cases, err
}

// acceptedBase finds values to start from. Without any, every wrong value would count as refused.
func acceptedBase(judge trial.Judge, cases []map[string]any) (map[string]any, error) {
	for _, values := range append([]map[string]any{{}}, cases...) {
		if _, ok := judge.Complete(values); ok {
			return values, nil
		}
	}
	first := judge.Check(map[string]any{})[0]
	return nil, fmt.Errorf("found no values that the schema accepts, so nothing can be measured: %s: %s",
		strings.Join(first.Path, "."), first.Message)
}

// isRetired reports whether a key has no default, and templates only look for it in order to fail or to warn.
func isRetired(k *key, analysis *usage.Analysis) bool {
	if len(k.own) > 0 || k.value.Parent == nil {
		return false
	}
	onlyWarned := true
	for inner := range k.value.All() {
		if inner.Has(usage.Printed, usage.Ranged, usage.Encoded, usage.Templated) {
			return false
		}
		for _, use := range inner.Uses {
			onlyWarned = onlyWarned && strings.HasSuffix(use.Template, "NOTES.txt")
		}
	}
	return onlyWarned || slices.ContainsFunc(analysis.Refusals, func(r usage.Refusal) bool {
		return slices.ContainsFunc(r.Guard.Values(), func(tested *usage.Value) bool { return tested.Under(k.value) })
	})
}

// try looks for a wrong value that passes. It reports whether the schemas that decide this are at hand.
func (m meter) try(k *key, t typing) (_ Verdict, isSeen bool) {
	verdict := Verdict{Path: k.path, Read: k.read.At, Right: t.right}
	for _, path := range m.places(k) {
		view := m.judge.ViewAt(path)
		wrongValues := slices.DeleteFunc(t.wrongValues(typesNamed(view)), func(wrong any) bool {
			return trial.Refusals(view.Only(jsonschema.Always), wrong) > 0
		})
		for _, wrong := range wrongValues {
			if taken, ok := m.judge.Complete(data.Merge(m.footing(k, path), trial.Wrap(path, wrong))); ok {
				verdict.Taken, verdict.Wrong = taken, wrong
				return verdict, !m.leadsOutside(path)
			}
		}
	}
	return verdict, true
}

// footing returns the values that a wrong one is laid over: the base, with what makes templates read the key.
func (m meter) footing(k *key, path data.Path) map[string]any {
	values := m.base
	for i, part := range m.judge.Parts {
		isWithin := path.HasPrefix(data.PathOf(part.Keys...))
		if isWithin || strings.HasPrefix(k.read.Template, part.Chart.Prefix) {
			values = data.Merge(values, m.switches[i])
		}
	}
	// A switch that the schema refuses must not pass for a refusal of the wrong value.
	switched := data.Merge(values, k.switches())
	text := trial.Spell(switched)
	if _, isKnown := m.passes[text]; !isKnown {
		_, m.passes[text] = m.judge.Complete(switched)
	}
	if m.passes[text] {
		return switched
	}
	return values
}

// places returns the paths at which a key can be set, with an item or an entry for each loop.
func (m meter) places(k *key) []data.Path {
	if k.parent == nil {
		return []data.Path{nil}
	}
	var paths []data.Path
	for _, above := range m.places(k.parent) {
		if step := k.path[len(k.path)-1]; step.Kind == data.Field {
			paths = append(paths, above.With(step))
			continue
		}
		view, shapes := m.judge.ViewAt(above), k.parent.typing().right
		if own := k.parent.ownShapes(); own.Has(data.Collections) && len(view.Types()) == 0 {
			shapes = own
		} else if !shapes.Has(data.Collections) {
			shapes = data.Collections
		}
		if len(above) > 0 && shapes.Has(data.Array) && view.MayBe(data.Array) {
			paths = append(paths, above.Item(0))
		}
		if shapes.Has(data.Object) && view.MayBe(data.Object) {
			// Where the schema has a fixed set of keys, a loop meets those.
			names := append(trial.OtherKeys(view), view.Keys()...)
			if i := slices.IndexFunc(names, func(name string) bool { return !view.Key(name).RefusesAll() }); i >= 0 {
				paths = append(paths, above.Key(names[i]))
			}
		}
	}
	return paths
}

// typesNamed returns the types that a schema lets in on purpose.
func typesNamed(view jsonschema.View) data.Shape {
	return data.ShapeNamed(view.Only(jsonschema.Always, jsonschema.Alternative, jsonschema.Exception).Types()...)
}

// leadsOutside reports whether a schema on the way to a value refers to another document.
func (m meter) leadsOutside(path data.Path) bool {
	hasGaps := slices.ContainsFunc(m.judge.Parts, func(p trial.Part) bool {
		return p.Schema != nil && len(p.Schema.Gaps()) > 0
	})
	for depth := 0; hasGaps && depth <= len(path); depth++ {
		if m.judge.ViewAt(path[:depth]).Any(func(n *jsonschema.Node) bool { return n.Ref != "" && n.Targets == nil }) {
			return true
		}
	}
	return false
}
