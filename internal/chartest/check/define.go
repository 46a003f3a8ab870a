package check

import (
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/finding"
)

// run is the function of a check, which returns faults without the check's name. A check has none if it is one of
// several outcomes of a step, such as rendering, decoding or comparing: that step raises it by name.
type run struct {
	// object judges an object alone. Its result is kept with the object.
	object func(*facts) []fault.Fault
	// reference and selection judge one of those in the release's graph, if no document was lost.
	reference func(*release, *graph.Reference) []tie
	selection func(*release, *graph.Selection) []tie
}

type runnable struct {
	name string
	run
}

// runnables is complete once the package's variables are.
var runnables []runnable

// define lists a check with its function, and returns its name.
func define(section *finding.Section, c finding.Check, r run) string {
	runnables = append(runnables, runnable{c.Name, r})
	return section.Add(c)
}

// claim puts the check's name on the faults that its function found.
func (c runnable) claim(faults []fault.Fault) []fault.Fault {
	for i := range faults {
		faults[i].Check = c.name
	}
	return faults
}

// Catalogue returns every check that chartest reports.
func Catalogue() []*finding.Section {
	own := []*finding.Section{renderedText, kindsAndVersions, fault.Checks, installing, starting, suspicious, between,
		explored, overTime, usersOwn, casesAndRuns}
	return slices.Concat(finding.Shared(), own)
}

var byName = sync.OnceValue(func() map[string]finding.Check {
	checks := map[string]finding.Check{}
	for _, section := range Catalogue() {
		for _, check := range section.Checks {
			checks[check.Name] = check
		}
	}
	return checks
})

// Named returns the check of a name.
func Named(name string) (finding.Check, bool) {
	check, ok := byName()[name]
	return check, ok
}

// Is reports whether the check of a finding is of a class.
func Is(f finding.Finding, class finding.Class) bool {
	return byName()[f.Check].Class&class != 0
}
