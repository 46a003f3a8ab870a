package importer

import (
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// kubernetesObject returns the type of a map that becomes a Kubernetes struct or map.
func (im *importer) kubernetesObject(p *place, e *evidence, target reflect.Type) *goType {
	if target.Kind() == reflect.Map {
		return im.kubernetesMap(p, e, target)
	}
	// The chart's own keys, such as "enabled", stand beside those of Kubernetes.
	extra := slices.DeleteFunc(p.keys(), func(key string) bool {
		if _, inner := usage.Descend(target, data.Step{Name: key}); inner != nil {
			return !e.omits(key) || !p.names(key)
		}
		return !p.key(key).isSetOrRead() && !e.omits(key)
	})
	t := &goType{}
	if len(extra) > 0 {
		t = im.structOf(p.withoutPassing(), extra)
	}
	t.base = target
	return t.flag(flagPartial, isCompleted(p, e, target))
}

// customObject returns the type of a map that becomes a struct of a custom resource. The keys that the chart shows
// get the types of their fields. It stays open, because other versions of the CRD have other fields.
func (im *importer) customObject(p *place, target reflect.Type) *goType {
	keys := slices.DeleteFunc(p.keys(), func(key string) bool {
		_, field := usage.Descend(target, data.Step{Name: key})
		return field == nil && !p.key(key).isSetOrRead()
	})
	if !slices.ContainsFunc(keys, isSpellable) {
		return loosest(data.Object, doubtCustom)
	}
	own := *p
	own.becomes = target
	return im.structOf(&own, keys).leaveOpen(doubtCustom)
}

func (im *importer) kubernetesMap(p *place, e *evidence, target reflect.Type) *goType {
	own := p.withoutPassing()
	extra := slices.DeleteFunc(p.keys(), func(key string) bool {
		inner := gather(p.key(key))
		return !p.names(key) || !e.omits(key) && !(inner.known()|inner.blank|inner.targetShapes()).Has(data.Collections)
	})
	if len(extra) > 0 {
		return im.structOf(own, extra).leaveOpen("its other keys land in " + spell(target))
	}
	if kubetypes.Owns(target) {
		return &goType{base: target}
	}
	entries := own.members(data.Object)
	entries.within = target.Elem()
	t := collectionOf(reflect.Map, im.typeOf(entries))
	limitLabels(p, e, t)
	return t
}

// examplesDisagree reports whether a value with no default is documented with
// several keys, of which its landing has none. A wrong nindent does that.
func examplesDisagree(p *place, e *evidence, target reflect.Type) bool {
	keys := slices.DeleteFunc(p.keys(), p.names)
	return e.given == 0 && len(keys) > 1 && !slices.ContainsFunc(keys, func(key string) bool {
		_, inner := usage.Descend(target, data.Step{Name: key})
		return inner != nil
	})
}

// withoutPassing returns the place as the keys that are kept out of its landing see it.
func (p *place) withoutPassing() *place {
	own := *p
	own.passedOn, own.uses = false, nil
	for _, v := range p.uses {
		own.uses = append(own.uses, &usage.Value{Parent: v.Parent, Step: v.Step, Fields: v.Fields, Elem: v.Elem})
	}
	return &own
}

// omits reports whether a key is taken out of the value wherever it lands.
func (e *evidence) omits(key string) bool {
	return len(e.landings) > 0 && !slices.ContainsFunc(e.landings, func(l *usage.Landing) bool { return !slices.Contains(l.Omitted, key) })
}

// isCompleted reports whether the chart may supply what Kubernetes requires of a struct.
func isCompleted(p *place, e *evidence, target reflect.Type) bool {
	assigned := false
	for _, v := range p.uses {
		for inner := range v.All() {
			assigned = assigned || inner.Has(usage.Assigned)
		}
	}
	if assigned || p.merged || p.has(usage.Merged) {
		return requiresAnything(target, 0)
	}
	return len(kubetypes.Required(target)) > 0 &&
		slices.ContainsFunc(e.landings, func(l *usage.Landing) bool { return l.Partial || len(l.Omitted) > 0 })
}

// requiresAnything reports whether a struct, or one that merging reaches within it, has a required field.
func requiresAnything(t reflect.Type, depth int) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || !kubetypes.Owns(t) || depth > 8 {
		return false
	}
	for f := range t.Fields() {
		if f.IsExported() && requiresAnything(f.Type, depth+1) {
			return true
		}
	}
	return len(kubetypes.Required(t)) > 0
}

// excludeRivals lets a struct set only one of the two bounds of a disruption
// budget, unless the templates choose between them or a default sets one.
func excludeRivals(p *place, t *goType) {
	bound := func(path string) *field {
		lands := func(u usage.Use) bool {
			return u.Landing != nil && u.Landing.Kind == "PodDisruptionBudget" && u.Landing.Path.String() == path
		}
		for _, f := range t.fields {
			if child := p.key(f.key); child.fallback == nil && child.anyUse(lands) {
				return f
			}
		}
		return nil
	}
	least, most := bound("spec.minAvailable"), bound("spec.maxUnavailable")
	if least == nil || most == nil || least == most {
		return
	}
	both := slices.Concat(p.key(least.key).uses, p.key(most.key).uses)
	for _, v := range both {
		if slices.ContainsFunc(v.Uses, func(u usage.Use) bool { return u.How == usage.Printed && denies(u.Guard, both, false) }) {
			return
		}
	}
	least.typ.limit("excludes", most.key)
}

// denies reports whether a condition may hold only because one of the values is not set.
func denies(c *usage.Cond, values []*usage.Value, negated bool) bool {
	switch {
	case c == nil:
		return false
	case c.Op == usage.Not:
		return denies(c.X, values, !negated)
	case c.Op == usage.And || c.Op == usage.Or:
		return denies(c.X, values, negated) || denies(c.Y, values, negated)
	}
	mentions := slices.ContainsFunc(c.Values(), func(v *usage.Value) bool { return slices.Contains(values, v) })
	return mentions && (negated || c.Op == usage.Opaque)
}
