package mend

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/finding"
)

// A repair undoes one kind of slip. Each has a test in testdata/NAME.txtar, and a row in docs/exploring.md.
type repair struct {
	name, doc string
	// fits reports whether the slip could be behind an error.
	fits func(finding.Finding) bool
	// propose returns the edits worth a try at a site, the likeliest first.
	propose func(site) []edit
}

// repairs are tried in this order at each site.
var repairs = []repair{
	{name: "root-scope", fits: stops, propose: rootScope,
		doc: "Writes `$.Values` for `.Values`, and the like, where `with` or `range` has moved the dot"},
	{name: "missing-argument", fits: stops, propose: missingArgument,
		doc: "Gives the dot to a `toYaml` or `toJson` that has no argument"},
	{name: "include-name", fits: stops, propose: includeName,
		doc: "Includes the one helper or file whose name ends as the missing one does"},
	{name: "nil-guard", fits: stops, propose: nilGuard,
		doc: "Reads a key only if the block that holds it is there"},
	{name: "wrong-dot", fits: spoils, propose: wrongDot,
		doc: "Prints the value that an `if` tests, where the dot was printed as if under `with`"},
	{name: "nindent", fits: spoils, propose: nindent,
		doc: "Starts a block on a line of its own, with `nindent` for `indent` or for nothing"},
	{name: "quote", fits: spoils, propose: quote,
		doc: "Quotes a value that YAML takes for something other than a string"},
	{name: "trim", fits: spoils, propose: trim,
		doc: "Takes away a `{{-` or `-}}` that joins two lines"},
	{name: "empty-guard", fits: spoils, propose: emptyGuard,
		doc: "Prints a block only if it is not empty, so that no `{}` or `[]` stands among other entries"},
	{name: "missing-key", fits: misplaces, propose: missingKey,
		doc: "Adds the key above a block: the one that another arm of its `if` writes, or the value's own name"},
	{name: "width", fits: misplaces, propose: width,
		doc: "Changes the width of an `indent` or `nindent` to that of the lines around it"},
	{name: "shift", fits: misplaces, propose: shift,
		doc: "Moves the lines of an `if`, `with` or `range` into line with those around them"},
	{name: "wrong-key", fits: misplaces, propose: wrongKey,
		doc: "Gives a block the key that its value is named for, in place of one copied from elsewhere"},
	{name: "block-string", fits: misplaces, propose: blockString,
		doc: "Adds the `|` that makes a string of a block"},
}

func stops(f finding.Finding) bool  { return check.Is(f, finding.Stops) }
func spoils(f finding.Finding) bool { return !stops(f) }

// misplaces reports whether an error is one of structure. A value that is refused for its content must not be moved to
// where nothing checks it.
func misplaces(f finding.Finding) bool {
	return slices.Contains([]string{finding.YAMLSyntax, check.DuplicateKey, check.MissingKind, check.MissingName,
		fault.UnknownField, fault.WrongType, fault.RequiredField}, f.Check)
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
			if s.line().split || !r.fits(s.fault) {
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
