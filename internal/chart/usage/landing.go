package usage

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/customkind"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// A Form says what part of a field a value makes.
type Form uint8

// The forms.
const (
	// Scalar is the whole of a scalar, as in "replicas: {{ .n }}".
	Scalar Form = iota
	// Structure is YAML or JSON made from the value, as by toYaml.
	Structure
	// Source is a string that is written on lines of its own, to be read as YAML.
	Source
	// Fragment is part of a longer string or key, or of a block scalar.
	Fragment
	// Name is the whole of a key. The landing's Path then ends in "*".
	Name
)

// String returns the form's name in lower case.
func (f Form) String() string {
	return [...]string{"scalar", "structure", "source", "fragment", "name"}[f]
}

// A Landing is the field of a rendered object that a value is written to.
type Landing struct {
	// APIVersion and Kind are empty where the template does not spell them out.
	APIVersion, Kind string
	// Path is the way down the object. An item is a data.Each, and a computed key has the name "*".
	Path data.Path
	// Type is the field's Go type, pointer included, or nil if the kind is neither
	// built in nor known to customkind, or has no such field. Owner is the struct that
	// has the field, or nil if the last step is an item or a map's key.
	Type, Owner reflect.Type
	// Varies means that the object may be of another kind, in which the field has another type.
	Varies bool

	Form   Form
	Quoted bool     // written inside quotes or a block scalar
	Via    []string // the functions that changed the value on its way, such as "tpl" or "b64enc"
	// After is the template's own text between the value and the one before it, in a Fragment of a one-line scalar.
	After string
	// OrSecret means that the field is a variable's value, which another branch takes from a Secret.
	OrSecret bool

	// Partial means that the chart adds to the same map or list, so the value
	// need not be complete. Beside lists the keys that its text writes there.
	Partial bool
	Beside  []string
	// Omitted lists the keys that are taken out of the value first.
	Omitted []string
}

// stepOf returns the step that leads to a node of the layout.
func stepOf(step string) data.Step {
	if step == itemStep {
		return data.Step{Kind: data.Each}
	}
	return data.Step{Name: step}
}

// Verbatim reports whether the value becomes the field as it is, so that the
// field's type says what the value should be. A value that passes through tpl
// counts, though it may also be a string that holds a template.
func (l *Landing) Verbatim() bool {
	return (l.Form == Scalar || l.Form == Structure) && !slices.ContainsFunc(l.Via, func(function string) bool {
		return !slices.Contains([]string{"tpl", "deepCopy", "toString", "int", "int64", "trim", "trimSuffix", "trunc"}, function)
	})
}

// Target returns the type that the value has to have, or nil if the landing
// does not tell. In quotes any scalar makes a string, so there only an enum or
// a quantity does.
func (l *Landing) Target() reflect.Type {
	if l.Type == nil || l.Varies || !l.Verbatim() {
		return nil
	}
	target := l.Type
	if target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	takes := kubetypes.JSONTypes(target)
	switch {
	case takes == nil:
		return nil
	case l.Form == Structure:
		return target
	case takes[0] == "array" || takes[0] == "object":
		return nil
	case l.Quoted && kubetypes.Enum(target) == nil && kubefield.FormOf(target) != kubefield.Quantity:
		return nil
	}
	return target
}

// Custom returns what is known of the field if it is a custom resource's, or else nil.
func (l *Landing) Custom() *customkind.Schema {
	if kind := customkind.Lookup(l.APIVersion, l.Kind); kind != nil {
		return kind.Schema().At(l.Path...)
	}
	return nil
}

// ZeroMatters reports whether 0 or false in the field means something else than leaving it out.
func (l *Landing) ZeroMatters() bool {
	if l.Type == nil || len(l.Path) == 0 {
		return false
	}
	name := l.Path[len(l.Path)-1].Name
	if field := l.Custom(); field != nil {
		takesZero := field.Takes(0.0) && !customkind.RefusesZero(l.Kind, name)
		if field.ZeroMatters || !takesZero {
			return takesZero
		}
	}
	return kubefield.Named(name).ZeroMatters
}

// land notes where the slots of a rendered file are written.
func (e *evaluator) land(out text) {
	if !e.lands {
		out.eachSlot(func(s slot) { e.printed(s, s.term, nil) })
		return
	}
	for _, p := range layOut(out) {
		e.printed(p.slot, p.slot.term, p.landing())
	}
}

func (p *placement) landing() *Landing {
	if p.node == nil {
		return nil
	}
	l := &Landing{Form: p.form, Quoted: p.quoted, After: p.after}
	object := p.node
	for ; object.parent != nil && !object.isListItem(); object = object.parent {
		l.Path = append(l.Path, stepOf(object.step))
	}
	slices.Reverse(l.Path)
	if p.form == Structure || p.form == Source {
		l.Beside = slices.Sorted(maps.Keys(p.node.keys))
		l.Partial = len(l.Beside) > 0 || p.node.writes > 1
	}
	l.OrSecret = p.node.step == "value" && p.node.parent.readsSecret()
	kinds := object.wordsAt("kind")
	workloads := []string{"Deployment", "StatefulSet", "DaemonSet"}
	if len(kinds) > 0 && object.keys["kind"].computed && slices.Contains(workloads, kinds[0]) {
		kinds = slices.Concat(kinds, workloads)
	}
	l.identify(object.wordsAt("apiVersion"), kinds)
	return l
}

// readsSecret reports whether n is a variable that some branch takes from a Secret.
func (n *node) readsSecret() bool {
	ways := []*node{n}
	if n.twins != nil {
		ways = *n.twins
	}
	return slices.ContainsFunc(ways, func(way *node) bool {
		from := way.keys["valueFrom"]
		return from != nil && from.keys["secretKeyRef"] != nil
	})
}

// isListItem reports whether n is an object among the items of a v1 List.
func (n *node) isListItem() bool {
	return n.step == itemStep && n.parent.step == "items" && n.parent.parent.parent == nil && n.keys["kind"] != nil
}

func (n *node) wordsAt(key string) []string {
	if n.keys[key] == nil {
		return nil
	}
	return n.keys[key].words
}

// identify picks, of the kinds and versions that an object may have, one that has the field.
func (l *Landing) identify(versions, kinds []string) {
	var candidates []kube.API
	for _, kind := range kinds {
		for _, version := range versions {
			api, _ := kube.Lookup(version, kind)
			api.APIVersion, api.Kind = version, kind
			candidates = append(candidates, api)
		}
		if len(versions) == 0 {
			served := kube.Served(kube.Default)
			api := kube.API{Kind: kind}
			if i := slices.IndexFunc(served, func(api kube.API) bool { return api.Kind == kind }); i >= 0 {
				api = served[i]
			} else {
				api.APIVersion = customkind.PreferredVersion(kind)
			}
			candidates = append(candidates, api)
		}
	}
	slices.SortStableFunc(candidates, func(a, b kube.API) int { return min(int(a.Removed), 1) - min(int(b.Removed), 1) })
	for i, api := range candidates {
		owner, field := resolve(typeOf(api), l.Path)
		if i == 0 || field != nil {
			l.APIVersion, l.Kind, l.Owner, l.Type = api.APIVersion, api.Kind, owner, field
		}
		if field != nil {
			l.Varies = slices.ContainsFunc(candidates[i+1:], func(other kube.API) bool {
				_, rival := resolve(typeOf(other), l.Path)
				return other.Kind != api.Kind && rival != nil && rival != field
			})
			return
		}
	}
	// Every object has the same metadata, whatever its kind.
	if len(l.Path) > 0 && l.Path[0].Name == "metadata" {
		anyObject, _ := kube.TypeOf("v1", "ConfigMap")
		l.Owner, l.Type = resolve(anyObject, l.Path)
	}
}

func typeOf(api kube.API) reflect.Type {
	if kind := customkind.Lookup(api.APIVersion, api.Kind); kind != nil {
		return kind.Schema().GoType()
	}
	return api.Type
}

func resolve(t reflect.Type, path data.Path) (owner, field reflect.Type) {
	for _, step := range path {
		owner, t = Descend(t, step)
	}
	return owner, t
}

// Descend returns the type one step beneath t, and the struct that has it if
// the step is a JSON field's name. A data.Each leads to an item, and any
// other to a map's entry. Both results are nil if t is, or has no such part.
func Descend(t reflect.Type, step data.Step) (owner, field reflect.Type) {
	if t == nil {
		return nil, nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		return Descend(t.Elem(), step)
	case reflect.Slice, reflect.Map:
		if (step.Kind == data.Each) == (t.Kind() == reflect.Slice) {
			return nil, t.Elem()
		}
	case reflect.Struct:
		if f, ok := jsonfield.Of(t)[step.Name]; ok && step.Kind == data.Field {
			return t, f.Type
		}
	}
	return nil, nil
}

// beneath returns the landing of a part of what lands at l.
func (l *Landing) beneath(step data.Step) *Landing {
	if l == nil || l.Form != Structure {
		return l
	}
	part := &Landing{APIVersion: l.APIVersion, Kind: l.Kind, Path: l.Path.With(step), Form: Structure, Varies: l.Varies}
	part.Owner, part.Type = Descend(l.Type, step)
	return part
}

// shared returns l for one of several things that land there together.
func (l *Landing) shared(beside []string) *Landing {
	if l == nil || l.Form != Structure {
		return l
	}
	part := *l
	part.Partial, part.Beside = true, slices.Concat(l.Beside, beside)
	return &part
}

// printed notes the landing of every value in a term that a slot prints.
func (e *evaluator) printed(s slot, t term, l *Landing) {
	seen := map[term]bool{}
	var walk func(t term, l *Landing, guard *Cond)
	walk = func(t term, l *Landing, guard *Cond) {
		switch t := t.(type) {
		case ref:
			use := Use{How: Printed, At: s.at, Template: e.template, Guard: guard}
			if l != nil {
				own := *l
				own.Via, own.Omitted = t.via, t.omitted
				use.Landing = &own
			}
			t.value.Uses = append(t.value.Uses, use)
		case choice:
			for _, o := range t.options {
				walk(o.term, l, and(guard, o.when))
			}
		case text:
			if l != nil {
				inText := *l
				inText.Form, inText.Quoted = Fragment, true
				l = &inText
			}
			t.eachSlot(func(inner slot) { walk(inner.term, l, inner.guard) })
		case *dict:
			if seen[t] {
				return
			}
			seen[t] = true
			for _, name := range t.names() {
				walk(t.fields[name], l.beneath(data.Step{Name: name}), guard)
			}
			for _, other := range t.merged {
				walk(other, l.shared(t.names()), guard)
			}
		case *list:
			if seen[t] {
				return
			}
			seen[t] = true
			for _, item := range t.items {
				walk(item.term, l.beneath(data.Step{Kind: data.Each}), and(guard, item.when))
			}
			for _, other := range t.joined {
				walk(other, l.shared(nil), guard)
			}
		}
	}
	walk(t, l, s.guard)
}
