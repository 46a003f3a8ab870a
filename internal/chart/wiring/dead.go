package wiring

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// deadValues finds the values at and beneath v that templates name, but whose content goes nowhere.
func (r *Reading) deadValues(v *usage.Value) (faults []Fault) {
	isForOthers := v.Parent != nil && r.analysis.IsForOthers(v.Path()[0].Name)
	if isForOthers || v.Whole() || v.Has(usage.Assigned) || v.Step.Kind == data.Keys {
		return nil
	}
	children := v.Children()
	for _, child := range children {
		// A key that is named may be reached by a loop too.
		if v.Elem != nil && (child != v.Elem || len(v.Fields) > 0) {
			continue
		}
		faults = append(faults, r.deadValues(child)...)
	}
	if len(children) > 0 || len(v.Uses) == 0 || !strings.HasPrefix(v.Uses[0].At.File, "templates/") {
		return faults
	}
	switch first := v.Uses[0]; {
	case v.Declared && isOnly(v, usage.Read):
		message := "the template reads this value and drops it, so setting it does nothing"
		hint := "Use what is read here. Note that default takes the fallback first, and the value second."
		return []Fault{{r.warning(finding.DeadValue, v.Path(), first.At, message, hint), []*usage.Cond{first.Guard}, v}}
	case isOnly(v, usage.Read, usage.Tested, usage.KindTested) && r.holdsContent(v) && !r.isRefused(v):
		message := "templates only test this value, so what it holds reaches no object"
		hint := "Write the value where this test passes, or make it true or false."
		like := v
		if v.Step.Kind == data.Each {
			like = v.Parent
		}
		return []Fault{{r.warning(finding.DeadValue, v.Path(), first.At, message, hint), []*usage.Cond{first.Guard}, like}}
	}
	return nil
}

func isOnly(v *usage.Value, ways ...usage.How) bool {
	return !slices.ContainsFunc(v.Uses, func(use usage.Use) bool { return !slices.Contains(ways, use.How) })
}

// isRefused reports whether a fail depends on v, as it does on a key that has been withdrawn.
func (r *Reading) isRefused(v *usage.Value) bool {
	return slices.ContainsFunc(r.analysis.Refusals, func(refusal usage.Refusal) bool { return mentions(refusal.Guard, v) })
}

// holdsContent reports whether the default or the examples of a value are more than ways to say yes or no.
func (r *Reading) holdsContent(v *usage.Value) bool {
	if entries, _ := v.Default.(map[string]any); len(entries) > 0 {
		// Its keys are reported as unused.
		return false
	}
	isInNotes := !slices.ContainsFunc(v.Uses, func(use usage.Use) bool { return !strings.HasSuffix(use.Template, "NOTES.txt") })
	if isCollection(v.Default) && !isInNotes {
		return true
	}
	return slices.ContainsFunc(r.samplesOf(v), func(sample any) bool {
		switch sample := sample.(type) {
		case string:
			answers := strings.Fields("true false yes no on off 0 1 enabled disabled")
			return sample != "" && !slices.Contains(answers, strings.ToLower(sample))
		case float64:
			return sample > 1
		}
		for range data.Children(sample) {
			return true
		}
		return false
	})
}

// samplesOf returns what values.yaml gives a value, in its comments too.
func (r *Reading) samplesOf(v *usage.Value) []any {
	samples := []any{v.Default}
	if v.Step.Kind == data.Field {
		if key := keyAt(r.doc, v.Path()); key != nil {
			samples = append(samples, key.Examples...)
		}
		return samples
	}
	for _, collection := range r.samplesOf(v.Parent) {
		for _, member := range data.Children(collection) {
			samples = append(samples, member)
		}
	}
	return samples
}
