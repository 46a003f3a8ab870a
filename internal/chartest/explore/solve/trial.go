package solve

import (
	"math/rand/v2"
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// A Trial is a choice of options, which makes the values of one render.
type Trial struct {
	solver  *Solver
	chosen  []*space.Option // by knob
	touched []int           // by knob: how many beneath it are set to something
	Choices []*space.Option // in the order they were made
	// Footing counts the first choices, which a later one for the same knob may replace.
	Footing int

	// pins are the atoms that goals in the trial rely on, in the order they were made and by knob.
	pins   []pin
	pinned map[*space.Knob][]pin
	// Allows, if set, can veto an option.
	Allows func(*Trial, *space.Option) bool
	// Random, if set, varies the way in which a condition is met.
	Random *rand.Rand
}

func (m *Solver) NewTrial(choices ...*space.Option) *Trial {
	t := &Trial{solver: m, chosen: make([]*space.Option, len(m.Knobs)), touched: make([]int, len(m.Knobs)), pinned: map[*space.Knob][]pin{}}
	for _, o := range choices {
		t.put(o)
	}
	return t
}

func (t *Trial) put(o *space.Option) {
	t.chosen[o.Knob.ID] = o
	t.Choices = append(t.Choices, o)
	t.touch(o, 1)
}

func (t *Trial) touch(o *space.Option, by int) {
	for above := o.Knob.Parent; above != nil; above = above.Parent {
		t.touched[above.ID] += by
	}
}

func optionFor(k *space.Knob, among []*space.Option) *space.Option {
	if at := slices.IndexFunc(among, func(o *space.Option) bool { return o.Knob == k }); at >= 0 {
		return among[at]
	}
	return nil
}

// mayReplace reports whether an option is another value for a knob that only the footing has set, as one mode of several.
func (t *Trial) mayReplace(o *space.Option) bool {
	return o.Style != space.Emptied && o.Items == 0 && optionFor(o.Knob, t.Choices[:t.Footing]) != nil && optionFor(o.Knob, t.Choices[t.Footing:]) == nil
}

// A Mark is a moment that a trial can be taken back to.
type Mark struct{ choices, pins int }

func (t *Trial) Mark() Mark { return Mark{len(t.Choices), len(t.pins)} }

func (t *Trial) Undo(to Mark) {
	for _, o := range t.Choices[to.choices:] {
		t.chosen[o.Knob.ID] = optionFor(o.Knob, t.Choices[:t.Footing])
		t.touch(o, -1)
	}
	for _, p := range t.pins[to.pins:] {
		t.pinned[p.knob] = t.pinned[p.knob][:len(t.pinned[p.knob])-1]
	}
	t.Choices, t.pins = t.Choices[:to.choices], t.pins[:to.pins]
}

// Data returns what the templates see for a knob, leaving aside what is set beneath it.
func (t *Trial) Data(k *space.Knob) any {
	data, _ := t.lookup(k)
	return data
}

func (t *Trial) lookup(k *space.Knob) (data any, changed bool) {
	if o := t.chosen[k.ID]; o != nil && o.Items == 0 {
		return o.Data, true
	}
	return t.inherited(k)
}

// inherited returns what a knob gets from the defaults, or from an option above it.
func (t *Trial) inherited(k *space.Knob) (data any, changed bool) {
	if k.Parent == nil {
		return k.Base, false
	}
	above, changed := t.lookup(k.Parent)
	switch {
	case !changed:
		return k.Base, false
	case k == k.Parent.Elem:
		_, member, _ := space.FirstMember(above)
		return member, true
	case k == k.Parent.Key:
		key, _, _ := space.FirstMember(above)
		return key, true
	}
	entries, isMap := above.(map[string]any)
	if data, found := entries[k.Name]; found || !isMap {
		return data, true
	}
	// Helm merges a map into its default, but replaces a list.
	if c := k.Collection(); c != nil {
		if _, replaced := t.lookup(c); replaced {
			return nil, true
		}
	}
	return k.Base, false
}

// Filled reports whether the trial has put members into a knob, other than by an option's own data.
func (t *Trial) Filled(k *space.Knob) bool {
	return t.touched[k.ID] > 0 || t.chosen[k.ID] != nil && t.chosen[k.ID].Items > 0
}

func (t *Trial) IsEmpty(k *space.Knob) bool { return !t.Filled(k) && space.IsEmpty(t.Data(k)) }

// Exists reports whether there is an item for a knob to be part of. One that is in no item always exists.
func (t *Trial) Exists(k *space.Knob) bool {
	c := k.Collection()
	return c == nil || !t.IsEmpty(c) && t.Exists(c)
}

// Values returns what to lay over the user's values.
func (t *Trial) Values() map[string]any {
	return space.CloneMap(t.Build(t.solver.Root, false))
}

// Build returns the data of a knob: all of it if whole, else only what differs from the default.
func (t *Trial) Build(k *space.Knob, whole bool) any {
	var value any
	if whole {
		value, _ = t.inherited(k)
	}
	o := t.chosen[k.ID]
	if o != nil && o.Items == 0 {
		below, isMap := value.(map[string]any)
		if above, ok := o.Data.(map[string]any); ok && isMap {
			value = data.Merge(below, above)
		} else if value = o.Data; value == nil {
			return nil
		}
	}
	if k.Elem != nil && (o != nil && o.Items > 0 || t.Involves(k.Elem) || t.Involves(k.Key)) {
		value = t.buildItems(k, value, whole)
	}
	if !slices.ContainsFunc(k.Fields, t.Involves) || data.ShapeOf(value) == data.Array {
		return value
	}
	entries := space.CloneMap(value)
	for _, field := range k.Fields {
		if !t.Involves(field) {
			continue
		}
		// What an option above has put here is no default, so Helm will not merge it back in.
		_, isOurs := entries[field.Name]
		if entries[field.Name] = t.Build(field, whole || isOurs); entries[field.Name] == nil && (whole || field.InItem && !field.Declared) {
			delete(entries, field.Name)
		}
	}
	return entries
}

func (t *Trial) Involves(k *space.Knob) bool {
	return k != nil && (t.chosen[k.ID] != nil || t.touched[k.ID] > 0)
}

// buildItems makes a collection's first member from the knobs beneath it and, if two are wanted, a twin.
func (t *Trial) buildItems(k *space.Knob, value any, whole bool) any {
	current, first := t.Data(k), t.Build(k.Elem, true)
	two := t.chosen[k.ID] != nil && t.chosen[k.ID].Items == 2
	if first == nil {
		first = map[string]any{}
	}
	shape := data.ShapeOf(current)
	if space.IsEmpty(current) || !shape.Has(data.Collections) {
		shape = k.CollectionShape()
	}
	if shape == data.Array {
		rest, _ := current.([]any)
		items := append([]any{first}, rest[min(1, len(rest)):]...)
		if two && len(items) == 1 {
			items = append(items, space.Twin(k.Elem, first))
		}
		return items
	}
	entries := space.CloneMap(value)
	name, _, found := space.FirstMember(current)
	switch {
	case t.Involves(k.Key) || !found:
		name = t.keyOf(k)
		entries[name] = first
	case t.Involves(k.Elem):
		// As with a key, Helm will not merge back an item that an option has put here.
		_, isOurs := entries[name]
		entries[name] = t.Build(k.Elem, whole || isOurs)
	}
	if two {
		entries[space.SecondName(name)] = space.Twin(k.Elem, first)
	}
	return entries
}

func (t *Trial) keyOf(k *space.Knob) string {
	if k.Key != nil {
		if name, _ := t.Data(k.Key).(string); name != "" {
			return name
		}
		if len(k.Key.Options) > 0 {
			if name, _ := k.Key.Options[0].Data.(string); name != "" {
				return name
			}
		}
	}
	return k.NewKey()
}

// Target returns the release and cluster of a trial, and how they differ from the user's, if they do.
func (t *Trial) Target() (render.Target, *finding.Settings) {
	s := &t.solver.Settings
	target, changed := s.Target, finding.Settings{}
	if o := t.chosen[s.Kube.ID]; o != nil {
		target.KubeVersion = o.Data.(string)
		changed.KubeVersion = target.KubeVersion
	}
	if t.chosen[s.Release.ID] != nil || t.chosen[s.Namespace.ID] != nil || t.chosen[s.Upgrade.ID] != nil {
		target.Namespace = t.Data(s.Namespace).(string)
		target.ReleaseName, target.Upgrade = t.Data(s.Release).(string), t.Data(s.Upgrade).(bool)
		changed.Release = space.ReleaseOf(target)
	}
	for _, api := range s.APINames {
		if t.chosen[s.APIs[api].ID] != nil {
			target.APIVersions = append(slices.Clip(target.APIVersions), api)
			changed.APIVersions = target.APIVersions
		}
	}
	if changed.KubeVersion == "" && changed.Release == nil && changed.APIVersions == nil {
		return target, nil
	}
	return target, &changed
}

// Source returns the option that gave a knob its data, or nil if it has its default.
func (t *Trial) Source(k *space.Knob) *space.Option {
	for above := k; above != nil; above = above.Parent {
		if o := t.chosen[above.ID]; o != nil {
			if _, changed := t.lookup(k); changed || above == k || k.InItem {
				return o
			}
		}
	}
	for _, o := range t.Choices {
		if t.touched[k.ID] > 0 && o.Knob.Value != nil && o.Knob.Value.Under(k.Value) {
			return o
		}
	}
	return nil
}

// Chosen returns the option that the trial has chosen for a knob, or nil.
func (t *Trial) Chosen(k *space.Knob) *space.Option { return t.chosen[k.ID] }

// Space returns the knobs that the trial chooses among.
func (t *Trial) Space() *space.Space { return t.solver.Space }
