package space

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// IsDocumented reports whether a user could know of the key: values.yaml or the
// schema shows it, or it lies in a map that values.yaml leaves for the user to fill.
func (k *Knob) IsDocumented() bool {
	if k.Declared || k.Comment != nil || len(k.examples) > 0 || len(k.Schema.parts) > 0 {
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
	if k.Base == nil && !k.Optional() && !k.holdsOnlyTestedKeys() {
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

// holdsOnlyTestedKeys reports whether templates test for each key of a block, and so mean to get by without them all.
func (k *Knob) holdsOnlyTestedKeys() bool {
	return !k.InItem && !slices.ContainsFunc(k.Fields, func(field *Knob) bool { return !field.Value.Has(usage.Tested) })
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
			return k.startsIngressRules()
		}
		return len(k.ingressRules()) > 0 || !k.isMissingFromExample()
	case usage.Printed:
		switch {
		case !k.InItem && k.Value.Has(usage.Defaulted):
			return false
		case l != nil && l.Owner != nil && slices.Contains(kubetypes.Required(l.Owner), LastStep(l)):
			return true
		case l == nil || l.Form == usage.Structure || l.Form == usage.Source:
			return false
		}
		if k.InItem || !k.Declared {
			return true
		}
		if l.Form == usage.Fragment {
			return !k.Optional() && (isName(l) || LastStep(l) == "image")
		}
		return slices.Contains([]string{"name", "secretName", "key", "host", "port", "path"}, LastStep(l))
	}
	return false
}

// IsSibling reports whether a value is, or lies beneath, another key of the same map.
func (k *Knob) IsSibling(v *usage.Value) bool {
	return v != k.Value && v != k.Parent.Value && v.Under(k.Parent.Value)
}

// Partners returns the conditions that the other half of a reference is set, as a Secret's name is to its key.
func (k *Knob) Partners() (guards []*usage.Cond) {
	half := func(k *Knob) *usage.Use {
		at := slices.IndexFunc(k.Value.Uses, func(use usage.Use) bool {
			l := use.Landing
			return l != nil && len(l.Path) > 1 && strings.HasSuffix(l.Path[len(l.Path)-2].Name, "KeyRef")
		})
		if at < 0 || !IsUnset(k.Base) {
			return nil
		}
		return &k.Value.Uses[at]
	}
	own := half(k)
	if own == nil {
		return nil
	}
	for _, other := range k.Parent.Fields {
		theirs := half(other)
		if theirs == nil || LastStep(theirs.Landing) == LastStep(own.Landing) {
			continue
		}
		// The halves of one reference are written on lines next to each other.
		const near = 2
		isNear := own.At.File == theirs.At.File && max(own.At.Line-theirs.At.Line, theirs.At.Line-own.At.Line) <= near
		if isNear || len(k.Parent.Fields) <= 3 {
			guards = append(guards, &usage.Cond{Op: usage.Truthy, Value: other.Value})
		}
	}
	return guards
}

// BelongsToItem reports whether the key is one that nobody leaves out of its map in an item: the schema or Kubernetes
// requires it, it identifies the item, or every example has it and no template allows for its lack.
func (k *Knob) BelongsToItem() bool {
	if !k.InItem || !k.IsField() {
		return false
	}
	l := k.Landing
	isPassedOn := l != nil && l.Owner != nil && l.Owner == k.Parent.Type
	if isPassedOn && slices.Contains(neededFields(l.Owner), k.Name) {
		return true
	}
	return k.Parent.Schema.Requires(k.Name) || k.identifies() || (k.isInEveryExample() && !k.Optional())
}

// identifies reports whether the key gives its item a name, for which the templates have no other source.
func (k *Knob) identifies() bool {
	namesItem := func(l *usage.Landing) bool {
		path := l.Path.String()
		return l.Form == usage.Name || path == "metadata.name" || strings.HasSuffix(path, "[].name")
	}
	if k.Value.Has(usage.Defaulted) || k.Parent.IsField() {
		return false
	}
	if len(k.landings) == 0 {
		return k.lands(namesItem)
	}
	return k.hasUse(func(use usage.Use) bool {
		isOwn := func(v *usage.Value) bool { return v == k.Value }
		// A test of the key leads to another name, or to something that only some items make.
		isOptional := slices.ContainsFunc(use.Guard.Values(), isOwn) && !k.isInEveryExample()
		return use.Landing != nil && namesItem(use.Landing) && !isOptional && !slices.ContainsFunc(use.Guard.Values(), k.IsSibling)
	})
}

// ingressRules returns the uses by which the value, or one beneath it, gives an Ingress its rules or paths.
func (k *Knob) ingressRules() (uses []usage.Use) {
	for v := range k.Value.All() {
		for _, use := range v.Uses {
			l := use.Landing
			if l == nil || l.Kind != "Ingress" {
				continue
			}
			if path := l.Path.String(); path == "spec.rules[].host" || path == "spec.rules[].http.paths[].path" {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// startsIngressRules reports whether a collection is the first in its template to give an Ingress rules or paths, of
// which it needs at least one.
func (k *Knob) startsIngressRules() bool {
	return slices.ContainsFunc(k.ingressRules(), func(own usage.Use) bool {
		return !slices.ContainsFunc(k.space.Root.ingressRules(), func(other usage.Use) bool {
			isRival := other.Template == own.Template && LastStep(other.Landing) == LastStep(own.Landing)
			return isRival && other.At.File == own.At.File && other.At.Offset < own.At.Offset
		})
	})
}
