package importer

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// limitToChoices makes an enum of a string for which the chart calls fail unless it is one of some words.
func (im *importer) limitToChoices(p *place, t *goType) {
	isPlainString := t.kind == 0 && t.shapes() == data.String && t.base.PkgPath() == ""
	isChanged := p.anyUse(func(u usage.Use) bool { return u.Wants == data.String && u.Func != "printf" })
	if !isPlainString || isChanged || p.isMember() {
		return
	}
	for _, v := range p.uses {
		for _, refusal := range im.analysis.Refusals {
			allowed, ok := wordsThatAvoid(refusal.Guard, v)
			if !ok || len(allowed) == 0 {
				continue
			}
			if words, ok := enumValues(t, data.String, allowed); ok {
				t.limits = []limit{{keyword: "enum", values: words}}
				t.flag(flagEmpty, p.isGuarded() || isBlank(p.fallback))
				return
			}
		}
	}
}

// wordsThatAvoid returns the constants of a condition that says no more than "v is set, and is none of these".
func wordsThatAvoid(c *usage.Cond, v *usage.Value) (words []any, ok bool) {
	switch {
	case c == nil:
		return nil, false
	case c.Op == usage.And:
		first, firstOK := wordsThatAvoid(c.X, v)
		second, secondOK := wordsThatAvoid(c.Y, v)
		return slices.Concat(first, second), firstOK && secondOK
	case c.Op == usage.Not:
		return wordsThatMeet(c.X, v)
	}
	return nil, c.Value == v && slices.Contains([]usage.Op{usage.Truthy, usage.Present}, c.Op)
}

// wordsThatMeet returns the constants of a condition that says no more than "v is one of these".
func wordsThatMeet(c *usage.Cond, v *usage.Value) (words []any, ok bool) {
	if c.Op != usage.Or {
		return []any{c.Const}, c.Op == usage.Equals && c.Value == v
	}
	first, firstOK := wordsThatMeet(c.X, v)
	second, secondOK := wordsThatMeet(c.Y, v)
	return slices.Concat(first, second), firstOK && secondOK
}
