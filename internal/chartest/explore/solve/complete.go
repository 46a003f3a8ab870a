package solve

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A need is a knob that a reasonable user would not leave empty when one of the guards holds.
type need struct {
	knob   *space.Knob
	guards []*usage.Cond
}

// findNeeds lists the values that go with others: the keys of an item, and what a feature needs once it is on.
func (m *Solver) findNeeds() {
	base := m.NewTrial()
	for _, k := range m.Knobs {
		if k.Value == nil || k.Parent == nil || k == k.Parent.Key || !k.InItem && !space.IsUnset(k.Base) || k.IsForbidden() {
			continue
		}
		n := need{knob: k}
		switch belongs := k.BelongsToItem(); {
		case k == k.Parent.Elem, belongs && !k.Parent.IsField():
			n.guards = append(n.guards, nil)
		case belongs:
			n.guards = append(n.guards, &usage.Cond{Op: usage.Present, Value: k.Parent.Value})
		}
		for _, use := range k.Demands() {
			// What the defaults get by without is not needed.
			switch known := use.How == usage.Required || k.IsDocumented() || use.How == usage.Converted && k.Parent.Declared; {
			case k.InItem || known && base.Decide(use.Guard) == Fails:
				n.guards = append(n.guards, use.Guard)
			case use.How == usage.Required:
				m.baseNeeds = append(m.baseNeeds, need{k, []*usage.Cond{use.Guard}})
			}
		}
		if !k.InItem {
			n.guards = append(n.guards, k.Partners()...)
		}
		if len(n.guards) > 0 {
			m.needs = append(m.needs, n)
		}
	}
}

// Complete returns the trial of the choices together with what they need.
func (m *Solver) Complete(choices []*space.Option) *Trial {
	t := m.NewTrial()
	for _, o := range choices {
		if !o.Knob.InItem {
			t.put(o)
		}
	}
	// A key of an item lapses with the collection that was chosen for it.
	inItems := slices.DeleteFunc(slices.Clone(choices), func(o *space.Option) bool { return !o.Knob.InItem })
	slices.SortFunc(inItems, func(a, b *space.Option) int { return a.Knob.ID - b.Knob.ID })
	for _, o := range inItems {
		if t.Exists(o.Knob) {
			t.put(o)
		}
	}
	const passes = 3
	for range passes {
		before := len(t.Choices)
		for _, o := range t.Choices {
			t.supplyVolumes(o)
		}
		for _, n := range m.needs {
			t.supply(n)
		}
		if len(t.Choices) == before {
			break
		}
	}
	return t
}

func (t *Trial) supply(n need) {
	k := n.knob
	if t.chosen[k.ID] != nil || k.IsField() && t.Filled(k) || !t.Exists(k) || !space.IsUnset(t.Data(k)) {
		return
	}
	// The defaults' own items are as their author meant them.
	if c := k.Collection(); c != nil && (!t.Involves(c) || !k.IsField() && k.Declared) {
		return
	}
	if c := k.Collection(); c != nil && t.isBareExample(c) {
		return
	}
	if !slices.ContainsFunc(n.guards, func(guard *usage.Cond) bool { return t.Decide(guard) != Fails }) {
		return
	}
	for _, o := range k.Options {
		if (o.Style != space.Emptied || o.Data == false) && t.set(o) {
			return
		}
	}
	if k.Value.Implied() == data.Object && t.Data(k) == nil {
		t.set(&space.Option{Knob: k, Data: map[string]any{}, Why: "the templates read its keys"})
	}
}

// isBareExample reports whether a collection holds one of the chart's examples, which is tried as it stands.
func (t *Trial) isBareExample(k *space.Knob) bool {
	o := t.chosen[k.ID]
	return o != nil && o.Mutation == space.Example && !t.Filled(k)
}

// supplyVolumes gives each mount a volume.
func (t *Trial) supplyVolumes(mounts *space.Option) {
	k := mounts.Knob.Volumes
	if k == nil {
		return
	}
	if mounts.Mutation == space.Example {
		// The example of a mount is written for that of its volume.
		if at := slices.IndexFunc(k.Options, func(o *space.Option) bool { return o.Mutation == space.Example }); at >= 0 {
			t.set(k.Options[at])
		}
	}
	if mounts.Style != space.Plain {
		return
	}
	wanted := max(mounts.Count(), 1)
	at := slices.IndexFunc(k.Options, func(o *space.Option) bool { return o.Style == space.Plain && o.Count() >= wanted })
	if have := t.chosen[k.ID]; at < 0 || have != nil && have.Style == space.Plain && have.Count() >= wanted {
		return
	} else if have != nil {
		t.Choices[slices.Index(t.Choices, have)], t.chosen[k.ID] = k.Options[at], k.Options[at]
	}
	if t.set(k.Options[at]) {
		t.satisfy(k.LandsIn("volumes").Guard, Holds)
	}
}

// AskedFor returns the options that the templates ask for, with fail or required, when nothing is set.
func (m *Solver) AskedFor() []*space.Option {
	t := m.NewTrial()
	t.avoid(m.Analysis.Refusals)
	for _, n := range m.baseNeeds {
		t.supply(n)
	}
	return m.Complete(t.Choices).Choices
}
