package wiring

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/finding"
)

// wrongGuards finds the arms that test one value and write another in its place, as a copy does that was changed in
// only one of its two lines.
func (r *Reading) wrongGuards(t *template) (faults []Fault) {
	for _, a := range t.arms {
		written, ok := t.soleUntested(a)
		if a.Else || !ok {
			continue
		}
		asked := askedFor(a.Test, true)
		at := slices.IndexFunc(asked, func(tested *usage.Value) bool {
			return mayStandFor(tested, written.value) && !a.names(tested) && !t.writesIn(a, tested)
		})
		if at >= 0 {
			faults = append(faults, r.wrongGuard(t, a, asked[at], written))
		}
	}
	return faults
}

// soleUntested returns the read of the one value that an arm writes though no test asks for it, if it has just one and
// that follows the test closely.
func (t *template) soleUntested(a arm) (sole read, ok bool) {
	for _, r := range a.reads {
		switch {
		case mentions(a.Test, r.value) || r.value == sole.value:
		case sole.value != nil || mentions(r.Guard, r.value) || !areClose(r.At.Line, a.At.Line):
			return read{}, false
		default:
			sole = r
		}
	}
	if sole.value == nil || !t.writesIn(a, sole.value) {
		return read{}, false
	}
	isTested := slices.ContainsFunc(t.uses[sole.value], func(use usage.Use) bool {
		return use.How == usage.Tested && use.At.File == t.file && a.holds(use)
	})
	return sole, !isTested
}

// mayStandFor reports whether two values are so alike that a test of the first looks meant for the second.
func mayStandFor(tested, written *usage.Value) bool {
	if tested.Under(written) || written.Under(tested) || !areAlike(tested.Default, written.Default) {
		return false
	}
	areCollections := isCollection(tested.Default) && isCollection(written.Default)
	areOptional := isOptional(tested) && isOptional(written)
	if tested.Step == written.Step {
		return areCollections || areOptional
	}
	return areCollections && areOptional
}

// wrongGuard blames the line whose value is the stranger among those that the template reads.
func (r *Reading) wrongGuard(t *template, a arm, tested *usage.Value, written read) Fault {
	if t.kinship(tested, written.value) > t.kinship(written.value, tested) {
		message := fmt.Sprintf("line %d tests this value, but %s is written in its place", a.At.Line, written.value)
		hint := fmt.Sprintf("Write %s here.", tested)
		return Fault{r.warning(finding.WrongGuard, tested.Path(), written.At, message, hint), []*usage.Cond{a.Guards[0]}, tested}
	}
	message := fmt.Sprintf("this value is written only if %s is set, which is tested in its place", tested)
	hint := fmt.Sprintf("Test %s here or, if the test is right, write %s on line %d.", written.value, tested, written.At.Line)
	when := []*usage.Cond{a.around(), not(isSet(tested))}
	return Fault{r.warning(finding.WrongGuard, written.value.Path(), a.At, message, hint), when, written.value}
}

// kinship counts the template's reads of other values in the widest block that holds v and not its rival.
func (t *template) kinship(v, rival *usage.Value) (count int) {
	block := v
	for !rival.Under(block.Parent) {
		block = block.Parent
	}
	for _, r := range t.reads {
		if r.value != v && r.value.Under(block) {
			count++
		}
	}
	return count
}
