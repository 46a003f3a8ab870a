package space

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamltext"
)

// This file holds the mutations that fill a list or a map.

func oneItem(k *Knob) []Option {
	if !IsEmpty(k.Base) {
		return nil
	}
	return k.items(1)
}

func twoItems(k *Knob) []Option {
	if k.Schema.isClosed() {
		return nil
	}
	return k.items(2)
}

// items returns the option that builds so many items out of the knobs beneath.
func (k *Knob) items(count int) []Option {
	if k.Elem == nil || !k.Schema.Allows(k.placeholder(k.CollectionShape())) {
		return nil
	}
	e := sure("a template loops over it")
	if shape := data.ShapeOf(k.Base); shape != data.Null && shape != k.CollectionShape() {
		e = shaped("a template loops over it, though its default has another shape")
	}
	return []Option{{Items: count, Trust: e.trust, Why: e.why}}
}

func block(k *Knob) []Option {
	switch {
	case k.Elem != nil || !k.kind.shape.Has(data.Collections):
		return nil
	case !k.Value.Whole() && k.Type == nil && len(k.Fields) > 0:
		// Its keys are knobs of their own, but an item has to be there for them.
		if !k.IsField() && k.Base == nil {
			return byUse().offer(map[string]any{})
		}
		return nil
	case k.isEntryByName() && !k.Value.Whole() && k.kind.trust == Guessed:
		return k.kind.offer(map[string]any{})
	}
	content, e := k.blockContent(k.kind.shape)
	if content == nil {
		return nil
	}
	return k.kind.weakest(e).offer(content)
}

func longerBlock(k *Knob) []Option {
	options := block(k)
	if len(options) == 0 || KindOf(k.Type) == reflect.Struct {
		return nil
	}
	if KindOf(k.Type) == reflect.Slice && len(k.enumOf(k.Type.Elem())) > 0 {
		return nil
	}
	_, member, _ := FirstMember(options[0].Data)
	if data.ShapeOf(options[0].Data) == data.Object && data.ShapeOf(member) != data.String {
		return nil
	}
	if options[0].Data = doubled(options[0].Data); options[0].Data == nil {
		return nil
	}
	return options
}

// blockContent returns a list or map of one of the shapes for a value that is passed on whole, or nil if nothing is
// to be added to its default.
func (k *Knob) blockContent(shapes data.Shape) (any, evidence) {
	isDocument := k.Landing != nil && len(k.Landing.Path) == 0 && k.Landing.Kind == ""
	if isDocument && shapes.Has(data.Object) && IsEmpty(k.Base) {
		return k.fill(samples().Object), sure("it is written as a document of its own")
	}
	if shapes.Has(ShapeOfType(k.Type)) {
		if content := k.splicedContent(); content != nil {
			return content, byLanding()
		}
		if sample := k.typedSample(); sample != nil || !IsEmpty(k.Base) {
			return sample, byLanding()
		}
	}
	if !IsEmpty(k.Base) {
		return k.likeDefault(), shaped("it is like what its default holds")
	}
	if sample := k.Schema.sample(k, k.Name, 4); sample != nil && shapes.Has(data.ShapeOf(sample)) && k.Schema.describesContent() {
		return sample, bySchema()
	}
	if len(k.Fields) > 0 && k.IsField() && !k.Declared {
		return nil, evidence{}
	}
	content := k.plausibleBlock(shapes)
	switch {
	case IsEmpty(content):
		return content, byUse()
	case k.Misplaced:
		return content, k.misfit.evidence
	case k.Base == nil && len(k.examples)+len(k.Schema.parts) == 0 && k.Type == nil && k.IsField():
		return content, guessed("nothing in the chart shows what it holds")
	}
	return content, shaped("the chart shows its shape, but not that it takes this content")
}

// likeDefault returns more of what a default of strings holds, or nil for any other.
func (k *Knob) likeDefault() any {
	entries, _ := k.Base.(map[string]any)
	for key, entry := range entries {
		// Keys with a prefix are the user's own, as those of labels are. Others may be all that the chart knows.
		if data.ShapeOf(entry) != data.String || !strings.Contains(key, "/") {
			return nil
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return map[string]any{"example.com/" + k.Label: "text"}
}

// plausibleBlock picks content for a block of which only the shape is known.
func (k *Knob) plausibleBlock(shapes data.Shape) any {
	var candidates []any
	// The keys that templates read say more of an item than the name of its collection does.
	if k.IsField() || len(k.Fields) == 0 {
		candidates = append(candidates, k.blockByName())
	}
	for _, source := range append([]*Knob{k}, k.space.ByName[k.Name]...) {
		if source.IsField() == k.IsField() {
			candidates = append(append(candidates, source.examples...), source.Base)
		}
	}
	candidates = append(candidates, k.Schema.sample(k, k.Name, 4))
	for _, content := range candidates {
		if shapes.Has(data.ShapeOf(content)) && isUsable(content) {
			return content
		}
	}
	switch {
	case len(k.Fields) > 0:
		return map[string]any{}
	case shapes.Has(data.Object):
		return k.placeholder(data.Object)
	}
	return k.placeholder(data.Array)
}

func (k *Knob) placeholder(shape data.Shape) any {
	switch shape {
	case data.Array:
		if shapes := k.Schema.member().shapes(); len(shapes) > 0 && shapes[0] == data.Object {
			return []any{map[string]any{"name": k.Label}}
		}
		return []any{k.Label}
	case data.Object:
		return map[string]any{k.NewKey(): "text"}
	}
	return k.Label
}

// needsStructure reports whether the value is a list or map by default, and
// some template relies on that, though a helper would take it as text too.
func (k *Knob) needsStructure() bool {
	reliesOnIt := func(use usage.Use) bool {
		return use.How == usage.Ranged || use.Wants.Has(data.Collections) || use.Landing != nil && use.Landing.Form == usage.Fragment && use.PassesOn()
	}
	return data.ShapeOf(k.Base).Has(data.Collections) && (len(k.Fields) > 0 || slices.ContainsFunc(k.Value.Uses, reliesOnIt))
}

func yamlText(k *Knob) []Option {
	hasOwnText := !IsEmpty(k.Base) && data.ShapeOf(k.Base) == data.String
	if !k.kind.source || hasOwnText {
		return nil
	}
	shape := data.Array
	if k.Type == nil || ShapeOfType(k.Type) == data.Object {
		shape = data.Object
	}
	content, e := k.blockContent(shape)
	switch {
	case content == nil:
		return nil
	case k.needsStructure():
		e = guessed("a helper takes it as text, but other templates rely on its being a block")
	case k.InItem && k.Value.Has(usage.KindTested):
		e = guessed("a helper takes it as text, but nothing shows that an item may be one")
	case k.Type == nil && len(k.Landing.Path) > 0:
		e = guessed("it is written out as YAML, and nothing shows what that holds")
	}
	return e.offer(yamltext.Encode(content))
}

func choicesInBlock(k *Knob) (options []Option) {
	if KindOf(k.Type) != reflect.Struct || k.Landing.Form != usage.Structure {
		return nil
	}
	defaults, _ := k.Base.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(defaults)) {
		_, t := usage.Descend(k.Type, data.Step{Name: key})
		if KindOf(t) == reflect.Pointer {
			t = t.Elem()
		}
		// A key that the templates read is a knob of its own.
		if k.field(key) != nil || slices.Contains(k.Landing.Omitted, key) {
			continue
		}
		for _, value := range k.enumOf(t) {
			if value != defaults[key] && k.Schema.property(key).Allows(value) {
				options = append(options, sure("Kubernetes names this value").offer(map[string]any{key: value})...)
			}
		}
	}
	return options
}

func examples(k *Knob) (options []Option) {
	const most = 2
	shown := k.examples
	switch {
	case k.kind.shape.Has(data.Collections) && k.Elem == nil && !k.Value.Whole():
		// Its keys are knobs of their own, and have their parts of the examples.
		return nil
	case k.Value.Step.Kind == data.Keys || k.Value.Subchart || k.isScalar(data.Boolean):
		return nil
	case k.InItem && !IsEmpty(k.Base):
		return nil
	case !IsEmpty(k.Base) || k.Type != nil || k.Elem != nil:
		// A case has tried its own values, and there are others to try.
		shown = shown[:k.documented]
	}
	for _, example := range shown {
		if len(options) < most && k.mayTake(example) {
			options = append(options, shaped("the chart has this example").offer(example)...)
		}
	}
	return options
}

// mayTake reports whether an example is a real value of the knob's shape.
func (k *Knob) mayTake(example any) bool {
	text, isText := example.(string)
	switch {
	case !isUsable(example) || reflect.DeepEqual(example, k.Base):
		return false
	case isText && k.kind.source:
		return strings.Contains(text, "\n")
	case isText:
		isChoice := len(k.enumOf(k.Type)) > 0 || slices.Contains(k.constants(), example)
		return k.isScalar(data.String) && plainExample().MatchString(text) && !isChoice
	case data.ShapeOf(example) == data.Number && k.Base == "":
		return k.isScalar(data.String)
	}
	return k.kind.shape.Has(data.ShapeOf(example))
}
