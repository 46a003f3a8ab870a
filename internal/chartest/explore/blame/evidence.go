package blame

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// Evidence is all that a rule may go by.
type Evidence struct {
	Finding finding.Finding
	// Choices are the options to blame, and Trial holds them with all that they need.
	Choices []*space.Option
	Trial   *solve.Trial
	// Footing is what the chart needs before it renders at all.
	Footing []*space.Option
	// Object holds the fields of the finding's object. It is nil if there is none.
	Object map[string]any
	// Template is the file whose output holds the finding, and Landings are the values that it prints.
	Template string
	Landings []Landed
	// Retry renders other choices. It is nil until Choices are the fewest that show the finding.
	Retry func([]*space.Option) Retrial
	// Target is nil as long as Retry is, and unless the finding's field refers to something that the release lacks.
	Target func() Target

	feeds []Feed
}

// A Retrial is what came of a render with other choices.
type Retrial struct {
	// Same is the finding as it came again, or nil.
	Same *finding.Finding
	// Stopped says that the render gave no output.
	Stopped bool
	// Object holds the fields of the finding's object in this render, if it is still there.
	Object map[string]any
	// Others has the evidence of each finding that the defaults do not have, Same included.
	Others []Evidence
}

// cured reports whether the render went through without the finding.
func (r Retrial) cured() bool { return r.Same == nil && !r.Stopped }

// Landed is a use that prints a knob's value into a known field.
type Landed struct {
	Knob *space.Knob
	Use  usage.Use
}

// A Feed is a value that lands on, above or beneath the field of a finding.
type Feed struct {
	Landed
	// Option is nil if the value has its default.
	Option *space.Option
	// Found says that the object holds the value there, and not the chart's own text or another value.
	Found bool

	// depth is how much longer the finding's path is than the landing's.
	depth int
	// active says that the template may have written the value.
	active bool
}

// Feeds returns the values that land at the finding's field.
func (e *Evidence) Feeds() []Feed {
	if e.Object == nil {
		return nil
	}
	path := e.Finding.Path
	var feeds []Feed
	for _, landed := range e.Landings {
		k, l := landed.Knob, landed.Use.Landing
		if !overlaps(l, path) {
			continue
		}
		f := Feed{Landed: landed, depth: len(path) - len(l.Path), Option: e.Trial.Source(k)}
		if f.active = e.Trial.Exists(k) && e.Trial.Decide(f.Use.Guard) != solve.Fails; f.active {
			f.Found = f.depth < 0 || isFrom(e.Trial.Build(k, true), l, e.Object, path)
		}
		feeds = append(feeds, f)
	}
	return feeds
}

// isOurs reports whether the finding's field holds what an option gave.
func (f Feed) isOurs() bool { return f.Option != nil && f.Found && f.depth >= 0 }

// isBlock reports whether the value is written out as YAML.
func (f Feed) isBlock() bool {
	return f.Use.Landing.Form == usage.Structure || f.Use.Landing.Form == usage.Source
}

// overlaps reports whether a landing and a path agree as far as both go. The whole object overlaps only with itself.
func overlaps(l *usage.Landing, path data.Path) bool {
	for i, step := range path[:min(len(path), len(l.Path))] {
		isItem := step.Kind == data.Item
		if isItem != (l.Path[i].Kind == data.Each) {
			return false
		}
		if !isItem && l.Path[i].Name != "*" && l.Path[i] != step {
			return false
		}
	}
	return len(path) > 0 || len(l.Path) == 0
}

// isFrom reports whether what an object holds along a path came from a value, which lands at l.
func isFrom(value any, l *usage.Landing, object map[string]any, path data.Path) bool {
	here := at(object, path[:len(l.Path)])
	if l.Form != usage.Structure && l.Form != usage.Source {
		text := fmt.Sprint(here)
		if l.Form == usage.Name {
			text = path[len(l.Path)-1].Name
		}
		own, isChanged := fmt.Sprint(value), len(l.Via) > 0 && !l.Verbatim()
		return space.IsUnset(value) || isChanged || strings.Contains(text, own) ||
			strings.Contains(text, space.SecondName(own))
	}
	fillsField := !l.Partial && len(l.Path) > 0 && !slices.Contains(l.Path, data.Step{Kind: data.Each})
	if len(path) == len(l.Path) || fillsField {
		return !space.IsEmpty(value)
	}
	next := path[len(l.Path) : len(l.Path)+1]
	switch value := value.(type) {
	case map[string]any:
		_, has := value[next[0].Name]
		isMissing := at(here, next) == nil && len(value) > 0
		return has || isMissing
	case []any:
		// Printing makes numbers of any Go type alike.
		item := fmt.Sprint(at(here, next))
		return slices.ContainsFunc(value, func(own any) bool { return fmt.Sprint(own) == item })
	}
	return !space.IsEmpty(value)
}

func at(root any, path data.Path) any { return data.At[any](root, path.Names()...) }

// field returns what the finding's field holds.
func (e *Evidence) field() any { return at(e.Object, e.Finding.Path) }

func (e *Evidence) is(class finding.Class) bool { return check.Is(e.Finding, class) }

func (e *Evidence) checkIs(names ...string) bool { return slices.Contains(names, e.Finding.Check) }

// choice returns the first of the choices that passes a test, or nil.
func (e *Evidence) choice(test func(*space.Option) bool) *space.Option {
	if i := slices.IndexFunc(e.Choices, test); i >= 0 {
		return e.Choices[i]
	}
	return nil
}

// contents returns the choices that give a value some content, as against those that switch something on or off.
func (e *Evidence) contents() []*space.Option {
	return slices.DeleteFunc(slices.Clone(e.Choices), IsSwitch)
}

// IsSwitch reports whether an option only opens a branch: a flag, a setting, or a mode that a template compares.
func IsSwitch(o *space.Option) bool {
	if o.Knob.Value == nil || data.ShapeOf(o.Data) == data.Boolean {
		return true
	}
	return isNamedByTemplate(o) && o.Knob.Landing == nil
}

// isNamedByTemplate reports whether a template compares the value with just what the option gives it.
func isNamedByTemplate(o *space.Option) bool {
	return slices.ContainsFunc(o.Knob.Value.Uses, func(use usage.Use) bool {
		return use.How == usage.Compared && use.Const != nil && reflect.DeepEqual(use.Const, o.Data)
	})
}

// with renders the choices with these options in place of those for the same knobs.
func (e *Evidence) with(options ...*space.Option) Retrial {
	rest := slices.DeleteFunc(slices.Clone(e.Choices), func(o *space.Option) bool {
		return slices.ContainsFunc(options, func(other *space.Option) bool { return other.Knob == o.Knob })
	})
	return e.Retry(append(rest, options...))
}

// instead renders the choices with other data for an option, and without what was chosen beneath it.
func (e *Evidence) instead(o *space.Option, value any) Retrial {
	return e.Retry(append(e.without(o), &space.Option{Knob: o.Knob, Data: value, Trust: space.Guessed}))
}

// without returns the choices but for an option and those beneath it.
func (e *Evidence) without(o *space.Option) []*space.Option {
	return slices.DeleteFunc(slices.Clone(e.Choices), func(other *space.Option) bool {
		isBeneath := other.Knob.Value != nil && o.Knob.Value != nil && other.Knob.Value.Under(o.Knob.Value)
		return other.Knob == o.Knob || isBeneath
	})
}
