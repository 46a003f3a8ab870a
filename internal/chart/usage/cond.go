package usage

import (
	"fmt"
)

// An Op is the operator of a [Cond].
type Op uint8

// The operators.
const (
	Never   Op = iota // false
	Opaque            // cannot be told; it depends on Inputs
	Not               // X does not hold
	And               // X and Y hold
	Or                // X or Y holds
	Truthy            // Value is not empty, as "if" sees it
	Present           // Value's key is there and not null
	Equals            // Value is Const
	Greater           // Value, or its length, is greater than Const
	Matches           // Value is a string that contains Const
	IsKind            // Value has the Go kind Const: "string", "map", "slice", "bool", "float64"
	HasAPI            // .Capabilities.APIVersions has Const
	KubeIs            // the Kubernetes version meets the constraint Const
	Upgrade           // .Release.IsUpgrade
)

// A Cond is a condition on the values and the release. The nil Cond always
// holds. Conds share their parts and must not be changed. One about a value
// under an [Each] step speaks of the item that the loop is at.
type Cond struct {
	Op     Op
	X, Y   *Cond
	Value  *Value
	Const  any
	Inputs []*Value

	size int // operators beneath this one, were nothing shared
}

// maxCondSize keeps conditions that are built from shared parts cheap to walk.
const maxCondSize = 300

// Values returns the values that the condition depends on, in order, each once.
func (c *Cond) Values() []*Value {
	var values []*Value
	seen := map[*Value]bool{nil: true}
	add := func(v *Value) {
		if !seen[v] {
			values, seen[v] = append(values, v), true
		}
	}
	for _, atom := range c.Atoms() {
		add(atom.Value)
		for _, v := range atom.Inputs {
			add(v)
		}
	}
	return values
}

// Atoms returns the parts of the condition other than Not, And and Or.
func (c *Cond) Atoms() []*Cond { return c.appendAtoms(nil) }

func (c *Cond) appendAtoms(atoms []*Cond) []*Cond {
	switch {
	case c == nil:
		return atoms
	case c.Op == Not || c.Op == And || c.Op == Or:
		return c.Y.appendAtoms(c.X.appendAtoms(atoms))
	}
	return append(atoms, c)
}

// String returns the condition in words, as in `a.enabled and not (b = "x")`.
func (c *Cond) String() string {
	if c == nil {
		return "always"
	}
	switch c.Op {
	case Never:
		return "never"
	case Not:
		return "not " + c.X.operand(Not)
	case And:
		return c.X.operand(And) + " and " + c.Y.operand(And)
	case Or:
		return c.X.operand(Or) + " or " + c.Y.operand(Or)
	case Truthy:
		return c.Value.String()
	case Present:
		return c.Value.String() + " is set"
	case Equals:
		return fmt.Sprintf("%s = %#v", c.Value, c.Const)
	case Greater:
		return fmt.Sprintf("%s > %v", c.Value, c.Const)
	case Matches:
		return fmt.Sprintf("%s contains %q", c.Value, c.Const)
	case IsKind:
		return fmt.Sprintf("%s is a %s", c.Value, c.Const)
	case HasAPI:
		return fmt.Sprintf("the cluster has %s", c.Const)
	case KubeIs:
		return fmt.Sprintf("Kubernetes %s", c.Const)
	case Upgrade:
		return "upgrading"
	}
	if len(c.Inputs) == 0 {
		return "a computed test"
	}
	return "a test of " + c.Inputs[0].String()
}

func (c *Cond) operand(of Op) string {
	if c.Op == of || c.Op == Truthy || c.Op == Upgrade || of != Not && c.Op != And && c.Op != Or {
		return c.String()
	}
	return "(" + c.String() + ")"
}

func (c *Cond) never() bool { return c != nil && c.Op == Never }

func constant(holds bool) *Cond {
	if holds {
		return nil
	}
	return &Cond{Op: Never}
}

func truthy(v *Value) *Cond {
	if v.truthy == nil {
		v.truthy = &Cond{Op: Truthy, Value: v}
	}
	return v.truthy
}

func not(c *Cond) *Cond {
	switch {
	case c == nil || c.never():
		return constant(c != nil)
	case c.Op == Not:
		return c.X
	}
	return &Cond{Op: Not, X: c, size: c.size + 1}
}

// and keeps x as the X of its result, so that a guard is a chain of the tests
// around it, which [since] can take apart again.
func and(x, y *Cond) *Cond {
	switch {
	case y == nil || x == y || x.never() || x != nil && x.Op == And && x.Y == y:
		return x
	case x == nil || y.never():
		return y
	}
	y = bounded(y)
	return &Cond{Op: And, X: x, Y: y, size: x.size + y.size + 1}
}

func or(x, y *Cond) *Cond {
	switch {
	case x == nil || y == nil || x.Op == Not && x.X == y || y.Op == Not && y.X == x:
		return nil
	case x == y || y.never():
		return x
	case x.never():
		return y
	}
	return bounded(&Cond{Op: Or, X: x, Y: y, size: x.size + y.size + 1})
}

func bounded(c *Cond) *Cond {
	if c != nil && c.size > maxCondSize {
		return &Cond{Op: Opaque, Inputs: c.Values()}
	}
	return c
}

// since returns the tests that were added to outer to make inner.
func since(inner, outer *Cond) *Cond {
	switch {
	case inner == outer:
		return nil
	case inner == nil || inner.Op != And:
		return inner
	}
	return and(since(inner.X, outer), inner.Y)
}
