package space

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
)

// learnFrom takes examples and types from the values.yaml and the schema of a chart and its subcharts.
func (m *Space) learnFrom(chart *chart.Chart, top *Knob) {
	text, _ := chart.File("values.yaml")
	top.learnComments(valuesdoc.Parse(text, func(path []string) bool { return top.find(path) != nil }))
	top.learnSchema(parseSchema(chart.Schema()))
	for _, sub := range chart.Subcharts() {
		if below := top.field(sub.Key); below != nil {
			m.learnFrom(sub, below)
		}
	}
}

// learn takes data as an example of the value, and its parts as examples of the value's parts.
func (k *Knob) learn(data any) {
	if data == nil || slices.ContainsFunc(k.examples, func(known any) bool { return reflect.DeepEqual(known, data) }) {
		return
	}
	k.examples = append(k.examples, data)
	entries, _ := data.(map[string]any)
	for _, field := range k.Fields {
		field.learn(entries[field.Name])
	}
	if k.Elem == nil {
		return
	}
	items, _ := data.([]any)
	for _, item := range items {
		k.Elem.learn(item)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		k.Elem.learn(entries[name])
		if k.Key != nil {
			k.Key.learn(name)
		}
	}
}

// find returns the knob at a path in which "[]" leads to an item, or nil.
func (k *Knob) find(path []string) *Knob {
	for _, step := range path {
		next := k.field(step)
		if next == nil && (step == "[]" || k.CollectionShape() == data.Object) {
			next = k.Elem
		}
		if k = next; k == nil {
			return nil
		}
	}
	return k
}

func (k *Knob) learnComments(doc *valuesdoc.Key) {
	if k == nil || doc == nil {
		return
	}
	k.commented = true
	for _, example := range doc.Examples {
		k.learn(example)
	}
	for _, key := range doc.Keys {
		k.find([]string{key.Name}).learnComments(key)
	}
	k.Elem.learnComments(doc.Items)
}

// findType settles what Kubernetes takes where the value lands, or where the value above it does.
func (k *Knob) findType() {
	// If templates disagree, most of them are taken to be right.
	votes := map[reflect.Type]int{}
	for _, l := range k.Value.Landings() {
		if !l.Verbatim() && l.Form != usage.Source {
			continue
		}
		if l.Type != nil {
			votes[l.Type]++
		}
		// In quotes any scalar makes a string, so a bare number elsewhere says more.
		isStricter := k.Landing != nil && k.Landing.Quoted && !l.Quoted && ShapeOfType(l.Type) == data.Number
		// A helper that takes both text and data tells more by the data.
		isRicher := k.Landing != nil && k.Landing.Form == usage.Source && l.Form == usage.Structure && l.Type == k.Landing.Type
		if k.Landing == nil || isStricter || isRicher || votes[l.Type] > votes[k.Type] && (k.Type == nil || l.Form == usage.Structure) {
			k.Landing, k.Type = l, l.Type
		}
	}
	if k.Type == nil && k.Parent != nil && k.Parent.Landing != nil && k.Parent.Landing.Form == usage.Structure && k.Value.Step.Kind != data.Keys {
		step := data.Step{Name: k.Name}
		if !k.IsField() && KindOf(k.Parent.Type) == reflect.Slice {
			step = data.Step{Kind: data.Each}
		}
		l := *k.Parent.Landing
		l.Path, l.Partial, l.Beside = l.Path.With(step), false, nil
		if l.Owner, l.Type = usage.Descend(k.Parent.Type, step); l.Type != nil && !slices.Contains(l.Omitted, step.Name) {
			k.Landing, k.Type = &l, l.Type
		}
	}
	for k.Type != nil && k.Type.Kind() == reflect.Pointer {
		k.Type = k.Type.Elem()
	}
	if k.Misplaced = k.landsAmiss(); k.Misplaced {
		k.Type = nil
	}
}

// landsAmiss reports whether the value's name says what it is, and a template writes it where that does not fit.
func (k *Knob) landsAmiss() bool {
	sample, exact := k.sampleByName()
	shape := data.ShapeOf(sample)
	if sample == nil || k.Type == nil || k.Landing.Form != usage.Structure || !IsUnset(k.Base) || k.Base != nil && data.ShapeOf(k.Base) != shape {
		return false
	}
	if shape != ShapeOfType(k.Type) {
		return k.Base != nil && (exact || k.Landing.Partial) || k.Landing.Partial && k.Type.Kind() == reflect.Struct
	}
	isAmongLabels := endsIn(k.Name, "annotations") && !Mentions(k.Name, "labels") && endsIn(LastStep(k.Landing), "labels")
	return k.Landing.Partial && (isAmongLabels || !hasKeysOf(k.Type, sample))
}

// LandsIn returns a use by which the value, or its items' names, land in a list such as "volumes".
func (k *Knob) LandsIn(list string) *usage.Use {
	candidates := []*Knob{k}
	if k.Elem != nil {
		candidates = append(candidates, k.Elem, k.Elem.field("name"))
	}
	for _, c := range candidates {
		if c == nil {
			continue
		}
		for i, use := range c.Value.Uses {
			if use.Landing == nil || use.Landing.Form == usage.Fragment || c == k && use.Landing.Form == usage.Scalar {
				continue
			}
			path := strings.TrimSuffix(strings.TrimSuffix(use.Landing.Path.String(), ".name"), "[]")
			if strings.HasSuffix(path, "."+list) || c.Misplaced && endsIn(c.Name, strings.ToLower(list)) {
				return &c.Value.Uses[i]
			}
		}
	}
	return nil
}

// volumesFor finds, for a list of mounts, the list of volumes in the same pod whose path is most like its own.
func (m *Space) volumesFor(mounts *Knob) (best *Knob) {
	use := mounts.LandsIn("volumeMounts")
	if use == nil || !mounts.IsField() || mounts.LandsIn("volumes") != nil {
		return nil
	}
	bestScore := -1
	for _, k := range m.Knobs {
		if !k.IsField() || k.InItem || !k.Templates[use.Template] || k.LandsIn("volumes") == nil || k.LandsIn("volumeMounts") != nil {
			continue
		}
		a, b, score := k.Value.String(), mounts.Value.String(), 0
		for score < min(len(a), len(b)) && a[score] == b[score] {
			score++
		}
		if score > bestScore {
			best, bestScore = k, score
		}
	}
	return best
}
