package suite

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/chartest/golden"
)

// updateNotes says what an update meant for each case, since the files that changed do not: a case may render
// differently though its golden stays as it is, and the reverse. A result may be nil.
func updateNotes(chart string, cases []*Case, results []*Result) []string {
	names := map[golden.Effect][]string{}
	for i, result := range results {
		if result != nil {
			names[result.effect] = append(names[result.effect], cases[i].Name)
		}
	}
	var notes []string
	for _, kind := range []struct {
		effect golden.Effect
		text   string
	}{
		{golden.Differs, "Cases of %s that now render differently: %s"},
		{golden.Rebased, "Goldens of %s that changed only because default did: %s"},
		{golden.Respelt, "Goldens of %s that changed only in form: %s"},
		{golden.Mended, "Goldens of %s that could not be compared, and were recorded again: %s"},
	} {
		if len(names[kind.effect]) > 0 {
			notes = append(notes, fmt.Sprintf(kind.text, chart, strings.Join(names[kind.effect], ", ")))
		}
	}
	return notes
}
