package explore

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// A need is a knob that a reasonable user would not leave empty when one of the guards holds.
type need struct {
	knob   *knob
	guards []*usage.Cond
}

// findNeeds lists the values that go with others: the keys of an item, and what a feature needs once it is on.
func (m *model) findNeeds() {
	base := m.newTrial()
	for _, k := range m.knobs {
		if k.value == nil || k.parent == nil || k == k.parent.key || !k.inItem && !isUnset(k.base) || k.isForbidden() {
			continue
		}
		n := need{knob: k}
		if k == k.parent.elem || k.inItem && (k.name == "name" || k.parent.schema.requires(k.name)) {
			n.guards = append(n.guards, nil)
		}
		for _, use := range k.demands() {
			// What the defaults get by without is not needed.
			switch known := use.How == usage.Required || k.isDocumented() || use.How == usage.Converted && k.parent.declared; {
			case k.inItem || known && base.decide(use.Guard) == fails:
				n.guards = append(n.guards, use.Guard)
			case use.How == usage.Required:
				m.baseNeeds = append(m.baseNeeds, need{k, []*usage.Cond{use.Guard}})
			}
		}
		if !k.inItem {
			n.guards = append(n.guards, k.partners()...)
		}
		if len(n.guards) > 0 {
			m.needs = append(m.needs, n)
		}
	}
}

// partners returns the conditions that the other half of a reference is set, as a Secret's name is to its key.
func (k *knob) partners() (guards []*usage.Cond) {
	half := func(k *knob) string {
		if l := k.landing; l != nil && len(l.Path) > 1 && endsIn(l.Path[len(l.Path)-2].Name, "keyref") && isUnset(k.base) {
			return lastStep(l)
		}
		return ""
	}
	for _, other := range k.parent.fields {
		// Among many keys, those that belong together start with the same word.
		isPair := len(k.parent.fields) <= 3 || firstWord(k.name) == firstWord(other.name)
		if halves := half(k) + " " + half(other); isPair && (halves == "name key" || halves == "key name") {
			guards = append(guards, &usage.Cond{Op: usage.Truthy, Value: other.value})
		}
	}
	return guards
}

// isDocumented reports whether a user could know of the key: values.yaml or the
// schema shows it, or it lies in a map that values.yaml leaves for the user to fill.
func (k *knob) isDocumented() bool {
	if k.declared || k.commented || len(k.examples) > 0 || len(k.schema.parts) > 0 {
		return true
	}
	// A map that templates test for is known to be there for filling, even if nothing shows it.
	return k.parent.parent != nil && isUnset(k.parent.base) && (k.parent.optional() || k.parent.isDocumented())
}

// demands returns the uses that go wrong if the value is empty.
func (k *knob) demands() []usage.Use {
	var found []usage.Use
	for _, use := range k.value.Uses {
		if k.demandedBy(use) {
			found = append(found, use)
		}
	}
	if k.base == nil && !k.optional() {
		for _, field := range k.fields {
			for v := range field.value.All() {
				for _, use := range v.Uses {
					if use.How == usage.Read {
						found = append(found, use)
					}
				}
			}
		}
	}
	return found
}

func (k *knob) demandedBy(use usage.Use) bool {
	if use.How == usage.Required {
		return true
	}
	// If one template allows for a missing key, another that does not is at fault,
	// unless it only runs for items of a certain kind.
	if k.optional() && (!k.inItem && use.How != usage.Printed || k.inItem && !slices.ContainsFunc(use.Guard.Values(), k.isSibling)) {
		return false
	}
	switch l := use.Landing; use.How {
	case usage.Converted, usage.Merged, usage.Compared:
		return k.base == nil && use.Func != "eq" && (use.Wants != data.Unknown || use.How == usage.Compared || k.inItem)
	case usage.Ranged:
		if !k.inItem {
			return k.makesIngressRules() && !mentions(k.name, "extra additional")
		}
		return k.makesIngressRules() || !k.isMissingFromExample()
	case usage.Printed:
		switch {
		case !k.inItem && k.value.Has(usage.Defaulted):
			return false
		case l != nil && l.Owner != nil && slices.Contains(kubetypes.Required(l.Owner), lastStep(l)):
			return true
		case l == nil || l.Form == usage.Structure || l.Form == usage.Source:
			return false
		}
		return k.inItem || !k.declared || l.Form != usage.Fragment && slices.Contains([]string{"name", "secretName", "key", "host", "port", "path"}, lastStep(l)) ||
			l.Form == usage.Fragment && !k.optional() && endsIn(lastStep(l), "name image")
	}
	return false
}

// makesIngressRules reports whether a collection gives an Ingress its rules or paths, of which it needs at least one.
func (k *knob) makesIngressRules() bool {
	for v := range k.value.All() {
		for _, l := range v.Landings() {
			if l.Kind == "Ingress" && slices.Contains([]string{"spec.rules[].host", "spec.rules[].http.paths[].path"}, l.Path.String()) {
				return true
			}
		}
	}
	return false
}

func (k *knob) isSibling(v *usage.Value) bool {
	return v != k.value && v != k.parent.value && v.Under(k.parent.value)
}

// complete returns the trial of the choices together with what they need.
func (m *model) complete(choices []*option) *trial {
	t := m.newTrial()
	for _, o := range choices {
		if !o.knob.inItem {
			t.put(o)
		}
	}
	// A key of an item lapses with the collection that was chosen for it.
	inItems := slices.DeleteFunc(slices.Clone(choices), func(o *option) bool { return !o.knob.inItem })
	slices.SortFunc(inItems, func(a, b *option) int { return a.knob.id - b.knob.id })
	for _, o := range inItems {
		if t.exists(o.knob) {
			t.put(o)
		}
	}
	const passes = 3
	for range passes {
		before := len(t.choices)
		for _, o := range t.choices {
			t.supplyVolumes(o)
		}
		for _, n := range m.needs {
			t.supply(n)
		}
		if len(t.choices) == before {
			break
		}
	}
	return t
}

func (t *trial) supply(n need) {
	k := n.knob
	if t.chosen[k.id] != nil || k.isField() && t.filled(k) || !t.exists(k) || !isUnset(t.data(k)) {
		return
	}
	// The defaults' own items are as their author meant them.
	if c := k.collection(); c != nil && (!t.involves(c) || !k.isField() && k.declared) {
		return
	}
	if !slices.ContainsFunc(n.guards, func(guard *usage.Cond) bool { return t.decide(guard) != fails }) {
		return
	}
	for _, o := range k.options {
		if (o.style != emptied || o.data == false) && t.set(o) {
			return
		}
	}
	if k.value.Implied() == data.Object && t.data(k) == nil {
		t.set(&option{knob: k, data: map[string]any{}})
	}
}

// supplyVolumes gives each mount a volume.
func (t *trial) supplyVolumes(mounts *option) {
	k := mounts.knob.volumes
	if k == nil || mounts.style != plain {
		return
	}
	wanted := max(mounts.count(), 1)
	at := slices.IndexFunc(k.options, func(o *option) bool { return o.style == plain && o.count() >= wanted })
	if have := t.chosen[k.id]; at < 0 || have != nil && have.style == plain && have.count() >= wanted {
		return
	} else if have != nil {
		t.choices[slices.Index(t.choices, have)], t.chosen[k.id] = k.options[at], k.options[at]
	}
	if t.set(k.options[at]) {
		t.satisfy(k.landsIn("volumes").Guard, holds)
	}
}

// count returns how many items an option gives a list. Text that stands for a list has one.
func (o *option) count() int {
	if items, ok := o.data.([]any); ok {
		return len(items)
	}
	return max(o.items, 1)
}
