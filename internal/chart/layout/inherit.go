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
		IncludeCRDs: new(false), IncludeNotes: new(false), Release: &Release{}, Checks: &Rules{},
	}
}

// overlay lays settings over others: assert, checks and mask add up, and the rest replace. It leaves out the values.
func overlay(lower, upper Shared) Shared {
	return Shared{
		Engine:        cmp.Or(upper.Engine, lower.Engine),
		KubeVersion:   cmp.Or(upper.KubeVersion, lower.KubeVersion),
		Capabilities:  cmp.Or(upper.Capabilities, lower.Capabilities),
		APIVersions:   listOr(upper.APIVersions, lower.APIVersions),
		Release:       cmp.Or(upper.Release, lower.Release),
		AppVersion:    cmp.Or(upper.AppVersion, lower.AppVersion),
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

// settingsOf lays the blocks of a case over one another, with the flags between the suite's and its own.
func (t *Tests) settingsOf(e entry) (Shared, error) {
	settings, err := overlayAll(defaults(), t.suite, "the shared")
	if err != nil {
		return settings, err
	}
	settings.applyFlags(t.flags)
	if settings, err = overlayAll(settings, e.own, "the suite's"); err != nil {
		return settings, err
	}
	settings.Assert = slices.DeleteFunc(settings.Assert, func(a Assert) bool { return !a.appliesTo(settings.Labels) })
	return settings, nil
}

// overlayAll lays blocks over settings. Whose is how errors speak of what lies beneath a block.
func overlayAll(settings Shared, blocks []Block, whose string) (Shared, error) {
	for _, block := range blocks {
		kept, err := block.inherited(settings, whose)
		if err != nil {
			return settings, err
		}
		settings = overlay(kept, block.Shared)
	}
	return settings, nil
}

// inherited returns the settings beneath a block, less what it lists under without.
func (b Block) inherited(suite Shared, whose string) (Shared, error) {
	without := b.Without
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
		b.checkWithout(whose, "checks", "name", without.Checks, checks),
		b.checkWithout(whose, "assert", "message or expr", without.Assert, asserts),
		b.checkWithout(whose, "mask", "path", without.Mask, masks))
}

// checkWithout fails if the block leaves out something under key that is not among the names beneath it.
func (b Block) checkWithout(whose, key, namedBy string, leftOut, names []string) error {
	for i, name := range leftOut {
		if name == "" || !slices.Contains(names, name) {
			return b.At.Below("without", key, i).Errorf(
				"%s `%s` has nothing with the %s %q%s", whose, key, namedBy, name, suggest.DidYouMean(name, names))
		}
	}
	return nil
}

// checkAssertLabels fails for a label of a rule that no case has. Shared rules may be meant for other charts.
func checkAssertLabels(cases []*Case) error {
	var labels []string
	for _, c := range cases {
		labels = append(labels, c.Settings.Labels...)
	}
	labels = slices.Compact(slices.Sorted(slices.Values(labels)))
	for _, c := range cases {
		for _, block := range c.Blocks() {
			for _, assert := range block.Assert {
				i := slices.IndexFunc(assert.Labels, func(label string) bool { return !slices.Contains(labels, label) })
				if i >= 0 && !block.At.IsShared() {
					label := assert.Labels[i]
					return assert.at.Below("labels", i).Errorf(
						"no case has the label %q%s", label, suggest.DidYouMean(label, labels))
				}
			}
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
