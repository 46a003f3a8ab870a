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
	// Makers write the names of the objects of the kind. They are nil if any render had the one that is missing.
	Makers []Landed
}

// setsOnlyThisEnd reports whether a value is the user's word on one end of a link, and the chart knows nothing of the
// other. A key is different: whoever sets that of the chart's own Secret expects the chart to write it, unless the
// value is for a Secret that users bring.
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
		return f.isBlock() || f.Knob.InItem || space.LastStep(own) == "subPath" ||
			e.checkIs(check.MissingKey) && isForExisting(f.Knob)
	}
	return !slices.ContainsFunc(f.Knob.Value.Landings(), isOtherEnd)
}

// isForExisting reports whether the chart's own object does without a value, or the value speaks of an existing one.
func isForExisting(k *space.Knob) bool {
	return space.IsUnset(k.Base) || strings.Contains(strings.ToLower(k.Name)+k.Doc(), "existing")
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
		return e.bringsTarget(choices) && !e.waitsForOtherFeature(choices)
	})
}

// bringsTarget reports whether other choices end the finding, while its field asks for the same.
func (e *Evidence) bringsTarget(choices []*space.Option) bool {
	again := e.Retry(choices)
	return again.cured() && reflect.DeepEqual(at(again.Object, e.Finding.Path), e.field())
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

// awaitsContent reports whether the chart as it was given lacks its target only for want of a text, such as a password.
func awaitsContent(e *Evidence, _ *Ruling) bool {
	if e.Target == nil || len(e.Choices) > 0 {
		return false
	}
	isOther := func(o *space.Option) bool { return IsSwitch(o) || !space.IsUnset(o.Knob.Base) }
	return slices.ContainsFunc(e.Target().Remedies, func(choices []*space.Option) bool {
		return !slices.ContainsFunc(choices, isOther) && e.bringsTarget(choices)
	})
}

// isMadeByItem reports whether only an item of the user's can give the object, under a name that the chart completes.
func isMadeByItem(e *Evidence, _ *Ruling) bool {
	if e.Target == nil || !e.checkIs(check.MissingObject) {
		return false
	}
	name, _ := e.field().(string)
	return slices.ContainsFunc(e.Target().Makers, func(maker Landed) bool {
		l := maker.Use.Landing
		return maker.Knob.InItem && l.After != "" && strings.Contains(name, l.After)
	})
}

// isToldWhereToLook reports whether an object was moved by a value, beside which stands one for where it looks.
func isToldWhereToLook(e *Evidence, _ *Ruling) bool {
	if !e.checkIs(check.WrongNamespace) {
		return false
	}
	holder := e.Finding.Path[:len(e.Finding.Path)-1]
	var movers, pointers []*space.Knob
	for _, landed := range e.Landings {
		k, l := landed.Knob, landed.Use.Landing
		isChosen := e.Trial.Chosen(k) != nil
		switch {
		case l.Path.String() == "metadata.namespace":
			if isChosen && k.Parent.Parent != nil {
				movers = append(movers, k)
			}
		case isChosen || len(l.Path) <= len(holder) || !overlaps(l, holder):
		case slices.Contains([]string{"namespace", "namespaces", "namespaceSelector"}, l.Path[len(holder)].Name):
			pointers = append(pointers, k)
		}
	}
	return slices.ContainsFunc(movers, func(mover *space.Knob) bool {
		return slices.ContainsFunc(pointers, func(k *space.Knob) bool { return k.Value.Under(mover.Parent.Value) })
	})
}

func needsUndeclaredValue(e *Evidence, _ *Ruling) bool {
	return e.is(finding.Link) && e.Finding.Severity == finding.Warning && e.choice(func(o *space.Option) bool {
		return o.Knob.Value != nil && !o.Knob.InItem && !o.Knob.IsDocumented()
	}) != nil
}

func isInOptionalTest(e *Evidence, _ *Ruling) bool {
	events := data.At[string](e.Object, "metadata", "annotations", "helm.sh/hook")
	if !e.is(finding.Link) || !strings.HasPrefix(events, "test") {
		return false
	}
	return e.choice(func(o *space.Option) bool { return o.Data == true && e.Retry(e.without(o)).Object == nil }) != nil
}
