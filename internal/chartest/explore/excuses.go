package explore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
)

// This file holds the signs that a finding comes from what the values lack, and not from the templates.

// printsEmptied reports whether text is broken because we emptied a string that
// the template has no fallback for, as an image's tag. A test of it elsewhere promised none.
func (s *search) printsEmptied(seen sighting) bool {
	template := s.sourceOf(seen.finding)
	isBare := func(use usage.Use) bool {
		l := use.Landing
		isText := use.How == usage.Lost || l != nil && (l.Form == usage.Fragment || l.Form == usage.Name) && !l.Quoted
		return isText && use.Template == template && seen.trial.Decide(use.Guard) == solve.Holds
	}
	// fromYaml turns a syntax error into the key Error.
	isBroken := seen.finding.Check == finding.YAMLSyntax || endsInKey(seen.finding.Path, "Error")
	return isBroken && slices.ContainsFunc(seen.choices, func(o *space.Option) bool { return o.Data == "" && slices.ContainsFunc(o.Knob.Value.Uses, isBare) })
}

// dropsWhatIsNamedIn reports whether a finding misses an item of a default list
// that we replaced or renamed. Whoever does that also sees to what refers to the item.
func dropsWhatIsNamedIn(t *solve.Trial, f finding.Finding) bool {
	return !isAboutText(f) && slices.ContainsFunc(t.Choices, func(o *space.Option) bool {
		if o.Style == space.Emptied || o.Items > 0 {
			return false
		}
		defaults, _ := o.Knob.Base.([]any)
		if o.Knob.InItem && o.Knob.Name == "name" {
			defaults = []any{map[string]any{"name": o.Knob.Base}}
		}
		return slices.ContainsFunc(defaults, func(item any) bool {
			name := data.At[string](item, "name")
			return name != "" && strings.Contains(f.Message, strconv.Quote(name))
		})
	})
}

// endsInKey reports whether a path ends in a key that lies below the top.
func endsInKey(path data.Path, key string) bool {
	return len(path) > 1 && path[len(path)-1] == data.Step{Name: key}
}

// switchesOn reports whether the field of a finding is one that we asked for, by a flag of its name.
func switchesOn(t *solve.Trial, f finding.Finding) bool {
	return slices.ContainsFunc(t.Choices, func(o *space.Option) bool { return o.Data == true && endsInKey(f.Path, o.Knob.Name) })
}

// hasTooFewItemsFor reports whether a template stopped at the end of a list that we gave, as one that needs an item for each replica.
func hasTooFewItemsFor(t *solve.Trial, f finding.Finding) bool {
	return f.Check == finding.TemplateError && strings.Contains(f.Message, "index out of range") && slices.ContainsFunc(t.Choices, func(o *space.Option) bool {
		return (o.Items > 0 || data.ShapeOf(o.Data) == data.Array) && strings.Contains(f.Message, "."+o.Knob.Name+" ")
	})
}

// lacksVolumeSource reports whether an item makes a volume only with one of several keys, such as secretName or csi, and has none of them.
func lacksVolumeSource(t *solve.Trial, k *space.Knob) bool {
	return k.InItem && !slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
		if use.Landing == nil || !slices.Contains(use.Landing.Path.Names(), "volumes") {
			return false
		}
		return t.Decide(use.Guard) != solve.Fails || !slices.ContainsFunc(use.Guard.Values(), k.IsSibling)
	})
}

// isPlaceholder reports whether the feed is a default that is only there to be replaced: a blank, or a Secret's content.
func (f feed) isPlaceholder() bool {
	text, _ := f.knob.Base.(string)
	l := f.use.Landing
	isSecret := l.Kind == "Secret" && len(l.Path) == 2 && l.Path[0].Name == "data"
	return text != "" && l.Form == usage.Scalar && l.Verbatim() && (space.IsBlank(text) || isSecret)
}

// isWithin reports whether a finding lies inside the block that an option supplied.
func (s *search) isWithin(seen sighting, o *space.Option) bool {
	return slices.ContainsFunc(s.feeds(seen), func(f feed) bool { return f.option == o && f.found && f.depth > 0 })
}

// isOfRetiredKind reports whether a finding is about a kind that Kubernetes removed with
// no successor. A switch for it is there for older clusters, and nobody sets it on a new one.
func (seen sighting) isOfRetiredKind() bool {
	object := seen.object(seen.finding)
	if object == nil {
		return false
	}
	api, _ := kube.Lookup(object.APIVersion, object.Kind)
	return api.Removed != 0 && api.Replacement == ""
}

// ruleUnfed rules on a field to which the reading of the templates followed no
// value, as behind fromYaml. It goes by what the field holds, and by its name.
func (s *search) ruleUnfed(seen sighting) (r ruling, decided bool) {
	f, t := seen.finding, seen.trial
	steps, object := f.Path, seen.object(f)
	if object == nil || len(steps) == 0 || isAboutText(f) {
		return r, false
	}
	held, _ := dataAt(object.Fields, steps).(string)
	supplied := func(o *space.Option) bool {
		switch f.Check {
		case fault.InvalidValue:
			return o.Style == space.Plain && o.Data == held
		case fault.MissingVolume:
			return o.Knob.Landing == nil && data.At[any](o.Data, "0", "name") == held
		}
		return false
	}
	if slices.ContainsFunc(t.Choices, supplied) {
		return r, true
	}
	if f.Check != fault.RequiredField {
		return r, false
	}
	// A key may be named after the field, or after the block that it is the main field of, as hostPath is.
	for _, step := range steps[max(len(steps)-2, 0):] {
		for _, k := range s.solver.ByName[step.Name] {
			if k.InItem && k.Landing == nil && t.Involves(k.Collection()) && k.Templates[s.sourceOf(f)] && t.Data(k) == nil {
				return incomplete(k), true
			}
		}
	}
	return r, false
}
