// Package compare finds the faults that no one render shows. It takes the chart for its own specification: it renders
// it in several ways, and reports the odd one out.
//
// Each comparison is a value in the list in this file. It works in a [Lab], which renders within the comparison's share
// of the budget, and which knows where each value takes effect (effects.go).
package compare

import (
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// A comparison looks for one kind of fault, in one knob at a time or in the whole chart.
type comparison struct {
	// share is its weight when the renders are divided. What it does not spend goes to those after it.
	share int
	run   func(*Lab) []Fault
}

func comparisons() []comparison {
	return []comparison{
		{share: 3, run: measureEffects},
		{share: 3, run: findSwallowed},
		{share: 3, run: findGaps},
		{share: 1, run: setScenes},
		{share: 1, run: findUpgradeFaults},
		{share: 1, run: findCollisions},
		{share: 1, run: findMissedRestarts},
		{share: 4, run: findRenames},
	}
}

// A Fault is what a comparison found. It is reported as it is, so the comparison has confirmed it.
type Fault struct {
	// Finding has its check, message, hint, place and related places. Its severity is a warning unless it says
	// otherwise. Lab.Locate gives the place of an object's field.
	Finding finding.Finding
	// Choices show the fault. They become the finding's values and its saved case, so they should be few.
	Choices []*space.Option
	// Blamed are the values by which known.yaml names the fault, and the last names its case. Nil means those of Choices.
	Blamed []*space.Knob
	// Mistake, if not empty, makes one report of the faults of a check that share it. The others become related places.
	Mistake string
	// Symptoms are warnings about single renders that follow from the fault, and so need no report of their own.
	Symptoms []finding.Finding
}

// Run runs all comparisons, with about so many renders between them. Unjudged counts the suspects that those did not
// last for. An experiment on one scene counts as a suspect.
func Run(search Search, renders int) (faults []Fault, unjudged int) {
	lab := &Lab{Search: search}
	shares := 0
	for _, c := range comparisons() {
		shares += c.share
	}
	for _, c := range comparisons() {
		spent := int(lab.spent.Load())
		lab.limit = spent + (renders-spent)*c.share/shares
		shares -= c.share
		faults = append(faults, c.run(lab)...)
	}
	return faults, lab.unjudged
}
