package mend

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding"
)

// A repair undoes one kind of slip. Each has a test in testdata/NAME.txtar, and a row in docs/exploring.md.
type repair struct {
	name, doc string
	// stops says that the slip stops a template. The others spoil what it writes.
	stops bool
	// propose returns the edits worth a try at a site, the likeliest first.
	propose func(site) []edit
}

// repairs are tried in this order at each site.
var repairs = []repair{
	{name: "root-scope", stops: true, propose: rootScope,
		doc: "Writes `$.Values` for `.Values`, and the like, where `with` or `range` has moved the dot"},
	{name: "missing-argument", stops: true, propose: missingArgument,
		doc: "Gives the dot to a `toYaml` or `toJson` that has no argument"},
	{name: "include-name", stops: true, propose: includeName,
		doc: "Includes the one helper or file whose name ends as the missing one does"},
	{name: "nil-guard", stops: true, propose: nilGuard,
		doc: "Reads a key only if the block that holds it is there"},
	{name: "wrong-dot", propose: wrongDot,
		doc: "Prints the value that an `if` tests, where the dot was printed as if under `with`"},
	{name: "nindent", propose: nindent,
		doc: "Starts a block on a line of its own, with `nindent` for `indent` or for nothing"},
	{name: "quote", propose: quote,
		doc: "Quotes a value that YAML takes for something other than a string"},
	{name: "trim", propose: trim,
		doc: "Takes away a `{{-` or `-}}` that joins two lines"},
	{name: "empty-guard", propose: emptyGuard,
		doc: "Prints a block only if it is not empty, so that no `{}` or `[]` stands among other entries"},
	{name: "missing-key", propose: missingKey,
		doc: "Adds the key above a block: the one that another arm of its `if` writes, or the value's own name"},
	{name: "width", propose: width,
		doc: "Changes the width of an `indent` or `nindent` to that of the lines around it"},
	{name: "shift", propose: shift,
		doc: "Moves the lines of an `if`, `with` or `range` into line with those around them"},
	{name: "wrong-key", propose: wrongKey,
		doc: "Gives a block the key that its value is named for, in place of one copied from elsewhere"},
	{name: "block-string", propose: blockString,
		doc: "Adds the `|` that makes a string of a block"},
}

// An edit gives some lines of one file other text.
type edit struct {
	lines map[int]string
	// guess says that only a schema can tell whether the edit puts a value where it belongs.
	guess bool
	// doubt counts as further distance from the error.
	doubt int

	file, repair string
}

// proposals returns the edits at all sites, the likeliest first.
func proposals(sites []site) []edit {
	var edits []edit
	for _, s := range sites {
		for _, r := range repairs {
			if s.line().split || r.stops != check.Is(s.fault, finding.Stops) {
				continue
			}
			for _, e := range r.propose(s) {
				e.file, e.repair, e.doubt = s.file, r.name, e.doubt+s.distance
				edits = append(edits, e)
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return a.doubt - b.doubt })
	return edits
}
