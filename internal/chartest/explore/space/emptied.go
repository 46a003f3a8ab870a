package space

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// This file holds the mutations that take something away.

func tested() evidence { return sure("a template allows for its being empty") }

func flagOff(k *Knob) []Option {
	if !k.isScalar(data.Boolean) || k.keepsLibrary {
		return nil
	}
	return k.kind.offer(false)
}

func zero(k *Knob) []Option {
	base, _ := NumberOf(k.Base)
	switch {
	case !k.isScalar(data.Number):
	case k.ZeroMatters():
		return byLanding().offer(0.0)
	case k.Optional() && base != 0 && !k.MayBePort(base):
		return tested().offer(0.0)
	}
	return nil
}

func empty(k *Knob) []Option {
	switch {
	case IsEmpty(k.Base):
	case k.isScalar(data.String) && k.Value.Has(usage.Tested):
		return tested().offer("")
	case data.ShapeOf(k.Base) == data.Array && k.IsField() && k.Optional() && !k.mayBeLeftOut():
		return tested().offer([]any{})
	}
	return nil
}

func null(k *Knob) []Option {
	base, _ := NumberOf(k.Base)
	// Helm gives the key global its meaning, and makes the map itself.
	isHelms := k.Value.Subchart || k.Name == "global"
	switch {
	case IsEmpty(k.Base) || !k.IsField() || isHelms || k.mayBeLeftOut():
	case k.isScalar(data.Number) && k.Value.Has(usage.Tested) && !k.MayBePort(base):
		return tested().offer(nil)
	case data.ShapeOf(k.Base) == data.Object && k.mayBeNull() && !k.refusesEmpty():
		return tested().offer(nil)
	}
	return nil
}

// mayBeNull reports whether a template invites the user to take a block away. A test does, unless
// the block was looked into before it, or it is a with that only shortens the names beneath it.
func (k *Knob) mayBeNull() bool {
	passedOn := slices.ContainsFunc(k.landings, func(l *usage.Landing) bool { return len(l.Omitted) == 0 })
	return slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
		return use.How == usage.Tested && (use.Func != "with" || passedOn) && use.Func != "pick" &&
			!slices.ContainsFunc(use.Guard.Values(), func(v *usage.Value) bool { return v != k.Value && v.Under(k.Value) })
	})
}

// refusesEmpty reports whether a test of the value leads straight to a fail, and so is no invitation to take it away.
func (k *Knob) refusesEmpty() bool {
	return slices.ContainsFunc(k.space.Analysis.Refusals, func(r usage.Refusal) bool {
		last := r.Guard
		for last != nil && last.Op == usage.And {
			last = last.Y
		}
		return last != nil && last.Op == usage.Not && last.X.Op == usage.Truthy && last.X.Value == k.Value
	})
}

func itemWithoutKey(k *Knob) []Option {
	if !k.mayBeLeftOut() {
		return nil
	}
	return tested().offer(nil)
}

// mayBeLeftOut reports whether the chart shows, by a test or by an example, that an item can do without the key.
func (k *Knob) mayBeLeftOut() bool {
	if !k.InItem || !k.IsField() || !k.Optional() || k.Parent.Schema.Requires(k.Name) {
		return false
	}
	return !k.identifies() || k.isMissingFromExample()
}

func itemWithoutBlock(k *Knob) []Option {
	if !k.InItem || !k.IsField() || len(k.Fields) == 0 || k.Optional() {
		return nil
	}
	if k.BelongsToItem() {
		return nil
	}
	isWithin := func(v *usage.Value) bool { return v.Under(k.Value) }
	isTested := false
	for v := range k.Value.All() {
		for _, use := range v.Uses {
			isTested = isTested || use.How == usage.Tested
			isLook := use.How == usage.Read || use.How == usage.Tested
			if !isLook && !slices.ContainsFunc(use.Guard.Values(), isWithin) {
				return nil
			}
		}
	}
	if !isTested {
		return nil
	}
	return sure("the templates only test what is in it").offer(nil)
}
