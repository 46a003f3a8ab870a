package space

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamltext"
)

// offer adds an option, unless the knob has it already or the schema would refuse it.
func (k *Knob) offer(data any, style Style, trust Trust) {
	known := func(o *Option) bool { return o.Items == 0 && reflect.DeepEqual(o.Data, data) }
	// A key of an item can go missing with the item, so its default is an option too.
	isDefault := reflect.DeepEqual(data, k.Base) && (data != nil || !k.InItem)
	if !isDefault && !slices.ContainsFunc(k.Options, known) && k.Schema.Allows(data) {
		k.Options = append(k.Options, &Option{Knob: k, Rank: len(k.Options), Data: data, Style: style, Trust: trust, Why: k.why(trust)})
	}
}

// offer works out the ways to set a knob, the plainest first.
func (m *Space) offer(k *Knob) {
	v := k.Value
	if v.Has(usage.Assigned) && !k.Declared && !k.InItem || k.IsForbidden() {
		return
	}
	shape := k.structureShape()
	switch {
	case k.Schema.isScalar() && !k.isSource():
		m.offerScalars(k)
	case k.Elem != nil:
		if data.ShapeOf(k.Base) == data.String && !k.isSource() {
			m.offerScalars(k)
		}
		k.offerItems()
	case shape != data.Unknown:
		m.offerStructures(k, shape)
	case !k.isSource():
		m.offerScalars(k)
	}
	if k.isSource() {
		m.offerSource(k)
	}
	for _, use := range v.Uses {
		switch {
		case use.How != usage.KindTested || k.Elem != nil:
		case use.Const == "string" && shape != data.Unknown && !k.isSource():
			k.offer(k.scalar(data.String, k.Name), Named, Guessed)
		case use.Const == "map" || use.Const == "slice":
			k.offer(k.placeholder(map[any]data.Shape{"map": data.Object, "slice": data.Array}[use.Const]), Named, Guessed)
		}
	}
	switch {
	case !k.IsField() || v.Subchart:
	case k.InItem && k.mayBeLeftOut():
		k.offer(nil, Emptied, Sure)
	case data.ShapeOf(k.Base) == data.Array && k.Optional():
		k.offer([]any{}, Emptied, Sure)
	case data.ShapeOf(k.Base) == data.Object && !IsEmpty(k.Base) && k.Name != "global" && k.mayBeNull() && !m.refusesEmpty(k):
		k.offer(nil, Emptied, Sure)
	}
}

// mayBeLeftOut reports whether the chart shows, by a test or by an example, that an item can do without the key.
func (k *Knob) mayBeLeftOut() bool {
	return k.Optional() && !k.Parent.Schema.Requires(k.Name) && (k.Name != "name" || k.isMissingFromExample())
}

func (k *Knob) isMissingFromExample() bool {
	return slices.ContainsFunc(k.Parent.examples, func(example any) bool { return CloneMap(example)[k.Name] == nil })
}

// mayBeNull reports whether a template invites the user to take a block away. A test does, unless
// the block was looked into before it, or it is a with that only shortens the names beneath it.
func (k *Knob) mayBeNull() bool {
	passedOn := slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool { return len(l.Omitted) == 0 })
	return slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
		return use.How == usage.Tested && (use.Func != "with" || passedOn) && use.Func != "pick" &&
			!slices.ContainsFunc(use.Guard.Values(), func(v *usage.Value) bool { return v != k.Value && v.Under(k.Value) })
	})
}

// refusesEmpty reports whether a test of the value leads straight to a fail, and so is no invitation to take it away.
func (m *Space) refusesEmpty(k *Knob) bool {
	return slices.ContainsFunc(m.Analysis.Refusals, func(r usage.Refusal) bool {
		last := r.Guard
		for last != nil && last.Op == usage.And {
			last = last.Y
		}
		return last != nil && last.Op == usage.Not && last.X.Op == usage.Truthy && last.X.Value == k.Value
	})
}

// isSource reports whether the value is a string that the template writes out as YAML.
func (k *Knob) isSource() bool {
	shape := data.ShapeOf(k.Base)
	return (IsEmpty(k.Base) || shape == data.String || k.Value.Has(usage.KindTested)) &&
		slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool { return l.Form == usage.Source })
}

// structureShape returns Array or Object if the value is one, and otherwise Unknown.
func (k *Knob) structureShape() data.Shape {
	v, landed := k.Value, ShapeOfType(k.Type)
	structural := func(shape data.Shape) data.Shape {
		if !shape.Has(data.Collections) {
			return data.Unknown
		}
		return shape
	}
	switch {
	case !IsUnset(k.Base):
		return structural(data.ShapeOf(k.Base))
	case len(k.Fields) > 0:
		return data.Object
	case k.isSource() && !v.Has(usage.Encoded):
		return data.Unknown
	case k.Misplaced:
		sample, _ := k.sampleByName()
		return data.ShapeOf(sample)
	case !landed.Has(data.Collections) && data.ShapeOf(k.Base).Has(data.Collections) && v.Has(usage.Encoded):
		return data.ShapeOf(k.Base)
	case landed != data.Unknown && (len(k.Schema.shapes()) == 0 || slices.Contains(k.Schema.shapes(), landed)):
		return structural(landed)
	case v.Has(usage.Printed) && !v.Has(usage.Encoded) && (k.Parent.Landing == nil || k.Landing != nil):
		return structural(v.Implied())
	case k.Base != nil:
		return structural(data.ShapeOf(k.Base))
	case len(k.Schema.shapes()) > 0:
		return structural(k.Schema.shapes()[0])
	case len(k.examples) > 0:
		return structural(data.ShapeOf(k.examples[0]))
	case v.Implied() != data.Unknown || !v.Has(usage.Encoded):
		return structural(v.Implied())
	}
	if sample, _ := k.sampleByName(); sample != nil {
		return structural(data.ShapeOf(sample))
	}
	if k.IsField() && k.Name[len(k.Name)-1:] == "s" {
		return data.Array
	}
	return data.Object
}

// CollectionShape returns whether the items of a looped value make a List or a Map.
func (k *Knob) CollectionShape() data.Shape {
	for _, shape := range slices.Concat([]data.Shape{data.ShapeOf(k.Base)}, k.Schema.shapes()) {
		if shape.Has(data.Collections) && (!IsEmpty(k.Base) || k.Value.Implied() != data.Object) {
			return shape
		}
	}
	if k.Value.Implied() == data.Object || len(k.examples) > 0 && data.ShapeOf(k.examples[0]) == data.Object {
		return data.Object
	}
	return data.Array
}

func (k *Knob) offerItems() {
	// A collection that is a string by default is one that the templates take in two shapes.
	trust := Sure
	if shape := data.ShapeOf(k.Base); shape != data.Null && shape != k.CollectionShape() {
		trust = Shaped
	}
	if !k.Schema.Allows(k.placeholder(k.CollectionShape())) {
		return
	}
	for items := 1; items <= 2; items++ {
		if items == 2 && !k.Schema.isClosed() || items == 1 && IsEmpty(k.Base) {
			k.Options = append(k.Options, &Option{Knob: k, Rank: len(k.Options), Items: items, Trust: trust, Why: k.why(trust)})
		}
	}
}

func (k *Knob) offerExamples(shape data.Shape) {
	const most = 2
	before := len(k.Options)
	for _, example := range k.examples {
		text, isText := example.(string)
		if data.ShapeOf(example) == shape && isUsable(example) && (!isText || usableExample().MatchString(text)) && len(k.Options) < before+most {
			k.offer(example, Named, Shaped)
		}
	}
}

// isUsable reports whether an example has real values, and not blanks to fill in such as <name>, a|b or a bare key.
func isUsable(example any) bool {
	if text, ok := example.(string); ok {
		isChoice := strings.Contains(text, "|") && !strings.ContainsAny(text, " (")
		return text != "" && !IsBlank(text) && !isChoice && !outsideReference().MatchString(text)
	}
	items, _ := example.([]any)
	entries, _ := example.(map[string]any)
	for _, member := range slices.AppendSeq(slices.Clone(items), maps.Values(entries)) {
		if !isUsable(member) && (member == nil || !IsEmpty(member)) {
			return false
		}
	}
	return !IsEmpty(example)
}

// IsBlank reports whether a string only marks the place for the user's own.
func IsBlank(text string) bool {
	return text == "..." || strings.Contains(text, "<") && strings.Contains(text, ">")
}

// outsideReference matches a template that needs values or helpers of the user's own.
var outsideReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.Values|\{\{[^}]*\b(include|template) `) })

func (m *Space) offerStructures(k *Knob, shape data.Shape) {
	if !k.Value.Whole() && k.Type == nil && len(k.Fields) > 0 {
		if !k.IsField() && k.Base == nil {
			k.offer(map[string]any{}, Plain, Sure)
		}
		return
	}
	sample, trust := m.sampleFor(k, shape)
	if sample == nil {
		return
	}
	k.offer(sample, Plain, trust)
	if _, entry, _ := FirstMember(sample); data.ShapeOf(sample) == data.Array || KindOf(k.Type) != reflect.Struct && data.ShapeOf(entry) == data.String {
		if two := doubled(sample); two != nil && (KindOf(k.Type) != reflect.Slice || len(k.enumOf(k.Type.Elem())) == 0) {
			k.offer(two, Plain, trust)
		}
	}
	if trust != Sure && IsEmpty(k.Base) {
		k.offerExamples(shape)
	}
}

// sampleFor returns a list or map for a value that is passed on whole, from the best source there is.
func (m *Space) sampleFor(k *Knob, shape data.Shape) (any, Trust) {
	byName, exact := k.sampleByName()
	switch {
	case k.Landing != nil && len(k.Landing.Path) == 0 && k.Landing.Kind == "" && shape == data.Object && IsEmpty(k.Base):
		return k.fill(samples().Object), Sure
	case k.Type != nil && ShapeOfType(k.Type) == shape:
		if sample := k.typedSample(); sample != nil || !IsEmpty(k.Base) {
			return sample, Sure
		}
	case data.ShapeOf(byName) == shape && (IsEmpty(k.Base) || endsIn(k.Name, "labels annotations") || shape == data.Array):
		if k.Declared || exact || k.Misplaced {
			return byName, Sure
		}
		return byName, Shaped
	}
	if !IsEmpty(k.Base) {
		return nil, Sure
	}
	if sample := k.Schema.sample(k, k.Name, 4); data.ShapeOf(sample) == shape {
		return sample, Sure
	}
	for _, source := range append([]*Knob{k}, m.ByName[k.Name]...) {
		for _, example := range append(slices.Clip(source.examples), source.Base) {
			if data.ShapeOf(example) == shape && isUsable(example) && source.IsField() == k.IsField() {
				return example, Shaped
			}
		}
	}
	if len(k.Fields) > 0 {
		if k.IsField() {
			return nil, Sure
		}
		return map[string]any{}, Shaped
	}
	if data.ShapeOf(k.Base) == shape {
		return k.placeholder(shape), Shaped
	}
	return k.placeholder(shape), Guessed
}

// hasKeysOf reports whether a type has a place for the keys of a map, or of the first map in a list.
func hasKeysOf(t reflect.Type, value any) bool {
	if items, ok := value.([]any); ok {
		_, t = usage.Descend(t, data.Step{Kind: data.Each})
		value = items[0]
	}
	for key := range CloneMap(value) {
		if _, field := usage.Descend(t, data.Step{Name: key}); field == nil {
			return false
		}
	}
	return true
}

func (k *Knob) placeholder(shape data.Shape) any {
	switch shape {
	case data.Array:
		if shapes := k.Schema.member().shapes(); len(shapes) > 0 && shapes[0] == data.Object {
			return []any{map[string]any{"name": k.Label}}
		}
		return []any{k.Label}
	case data.Object:
		return map[string]any{k.Label: "text"}
	}
	return k.Label
}

// offerSource offers YAML text for a string that is written out as YAML.
func (m *Space) offerSource(k *Knob) {
	if !IsEmpty(k.Base) && data.ShapeOf(k.Base) == data.String {
		return
	}
	shape := data.Array
	if k.Type == nil || ShapeOfType(k.Type) == data.Object {
		shape = data.Object
	}
	if sample, trust := m.sampleFor(k, shape); sample != nil {
		if k.Type == nil && len(k.Landing.Path) > 0 || k.needsStructure() {
			trust = Guessed
		}
		k.offer(yamltext.Encode(sample), Plain, trust)
	}
	if at := slices.IndexFunc(k.examples, func(example any) bool {
		text, _ := example.(string)
		return strings.Contains(text, "\n") && isUsable(text)
	}); at >= 0 {
		k.offer(k.examples[at], Named, Shaped)
	}
}

// needsStructure reports whether the value is a list or map by default, and
// some template relies on that, though a helper would take it as text too.
func (k *Knob) needsStructure() bool {
	reliesOnIt := func(use usage.Use) bool {
		return use.How == usage.Ranged || use.Wants.Has(data.Collections) || use.Landing != nil && use.Landing.Form == usage.Fragment && use.PassesOn()
	}
	return data.ShapeOf(k.Base).Has(data.Collections) && (len(k.Fields) > 0 || slices.ContainsFunc(k.Value.Uses, reliesOnIt))
}

// Rivals returns values of the other shapes that the chart may have meant, if the option's own is not sure.
func (o *Option) Rivals() []*Option {
	k := o.Knob
	shapes := []data.Shape{data.Array, data.Object, data.String}
	if o.Trust == Shaped && data.ShapeOf(k.Base) != data.String {
		shapes = shapes[:2]
	}
	own := data.ShapeOf(o.Data)
	if o.Items > 0 {
		own = k.CollectionShape()
	}
	var found []*Option
	for _, shape := range shapes {
		if o.Trust == Sure || shape == own || o.Trust == Shaped && !own.Has(data.Collections) {
			continue
		}
		value := k.placeholder(shape)
		if shape != data.String {
			value = doubled(value)
		}
		found = append(found, &Option{Knob: k, Data: value, Trust: Guessed})
	}
	if items, ok := o.Data.([]any); ok && o.Trust != Sure && len(items) > 0 && data.ShapeOf(items[0]) == data.String {
		found = append(found, &Option{Knob: k, Data: doubled([]any{map[string]any{"name": k.Label}}), Trust: Guessed})
	}
	return found
}

func CloneMap(data any) map[string]any {
	entries, _ := data.(map[string]any)
	if entries == nil {
		return map[string]any{}
	}
	return maps.Clone(entries)
}
