package blame

import (
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
)

// This file holds the rules for the clear cases: what is never a fault of the chart, and what always is.

func isRefused(e *Evidence, _ *Ruling) bool {
	return e.is(finding.Refusal) || e.checkIs(check.AssertUnmatched, finding.ValuesFile)
}

func isLeftToTheUser(e *Evidence, _ *Ruling) bool {
	return e.checkIs(check.HPARequests) && len(e.Choices) > 0
}

func isForOtherCluster(e *Evidence, _ *Ruling) bool {
	if e.Trial.Chosen(e.Trial.Space().Settings.Kube) != nil {
		return !e.is(finding.Masks)
	}
	if !e.checkIs(check.UnservedAPI) || len(e.Choices) == 0 {
		return false
	}
	api, _ := kube.Lookup(data.At[string](e.Object, "apiVersion"), data.At[string](e.Object, "kind"))
	return api.Removed != 0 && api.Replacement == ""
}

// builtIns are the objects that Helm puts at the top of a template's scope.
var builtIns = []string{"Values", "Release", "Chart", "Capabilities", "Template", "Files"}

func losesScope(e *Evidence, _ *Ruling) bool {
	if !e.checkIs(finding.TemplateError) || e.Trial.Chosen(e.Trial.Space().Settings.Kube) != nil {
		return false
	}
	// A helper's line serves many callers, of which only one may have lost the scope.
	mayHaveRun := func(use usage.Use) bool { return e.isOnLine(use) && e.Trial.Decide(use.Guard) != solve.Fails }
	for v := range e.Trial.Space().Analysis.Values.All() {
		if v.Declared || v.Parent == nil || v.Parent.Parent == nil || !slices.Contains(builtIns, v.Step.Name) {
			continue
		}
		for read := range v.All() {
			if slices.ContainsFunc(read.Uses, mayHaveRun) {
				return true
			}
		}
	}
	return false
}

func (e *Evidence) isOnLine(use usage.Use) bool {
	return use.At.File == e.Finding.File && use.At.Line == e.Finding.Line
}

// isPlainlyMeant reports whether no choice is of a kind that gives a warning at most. Before shrinking, any may yet go.
func (e *Evidence) isPlainlyMeant() bool {
	return e.Retry == nil || e.choice(func(o *space.Option) bool {
		return isGuess(o) || isNullBlock(o) || o.Knob == e.Trial.Space().Settings.Release
	}) == nil
}

func breaksOwnAssert(e *Evidence, _ *Ruling) bool {
	return e.checkIs(check.AssertFailed) && e.isPlainlyMeant()
}

func isGlued(e *Evidence, _ *Ruling) bool { return e.checkIs(check.GluedValue) && e.isPlainlyMeant() }

// choosesMode reports whether all that an option gives is one constant, which the chart or Kubernetes names.
func choosesMode(o *space.Option) bool {
	if o.Knob.Value == nil || o.Style != space.Named || o.Trust == space.Guessed {
		return false
	}
	if entries, isMap := o.Data.(map[string]any); isMap && len(entries) == 1 {
		_, only, _ := space.FirstMember(entries)
		return data.ShapeOf(only) == data.String
	}
	return data.ShapeOf(o.Data) == data.String && o.Trust == space.Sure
}

func leavesDefaultBehind(e *Evidence, _ *Ruling) bool {
	path := e.Finding.Path
	if !e.checkIs(fault.ConflictingFields) || len(path) == 0 || !e.isPlainlyMeant() {
		return false
	}
	mode := e.choice(func(o *space.Option) bool {
		return choosesMode(o) && slices.ContainsFunc(e.Landings, func(landed Landed) bool {
			l := landed.Use.Landing
			isNear := len(l.Path) <= len(path) && overlaps(l, path[:len(path)-1])
			return isNear && o.Knob.Value.Under(landed.Knob.Value)
		})
	})
	if mode == nil || e.Retry == nil {
		return mode != nil
	}
	if slices.ContainsFunc(e.contents(), func(o *space.Option) bool { return o != mode }) {
		return false
	}
	for _, feed := range e.feeds {
		if feed.isOurs() && feed.Option != mode {
			return false
		}
	}
	before := at(e.Retry(e.without(mode)).Object, path)
	return before != nil && reflect.DeepEqual(before, e.field())
}

func isOwnExample(e *Evidence, _ *Ruling) bool {
	if !e.checkIs(fault.UnknownField, fault.WrongType) || !e.isPlainlyMeant() {
		return false
	}
	return slices.ContainsFunc(e.feeds, func(f Feed) bool {
		if !f.isOurs() || !f.isBlock() || f.depth == 0 || f.Option.Knob != f.Knob {
			return false
		}
		if f.Option.Mutation == space.Example && f.Option.Trust == space.Sure {
			return true
		}
		isSame := func(example any) bool { return reflect.DeepEqual(example, f.Option.Data) }
		return f.Knob.Comment != nil && slices.ContainsFunc(f.Knob.Comment.Examples, isSame)
	})
}
