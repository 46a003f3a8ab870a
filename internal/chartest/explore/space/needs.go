package space

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// Partners returns the conditions that the other half of a reference is set, as a Secret's name is to its key.
func (k *Knob) Partners() (guards []*usage.Cond) {
	half := func(k *Knob) string {
		if l := k.Landing; l != nil && len(l.Path) > 1 && endsIn(l.Path[len(l.Path)-2].Name, "keyref") && IsUnset(k.Base) {
			return LastStep(l)
		}
		return ""
	}
	for _, other := range k.Parent.Fields {
		// Among many keys, those that belong together start with the same word.
		isPair := len(k.Parent.Fields) <= 3 || firstWord(k.Name) == firstWord(other.Name)
		if halves := half(k) + " " + half(other); isPair && (halves == "name key" || halves == "key name") {
			guards = append(guards, &usage.Cond{Op: usage.Truthy, Value: other.Value})
		}
	}
	return guards
}

// IsDocumented reports whether a user could know of the key: values.yaml or the
// schema shows it, or it lies in a map that values.yaml leaves for the user to fill.
func (k *Knob) IsDocumented() bool {
	if k.Declared || k.commented || len(k.examples) > 0 || len(k.Schema.parts) > 0 {
		return true
	}
	// A map that templates test for is known to be there for filling, even if nothing shows it.
	return k.Parent.Parent != nil && IsUnset(k.Parent.Base) && (k.Parent.Optional() || k.Parent.IsDocumented())
}

// Demands returns the uses that go wrong if the value is empty.
func (k *Knob) Demands() []usage.Use {
	var found []usage.Use
	for _, use := range k.Value.Uses {
		if k.demandedBy(use) {
			found = append(found, use)
		}
	}
	if k.Base == nil && !k.Optional() {
		for _, field := range k.Fields {
			for v := range field.Value.All() {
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

func (k *Knob) demandedBy(use usage.Use) bool {
	if use.How == usage.Required {
		return true
	}
	// If one template allows for a missing key, another that does not is at fault,
	// unless it only runs for items of a certain kind.
	if k.Optional() && (!k.InItem && use.How != usage.Printed || k.InItem && !slices.ContainsFunc(use.Guard.Values(), k.IsSibling)) {
		return false
	}
	switch l := use.Landing; use.How {
	case usage.Converted, usage.Merged, usage.Compared:
		return k.Base == nil && use.Func != "eq" && (use.Wants != data.Unknown || use.How == usage.Compared || k.InItem)
	case usage.Ranged:
		if !k.InItem {
			return k.makesIngressRules() && !Mentions(k.Name, "extra additional")
		}
		return k.makesIngressRules() || !k.isMissingFromExample()
	case usage.Printed:
		switch {
		case !k.InItem && k.Value.Has(usage.Defaulted):
			return false
		case l != nil && l.Owner != nil && slices.Contains(kubetypes.Required(l.Owner), LastStep(l)):
			return true
		case l == nil || l.Form == usage.Structure || l.Form == usage.Source:
			return false
		}
		return k.InItem || !k.Declared || l.Form != usage.Fragment && slices.Contains([]string{"name", "secretName", "key", "host", "port", "path"}, LastStep(l)) ||
			l.Form == usage.Fragment && !k.Optional() && endsIn(LastStep(l), "name image")
	}
	return false
}

// makesIngressRules reports whether a collection gives an Ingress its rules or paths, of which it needs at least one.
func (k *Knob) makesIngressRules() bool {
	for v := range k.Value.All() {
		for _, l := range v.Landings() {
			if l.Kind == "Ingress" && slices.Contains([]string{"spec.rules[].host", "spec.rules[].http.paths[].path"}, l.Path.String()) {
				return true
			}
		}
	}
	return false
}

func (k *Knob) IsSibling(v *usage.Value) bool {
	return v != k.Value && v != k.Parent.Value && v.Under(k.Parent.Value)
}
