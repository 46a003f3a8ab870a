package jsonschema

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/data"
)

// A Role says when a node applies to a value. What a node holds or refers to has at best the role of that node.
type Role int

const (
	// Always is the role that $ref and allOf pass on.
	Always Role = iota
	// Alternative is that of a branch of anyOf or oneOf, or of a condition that has an else.
	Alternative
	// Exception is that of an if that has only an else. It shows values that pass without meeting the else.
	Exception
	// Conditional is that of a then without an else, and of a schema that depends on a key.
	// It is a rule between keys, and describes none of them.
	Conditional
)

// A Part is a node in its role.
type Part struct {
	*Node
	Role Role
}

// A View is the nodes that bear on one value, with references and combinators unfolded: each node once and in its
// strongest role, the outermost first. It is empty if the schema says nothing of the value.
type View []Part

// ViewOf returns the view of a value that all the nodes apply to. A node may be nil.
func ViewOf(nodes ...*Node) View {
	var v View
	v.add(Always, nodes...)
	return v
}

func (v *View) add(role Role, nodes ...*Node) {
	for _, n := range nodes {
		if n == nil {
			continue
		}
		switch i := slices.IndexFunc(*v, func(p Part) bool { return p.Node == n }); {
		case i < 0:
			*v = append(*v, Part{n, role})
		case role < (*v)[i].Role:
			(*v)[i].Role = role
		default:
			continue
		}
		v.add(role, slices.Concat(n.Targets, n.AllOf)...)
		v.add(max(role, Alternative), slices.Concat(n.AnyOf, n.OneOf)...)
		switch {
		case n.Else == nil:
			v.add(Conditional, n.Then)
		case n.Then == nil:
			v.add(max(role, Exception), n.If)
			v.add(max(role, Alternative), n.Else)
		default:
			v.add(max(role, Alternative), n.Then, n.Else)
		}
		for _, key := range slices.Sorted(maps.Keys(n.DependentSchemas)) {
			v.add(Conditional, n.DependentSchemas[key])
		}
	}
}

// Only returns the parts that have one of the roles.
func (v View) Only(roles ...Role) View {
	return slices.DeleteFunc(slices.Clone(v), func(p Part) bool { return !slices.Contains(roles, p.Role) })
}

// Described returns the parts that say what the value is, without exceptions and rules.
func (v View) Described() View { return v.Only(Always, Alternative) }

// Any reports whether some part meets a test.
func (v View) Any(test func(*Node) bool) bool {
	return slices.ContainsFunc(v, func(p Part) bool { return test(p.Node) })
}

// Below returns the view of what pick finds in each part, which may be nil.
func (v View) Below(pick func(*Node) *Node) View {
	var below View
	for _, p := range v {
		below.add(p.Role, pick(p.Node))
	}
	return below
}

// Named returns the view of a key as far as it is declared by name.
func (v View) Named(key string) View {
	return v.Below(func(n *Node) *Node { return n.Properties[key] })
}

// Entries returns what is said of the keys that have no name or pattern, unless that is only true or false.
func (v View) Entries() View {
	return v.Below(func(n *Node) *Node {
		if n.AdditionalProperties == nil || n.AdditionalProperties.IsBoolean {
			return nil
		}
		return n.AdditionalProperties
	})
}

// Key returns all that applies to the value of a key: by its name, by a pattern or as one of the others.
func (v View) Key(key string) View {
	isEvaluated := v.Any(func(n *Node) bool { return len(n.Declaring(key)) > 0 || n.AdditionalProperties != nil })
	var below View
	for _, p := range v {
		switch declaring := p.Declaring(key); {
		case p.PropertyNames != nil && !p.PropertyNames.Accepts(key):
			refusal := emptyNode()
			refusal.Pointer, refusal.IsBoolean, refusal.Refuses = p.PropertyNames.Pointer, true, true
			below.add(p.Role, refusal)
		case len(declaring) > 0:
			below.add(p.Role, declaring...)
		case isEvaluated:
			below.add(p.Role, p.AdditionalProperties)
		default:
			below.add(p.Role, p.UnevaluatedProperties)
		}
	}
	return below
}

// Declaring returns the schemas that a node has for a key by its name or by a pattern.
func (n *Node) Declaring(key string) []*Node {
	var nodes []*Node
	if named := n.Properties[key]; named != nil {
		nodes = append(nodes, named)
	}
	for _, pattern := range n.PatternProperties {
		if pattern.Keys.MatchString(key) {
			nodes = append(nodes, pattern.Node)
		}
	}
	return nodes
}

// Item returns the view of one item of a list.
func (v View) Item(index int) View {
	return v.Below(func(n *Node) *Node {
		if index < len(n.Tuple) {
			return n.Tuple[index]
		}
		return n.Items
	})
}

// Items returns the view of the items that follow any tuple, which in most lists are all.
func (v View) Items() View { return v.Below(func(n *Node) *Node { return n.Items }) }

// Keys returns the keys that are declared by name, in the order of the file.
func (v View) Keys() []string { return v.distinct(func(n *Node) []string { return n.Keys }) }

// Types returns the JSON types that some part names, in the order of the file.
func (v View) Types() []string { return v.distinct(func(n *Node) []string { return n.Types }) }

func (v View) distinct(pick func(*Node) []string) []string {
	var names []string
	seen := map[string]bool{}
	for _, p := range v {
		for _, name := range pick(p.Node) {
			if !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	return names
}

// Choices returns the values of enums and constants. A constant that puts a rule into words is none.
func (v View) Choices() []any {
	var values []any
	for _, p := range v {
		values = append(values, p.Enum...)
		if p.Role != Conditional || p.Comment == "" {
			values = append(values, p.Const...)
		}
	}
	return values
}

// RefusesAll reports whether the schema false always applies, as it does to an unknown key of a closed object.
func (v View) RefusesAll() bool {
	return slices.ContainsFunc(v, func(p Part) bool { return p.Role == Always && p.Refuses })
}

// MayBe reports whether no part that always applies rules out a shape.
func (v View) MayBe(shape data.Shape) bool {
	return !slices.ContainsFunc(v, func(p Part) bool { return p.Role == Always && !p.MayBe(shape) })
}

// MayBe reports whether the node's own type allows a shape. A Number may be an integer.
func (n *Node) MayBe(shape data.Shape) bool {
	if shape.Has(data.Integer | data.Number) {
		shape |= data.Integer | data.Number
	}
	if len(n.Types) == 0 {
		return !n.Refuses
	}
	return data.ShapeNamed(n.Types...).Has(shape)
}

// IsClosed reports whether some part refuses the keys that it has no name or pattern for.
func (v View) IsClosed() bool {
	return v.Any(func(n *Node) bool { return n.AdditionalProperties != nil && n.AdditionalProperties.Refuses })
}

// Declares reports whether some part has a name or a pattern for a key.
func (v View) Declares(key string) bool {
	return v.Any(func(n *Node) bool { return len(n.Declaring(key)) > 0 })
}

// Equal reports whether two views hold equal nodes in the same roles.
func (v View) Equal(other View) bool {
	return slices.EqualFunc(v, other, func(a, b Part) bool { return a.Role == b.Role && a.Equal(b.Node) })
}
