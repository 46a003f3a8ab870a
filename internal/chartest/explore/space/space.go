package space

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// A Space is all that can be set in a chart.
type Space struct {
	Analysis *usage.Analysis
	Root     *Knob
	// Knobs are indexed by their ID. A parent comes before its children.
	Knobs    []*Knob
	ByValue  map[*usage.Value]*Knob
	ByName   map[string][]*Knob
	Settings Settings
}

// New returns the space of a chart under the values that the user gave. The values of its cases serve as examples.
func New(chart *chart.Chart, given map[string]any, cases []map[string]any, target render.Target) *Space {
	m := &Space{
		Analysis: usage.Analyze(chart),
		ByValue:  map[*usage.Value]*Knob{},
		ByName:   map[string][]*Knob{},
	}
	defaults, _ := m.Analysis.Values.Default.(map[string]any)
	m.Root = m.add(m.Analysis.Values, nil, data.Merge(defaults, given), true)
	m.label()
	m.learnExamples(chart, cases)
	for _, k := range m.Knobs {
		k.findType()
	}
	for _, k := range m.Knobs[1:] {
		k.Volumes, k.kind = m.volumesFor(k), k.findKind()
	}
	m.addSettings(target)
	for _, k := range m.Knobs[1:] {
		k.addOptions()
	}
	m.noteVersions()
	return m
}

func (m *Space) register(k *Knob) *Knob {
	k.ID, k.space = len(m.Knobs), m
	m.Knobs = append(m.Knobs, k)
	return k
}

func (m *Space) add(v *usage.Value, parent *Knob, base any, declared bool) *Knob {
	if v.Underlay != nil {
		own := CloneMap(base)
		base = data.Merge(CloneMap(own[v.Underlay.Step.Name]), own)
	}
	k := m.register(&Knob{Value: v, Parent: parent, Base: base, Declared: declared, Templates: map[string]bool{}})
	m.ByValue[v], k.landings = k, v.Landings()
	switch {
	case parent == nil:
	case v.Step.Kind == data.Field:
		k.Name, k.InItem = v.Step.Name, parent.InItem
		m.ByName[k.Name] = append(m.ByName[k.Name], k)
	default:
		k.Name, k.InItem = parent.Name, true
	}
	for above := v; above != nil; above = above.Parent {
		for _, use := range above.Uses {
			if above == v || use.How == usage.Printed {
				k.Templates[use.Template] = true
			}
		}
	}
	entries, _ := base.(map[string]any)
	for _, child := range v.Children() {
		var added *Knob
		switch {
		case child.Step.Kind == data.Field && !isMisplacedScope(child):
			content, found := entries[child.Step.Name]
			added = m.add(child, k, content, found)
			k.Fields = append(k.Fields, added)
		case child.Step.Kind == data.Each && k.loops():
			_, first, found := FirstMember(base)
			added = m.add(child, k, first, found)
			k.Elem = added
		case child.Step.Kind == data.Keys && k.loops():
			name, _, found := FirstMember(base)
			added = m.add(child, k, name, found)
			k.Key = added
		default:
			continue
		}
		maps.Copy(k.Templates, added.Templates)
	}
	return k
}

// isMisplacedScope reports whether a key is only there because a template
// wrote .Values where the dot is something else. Nobody would set it.
func isMisplacedScope(v *usage.Value) bool {
	return !v.Declared && slices.Contains([]string{"Values", "Release", "Chart", "Capabilities", "Template", "Files"}, v.Step.Name)
}

// loops reports whether the value is a collection of like items, and not a block that is looked up by a computed key.
func (k *Knob) loops() bool {
	v := k.Value
	if v.Parent == nil || v.Subchart || v.Elem == nil {
		return false
	}
	return v.Has(usage.Ranged) || data.ShapeOf(k.Base) == data.Array || IsEmpty(k.Base) && !v.Has(usage.Lost)
}

// Implicated returns the knobs that are read on, or guard, the line that stopped a render, or that a schema names.
func (m *Space) Implicated(f finding.Finding) []*Knob {
	var values []*usage.Value
	if f.Check == finding.ValuesSchema {
		k := m.Root
		for _, step := range f.Path {
			if step.Kind == data.Field && k.field(step.Name) != nil {
				k = k.field(step.Name)
			} else if k.Elem != nil {
				k = k.Elem
			}
		}
		if k != m.Root {
			values = slices.Collect(k.Value.All())
		}
	}
	onLine := func(at usage.Position) bool { return at.File == f.File && at.Line == f.Line }
	for _, refusal := range m.Analysis.Refusals {
		if onLine(refusal.At) {
			values = append(values, refusal.Guard.Values()...)
		}
	}
	for v := range m.Analysis.Values.All() {
		if at := slices.IndexFunc(v.Uses, func(use usage.Use) bool { return onLine(use.At) }); at >= 0 {
			values = slices.Concat([]*usage.Value{v}, values, v.Uses[at].Guard.Values())
		}
	}
	// A value may have gone through a variable on its way to the line.
	const above = 10
	isJustAbove := func(use usage.Use) bool {
		return use.How == usage.Read && use.At.File == f.File && use.At.Line < f.Line && use.At.Line >= f.Line-above
	}
	for _, k := range m.Knobs {
		if f.Check == finding.ChartRefusal && k.Value != nil && IsUnset(k.Base) && k.hasUse(isJustAbove) {
			values = append(values, k.Value)
		}
	}
	var knobs []*Knob
	for _, v := range values {
		if k := m.ByValue[v]; k != nil && !slices.Contains(knobs, k) {
			knobs = append(knobs, k)
		}
	}
	return knobs
}
