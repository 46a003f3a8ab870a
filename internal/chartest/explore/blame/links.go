package blame

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// This file holds the rules for findings between two objects.

// A Target is what the field of such a finding refers to, where the release lacks it.
type Target struct {
	// Link is nil for a selector.
	Link *graph.Link
	// Remedies are the choices, with others added by which the chart renders more objects of the kind.
	Remedies [][]*space.Option
}

// setsOnlyThisEnd reports whether a value is the user's word on one end of a link, and the chart knows nothing of the
// other. A key is different: whoever sets that of the chart's own Secret expects the chart to write it.
func (e *Evidence) setsOnlyThisEnd(f Feed) bool {
	own := f.Use.Landing
	isOtherEnd := func(l *usage.Landing) bool {
		if isInLabels(l) || f.isBlock() {
			return isInLabels(l)
		}
		isServicePort := space.LastStep(l) == "port" && space.LastStep(own) == "targetPort"
		return l.Kind != own.Kind || isServicePort
	}
	switch {
	case e.checkIs(check.AutoscaledReplicas, check.HookOrder):
		// These lie in that the field is there, whatever it holds.
		return f.isBlock()
	case e.checkIs(check.MissingKey, check.WrongNamespace):
		// Whoever names a subPath brings the file too.
		return f.isBlock() || f.Knob.InItem || space.LastStep(own) == "subPath"
	}
	return !slices.ContainsFunc(f.Knob.Value.Landings(), isOtherEnd)
}

func isInLabels(l *usage.Landing) bool { return slices.Contains(l.Path.Names(), "labels") }

// movesOtherEnd reports whether the field has a value of its own, which was left as it is when its target changed,
// or the target was in a default list that was replaced.
func movesOtherEnd(e *Evidence, _ *Ruling) bool {
	if !e.is(finding.Link) || e.checkIs(check.WrongNamespace) || len(e.contents()) == 0 {
		return false
	}
	replacesList := func(o *space.Option) bool {
		items, _ := o.Knob.Base.([]any)
		return len(items) > 0 && o.Mutation != space.Example
	}
	return e.choice(replacesList) != nil || slices.ContainsFunc(e.feeds, func(f Feed) bool {
		isWhole := f.isBlock() || f.Use.Landing.Form == usage.Scalar
		isSet := !space.IsEmpty(e.Trial.Data(f.Knob))
		return f.Found && f.depth >= 0 && f.Option == nil && isWhole && isSet && e.setsOnlyThisEnd(f)
	})
}

func isNamedAfterItem(e *Evidence, _ *Ruling) bool {
	name, _ := e.field().(string)
	return e.checkIs(check.MissingObject) && slices.ContainsFunc(e.Trial.Choices, func(o *space.Option) bool {
		isItem := o.Items > 0 || o.Knob.InItem || data.ShapeOf(o.Data).Has(data.Collections)
		if o.Knob.Value == nil || !isItem {
			return false
		}
		for _, leaf := range data.Leaves([]any{o.Data}) {
			if text, _ := leaf.(string); text != "" && strings.Contains("-"+name+"-", "-"+text+"-") {
				return true
			}
		}
		return strings.Contains(name, o.Knob.Label)
	})
}

// switchesTargetOff knows a switch that is only about the target by its leaving the finding's object as it was.
func switchesTargetOff(e *Evidence, _ *Ruling) bool {
	if e.Target == nil {
		return false
	}
	return e.choice(func(o *space.Option) bool {
		// A mode may take away what a monitor, a budget or a policy is for, which then does no harm.
		isMode := e.checkIs(check.UnmatchedSelector) && o.Knob.Value != nil &&
			!slices.ContainsFunc(o.Knob.Value.Landings(), isInLabels)
		if o.Data != false && !isMode {
			return false
		}
		before := e.Retry(e.without(o))
		return before.cured() && reflect.DeepEqual(withoutAnnotations(before.Object), withoutAnnotations(e.Object))
	}) != nil
}

// withoutAnnotations leaves out the checksums by which an object follows its target.
func withoutAnnotations(value any) any {
	entries, isMap := value.(map[string]any)
	if !isMap {
		return value
	}
	kept := map[string]any{}
	for key, entry := range entries {
		if key != "annotations" {
			kept[key] = withoutAnnotations(entry)
		}
	}
	return kept
}

func leavesTargetOff(e *Evidence, _ *Ruling) bool {
	if e.Target == nil {
		return false
	}
	return slices.ContainsFunc(e.Target().Remedies, func(choices []*space.Option) bool {
		again := e.Retry(choices)
		asksTheSame := reflect.DeepEqual(at(again.Object, e.Finding.Path), e.field())
		return again.cured() && asksTheSame && !e.waitsForOtherFeature(choices)
	})
}

// waitsForOtherFeature reports whether pods cannot start until a switch is on that lies apart from those to blame.
func (e *Evidence) waitsForOtherFeature(remedy []*space.Option) bool {
	if link := e.Target().Link; link == nil || link.Use != graph.Needs {
		return false
	}
	return !slices.ContainsFunc(remedy, func(added *space.Option) bool {
		if slices.Contains(e.Trial.Choices, added) {
			return false
		}
		isBeside := func(o *space.Option) bool {
			return o.Knob.Value != nil && added.Knob.Value != nil && added.Knob.Value.Under(o.Knob.Value.Parent)
		}
		return added.Data != true || e.choice(isBeside) != nil
	})
}
