package wiring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// tiedValues finds the optional lists and maps that are written only while unrelated values are set: the if around
// their field leaves them out of its test, or ends too late.
func (r *Reading) tiedValues(t *template) (faults []Fault) {
	for _, a := range t.arms {
		asked := askedFor(a.Test, true)
		if a.Else || len(asked) == 0 {
			continue
		}
		for _, site := range a.reads {
			v := site.value
			if !isOptional(v) || !isCollection(v.Default) || mentions(a.Test, v) || isRelated(v, asked) {
				continue
			}
			writes := t.writes(v)
			isElsewhere := func(use usage.Use) bool { return !a.holds(use) }
			landing := t.landingOf(site)
			if landing == nil || slices.ContainsFunc(writes, isElsewhere) {
				continue
			}
			if !t.opensOnly(a, site, landing) || t.setsMode(a, landing) {
				continue
			}
			message := "this value is left out unless " + inWords(a.Test)
			hint := fmt.Sprintf("Add %s to this test, or move line %d out of its body.", v, site.At.Line)
			when := []*usage.Cond{a.around(), not(a.Test)}
			faults = append(faults, Fault{r.warning(finding.TiedValue, v.Path(), a.At, message, hint), when, v})
		}
	}
	return faults
}

// isRelated reports whether v lies within one of the values, or in the block that one of them switches. Of a value
// that values.yaml lacks, nothing tells what it is related to.
func isRelated(v *usage.Value, values []*usage.Value) bool {
	return slices.ContainsFunc(values, func(other *usage.Value) bool {
		switchesBlock := isSwitch(other) && other.Parent.Parent != nil && v.Under(other.Parent)
		return v.Under(other) || !other.Declared || switchesBlock
	})
}

// opensOnly reports whether an arm, down to a read, opens nothing above the field in which the value lands. An arm
// that opens a container or an object rightly decides about all that is in it.
func (t *template) opensOnly(a arm, site read, landing *usage.Landing) bool {
	if landing.Type == nil || landing.Form != usage.Structure || len(landing.Path) == 0 {
		return false
	}
	key := landing.Path[len(landing.Path)-1].Name + ":"
	lines := t.text(a.At.Line, site.At.Line+2)
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), key) })
	if at < 0 {
		// The field was opened before the arm, which adds another value to it and then fails to end.
		other := soleValue(a.Test)
		return other != nil && len(t.text(a.At.Line, site.At.Line)) == 0 &&
			slices.ContainsFunc(t.writes(other), func(use usage.Use) bool {
				return a.holds(use) && slices.Equal(fieldOf(use.Landing), landing.Path)
			})
	}
	indent := indentOf(lines[at])
	return indent > 0 && !slices.ContainsFunc(lines[:at], func(line string) bool { return indentOf(line) < indent })
}

// setsMode reports whether an arm tests the scalar that turns on the mode of which a field gives the details. In a
// custom resource that may be any scalar beside it, since what such fields mean to each other is the operator's affair.
func (t *template) setsMode(a arm, landing *usage.Landing) bool {
	mode := soleValue(a.Test)
	last := len(landing.Path) - 1
	var modeField string
	if landing.Owner != nil {
		modeField = kubefield.Lookup(landing.Owner.Name(), landing.Path[last].Name).Mode
	}
	return mode != nil && slices.ContainsFunc(t.writes(mode), func(use usage.Use) bool {
		field := fieldOf(use.Landing)
		if len(field) != len(landing.Path) || !field.HasPrefix(landing.Path[:last]) {
			return false
		}
		isMode := landing.Custom() != nil || field[last].Name == modeField
		return isMode && use.Landing.Form == usage.Scalar
	})
}

func inWords(test *usage.Cond) string {
	var names []string
	for _, v := range askedFor(test, true) {
		if !slices.Contains(names, v.String()) {
			names = append(names, v.String())
		}
	}
	if len(names) == 1 {
		return names[0] + " is set"
	}
	return "a test of other values passes: " + strings.Join(names, ", ")
}

// tiedSwitches finds the items that one feature adds to a list from within the else of an unrelated feature, while the
// rest of it does not depend on that.
func (r *Reading) tiedSwitches(t *template) (faults []Fault) {
	for _, outer := range t.arms {
		if !outer.Else || outer.Test.Op != usage.Not {
			continue
		}
		other := soleValue(outer.Test.X)
		if other == nil || other.Default != false {
			continue
		}
		for _, a := range t.arms {
			v := soleValue(a.Test)
			isInside := a.At.Line > outer.At.Line && outer.holds(usage.Use{At: a.At, Guard: a.Guards[0]})
			if v == nil || v.Default != false || a.Else || !isInside {
				continue
			}
			if isRelated(v, []*usage.Value{other}) || !t.addsItems(outer, a) || !t.isOtherwiseFree(v, other, outer) {
				continue
			}
			message := fmt.Sprintf("%s switches off this part of the feature and leaves the rest on, "+
				"since it lies in the else of line %d", other, outer.At.Line)
			hint := fmt.Sprintf("Move these lines below the end of the if on line %d.", outer.At.Line)
			when := []*usage.Cond{outer.around(), isSet(other)}
			faults = append(faults, Fault{r.warning(finding.TiedValue, v.Path(), a.At, message, hint), when, v})
		}
	}
	return faults
}

// addsItems reports whether an arm adds items to a list that was opened before the branch of an outer arm. One that is
// chained with "else if" is meant as an alternative.
func (t *template) addsItems(outer, a arm) bool {
	first := t.text(a.At.Line, a.At.Line+1)
	if len(first) == 0 || !isItem(first[0]) || t.follows(a.At, "else if") {
		return false
	}
	return !slices.ContainsFunc(t.text(outer.At.Line, a.At.Line), func(line string) bool {
		if isItem(line) {
			return indentOf(line) < indentOf(first[0])
		}
		return indentOf(line) <= indentOf(first[0])
	})
}

// isOtherwiseFree reports whether the template reads v where another switch has no say, and never where that is on.
func (t *template) isOtherwiseFree(v, other *usage.Value, otherOff arm) (isFree bool) {
	for _, r := range t.readsOf[v] {
		switch {
		case otherOff.holds(r.Use):
		case t.isInThen(r, otherOff):
			return false
		case !mentions(r.Guard, other):
			isFree = true
		}
	}
	return isFree
}

func (t *template) isInThen(r read, otherwise arm) bool {
	return slices.ContainsFunc(t.arms, func(a arm) bool { return a.At == otherwise.At && !a.Else && a.holds(r.Use) })
}
