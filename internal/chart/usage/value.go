package usage

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A StepKind says how a [Step] leads into a value.
type StepKind uint8

// The kinds of step.
const (
	// Field leads to one named key.
	Field StepKind = iota
	// Each leads to every item of a list or every entry of a map. Templates
	// range over both in the same words; [Value.Shape] tells them apart.
	Each
	// Key leads to the keys of a map, or the indices of a list.
	Key
)

// A Step is one move down the values.
type Step struct {
	Kind StepKind
	Name string // set for a Field
}

// A Path leads from the top of the root chart's values to one value. A
// subchart's values lie under its name or alias, and globals under "global".
type Path []Step

// String returns the path as in "ingress.hosts[].paths". A map's keys are "{}".
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Each:
			b.WriteString("[]")
		case step.Kind == Key:
			b.WriteString("{}")
		case step.Name == "" || strings.ContainsAny(step.Name, ".[]{} "):
			b.WriteString("[" + strconv.Quote(step.Name) + "]")
		case i > 0:
			b.WriteString("." + step.Name)
		default:
			b.WriteString(step.Name)
		}
	}
	return b.String()
}

// A Value is one place in the values that templates reach, with all they do
// to it. Keys that only values.yaml knows have no Value.
type Value struct {
	Parent *Value // nil at the top
	Step   Step   // the step from Parent

	Fields map[string]*Value // the keys read by name
	Elem   *Value            // any item or entry; nil if none is read
	Key    *Value            // the keys of a map; nil if they are not read

	// Default is what the charts' values.yaml files give, and Declared whether
	// they have the key at all. For an Elem it is the first item or entry.
	Default  any
	Declared bool
	// Subchart marks the key that holds a subchart's values.
	Subchart bool

	// Uses are in the order of the templates. A helper's are repeated for each
	// place that includes it, since guard and landing differ.
	Uses []Use

	truthy *Cond
}

// Path returns the way from the top to v.
func (v *Value) Path() Path {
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

// A Shape is the JSON type of a value.
type Shape uint8

// The shapes. Unknown is also the shape of null.
const (
	Unknown Shape = iota
	Bool
	Number
	String
	List
	Map
)

// String returns the shape's name.
func (s Shape) String() string {
	return [...]string{"unknown", "bool", "number", "string", "list", "map"}[s]
}

// ShapeOf returns the shape of a decoded YAML or JSON value.
func ShapeOf(data any) Shape {
	switch data.(type) {
	case bool:
		return Bool
	case int, int64, float64:
		return Number
	case string:
		return String
	case []any:
		return List
	case map[string]any:
		return Map
	}
	return Unknown
}

// Shape returns the shape of the default or, without one, the shape that the
// templates imply. A ranged value is a map if its keys are written or handled
// as strings, and otherwise a list. Where a value lands is not consulted.
func (v *Value) Shape() Shape {
	if shape := ShapeOf(v.Default); shape != Unknown {
		return shape
	}
	return v.Implied()
}

// Implied returns the shape that the templates imply, whatever the default is.
func (v *Value) Implied() Shape {
	if len(v.Fields) > 0 {
		return Map
	}
	for _, use := range v.Uses {
		if use.Wants != Unknown {
			return use.Wants
		}
	}
	if v.Key != nil && v.Key.Implied() != Number && slices.ContainsFunc(v.Key.Uses, namesEntry) {
		return Map
	}
	if v.Elem != nil || v.Has(Ranged) {
		return List
	}
	for _, use := range v.Uses {
		if shape := ShapeOf(use.Const); shape != Unknown && (use.How == Compared || use.How == Defaulted) {
			return shape
		}
	}
	return Unknown
}

// namesEntry reports whether a use of a range's first variable makes sense only
// for a map's key. An index, too, may be part of a longer name.
func namesEntry(use Use) bool {
	return use.Wants == String || ShapeOf(use.Const) == String || use.Landing != nil && use.Landing.Form != Fragment
}

func (v *Value) field(name string) *Value {
	if v.Fields[name] == nil {
		if v.Fields == nil {
			v.Fields = map[string]*Value{}
		}
		child := &Value{Parent: v, Step: Step{Name: name}}
		defaults, _ := v.Default.(map[string]any)
		child.Default, child.Declared = defaults[name]
		v.Fields[name] = child
	}
	return v.Fields[name]
}

func (v *Value) elem() *Value {
	if v.Elem == nil {
		v.Elem = &Value{Parent: v, Step: Step{Kind: Each}}
		if members := members(v.Default); len(members) > 0 {
			v.Elem.Default, v.Elem.Declared = members[0], true
		}
	}
	return v.Elem
}

func (v *Value) key() *Value {
	if v.Key == nil {
		v.Key = &Value{Parent: v, Step: Step{Kind: Key}}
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
		if v.Step.Kind == Each {
			found = append(found, members(above)...)
		} else if entries, ok := above.(map[string]any); ok && v.Step.Kind == Field {
			found = append(found, entries[v.Step.Name])
		}
	}
	return found
}

// members returns the items of a list, or the entries of a map in key order.
func members(data any) []any {
	entries, ok := data.(map[string]any)
	if !ok {
		items, _ := data.([]any)
		return items
	}
	var sorted []any
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		sorted = append(sorted, entries[name])
	}
	return sorted
}
