package suite

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// A case has the suite's assert, checks and mask, less those that it lists under without, and then its own.

// checkWithout fails if a case leaves out something under key that is not among the suite's names.
func (p *planner) checkWithout(e entry, key, namedBy string, leftOut, names []string) error {
	for i, name := range leftOut {
		if name == "" || !slices.Contains(names, name) {
			return p.settings.Errorf(below([]string{"cases", e.key, "without", key}, i),
				"the suite's `%s` has nothing with the %s %q%s", key, namedBy, name, suggest.DidYouMean(name, names))
		}
	}
	return nil
}

func (p *planner) asserts(e entry) ([]check.Assert, error) {
	var asserts []check.Assert
	var names []string
	leftOut := e.own.Without.Assert
	for i, assert := range p.settings.Assert {
		if err := assert.Validate(); err != nil {
			return nil, p.settings.Errorf(below([]string{"assert"}, i), "%v", err)
		}
		names = append(names, assert.Message, assert.Expr)
		if !slices.Contains(leftOut, assert.Message) && !slices.Contains(leftOut, assert.Expr) {
			asserts = append(asserts, assert)
		}
	}
	for i, assert := range e.own.Assert {
		if err := assert.Validate(); err != nil {
			return nil, p.settings.Errorf(below([]string{"cases", e.key, "assert"}, i), "%v", err)
		}
	}
	return append(asserts, e.own.Assert...), p.checkWithout(e, "assert", "message or expr", leftOut, names)
}

func (p *planner) masks(e entry) ([]change.Mask, error) {
	var masks []change.Mask
	add := func(written []layout.Mask, at, leftOut []string) error {
		for i, m := range written {
			mask, err := change.ParseMask(m.Object, m.Path)
			if err != nil {
				return p.settings.Errorf(below(at, i), "%v", err)
			}
			if !slices.Contains(leftOut, m.Path) {
				masks = append(masks, mask)
			}
		}
		return nil
	}
	var paths []string
	for _, m := range p.settings.Mask {
		paths = append(paths, m.Path)
	}
	err := cmp.Or(
		add(p.settings.Mask, []string{"mask"}, e.own.Without.Mask),
		add(e.own.Mask, []string{"cases", e.key, "mask"}, nil),
		p.checkWithout(e, "mask", "path", e.own.Without.Mask, paths))
	return masks, err
}

// rules gives a check that both list the case's level. The case's rules for objects come last, and so win as well.
func (p *planner) rules(e entry) (check.Rules, error) {
	suite, own := *cmp.Or(p.settings.Checks, &check.Rules{}), *cmp.Or(e.own.Checks, &check.Rules{})
	if err := suite.Validate(); err != nil {
		return suite, p.settings.Errorf([]string{"checks"}, "%v", err)
	}
	if err := own.Validate(); err != nil {
		return own, p.settings.Errorf([]string{"cases", e.key, "checks"}, "%v", err)
	}
	leftOut, names := e.own.Without.Checks, checksIn(suite.Levels)
	kept := withoutChecks(suite.Levels, slices.Concat(leftOut, checksIn(own.Levels)))
	rules := check.Rules{Levels: check.Levels{
		Disable: append(kept.Disable, own.Disable...),
		Warning: append(kept.Warning, own.Warning...),
		Error:   append(kept.Error, own.Error...),
	}}
	for _, o := range suite.Objects {
		names = append(names, checksIn(o.Levels)...)
		rules.Objects = append(rules.Objects, check.ObjectRules{Select: o.Select, Levels: withoutChecks(o.Levels, leftOut)})
	}
	rules.Objects = append(rules.Objects, own.Objects...)
	return rules, p.checkWithout(e, "checks", "name", leftOut, names)
}

func checksIn(l check.Levels) []string { return slices.Concat(l.Disable, l.Warning, l.Error) }

func withoutChecks(l check.Levels, names []string) check.Levels {
	rest := func(list []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(name string) bool { return slices.Contains(names, name) })
	}
	return check.Levels{Disable: rest(l.Disable), Warning: rest(l.Warning), Error: rest(l.Error)}
}
