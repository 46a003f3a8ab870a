package layout

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/finding/suggest"
)

// defaults holds the settings that no file gives. Those of the cluster and the release are the renderer's to fill in.
func defaults() Shared {
	return Shared{
		Golden: GoldenChanges, PinVersion: new(true), PinAppVersion: new(false),
		IncludeCRDs: new(false), IncludeNotes: new(false), Release: &Release{},
	}
}

// overlay lays settings over others: assert, checks and mask add up, and the rest replace. It leaves out the values.
func overlay(lower, upper Shared) Shared {
	return Shared{
		KubeVersion:   cmp.Or(upper.KubeVersion, lower.KubeVersion),
		Capabilities:  cmp.Or(upper.Capabilities, lower.Capabilities),
		APIVersions:   listOr(upper.APIVersions, lower.APIVersions),
		Release:       cmp.Or(upper.Release, lower.Release),
		Lookup:        listOr(upper.Lookup, lower.Lookup),
		Golden:        cmp.Or(upper.Golden, lower.Golden),
		PinVersion:    cmp.Or(upper.PinVersion, lower.PinVersion),
		PinAppVersion: cmp.Or(upper.PinAppVersion, lower.PinAppVersion),
		IncludeCRDs:   cmp.Or(upper.IncludeCRDs, lower.IncludeCRDs),
		IncludeNotes:  cmp.Or(upper.IncludeNotes, lower.IncludeNotes),
		Templates:     listOr(upper.Templates, lower.Templates),
		CRDs:          listOr(upper.CRDs, lower.CRDs),
		Labels:        listOr(upper.Labels, lower.Labels),
		Mask:          slices.Concat(lower.Mask, upper.Mask),
		Assert:        slices.Concat(lower.Assert, upper.Assert),
		Checks:        overlayRules(cmp.Or(lower.Checks, &Rules{}), cmp.Or(upper.Checks, &Rules{})),
	}
}

// listOr returns the first list if it is written, even as [].
func listOr[T any](list, otherwise []T) []T {
	if list != nil {
		return list
	}
	return otherwise
}

// overlayRules gives a check that both list the upper level. The upper rules for objects come last, and so win as well.
func overlayRules(lower, upper *Rules) *Rules {
	kept := lower.without(upper.names())
	return &Rules{
		Levels: Levels{
			Disable: append(kept.Disable, upper.Disable...),
			Warning: append(kept.Warning, upper.Warning...),
			Error:   append(kept.Error, upper.Error...),
		},
		Objects: slices.Concat(lower.Objects, upper.Objects),
	}
}

// inherited returns the suite's settings, less what a case lists under without.
func (t *Tests) inherited(e entry) (Shared, error) {
	suite, without := t.Settings.Shared, e.own.Without
	var asserts, masks []string
	kept := suite
	kept.Assert, kept.Mask = nil, nil
	for _, assert := range suite.Assert {
		asserts = append(asserts, assert.Message, assert.Expr)
		if !slices.Contains(without.Assert, assert.Message) && !slices.Contains(without.Assert, assert.Expr) {
			kept.Assert = append(kept.Assert, assert)
		}
	}
	for _, mask := range suite.Mask {
		masks = append(masks, mask.Path)
		if !slices.Contains(without.Mask, mask.Path) {
			kept.Mask = append(kept.Mask, mask)
		}
	}
	rules := cmp.Or(suite.Checks, &Rules{})
	checks := rules.names()
	kept.Checks = &Rules{Levels: rules.without(without.Checks)}
	for _, o := range rules.Objects {
		checks = append(checks, o.names()...)
		kept.Checks.Objects = append(kept.Checks.Objects, ObjectRules{Select: o.Select, Levels: o.without(without.Checks)})
	}
	return kept, cmp.Or(
		t.checkWithout(e, "checks", "name", without.Checks, checks),
		t.checkWithout(e, "assert", "message or expr", without.Assert, asserts),
		t.checkWithout(e, "mask", "path", without.Mask, masks))
}

// checkWithout fails if a case leaves out something under key that is not among the suite's names.
func (t *Tests) checkWithout(e entry, key, namedBy string, leftOut, names []string) error {
	for i, name := range leftOut {
		if name == "" || !slices.Contains(names, name) {
			return t.Errorf(Below(e.at("without", key), i),
				"the suite's `%s` has nothing with the %s %q%s", key, namedBy, name, suggest.DidYouMean(name, names))
		}
	}
	return nil
}

func (l Levels) names() []string { return slices.Concat(l.Disable, l.Warning, l.Error) }

func (l Levels) without(names []string) Levels {
	rest := func(list []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(name string) bool { return slices.Contains(names, name) })
	}
	return Levels{Disable: rest(l.Disable), Warning: rest(l.Warning), Error: rest(l.Error)}
}
