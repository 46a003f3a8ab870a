package usage

import (
	"iter"
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/data"
)

// A Value is one place in the values that templates reach, with all they do
// to it. Keys that only values.yaml knows have no Value.
type Value struct {
	Parent *Value    // nil at the top
	Step   data.Step // the step from Parent

	Fields map[string]*Value // the keys read by name
	Elem   *Value            // any item or entry; nil if none is read
	Key    *Value            // the keys of a map; nil if they are not read

	// Default is what the charts' values.yaml files give, and Declared whether
	// they have the key at all. For an Elem it is the first item or entry.
	Default  any
	Declared bool
	// Subchart marks the key that holds a subchart's values.
	Subchart bool
	// Underlay is a key beneath this one, such as a library's, whose values the templates merge in as defaults.
	Underlay *Value

	// Uses are in the order of the templates. A helper's are repeated for each
	// place that includes it, since guard and landing differ.
	Uses []Use

	truthy *Cond
}

// Path returns the way from the top of the root chart's values to v. A subchart's
// values lie under its name or alias, and globals under "global".
func (v *Value) Path() data.Path {
	if v.Parent == nil {
		return nil
	}
	return append(v.Parent.Path(), v.Step)
}

// String returns the path of v.
func (v *Value) String() string { return v.Path().String() }

// Children returns the fields in the order of their names, then Elem, then Key.
func (v *Value) Children() []*Value {
	children := make([]*Value, 0, len(v.Fields)+2)
	for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
		children = append(children, v.Fields[name])
	}
	for _, child := range []*Value{v.Elem, v.Key} {
		if child != nil {
			children = append(children, child)
		}
	}
	return children
}

// All yields v and all that lies under it, parents first.
func (v *Value) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) { v.walk(yield) }
}

func (v *Value) walk(yield func(*Value) bool) bool {
	if !yield(v) {
		return false
	}
	for _, child := range v.Children() {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Under reports whether v is other or lies beneath it.
func (v *Value) Under(other *Value) bool {
	for ; v != nil; v = v.Parent {
		if v == other {
			return true
		}
	}
	return false
}

// Has reports whether v itself is used in any of the given ways.
func (v *Value) Has(ways ...How) bool {
	return slices.ContainsFunc(v.Uses, func(u Use) bool { return slices.Contains(ways, u.How) })
}

// Whole reports whether v is passed on in one piece, or out of the analysis's
// sight, so that any key beneath it may matter though no template names it.
func (v *Value) Whole() bool {
	return v.Has(Printed, Encoded, Templated, Lost)
}

// Reads reports whether templates may depend on the value that the keys lead
// to from v. Where the analysis lost track, the answer is yes.
func (v *Value) Reads(keys ...string) bool {
	if len(keys) == 0 || v.Whole() {
		return true
	}
	if field := v.Fields[keys[0]]; field != nil && field.Reads(keys[1:]...) {
		return true
	}
	if v.Elem != nil && v.Elem.Reads(keys[1:]...) {
		return true
	}
	return len(keys) == 1 && (v.Key != nil || v.Has(Ranged))
}

// Landings returns the places where v is written, in the order of Uses.
func (v *Value) Landings() []*Landing {
	var landings []*Landing
	for _, use := range v.Uses {
		if use.Landing != nil {
			landings = append(landings, use.Landing)
		}
	}
	return landings
}

// Implied returns the shape that the templates imply, whatever the default is. A ranged value is a map if its keys
// are written or handled as strings, and otherwise a list. Where a value lands is not consulted.
func (v *Value) Implied() data.Shape {
	if len(v.Fields) > 0 {
		return data.Object
	}
	for _, use := range v.Uses {
		if use.Wants != data.Unknown {
			return use.Wants
		}
	}
	if v.Key != nil && v.Key.Implied() != data.Number && slices.ContainsFunc(v.Key.Uses, namesEntry) {
		return data.Object
	}
	if v.Elem != nil || v.Has(Ranged) {
		return data.Array
	}
	for _, use := range v.Uses {
		if use.Const != nil && (use.How == Compared || use.How == Defaulted) {
			return data.ShapeOf(use.Const)
		}
	}
	return data.Unknown
}

// namesEntry reports whether a use of a range's first variable makes sense only
// for a map's key. An index, too, may be part of a longer name.
func namesEntry(use Use) bool {
	return use.Wants == data.String || data.ShapeOf(use.Const) == data.String || use.Landing != nil && use.Landing.Form != Fragment
}

func (v *Value) field(name string) *Value {
	if v.Fields[name] == nil {
		if v.Fields == nil {
			v.Fields = map[string]*Value{}
		}
		child := &Value{Parent: v, Step: data.Step{Name: name}}
		defaults, _ := v.Default.(map[string]any)
		child.Default, child.Declared = defaults[name]
		v.Fields[name] = child
	}
	return v.Fields[name]
}

func (v *Value) elem() *Value {
	if v.Elem == nil {
		v.Elem = &Value{Parent: v, Step: data.Step{Kind: data.Each}}
		for _, first := range data.Children(v.Default) {
			v.Elem.Default, v.Elem.Declared = first, true
			break
		}
	}
	return v.Elem
}

func (v *Value) key() *Value {
	if v.Key == nil {
		v.Key = &Value{Parent: v, Step: data.Step{Kind: data.Keys}}
	}
	return v.Key
}

// defaults returns every default of v: one for each item of the lists above it.
func (v *Value) defaults() []any {
	if v.Parent == nil {
		return []any{v.Default}
	}
	var found []any
	for _, above := range v.Parent.defaults() {
		if v.Step.Kind == data.Each {
			for _, member := range data.Children(above) {
				found = append(found, member)
			}
		} else if entries, ok := above.(map[string]any); ok && v.Step.Kind == data.Field {
			found = append(found, entries[v.Step.Name])
		}
	}
	return found
}
