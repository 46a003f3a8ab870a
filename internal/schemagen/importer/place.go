package importer

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
)

// A place is one key, or all the members of one list or map, with what is known of it.
type place struct {
	path data.Path
	// uses has several entries where templates reach a key both by name and in a loop.
	uses []*usage.Value
	// own is what values.yaml and the chart's tests set; examples, what comments suggest.
	own, examples []any
	fallback      any // the default
	doc           *valuesdoc.Key
	old           []oldSchema
	// within is the type that the place has as part of a value that lands in Kubernetes.
	within reflect.Type
	// becomes is the struct of a custom resource whose fields the keys of the place are.
	becomes reflect.Type
	// passedOn and merged say what happens to a value above this one.
	passedOn, merged bool
	// isEntry marks the place of all entries of a map.
	isEntry bool
}

// name returns the key or, for the members of a collection, the collection's key.
func (p *place) name() string { return lastName(p.path) }

func lastName(path data.Path) string {
	for _, step := range slices.Backward(path) {
		if step.Kind == data.Field {
			return step.Name
		}
	}
	return ""
}

func (p *place) isMember() bool { return len(p.path) > 0 && p.path[len(p.path)-1].Kind == data.Each }

// isInMember reports whether the place is a member of a list or map, or lies within one.
func (p *place) isInMember() bool {
	return slices.ContainsFunc(p.path, func(step data.Step) bool { return step.Kind == data.Each })
}

func (p *place) below(step data.Step) *place {
	return &place{
		path:     p.path.With(step),
		passedOn: p.isPassedOn(),
		merged:   p.merged || p.has(usage.Merged),
	}
}

// key returns the place of one key of a map.
func (p *place) key(name string) *place {
	child := p.below(data.Step{Name: name})
	_, child.within = usage.Descend(p.becomes, data.Step{Name: name})
	child.own, child.examples = valuesAt(p.own, name), valuesAt(p.examples, name)
	defaults, _ := p.fallback.(map[string]any)
	child.fallback = defaults[name]
	if child.doc = p.doc.Key(name); child.doc != nil {
		child.examples = append(child.examples, child.doc.Examples...)
	}
	for _, v := range p.uses {
		if v.Fields[name] != nil {
			child.uses = append(child.uses, v.Fields[name])
		}
		if v.Elem != nil && (v.Parent != nil || mayBeSection(v.Elem, child.fallback, v.Fields[name])) {
			child.uses = append(child.uses, v.Elem)
		}
	}
	for _, old := range p.old {
		child.old = append(child.old, old.key(name)...)
	}
	return child
}

// mayBeSection reports whether a top-level key may be what a template looks up
// under a computed name. Nobody means all of them by that.
func mayBeSection(computed *usage.Value, fallback any, named *usage.Value) bool {
	defaults, _ := fallback.(map[string]any)
	shared := 0
	for name := range computed.Fields {
		if _, ok := defaults[name]; ok {
			shared++
		}
	}
	return named == nil || 2*shared > len(computed.Fields)
}

func valuesAt(values []any, key string) []any {
	var found []any
	for _, value := range values {
		if entries, ok := value.(map[string]any); ok && entries[key] != nil {
			found = append(found, entries[key])
		}
	}
	return found
}

// members returns the place of all items of a list, or of all entries of a map.
func (p *place) members(of data.Shape) *place {
	all := p.below(data.Step{Kind: data.Each})
	all.isEntry = of == data.Object
	all.own, all.examples = membersOf(p.own, of), membersOf(p.examples, of)
	for _, v := range p.uses {
		if v.Elem != nil {
			all.uses = append(all.uses, v.Elem)
		}
		if of == data.Object {
			for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
				all.uses = append(all.uses, v.Fields[name])
			}
		}
	}
	switch {
	case p.doc == nil:
	case of == data.Array:
		all.doc = p.doc.Items
	default:
		// The first entry stands for the others.
		for _, entry := range slices.Backward(p.doc.Keys) {
			all.doc = &valuesdoc.Key{Keys: entry.Keys, Items: entry.Items}
			all.examples = append(all.examples, entry.Examples...)
		}
	}
	for _, old := range p.old {
		all.old = append(all.old, old.members(of)...)
	}
	return all
}

// without returns the place of a map as if it did not have these keys.
func (p *place) without(keys []string) *place {
	rest := *p
	rest.uses, rest.own, rest.examples = nil, withoutKeys(p.own, keys), withoutKeys(p.examples, keys)
	for _, v := range p.uses {
		rest.uses = append(rest.uses, &usage.Value{Parent: v.Parent, Step: v.Step, Elem: v.Elem, Uses: v.Uses})
	}
	if p.doc != nil {
		isNamed := func(key *valuesdoc.Key) bool { return slices.Contains(keys, key.Name) }
		rest.doc = &valuesdoc.Key{Keys: slices.DeleteFunc(slices.Clone(p.doc.Keys), isNamed)}
	}
	return &rest
}

func withoutKeys(values []any, keys []string) []any {
	var found []any
	for _, value := range values {
		if entries, ok := value.(map[string]any); ok {
			entries = maps.Clone(entries)
			maps.DeleteFunc(entries, func(key string, _ any) bool { return slices.Contains(keys, key) })
			found = append(found, entries)
		}
	}
	return found
}

func membersOf(values []any, of data.Shape) []any {
	var found []any
	for _, value := range values {
		for _, member := range data.Children(value) {
			if member != nil && data.ShapeOf(value) == of {
				found = append(found, member)
			}
		}
	}
	return found
}

// keys returns all that a map is known to have: those of values.yaml in its order, then the others as templates read them.
func (p *place) keys() []string {
	others := map[string]bool{}
	for _, value := range slices.Concat(p.own, p.examples) {
		entries, _ := value.(map[string]any)
		for name := range entries {
			others[name] = true
		}
	}
	for _, v := range p.uses {
		for name := range v.Fields {
			// A helper that may give no name makes a template look under "", which is nobody's key.
			if name != "" {
				others[name] = true
			}
		}
	}
	for _, old := range p.old {
		for _, name := range old.keys() {
			others[name] = true
		}
	}
	var keys []string
	if p.doc != nil {
		for _, key := range p.doc.Keys {
			// Helm reads a key such as 1.10 as "1.1".
			if others[key.Name] || key.Commented {
				keys = append(keys, key.Name)
				delete(others, key.Name)
			}
		}
	}
	rest := slices.Sorted(maps.Keys(others))
	slices.SortStableFunc(rest, func(a, b string) int {
		first, second := p.firstUse(a), p.firstUse(b)
		return cmp.Or(cmp.Compare(first.File, second.File), cmp.Compare(first.Offset, second.Offset))
	})
	return append(keys, rest...)
}

func (p *place) firstUse(key string) usage.Position {
	for _, v := range p.uses {
		if field := v.Fields[key]; field != nil && len(field.Uses) > 0 {
			return field.Uses[0].At
		}
	}
	return usage.Position{}
}

// names reports whether a template or the existing schema names a key of the map.
func (p *place) names(key string) bool {
	return slices.ContainsFunc(p.uses, func(v *usage.Value) bool { return v.Fields[key] != nil }) ||
		slices.ContainsFunc(p.old, func(old oldSchema) bool { return slices.Contains(old.keys(), key) })
}

// anyUse reports whether some use of the place passes a test.
func (p *place) anyUse(test func(usage.Use) bool) bool {
	return slices.ContainsFunc(p.uses, func(v *usage.Value) bool { return slices.ContainsFunc(v.Uses, test) })
}

func (p *place) has(ways ...usage.How) bool {
	return p.anyUse(func(u usage.Use) bool { return slices.Contains(ways, u.How) })
}

// passesThrough reports whether templates give the value to one of the functions.
func (p *place) passesThrough(functions ...string) bool {
	return p.anyUse(func(u usage.Use) bool { return slices.Contains(functions, u.Func) })
}

// isPassedOn reports whether the value, or one above it, goes somewhere in one piece.
func (p *place) isPassedOn() bool {
	return p.passedOn || p.anyUse(usage.Use.PassesOn)
}

// isIndexed reports whether templates reach members without naming them.
func (p *place) isIndexed() bool {
	return slices.ContainsFunc(p.uses, func(v *usage.Value) bool { return v.Elem != nil || v.Key != nil }) ||
		p.anyUse(func(u usage.Use) bool { return u.How == usage.Lost })
}

// isGuarded reports whether a template treats an empty value as none.
func (p *place) isGuarded() bool { return p.has(usage.Tested, usage.Defaulted) }

// comment returns the key's comment, or else its description in the existing schema.
func (p *place) comment() []string {
	if p.doc != nil && len(p.doc.Doc) > 0 {
		return p.doc.Doc
	}
	for _, old := range p.old {
		if old.Description != "" {
			return strings.Split(old.Description, "\n")
		}
	}
	return nil
}
