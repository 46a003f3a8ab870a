package explore

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/render"
)

// A knob is something that a user can set: a value that templates read, or a
// setting of the release. One under a loop stands for that key of every item.
type knob struct {
	id      int
	value   *usage.Value // nil for a setting
	parent  *knob
	fields  []*knob
	elem    *knob // set if the value is a collection whose items templates look into
	key     *knob
	options []*option

	name   string // its key or, for an item, its collection's
	label  string // a DNS label that no other knob has, to name things after
	inItem bool

	base     any // the default, under the values that the user gave
	declared bool
	// commented says that values.yaml shows the key, if only in a comment.
	commented bool
	examples  []any
	schema    schemaHint
	// landing is where the value goes as it is, and typ what Kubernetes takes there.
	landing *usage.Landing
	typ     reflect.Type
	// misplaced says that the value is taken for what its name says, though it lands where that does not fit.
	misplaced bool
	// volumes is the knob that supplies the volumes which this one mounts.
	volumes *knob
	// refusals are the calls of fail that depend on the knob.
	refusals []usage.Refusal
	// templates are those that use the value, or a value above or beneath it.
	templates map[string]bool
}

// An option is one way to set a knob.
type option struct {
	knob *knob
	rank int // its place among the knob's options; the plainest is 0
	data any
	// items, if not 0, makes a collection of so many items out of the knobs beneath.
	items int
	style style
	trust trust
}

// A style is the reason for trying an option.
type style uint8

const (
	plain   style = iota // what anybody would write
	named                // a constant that the templates, the schema or Kubernetes name
	awkward              // legitimate, but often mishandled
	emptied              // false, 0, "", [] or null in place of something
)

// A trust says how sure it is that the chart means to take an option.
type trust uint8

const (
	sure    trust = iota
	shaped        // the shape is the default's or an example's; the content may be unfit
	guessed       // even the shape is a guess
)

// A model is all that can be set in a chart.
type model struct {
	analysis *usage.Analysis
	root     *knob
	knobs    []*knob
	byValue  map[*usage.Value]*knob
	byName   map[string][]*knob
	settings settingKnobs
	// needs go with what a trial turns on, and baseNeeds with what is on by default.
	needs, baseNeeds []need
}

func newModel(chart *chart.Chart, given map[string]any, cases []map[string]any, target render.Target) *model {
	m := &model{
		analysis: usage.Analyze(chart),
		byValue:  map[*usage.Value]*knob{},
		byName:   map[string][]*knob{},
	}
	defaults, _ := m.analysis.Values.Default.(map[string]any)
	m.root = m.add(m.analysis.Values, nil, data.Merge(defaults, given), true)
	m.label()
	m.learnFrom(chart, m.root)
	for _, values := range cases {
		m.root.learn(values)
	}
	values := slices.Clone(m.knobs)
	for _, k := range values {
		k.findType()
	}
	for _, k := range values {
		k.volumes = m.volumesFor(k)
	}
	for _, k := range values[1:] {
		m.offer(k)
	}
	m.addSettings(target)
	m.findNeeds()
	m.linkRefusals()
	return m
}

func (m *model) register(k *knob) *knob {
	k.id = len(m.knobs)
	m.knobs = append(m.knobs, k)
	return k
}

func (m *model) add(v *usage.Value, parent *knob, base any, declared bool) *knob {
	k := m.register(&knob{value: v, parent: parent, base: base, declared: declared, templates: map[string]bool{}})
	m.byValue[v] = k
	switch {
	case parent == nil:
	case v.Step.Kind == data.Field:
		k.name, k.inItem = v.Step.Name, parent.inItem
		m.byName[k.name] = append(m.byName[k.name], k)
	default:
		k.name, k.inItem = parent.name, true
	}
	for above := v; above != nil; above = above.Parent {
		for _, use := range above.Uses {
			if above == v || use.How == usage.Printed {
				k.templates[use.Template] = true
			}
		}
	}
	entries, _ := base.(map[string]any)
	for _, child := range v.Children() {
		var added *knob
		switch {
		case child.Step.Kind == data.Field && !isMisplacedScope(child):
			content, found := entries[child.Step.Name]
			added = m.add(child, k, content, found)
			k.fields = append(k.fields, added)
		case child.Step.Kind == data.Each && k.loops():
			_, first, found := firstMember(base)
			added = m.add(child, k, first, found)
			k.elem = added
		case child.Step.Kind == data.Keys && k.loops():
			name, _, found := firstMember(base)
			added = m.add(child, k, name, found)
			k.key = added
		default:
			continue
		}
		maps.Copy(k.templates, added.templates)
	}
	return k
}

// isMisplacedScope reports whether a key is only there because a template
// wrote .Values where the dot is something else. Nobody would set it.
func isMisplacedScope(v *usage.Value) bool {
	return !v.Declared && slices.Contains([]string{"Values", "Release", "Chart", "Capabilities", "Template", "Files"}, v.Step.Name)
}

// loops reports whether the value is a collection of like items, and not a block that is looked up by a computed key.
func (k *knob) loops() bool {
	v := k.value
	if v.Parent == nil || v.Subchart || v.Elem == nil {
		return false
	}
	return v.Has(usage.Ranged) || data.ShapeOf(k.base) == data.Array || isEmpty(k.base) && !v.Has(usage.Lost)
}

func (k *knob) field(name string) *knob {
	for _, field := range k.fields {
		if field.name == name {
			return field
		}
	}
	return nil
}

func (k *knob) children() []*knob {
	children := slices.Clip(k.fields)
	for _, child := range []*knob{k.elem, k.key} {
		if child != nil {
			children = append(children, child)
		}
	}
	return children
}

func (k *knob) isField() bool { return k.value != nil && k.value.Step.Kind == data.Field }

// collection returns the nearest knob above k whose items k is part of, or nil.
func (k *knob) collection() *knob {
	for ; k.inItem; k = k.parent {
		if !k.isField() {
			return k.parent
		}
	}
	return nil
}

func kindOf(t reflect.Type) reflect.Kind {
	if t == nil {
		return reflect.Invalid
	}
	return t.Kind()
}

// isEmpty reports whether "if" takes data for false.
func isEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case map[string]any:
		return len(data) == 0
	}
	number, isNumber := numberOf(data)
	return data == nil || data == "" || data == false || isNumber && number == 0
}

// isUnset reports whether data is empty in the way that says nothing: unlike 0 and false.
func isUnset(value any) bool {
	shape := data.ShapeOf(value)
	return isEmpty(value) && shape != data.Boolean && shape != data.Number
}

func numberOf(data any) (float64, bool) {
	switch data := data.(type) {
	case float64:
		return data, true
	case int64:
		return float64(data), true
	}
	return 0, false
}

// firstMember returns the first item of a list, or the first entry of a map with its key.
func firstMember(data any) (key string, member any, found bool) {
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
