package strength

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// A key is a place in the values that templates read, with what the chart shows of its type.
type key struct {
	// path has a data.Each for the items of a list and the entries of a map.
	path data.Path
	// value is what templates do with the key. It is blank for one that they only pass on within another.
	value *usage.Value
	// read is where a template first reads the key, or something that holds it or that it holds.
	read usage.Use
	// own are the values that the chart's own files give it, and targets the Kubernetes fields that it becomes.
	own     []any
	targets []reflect.Type
	parent  *key
}

// below lists the keys beneath k, parents first: those that templates name, and those of the chart's own values
// that reach a field of a Kubernetes struct within a value that is passed on whole.
func (k *key) below() []*key {
	names := slices.Collect(maps.Keys(k.value.Fields))
	for _, own := range k.own {
		entries, _ := own.(map[string]any)
		for name := range entries {
			if k.targetsAt(data.Step{Name: name}, true) != nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	var children []*key
	for _, name := range slices.Compact(names) {
		children = append(children, k.child(data.Step{Name: name}, k.value.Fields[name]))
	}
	if k.value.Elem != nil {
		children = append(children, k.child(data.Step{Kind: data.Each}, k.value.Elem))
	}
	var all []*key
	for _, child := range children {
		if child.read.At.File != "" {
			all = append(append(all, child), child.below()...)
		}
	}
	return all
}

func (k *key) child(step data.Step, value *usage.Value) *key {
	child := &key{path: k.path.With(step), value: value, parent: k, targets: k.targetsAt(step, false)}
	if value == nil {
		child.value, child.read = &usage.Value{}, k.read
	} else {
		child.read = firstRead(value)
	}
	for _, landing := range child.value.Landings() {
		if target := landing.Target(); target != nil {
			child.targets = append(child.targets, target)
		}
	}
	for _, own := range k.own {
		if step.Kind == data.Each {
			child.own = append(child.own, k.members(own)...)
		} else if value, isSet := data.Get(own, step.Name); isSet {
			child.own = append(child.own, value)
		}
	}
	return child
}

// members returns the items of a list, or the entries of a map that templates do not name.
func (k *key) members(collection any) []any {
	members, _ := collection.([]any)
	entries, _ := collection.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if k.value.Fields[name] == nil {
			members = append(members, entries[name])
		}
	}
	return members
}

func (k *key) targetsAt(step data.Step, onlyFields bool) []reflect.Type {
	isOmitted := func(l *usage.Landing) bool { return slices.Contains(l.Omitted, step.Name) }
	if slices.ContainsFunc(k.value.Landings(), isOmitted) {
		return nil
	}
	var targets []reflect.Type
	for _, target := range k.targets {
		owner, field := usage.Descend(target, step)
		if owner == nil && onlyFields {
			continue
		}
		if field != nil && kubetypes.JSONTypes(field) != nil {
			targets = append(targets, field)
		}
	}
	return targets
}

// firstRead returns the zero Use for a key that templates only write, or that only import-values reads.
func firstRead(v *usage.Value) usage.Use {
	for inner := range v.All() {
		for _, use := range inner.Uses {
			if use.How != usage.Assigned && use.How != usage.Lost {
				return use
			}
		}
	}
	return usage.Use{}
}

// switches returns the values that meet the plain conditions under which the key is read, since a schema may
// rightly check a feature's keys only while it is on.
func (k *key) switches() map[string]any {
	values := map[string]any{}
	var meet func(c *usage.Cond)
	meet = func(c *usage.Cond) {
		switch {
		case c == nil:
		case c.Op == usage.And:
			meet(c.X)
			meet(c.Y)
		case c.Op == usage.Or:
			meet(c.X)
		case c.Op == usage.Truthy && c.Value.Default == false:
			values = data.Merge(values, setting(c.Value, true))
		case c.Op == usage.Not && c.X != nil && c.X.Op == usage.Truthy && c.X.Value.Default == true:
			values = data.Merge(values, setting(c.X.Value, false))
		case c.Op == usage.Equals && c.Const != nil:
			values = data.Merge(values, setting(c.Value, c.Const))
		}
	}
	meet(k.read.Guard)
	return values
}

// setting returns the values that set v, or none if v lies in a list or map.
func setting(v *usage.Value, value any) map[string]any {
	for ; v.Parent != nil; v = v.Parent {
		if v.Step.Kind != data.Field {
			return nil
		}
		value = map[string]any{v.Step.Name: value}
	}
	values, _ := value.(map[string]any)
	return values
}
