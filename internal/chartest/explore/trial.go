package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/chartest/chartest/internal/data"
)

// A trial is a choice of options, which makes the values of one render.
type trial struct {
	model   *model
	chosen  []*option // by knob
	touched []int     // by knob: how many beneath it are set to something
	choices []*option // in the order they were made
	// footing counts the first choices, which a later one for the same knob may replace.
	footing int

	// pins are the atoms that goals in the trial rely on, in the order they were made and by knob.
	pins   []pin
	pinned map[*knob][]pin
	// allows, if set, can veto an option.
	allows func(*trial, *option) bool
	// rng, if set, varies the way in which a condition is met.
	rng *rand.Rand
}

func (m *model) newTrial(choices ...*option) *trial {
	t := &trial{model: m, chosen: make([]*option, len(m.knobs)), touched: make([]int, len(m.knobs)), pinned: map[*knob][]pin{}}
	for _, o := range choices {
		t.put(o)
	}
	return t
}

func (t *trial) put(o *option) {
	t.chosen[o.knob.id] = o
	t.choices = append(t.choices, o)
	t.touch(o, 1)
}

func (t *trial) touch(o *option, by int) {
	for above := o.knob.parent; above != nil; above = above.parent {
		t.touched[above.id] += by
	}
}

func optionFor(k *knob, among []*option) *option {
	if at := slices.IndexFunc(among, func(o *option) bool { return o.knob == k }); at >= 0 {
		return among[at]
	}
	return nil
}

// mayReplace reports whether an option is another value for a knob that only the footing has set, as one mode of several.
func (t *trial) mayReplace(o *option) bool {
	return o.style != emptied && o.items == 0 && optionFor(o.knob, t.choices[:t.footing]) != nil && optionFor(o.knob, t.choices[t.footing:]) == nil
}

// A mark is a moment that a trial can be taken back to.
type mark struct{ choices, pins int }

func (t *trial) mark() mark { return mark{len(t.choices), len(t.pins)} }

func (t *trial) undo(to mark) {
	for _, o := range t.choices[to.choices:] {
		t.chosen[o.knob.id] = optionFor(o.knob, t.choices[:t.footing])
		t.touch(o, -1)
	}
	for _, p := range t.pins[to.pins:] {
		t.pinned[p.knob] = t.pinned[p.knob][:len(t.pinned[p.knob])-1]
	}
	t.choices, t.pins = t.choices[:to.choices], t.pins[:to.pins]
}

// data returns what the templates see for a knob, leaving aside what is set beneath it.
func (t *trial) data(k *knob) any {
	data, _ := t.lookup(k)
	return data
}

func (t *trial) lookup(k *knob) (data any, changed bool) {
	if o := t.chosen[k.id]; o != nil && o.items == 0 {
		return o.data, true
	}
	return t.inherited(k)
}

// inherited returns what a knob gets from the defaults, or from an option above it.
func (t *trial) inherited(k *knob) (data any, changed bool) {
	if k.parent == nil {
		return k.base, false
	}
	above, changed := t.lookup(k.parent)
	switch {
	case !changed:
		return k.base, false
	case k == k.parent.elem:
		_, member, _ := firstMember(above)
		return member, true
	case k == k.parent.key:
		key, _, _ := firstMember(above)
		return key, true
	}
	entries, isMap := above.(map[string]any)
	if data, found := entries[k.name]; found || !isMap {
		return data, true
	}
	// Helm merges a map into its default, but replaces a list.
	if c := k.collection(); c != nil {
		if _, replaced := t.lookup(c); replaced {
			return nil, true
		}
	}
	return k.base, false
}

// filled reports whether the trial has put members into a knob, other than by an option's own data.
func (t *trial) filled(k *knob) bool {
	return t.touched[k.id] > 0 || t.chosen[k.id] != nil && t.chosen[k.id].items > 0
}

func (t *trial) isEmpty(k *knob) bool { return !t.filled(k) && isEmpty(t.data(k)) }

// exists reports whether there is an item for a knob to be part of. One that is in no item always exists.
func (t *trial) exists(k *knob) bool {
	c := k.collection()
	return c == nil || !t.isEmpty(c) && t.exists(c)
}

// values returns what to lay over the user's values.
func (t *trial) values() map[string]any {
	return cloneMap(t.build(t.model.root, false))
}

// build returns the data of a knob: all of it if whole, else only what differs from the default.
func (t *trial) build(k *knob, whole bool) any {
	var value any
	if whole {
		value, _ = t.inherited(k)
	}
	o := t.chosen[k.id]
	if o != nil && o.items == 0 {
		below, isMap := value.(map[string]any)
		if above, ok := o.data.(map[string]any); ok && isMap {
			value = data.Merge(below, above)
		} else if value = o.data; value == nil {
			return nil
		}
	}
	if k.elem != nil && (o != nil && o.items > 0 || t.involves(k.elem) || t.involves(k.key)) {
		value = t.buildItems(k, value, whole)
	}
	if !slices.ContainsFunc(k.fields, t.involves) || data.ShapeOf(value) == data.Array {
		return value
	}
	entries := cloneMap(value)
	for _, field := range k.fields {
		if !t.involves(field) {
			continue
		}
		// What an option above has put here is no default, so Helm will not merge it back in.
		_, isOurs := entries[field.name]
		if entries[field.name] = t.build(field, whole || isOurs); entries[field.name] == nil && (whole || field.inItem && !field.declared) {
			delete(entries, field.name)
		}
	}
	return entries
}

func (t *trial) involves(k *knob) bool {
	return k != nil && (t.chosen[k.id] != nil || t.touched[k.id] > 0)
}

// buildItems makes a collection's first member from the knobs beneath it and, if two are wanted, a twin.
func (t *trial) buildItems(k *knob, value any, whole bool) any {
	current, first := t.data(k), t.build(k.elem, true)
	two := t.chosen[k.id] != nil && t.chosen[k.id].items == 2
	if first == nil {
		first = map[string]any{}
	}
	shape := data.ShapeOf(current)
	if isEmpty(current) || !shape.Has(data.Collections) {
		shape = k.collectionShape()
	}
	if shape == data.Array {
		rest, _ := current.([]any)
		items := append([]any{first}, rest[min(1, len(rest)):]...)
		if two && len(items) == 1 {
			items = append(items, twin(k.elem, first, "", 0))
		}
		return items
	}
	entries := cloneMap(value)
	name, _, found := firstMember(current)
	switch {
	case t.involves(k.key) || !found:
		name = t.keyOf(k)
		entries[name] = first
	case t.involves(k.elem):
		entries[name] = t.build(k.elem, whole)
	}
	if two {
		entries[secondName(name)] = twin(k.elem, first, "", 0)
	}
	return entries
}

func (t *trial) keyOf(k *knob) string {
	if k.key != nil {
		if name, _ := t.data(k.key).(string); name != "" {
			return name
		}
		if len(k.key.options) > 0 {
			if name, _ := k.key.options[0].data.(string); name != "" {
				return name
			}
		}
	}
	return k.keyFor(k.name)
}
