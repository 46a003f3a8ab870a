package explore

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
func (m *model) learnFrom(chart *chart.Chart, top *knob) {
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
func (k *knob) learn(data any) {
	if data == nil || slices.ContainsFunc(k.examples, func(known any) bool { return reflect.DeepEqual(known, data) }) {
		return
	}
	k.examples = append(k.examples, data)
	entries, _ := data.(map[string]any)
	for _, field := range k.fields {
		field.learn(entries[field.name])
	}
	if k.elem == nil {
		return
	}
	items, _ := data.([]any)
	for _, item := range items {
		k.elem.learn(item)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		k.elem.learn(entries[name])
		if k.key != nil {
			k.key.learn(name)
		}
	}
}

// find returns the knob at a path in which "[]" leads to an item, or nil.
func (k *knob) find(path []string) *knob {
	for _, step := range path {
		next := k.field(step)
		if next == nil && (step == "[]" || k.collectionShape() == data.Object) {
			next = k.elem
		}
		if k = next; k == nil {
			return nil
		}
	}
	return k
}

func (k *knob) learnComments(doc *valuesdoc.Key) {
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
	k.elem.learnComments(doc.Items)
}

// findType settles what Kubernetes takes where the value lands, or where the value above it does.
func (k *knob) findType() {
	// If templates disagree, most of them are taken to be right.
	votes := map[reflect.Type]int{}
	for _, l := range k.value.Landings() {
		if !l.Verbatim() && l.Form != usage.Source {
			continue
		}
		if l.Type != nil {
			votes[l.Type]++
		}
		// In quotes any scalar makes a string, so a bare number elsewhere says more.
		isStricter := k.landing != nil && k.landing.Quoted && !l.Quoted && shapeOfType(l.Type) == data.Number
		// A helper that takes both text and data tells more by the data.
		isRicher := k.landing != nil && k.landing.Form == usage.Source && l.Form == usage.Structure && l.Type == k.landing.Type
		if k.landing == nil || isStricter || isRicher || votes[l.Type] > votes[k.typ] && (k.typ == nil || l.Form == usage.Structure) {
			k.landing, k.typ = l, l.Type
		}
	}
	if k.typ == nil && k.parent != nil && k.parent.landing != nil && k.parent.landing.Form == usage.Structure && k.value.Step.Kind != data.Keys {
		step := data.Step{Name: k.name}
		if !k.isField() && kindOf(k.parent.typ) == reflect.Slice {
			step = data.Step{Kind: data.Each}
		}
		l := *k.parent.landing
		l.Path, l.Partial, l.Beside = l.Path.With(step), false, nil
		if l.Owner, l.Type = usage.Descend(k.parent.typ, step); l.Type != nil && !slices.Contains(l.Omitted, step.Name) {
			k.landing, k.typ = &l, l.Type
		}
	}
	for k.typ != nil && k.typ.Kind() == reflect.Pointer {
		k.typ = k.typ.Elem()
	}
	if k.misplaced = k.landsAmiss(); k.misplaced {
		k.typ = nil
	}
}

// landsAmiss reports whether the value's name says what it is, and a template writes it where that does not fit.
func (k *knob) landsAmiss() bool {
	sample, exact := k.sampleByName()
	shape := data.ShapeOf(sample)
	if sample == nil || k.typ == nil || k.landing.Form != usage.Structure || !isUnset(k.base) || k.base != nil && data.ShapeOf(k.base) != shape {
		return false
	}
	if shape != shapeOfType(k.typ) {
		return k.base != nil && (exact || k.landing.Partial) || k.landing.Partial && k.typ.Kind() == reflect.Struct
	}
	isAmongLabels := endsIn(k.name, "annotations") && !mentions(k.name, "labels") && endsIn(lastStep(k.landing), "labels")
	return k.landing.Partial && (isAmongLabels || !hasKeysOf(k.typ, sample))
}

// landsIn returns a use by which the value, or its items' names, land in a list such as "volumes".
func (k *knob) landsIn(list string) *usage.Use {
	candidates := []*knob{k}
	if k.elem != nil {
		candidates = append(candidates, k.elem, k.elem.field("name"))
	}
	for _, c := range candidates {
		if c == nil {
			continue
		}
		for i, use := range c.value.Uses {
			if use.Landing == nil || use.Landing.Form == usage.Fragment || c == k && use.Landing.Form == usage.Scalar {
				continue
			}
			path := strings.TrimSuffix(strings.TrimSuffix(use.Landing.Path.String(), ".name"), "[]")
			if strings.HasSuffix(path, "."+list) || c.misplaced && endsIn(c.name, strings.ToLower(list)) {
				return &c.value.Uses[i]
			}
		}
	}
	return nil
}

// volumesFor finds, for a list of mounts, the list of volumes in the same pod whose path is most like its own.
func (m *model) volumesFor(mounts *knob) (best *knob) {
	use := mounts.landsIn("volumeMounts")
	if use == nil || !mounts.isField() || mounts.landsIn("volumes") != nil {
		return nil
	}
	bestScore := -1
	for _, k := range m.knobs {
		if !k.isField() || k.inItem || !k.templates[use.Template] || k.landsIn("volumes") == nil || k.landsIn("volumeMounts") != nil {
			continue
		}
		a, b, score := k.value.String(), mounts.value.String(), 0
		for score < min(len(a), len(b)) && a[score] == b[score] {
			score++
		}
		if score > bestScore {
			best, bestScore = k, score
		}
	}
	return best
}
