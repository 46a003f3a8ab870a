package wiring

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
)

// askedFor returns the values whose being set helps a condition to be as wanted.
func askedFor(c *usage.Cond, want bool) []*usage.Value {
	switch {
	case c == nil:
		return nil
	case c.Op == usage.Not:
		return askedFor(c.X, !want)
	case c.Op == usage.And || c.Op == usage.Or:
		return append(askedFor(c.X, want), askedFor(c.Y, want)...)
	case c.Op == usage.Truthy && want:
		return []*usage.Value{c.Value}
	}
	return nil
}

// soleValue returns v if the condition is no more than that v is set, and otherwise nil.
func soleValue(c *usage.Cond) *usage.Value {
	if c != nil && c.Op == usage.Truthy {
		return c.Value
	}
	return nil
}

// mentions reports whether a condition depends on v, or on something within it.
func mentions(c *usage.Cond, v *usage.Value) bool {
	return slices.ContainsFunc(c.Values(), func(other *usage.Value) bool { return other.Under(v) })
}

func not(c *usage.Cond) *usage.Cond { return &usage.Cond{Op: usage.Not, X: c} }

func isSet(v *usage.Value) *usage.Cond { return &usage.Cond{Op: usage.Truthy, Value: v} }

// isWithin reports whether a guard, which is a chain of the tests around a place, continues an outer one.
func isWithin(guard, outer *usage.Cond) bool {
	for guard != outer && guard != nil && guard.Op == usage.And {
		guard = guard.X
	}
	return guard == outer || outer == nil
}
