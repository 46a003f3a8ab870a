package space

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// A Knob is something that a user can set: a value that templates read, or a
// setting of the release. One under a loop stands for that key of every item.
type Knob struct {
	ID      int
	Value   *usage.Value // nil for a setting
	Parent  *Knob
	Fields  []*Knob
	Elem    *Knob // set if the value is a collection whose items templates look into
	Key     *Knob
	Options []*Option

	Name   string // its key or, for an item, its collection's
	Label  string // a DNS label that no other knob has, to name things after
	InItem bool

	Base     any // the default, under the values that the user gave
	Declared bool
	// commented says that values.yaml shows the key, if only in a comment.
	commented bool
	examples  []any
	Schema    Schema
	// Landing is where the value goes as it is, and typ what Kubernetes takes there.
	Landing *usage.Landing
	Type    reflect.Type
	// Misplaced says that the value is taken for what its name says, though it lands where that does not fit.
	Misplaced bool
	// Volumes is the knob that supplies the volumes which this one mounts.
	Volumes *Knob
	// Templates are those that use the value, or a value above or beneath it.
	Templates map[string]bool
}

// An Option is one way to set a knob.
type Option struct {
	Knob *Knob
	Rank int // its place among the knob's options; the plainest is 0
	Data any
	// Items, if not 0, makes a collection of so many items out of the knobs beneath.
	Items int
	Style Style
	// Trust says how sure we are that the chart means to take the option, and Why gives the evidence or the guess.
	Trust Trust
	Why   string
}

// A Style is the reason for trying an option.
type Style uint8

const (
	Plain   Style = iota // what anybody would write
	Named                // a constant that the templates, the schema or Kubernetes name
	Awkward              // legitimate, but often mishandled
	Emptied              // false, 0, "", [] or null in place of something
)

// A Trust says how sure it is that the chart means to take an option.
type Trust uint8

const (
	Sure    Trust = iota
	Shaped        // the shape is the default's or an example's; the content may be unfit
	Guessed       // even the shape is a guess
)

// A Space is all that can be set in a chart.
type Space struct {
	Analysis *usage.Analysis
	Root     *Knob
	Knobs    []*Knob
	ByValue  map[*usage.Value]*Knob
	ByName   map[string][]*Knob
	Settings Settings
}

func New(chart *chart.Chart, given map[string]any, cases []map[string]any, target render.Target) *Space {
	m := &Space{
		Analysis: usage.Analyze(chart),
		ByValue:  map[*usage.Value]*Knob{},
		ByName:   map[string][]*Knob{},
	}
	defaults, _ := m.Analysis.Values.Default.(map[string]any)
	m.Root = m.add(m.Analysis.Values, nil, data.Merge(defaults, given), true)
	m.label()
	m.learnFrom(chart, m.Root)
	for _, values := range cases {
		m.Root.learn(values)
	}
	values := slices.Clone(m.Knobs)
	for _, k := range values {
		k.findType()
	}
	for _, k := range values {
		k.Volumes = m.volumesFor(k)
	}
	for _, k := range values[1:] {
		m.offer(k)
	}
	m.addSettings(target)
	return m
}

func (m *Space) register(k *Knob) *Knob {
	k.ID = len(m.Knobs)
	m.Knobs = append(m.Knobs, k)
	return k
}

func (m *Space) add(v *usage.Value, parent *Knob, base any, declared bool) *Knob {
	k := m.register(&Knob{Value: v, Parent: parent, Base: base, Declared: declared, Templates: map[string]bool{}})
	m.ByValue[v] = k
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

func (k *Knob) field(name string) *Knob {
	for _, field := range k.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

func (k *Knob) Children() []*Knob {
	children := slices.Clip(k.Fields)
	for _, child := range []*Knob{k.Elem, k.Key} {
		if child != nil {
			children = append(children, child)
		}
	}
	return children
}

func (k *Knob) IsField() bool { return k.Value != nil && k.Value.Step.Kind == data.Field }

// Collection returns the nearest knob above k whose items k is part of, or nil.
func (k *Knob) Collection() *Knob {
	for ; k.InItem; k = k.Parent {
		if !k.IsField() {
			return k.Parent
		}
	}
	return nil
}

func KindOf(t reflect.Type) reflect.Kind {
	if t == nil {
		return reflect.Invalid
	}
	return t.Kind()
}

// IsEmpty reports whether "if" takes data for false.
func IsEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case map[string]any:
		return len(data) == 0
	}
	number, isNumber := NumberOf(data)
	return data == nil || data == "" || data == false || isNumber && number == 0
}

// IsUnset reports whether data is empty in the way that says nothing: unlike 0 and false.
func IsUnset(value any) bool {
	shape := data.ShapeOf(value)
	return IsEmpty(value) && shape != data.Boolean && shape != data.Number
}

func NumberOf(data any) (float64, bool) {
	switch data := data.(type) {
	case float64:
		return data, true
	case int64:
		return float64(data), true
	}
	return 0, false
}

// FirstMember returns the first item of a list, or the first entry of a map with its key.
func FirstMember(data any) (key string, member any, found bool) {
	if items, ok := data.([]any); ok && len(items) > 0 {
		return "", items[0], true
	}
	entries, _ := data.(map[string]any)
	for name := range entries {
		if !found || name < key {
			key, found = name, true
		}
	}
	return key, entries[key], found
}

// Count returns how many items an option gives a list. Text that stands for a list has one.
func (o *Option) Count() int {
	if items, ok := o.Data.([]any); ok {
		return len(items)
	}
	return max(o.Items, 1)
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
	var knobs []*Knob
	for _, v := range values {
		if k := m.ByValue[v]; k != nil && !slices.Contains(knobs, k) {
			knobs = append(knobs, k)
		}
	}
	return knobs
}

// why says what the shape of an option rests on, as a clause for a report.
func (k *Knob) why(trust Trust) string {
	switch {
	case trust == Guessed:
		return "nothing in the chart shows its shape"
	case k.Type != nil:
		return "Kubernetes takes that where it lands"
	case len(k.Schema.parts) > 0:
		return "the schema describes it"
	case k.Base != nil:
		return "its default has that shape"
	case len(k.examples) > 0:
		return "the chart has an example"
	}
	return "the templates use it so"
}
