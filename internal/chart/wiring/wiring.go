// Package wiring finds values that a chart's templates have connected wrongly: one that has no effect, one that stands
// where its namesake belongs, and one that depends on an unrelated other. It renders nothing.
//
// Each rule looks for a place that deviates from the rest of the same chart. Where the analysis of the templates loses
// sight of a value, the rules are silent.
package wiring

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

const valuesFile = "values.yaml"

// A Fault is one mistake. The Path of its finding is the value that does not do what values.yaml promises.
type Fault struct {
	finding.Finding
	// When are conditions that together bring the mistake about, once Like is set.
	When []*usage.Cond
	// Like is the value to set to see the mistake: that at Path, or the one that is read in its place. It is nil for a
	// value that is only unused.
	Like *usage.Value
}

// A Reading is a chart with what its own templates do to its own values. Faults must not be called concurrently.
type Reading struct {
	chart    *chart.Chart
	analysis *usage.Analysis
	doc      *valuesdoc.Key
	// templates are those that give objects, in the order of their names.
	templates []*template
	unused    []finding.Finding

	// readers holds the templates that name a value, and servers those that read much under a key. Both keep the order.
	readers map[*usage.Value][]*template
	servers map[string][]*template
	// components holds the children of a value that have servers, in the order of their names.
	components map[*usage.Value][]*usage.Value
	// unusedIn and unusedNamed hold the paths of unused values, by their block and by their last key.
	unusedIn, unusedNamed map[string][]data.Path
}

// Read reads an analysed chart.
func Read(c *chart.Chart, a *usage.Analysis) *Reading {
	raw, _ := c.File(valuesFile)
	r := &Reading{
		chart: c, analysis: a, doc: valuesdoc.Parse(raw, a.Names), templates: templatesOf(c, a), unused: a.Unused(c),
	}
	r.indexTemplates()
	r.unusedIn, r.unusedNamed = map[string][]data.Path{}, map[string][]data.Path{}
	for _, f := range r.unused {
		block, name := f.Path[:len(f.Path)-1].String(), f.Path[len(f.Path)-1].Name
		r.unusedIn[block], r.unusedNamed[name] = append(r.unusedIn[block], f.Path), append(r.unusedNamed[name], f.Path)
	}
	return r
}

func (r *Reading) indexTemplates() {
	r.readers, r.servers = map[*usage.Value][]*template{}, map[string][]*template{}
	for _, t := range r.templates {
		for v := range t.readsOf {
			r.readers[v] = append(r.readers[v], t)
		}
		for name, count := range t.named {
			if count >= nearlyAll {
				r.servers[name] = append(r.servers[name], t)
			}
		}
	}
	r.components = map[*usage.Value][]*usage.Value{}
	for v := range r.analysis.Values.All() {
		for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
			if r.servers[name] != nil {
				r.components[v] = append(r.components[v], v.Fields[name])
			}
		}
	}
}

// Faults returns the chart's mistakes, each once. The values that no template reads come last.
func (r *Reading) Faults() (faults []Fault) {
	if r.chart.IsLibrary() || len(r.analysis.Unparsed) > 0 {
		return nil
	}
	// Of two rules that see one mistake, the earlier says more.
	rules := []func(*template) []Fault{r.wrongGuards, r.siblingValues, r.siblingSwitches, r.tiedValues, r.tiedSwitches}
	for _, rule := range rules {
		for _, t := range r.templates {
			faults = r.add(faults, rule(t))
		}
	}
	faults = r.add(faults, r.deadValues(r.analysis.Values))
	misreads, isTold := r.misreads(), map[string]bool{}
	for _, fault := range faults {
		isTold[fault.Path.String()] = true
	}
	for _, f := range r.unused {
		if !isTold[f.Path.String()] {
			faults = append(faults, Fault{Finding: r.explainUnused(f, misreads)})
		}
	}
	return faults
}

// add appends faults to those told, but for the ones that the chart says are meant. One about the same value or the
// same line as an earlier one becomes a place of that.
func (r *Reading) add(told, faults []Fault) []Fault {
	for _, fault := range faults {
		if r.isMeant(fault.Path) {
			continue
		}
		at := slices.IndexFunc(told, func(other Fault) bool {
			isNext := other.File == fault.File && max(other.Line-fault.Line, fault.Line-other.Line) <= 1
			isSeenTwice := isNext && other.Check != fault.Check
			isSameLine := isNext && other.Line == fault.Line
			return isSeenTwice || isSameLine || slices.Equal(other.Path, fault.Path)
		})
		if at < 0 {
			told = append(told, fault)
			continue
		}
		first := &told[at]
		place := finding.Place{File: fault.File, Line: fault.Line, Role: "also at"}
		isClose := func(other finding.Place) bool { return other.File == place.File && areClose(other.Line, place.Line) }
		if first.Check == fault.Check && !isClose(finding.Place{File: first.File, Line: first.Line}) &&
			!slices.ContainsFunc(first.Related, isClose) {
			first.Related = append(first.Related, place)
		}
	}
	return told
}

func (r *Reading) isMeant(path data.Path) bool {
	for i := range path {
		if key := keyAt(r.doc, path[:i+1]); key != nil && key.Ignored {
			return true
		}
	}
	return false
}

func keyAt(key *valuesdoc.Key, path data.Path) *valuesdoc.Key {
	for _, step := range path {
		if step.Kind == data.Field {
			key = key.Key(step.Name)
		} else {
			key = key.Item()
		}
	}
	return key
}

// warning returns a finding about a value at a template's line, with the line of values.yaml that declares the value.
func (r *Reading) warning(check string, path data.Path, at usage.Position, message, hint string) finding.Finding {
	return finding.Finding{Severity: finding.Warning, Check: check, File: at.File, Line: at.Line, Path: path,
		Message: message, Hint: hint, Related: Declaration(r.doc, path)}
}

// Declaration returns the line of values.yaml that has a value, or else the nearest block above it, if there is one.
func Declaration(doc *valuesdoc.Key, path data.Path) []finding.Place {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if key := keyAt(doc, path); key != nil && key.Line > 0 {
			return []finding.Place{{File: valuesFile, Line: key.Line, Role: path.String() + " is declared at"}}
		}
	}
	return nil
}

// keysOf returns the keys of a value's path, or nil if it leads through an item.
func keysOf(v *usage.Value) (keys []string) {
	for _, step := range v.Path() {
		if step.Kind != data.Field {
			return nil
		}
		keys = append(keys, step.Name)
	}
	return keys
}

// isSwitch reports whether values.yaml gives v true or false.
func isSwitch(v *usage.Value) bool {
	return data.ShapeOf(v.Default) == data.Boolean && keysOf(v) != nil
}

// isOptional reports whether values.yaml lists v, and leaves it empty.
func isOptional(v *usage.Value) bool {
	isEmpty := v.Default == nil || v.Default == ""
	if isCollection(v.Default) {
		isEmpty = reflect.ValueOf(v.Default).Len() == 0
	}
	return v.Declared && isEmpty && keysOf(v) != nil
}

// areClose reports whether two lines are as close as a test and what it guards.
func areClose(a, b int) bool { return max(a-b, b-a) <= 4 }

func isCollection(value any) bool { return data.ShapeOf(value).Has(data.Collections) }

// areAlike reports whether two defaults may be of one shape.
func areAlike(a, b any) bool { return a == nil || b == nil || data.ShapeOf(a) == data.ShapeOf(b) }
