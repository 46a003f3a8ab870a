package chartdiff

import (
	"context"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// errorSet knows an error again after its object was renamed, its item moved or its value changed.
type errorSet map[[4]string]bool

// errorKeys returns two descriptions of an error, either of which is enough to know it by.
func errorKeys(f finding.Finding) (byName, byMessage [4]string) {
	path := slices.Clone(f.Path)
	for i, step := range path {
		if step.Kind != data.Field {
			path[i] = data.Step{Kind: data.Each}
		}
	}
	name := f.Object.Name
	if f.Object.IsZero() {
		name = f.File
	}
	return [4]string{f.Check, f.Object.Kind, path.String(), "in " + name},
		[4]string{f.Check, f.Object.Kind, path.String(), "says " + f.Message}
}

func knownErrors(findings []finding.Finding) errorSet {
	known := errorSet{}
	known.add(findings)
	return known
}

func (s errorSet) add(findings []finding.Finding) {
	for _, f := range findings {
		if f.Severity == finding.Error {
			byName, byMessage := errorKeys(f)
			// An object may break two asserts, or two rules of its CRD, at no field in particular.
			s[byName], s[byMessage] = f.Object.IsZero() || len(f.Path) > 0, true
		}
	}
}

// lacks reports whether a finding is an error that the set does not hold.
func (s errorSet) lacks(f finding.Finding) bool {
	byName, byMessage := errorKeys(f)
	return f.Severity == finding.Error && !s[byName] && !s[byMessage]
}

// newErrors returns the errors that the checks find in the new chart's renders, and did not find in the old one's.
func (t trial) newErrors(ctx context.Context, ofOld []finding.Finding, renders ...rendering) ([]finding.Finding, error) {
	if t.new.Error != "" || t.after.Absent {
		return nil, nil
	}
	known := knownErrors(ofOld)
	var all []finding.Finding
	for _, r := range slices.CompactFunc(renders, func(a, b rendering) bool { return a.actual == b.actual }) {
		outcome, err := t.after.Judge(r.request, r.actual)
		if err != nil {
			return nil, err
		}
		found := slices.DeleteFunc(slices.Clone(outcome.Findings), func(f finding.Finding) bool { return !known.lacks(f) })
		known.add(found)
		if found, err = t.after.Explain(ctx, r.request, outcome, found); err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	for i, f := range all {
		all[i].Breaking = true
		if f.Hint == "" {
			all[i].Hint = "Only the new chart has this error. Mend it, or stay with the old chart."
		}
	}
	return all, nil
}
