package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/render"
)

func searchOf(t *testing.T, values, template string) *search {
	t.Helper()
	chart := testchart.Load(t, map[string]string{"values.yaml": values, "templates/NOTES.txt": template})
	inspector, err := inspect.New(chart, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { inspector.Renderer.Close() })
	return newSearch(Options{}, inspector, inspect.Request{}, solve.New(space.New(chart, nil, nil, render.Target{})))
}

func TestGuessesAndUpgradesWaitForTheOtherGoals(t *testing.T) {
	s := searchOf(t, "size: small\nloud: false\n",
		`{{ if ne .Values.size "none" }}a{{ end }}{{ if .Values.loud }}b{{ end }}{{ if .Release.IsUpgrade }}c{{ end }}`)
	s.queues[ordinary] = s.solver.OptionGoals()
	isDoubtful := func(o *space.Option) bool { return o.Trust == space.Guessed || o.Knob == s.solver.Settings.Upgrade }
	var counts []int
	for b, found := s.pack(); found; b, found = s.pack() {
		counts = append(counts, len(b.choices)-len(slices.DeleteFunc(slices.Clone(b.choices), isDoubtful)))
	}
	if len(counts) < 2 || counts[0] != 0 || counts[len(counts)-1] != 2 {
		t.Errorf("the renders hold %v doubtful options, want none in the first and both in the last", counts)
	}
}

func TestMixesReachARareMode(t *testing.T) {
	values, template := "rare: false\n", "{{ if .Values.rare }}rare{{ else }}"
	for i := range 60 {
		values += fmt.Sprintf("k%d: false\n", i)
		template += fmt.Sprintf("{{ if .Values.k%d }}on{{ end }}", i)
	}
	s := searchOf(t, values, template+"{{ end }}")
	goals := s.solver.OptionGoals()
	s.modes = findModes(s.solver.BranchGoals(s.inspector.Renderer.Branches()), goals)
	for _, g := range goals {
		s.byKnob = append(s.byKnob, []*solve.Goal{g})
	}
	const mixes = 1000
	rare := 0
	for seed := range uint64(mixes) {
		if strings.Contains(asJSON(s.trialOf(s.mix(rand.New(rand.NewPCG(seed, 0))).choices).Values()), "rare") {
			rare++
		}
	}
	// By the order of the goals alone, it would be one in 61.
	if rare < mixes/25 {
		t.Errorf("%d of %d mixes are in the rare mode", rare, mixes)
	}
}
