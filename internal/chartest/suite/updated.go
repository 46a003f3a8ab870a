package suite

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/chartest/golden"
)

// UpdateNotes says what an update has meant for the cases that have run, since the files that changed do not: a case
// may render differently though its golden stays as it is, and the reverse.
func (s *Suite) UpdateNotes() []string {
	names := map[golden.Effect][]string{}
	for _, c := range s.Plan.Cases {
		if stored, hasRun := s.effects.Load(c.Name); hasRun {
			effect := stored.(golden.Effect)
			names[effect] = append(names[effect], c.Name)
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
			notes = append(notes, fmt.Sprintf(kind.text, s.Chart().Name(), strings.Join(names[kind.effect], ", ")))
		}
	}
	return notes
}
