package blame

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// This file holds the rules for values and settings that are each right, and fail together.

// everydayNameLength is how long the names of releases commonly get, with a team and an environment in them.
const everydayNameLength = 30

func isForOtherMode(e *Evidence, _ *Ruling) bool {
	if e.checkIs(fault.ConflictingFields, fault.RequestOverLimit) {
		// A flag that is printed as it is, is the user's own word on that field.
		setsField := e.choice(func(o *space.Option) bool { return o.Knob.Landing != nil }) != nil
		isOneOfTwo := setsField && len(e.Choices) > 1
		return isOneOfTwo || len(e.contents()) > 0
	}
	if e.checkIs(fault.MinOverMax) {
		return len(e.contents()) > 1
	}
	// Kubernetes names the mode and asks for a field with it, but no template knows of either.
	return e.checkIs(fault.RequiredField) && e.choice(func(o *space.Option) bool {
		return choosesMode(o) && o.Knob.Type != nil && !isNamedByTemplate(o)
	}) != nil
}

func fillsSwitchedOffBlock(e *Evidence, _ *Ruling) bool {
	return e.checkIs(fault.DuplicateItem) && e.choice(func(flag *space.Option) bool {
		k := flag.Knob
		if flag.Data != false || !k.IsField() || k.Parent.Parent == nil {
			return false
		}
		return slices.ContainsFunc(e.contents(), func(o *space.Option) bool { return o.Knob.Parent == k.Parent })
	}) != nil
}

func followsError(e *Evidence, _ *Ruling) bool {
	f := e.Finding
	if f.Severity != finding.Warning || e.Object == nil || len(e.Choices) == 0 {
		return false
	}
	return slices.ContainsFunc(e.with().Others, func(other Evidence) bool {
		return other.Finding.Severity == finding.Error && other.Finding.Object == f.Object
	})
}

func isContradiction(e *Evidence, r *Ruling) bool {
	r.Hint = "Each value is of the right type, but together they cannot work. " +
		"Have the schema or a fail refuse the combination."
	switch {
	case len(e.Choices) == 0:
		return false
	case e.checkIs(fault.MinOverMax):
		return len(e.contents()) > 0
	case e.checkIs(fault.RequiredField):
		// Each of several things that would fill the field has been switched off.
		off := slices.DeleteFunc(slices.Clone(e.Choices), func(o *space.Option) bool { return o.Data != false })
		return len(off) > 1
	case e.checkIs(check.DuplicateKey):
		return e.areAlternatives()
	case e.checkIs(fault.ConflictingFields, fault.CRDRule):
		// One switch that the chart's own text or defaults contradict leaves the user nothing to choose.
		return len(e.Choices) > 1
	}
	return false
}

// areAlternatives reports whether two choices each fill a key that can hold only one, so that no template could merge them.
func (e *Evidence) areAlternatives() bool {
	var givers []*space.Option
	for _, f := range e.feeds {
		l := f.Use.Landing
		if f.Option == nil || !f.active || f.depth > 0 || l.Form != usage.Scalar {
			continue
		}
		isInList := slices.Contains(l.Path[len(e.Finding.Path):], data.Step{Kind: data.Each})
		if !isInList && !slices.Contains(givers, f.Option) {
			givers = append(givers, f.Option)
		}
	}
	if len(givers) > 1 {
		return true
	}
	return len(e.contents()) > 1 && !data.ShapeOf(e.field()).Has(data.Collections)
}

func needsOtherKubernetes(e *Evidence, r *Ruling) bool {
	r.Hint = "This takes another version of Kubernetes. " +
		"If the chart does not support it, say so with kubeVersion in Chart.yaml."
	return e.Trial.Chosen(e.Trial.Space().Settings.Kube) != nil
}

func (e *Evidence) longReleaseName() *space.Option {
	return e.choice(func(o *space.Option) bool { return o.Knob == e.Trial.Space().Settings.Release })
}

func needsRareReleaseName(e *Evidence, _ *Ruling) bool {
	o := e.longReleaseName()
	if o == nil {
		return false
	}
	name, _ := o.Data.(string)
	shorter := name[:min(len(name), everydayNameLength-1)] + "x"
	return !slices.ContainsFunc(e.instead(o, shorter).Others, func(other Evidence) bool {
		return other.Template == e.Template && other.checkIs(e.Finding.Check)
	})
}

func needsLongReleaseName(e *Evidence, r *Ruling) bool {
	r.Hint = "A release name of 30 characters is enough for this. Cut the whole name to length, and keep its suffix."
	return e.longReleaseName() != nil
}
