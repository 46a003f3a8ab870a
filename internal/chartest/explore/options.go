package explore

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
func (k *knob) offer(data any, style style, trust trust) {
	known := func(o *option) bool { return o.items == 0 && reflect.DeepEqual(o.data, data) }
	// A key of an item can go missing with the item, so its default is an option too.
	isDefault := reflect.DeepEqual(data, k.base) && (data != nil || !k.inItem)
	if !isDefault && !slices.ContainsFunc(k.options, known) && k.schema.allows(data) {
		k.options = append(k.options, &option{knob: k, rank: len(k.options), data: data, style: style, trust: trust})
	}
}

// offer works out the ways to set a knob, the plainest first.
func (m *model) offer(k *knob) {
	v := k.value
	if v.Has(usage.Assigned) && !k.declared && !k.inItem || k.isForbidden() {
		return
	}
	shape := k.structureShape()
	switch {
	case k.schema.isScalar() && !k.isSource():
		m.offerScalars(k)
	case k.elem != nil:
		if data.ShapeOf(k.base) == data.String && !k.isSource() {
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
		case use.How != usage.KindTested || k.elem != nil:
		case use.Const == "string" && shape != data.Unknown && !k.isSource():
			k.offer(k.scalar(data.String, k.name), named, guessed)
		case use.Const == "map" || use.Const == "slice":
			k.offer(k.placeholder(map[any]data.Shape{"map": data.Object, "slice": data.Array}[use.Const]), named, guessed)
		}
	}
	switch {
	case !k.isField() || v.Subchart:
	case k.inItem && k.mayBeLeftOut():
		k.offer(nil, emptied, sure)
	case data.ShapeOf(k.base) == data.Array && k.optional():
		k.offer([]any{}, emptied, sure)
	case data.ShapeOf(k.base) == data.Object && !isEmpty(k.base) && k.name != "global" && k.mayBeNull() && !m.refusesEmpty(k):
		k.offer(nil, emptied, sure)
	}
}

// mayBeLeftOut reports whether the chart shows, by a test or by an example, that an item can do without the key.
func (k *knob) mayBeLeftOut() bool {
	return k.optional() && !k.parent.schema.requires(k.name) && (k.name != "name" || k.isMissingFromExample())
}

func (k *knob) isMissingFromExample() bool {
	return slices.ContainsFunc(k.parent.examples, func(example any) bool { return cloneMap(example)[k.name] == nil })
}

// mayBeNull reports whether a template invites the user to take a block away. A test does, unless
// the block was looked into before it, or it is a with that only shortens the names beneath it.
func (k *knob) mayBeNull() bool {
	passedOn := slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool { return len(l.Omitted) == 0 })
	return slices.ContainsFunc(k.value.Uses, func(use usage.Use) bool {
		return use.How == usage.Tested && (use.Func != "with" || passedOn) && use.Func != "pick" &&
			!slices.ContainsFunc(use.Guard.Values(), func(v *usage.Value) bool { return v != k.value && v.Under(k.value) })
	})
}

// refusesEmpty reports whether a test of the value leads straight to a fail, and so is no invitation to take it away.
func (m *model) refusesEmpty(k *knob) bool {
	return slices.ContainsFunc(m.analysis.Refusals, func(r usage.Refusal) bool {
		last := r.Guard
		for last != nil && last.Op == usage.And {
			last = last.Y
		}
		return last != nil && last.Op == usage.Not && last.X.Op == usage.Truthy && last.X.Value == k.value
	})
}

// isSource reports whether the value is a string that the template writes out as YAML.
func (k *knob) isSource() bool {
	shape := data.ShapeOf(k.base)
	return (isEmpty(k.base) || shape == data.String || k.value.Has(usage.KindTested)) &&
		slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool { return l.Form == usage.Source })
}

// structureShape returns Array or Object if the value is one, and otherwise Unknown.
func (k *knob) structureShape() data.Shape {
	v, landed := k.value, shapeOfType(k.typ)
	structural := func(shape data.Shape) data.Shape {
		if !shape.Has(data.Collections) {
			return data.Unknown
		}
		return shape
	}
	switch {
	case !isUnset(k.base):
		return structural(data.ShapeOf(k.base))
	case len(k.fields) > 0:
		return data.Object
	case k.isSource() && !v.Has(usage.Encoded):
		return data.Unknown
	case k.misplaced:
		sample, _ := k.sampleByName()
		return data.ShapeOf(sample)
	case !landed.Has(data.Collections) && data.ShapeOf(k.base).Has(data.Collections) && v.Has(usage.Encoded):
		return data.ShapeOf(k.base)
	case landed != data.Unknown && (len(k.schema.shapes()) == 0 || slices.Contains(k.schema.shapes(), landed)):
		return structural(landed)
	case v.Has(usage.Printed) && !v.Has(usage.Encoded) && (k.parent.landing == nil || k.landing != nil):
		return structural(v.Implied())
	case k.base != nil:
		return structural(data.ShapeOf(k.base))
	case len(k.schema.shapes()) > 0:
		return structural(k.schema.shapes()[0])
	case len(k.examples) > 0:
		return structural(data.ShapeOf(k.examples[0]))
	case v.Implied() != data.Unknown || !v.Has(usage.Encoded):
		return structural(v.Implied())
	}
	if sample, _ := k.sampleByName(); sample != nil {
		return structural(data.ShapeOf(sample))
	}
	if k.isField() && k.name[len(k.name)-1:] == "s" {
		return data.Array
	}
	return data.Object
}

// collectionShape returns whether the items of a looped value make a List or a Map.
func (k *knob) collectionShape() data.Shape {
	for _, shape := range slices.Concat([]data.Shape{data.ShapeOf(k.base)}, k.schema.shapes()) {
		if shape.Has(data.Collections) && (!isEmpty(k.base) || k.value.Implied() != data.Object) {
			return shape
		}
	}
	if k.value.Implied() == data.Object || len(k.examples) > 0 && data.ShapeOf(k.examples[0]) == data.Object {
		return data.Object
	}
	return data.Array
}

func (k *knob) offerItems() {
	// A collection that is a string by default is one that the templates take in two shapes.
	trust := sure
	if shape := data.ShapeOf(k.base); shape != data.Null && shape != k.collectionShape() {
		trust = shaped
	}
	if !k.schema.allows(k.placeholder(k.collectionShape())) {
		return
	}
	for items := 1; items <= 2; items++ {
		if items == 2 && !k.schema.isClosed() || items == 1 && isEmpty(k.base) {
			k.options = append(k.options, &option{knob: k, rank: len(k.options), items: items, trust: trust})
		}
	}
}

func (k *knob) offerExamples(shape data.Shape) {
	const most = 2
	before := len(k.options)
	for _, example := range k.examples {
		text, isText := example.(string)
		if data.ShapeOf(example) == shape && isUsable(example) && (!isText || usableExample().MatchString(text)) && len(k.options) < before+most {
			k.offer(example, named, shaped)
		}
	}
}

// isUsable reports whether an example has real values, and not blanks to fill in such as <name>, a|b or a bare key.
func isUsable(example any) bool {
	if text, ok := example.(string); ok {
		isChoice := strings.Contains(text, "|") && !strings.ContainsAny(text, " (")
		return text != "" && !isBlank(text) && !isChoice && !outsideReference().MatchString(text)
	}
	items, _ := example.([]any)
	entries, _ := example.(map[string]any)
	for _, member := range slices.AppendSeq(slices.Clone(items), maps.Values(entries)) {
		if !isUsable(member) && (member == nil || !isEmpty(member)) {
			return false
		}
	}
	return !isEmpty(example)
}

// isBlank reports whether a string only marks the place for the user's own.
func isBlank(text string) bool {
	return text == "..." || strings.Contains(text, "<") && strings.Contains(text, ">")
}

// outsideReference matches a template that needs values or helpers of the user's own.
var outsideReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.Values|\{\{[^}]*\b(include|template) `) })

func (m *model) offerStructures(k *knob, shape data.Shape) {
	if !k.value.Whole() && k.typ == nil && len(k.fields) > 0 {
		if !k.isField() && k.base == nil {
			k.offer(map[string]any{}, plain, sure)
		}
		return
	}
	sample, trust := m.sampleFor(k, shape)
	if sample == nil {
		return
	}
	k.offer(sample, plain, trust)
	if _, entry, _ := firstMember(sample); data.ShapeOf(sample) == data.Array || kindOf(k.typ) != reflect.Struct && data.ShapeOf(entry) == data.String {
		if two := doubled(sample); two != nil && (kindOf(k.typ) != reflect.Slice || len(k.enumOf(k.typ.Elem())) == 0) {
			k.offer(two, plain, trust)
		}
	}
	if trust != sure && isEmpty(k.base) {
		k.offerExamples(shape)
	}
}

// sampleFor returns a list or map for a value that is passed on whole, from the best source there is.
func (m *model) sampleFor(k *knob, shape data.Shape) (any, trust) {
	byName, exact := k.sampleByName()
	switch {
	case k.landing != nil && len(k.landing.Path) == 0 && k.landing.Kind == "" && shape == data.Object && isEmpty(k.base):
		return k.fill(samples().Object), sure
	case k.typ != nil && shapeOfType(k.typ) == shape:
		if sample := k.typedSample(); sample != nil || !isEmpty(k.base) {
			return sample, sure
		}
	case data.ShapeOf(byName) == shape && (isEmpty(k.base) || endsIn(k.name, "labels annotations") || shape == data.Array):
		if k.declared || exact || k.misplaced {
			return byName, sure
		}
		return byName, shaped
	}
	if !isEmpty(k.base) {
		return nil, sure
	}
	if sample := k.schema.sample(k, k.name, 4); data.ShapeOf(sample) == shape {
		return sample, sure
	}
	for _, source := range append([]*knob{k}, m.byName[k.name]...) {
		for _, example := range append(slices.Clip(source.examples), source.base) {
			if data.ShapeOf(example) == shape && isUsable(example) && source.isField() == k.isField() {
				return example, shaped
			}
		}
	}
	if len(k.fields) > 0 {
		if k.isField() {
			return nil, sure
		}
		return map[string]any{}, shaped
	}
	if data.ShapeOf(k.base) == shape {
		return k.placeholder(shape), shaped
	}
	return k.placeholder(shape), guessed
}

// hasKeysOf reports whether a type has a place for the keys of a map, or of the first map in a list.
func hasKeysOf(t reflect.Type, value any) bool {
	if items, ok := value.([]any); ok {
		_, t = usage.Descend(t, data.Step{Kind: data.Each})
		value = items[0]
	}
	for key := range cloneMap(value) {
		if _, field := usage.Descend(t, data.Step{Name: key}); field == nil {
			return false
		}
	}
	return true
}

func (k *knob) placeholder(shape data.Shape) any {
	switch shape {
	case data.Array:
		if shapes := k.schema.member().shapes(); len(shapes) > 0 && shapes[0] == data.Object {
			return []any{map[string]any{"name": k.label}}
		}
		return []any{k.label}
	case data.Object:
		return map[string]any{k.label: "text"}
	}
	return k.label
}

// offerSource offers YAML text for a string that is written out as YAML.
func (m *model) offerSource(k *knob) {
	if !isEmpty(k.base) && data.ShapeOf(k.base) == data.String {
		return
	}
	shape := data.Array
	if k.typ == nil || shapeOfType(k.typ) == data.Object {
		shape = data.Object
	}
	if sample, trust := m.sampleFor(k, shape); sample != nil {
		if k.typ == nil && len(k.landing.Path) > 0 || k.needsStructure() {
			trust = guessed
		}
		k.offer(yamltext.Encode(sample), plain, trust)
	}
	if at := slices.IndexFunc(k.examples, func(example any) bool {
		text, _ := example.(string)
		return strings.Contains(text, "\n") && isUsable(text)
	}); at >= 0 {
		k.offer(k.examples[at], named, shaped)
	}
}

// needsStructure reports whether the value is a list or map by default, and
// some template relies on that, though a helper would take it as text too.
func (k *knob) needsStructure() bool {
	reliesOnIt := func(use usage.Use) bool {
		return use.How == usage.Ranged || use.Wants.Has(data.Collections) || use.Landing != nil && use.Landing.Form == usage.Fragment && use.PassesOn()
	}
	return data.ShapeOf(k.base).Has(data.Collections) && (len(k.fields) > 0 || slices.ContainsFunc(k.value.Uses, reliesOnIt))
}

// rivals returns values of the other shapes that the chart may have meant, if the option's own is not sure.
func (o *option) rivals() []*option {
	k := o.knob
	shapes := []data.Shape{data.Array, data.Object, data.String}
	if o.trust == shaped && data.ShapeOf(k.base) != data.String {
		shapes = shapes[:2]
	}
	own := data.ShapeOf(o.data)
	if o.items > 0 {
		own = k.collectionShape()
	}
	var found []*option
	for _, shape := range shapes {
		if o.trust == sure || shape == own || o.trust == shaped && !own.Has(data.Collections) {
			continue
		}
		value := k.placeholder(shape)
		if shape != data.String {
			value = doubled(value)
		}
		found = append(found, &option{knob: k, data: value, trust: guessed})
	}
	if items, ok := o.data.([]any); ok && o.trust != sure && len(items) > 0 && data.ShapeOf(items[0]) == data.String {
		found = append(found, &option{knob: k, data: doubled([]any{map[string]any{"name": k.label}}), trust: guessed})
	}
	return found
}

func cloneMap(data any) map[string]any {
	entries, _ := data.(map[string]any)
	if entries == nil {
		return map[string]any{}
	}
	return maps.Clone(entries)
}
