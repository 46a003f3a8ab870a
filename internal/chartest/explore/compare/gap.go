package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A gap is a value that reaches a slot of some sites, and should reach that of another.
type gap struct {
	intake
	missed  *site
	reached []*site
	// isTwin says that the evidence is one site's likeness to the other, and not the number of those reached.
	isTwin bool
}

// findGaps reports the values and switches that pass over an object which is like those that they reach.
func findGaps(l *Lab) []Fault {
	s := newSurvey(l)
	gaps, pairs := slices.Concat(s.oddOnesOut(), s.registryGaps()), s.findTwins()
	type miss struct {
		knob *space.Knob
		at   *site
	}
	isKnown := map[miss]bool{}
	for _, g := range gaps {
		isKnown[miss{g.knob, g.missed}] = true
	}
	for _, g := range s.twinGaps(pairs) {
		if !isKnown[miss{g.knob, g.missed}] {
			gaps, isKnown[miss{g.knob, g.missed}] = append(gaps, g), true
		}
	}
	faults := judgeEach(l, byMistake(gaps), 3, s.confirmGaps)
	faults = append(faults, judgeEach(l, s.partialSwitches(), 4, s.confirmSwitch)...)
	return append(faults, judgeEach(l, s.twinFlags(pairs), 5, s.confirmTwinFlag)...)
}

// byMistake puts together the gaps of one value, and then the values that the same templates miss.
func byMistake(gaps []gap) (mistakes [][]gap) {
	templates := func(gaps []gap) (names string) {
		for _, same := range data.GroupBy(gaps, func(g gap) string { return g.missed.Template }) {
			names += same[0].missed.Template + " "
		}
		return fmt.Sprint(names, gaps[0].isTwin)
	}
	for _, alike := range data.GroupBy(data.GroupBy(gaps, func(g gap) *space.Knob { return g.knob }), templates) {
		mistakes = append(mistakes, slices.Concat(alike...))
	}
	// The renders may not last for all, and what a pod lacks matters more than a label.
	rank := func(gaps []gap) int {
		if slices.ContainsFunc(gaps, func(g gap) bool { return !g.isMetadata() }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(mistakes, func(a, b []gap) int { return rank(a) - rank(b) })
	return mistakes
}

// confirmGaps renders a mistake's values alone, so that no other can hide them, and reports those that still miss.
func (s *survey) confirmGaps(gaps []gap) []Fault {
	t := s.Start()
	gaps = slices.DeleteFunc(slices.Clone(gaps), func(g gap) bool { return !s.switchOn(t, g) })
	if len(gaps) == 0 {
		return nil
	}
	r := s.Render(s.Effects.withMarks(chosenIn(t)))
	if r.Stopped() {
		return nil
	}
	effects := s.Effects.In(r)
	var knobs []*space.Knob
	var holes []hole
	var first gap
	for _, g := range gaps {
		// A twin may stand in for the site that is reached. Any other must be seen beside it.
		found, isMissed := s.holeIn(r, g, effects[g.knob])
		isShown := g.isTwin || len(effects[g.knob]) > 0
		if !isMissed || !isShown {
			continue
		}
		if knobs == nil {
			first = g
		}
		if !slices.Contains(knobs, g.knob) {
			knobs = append(knobs, g.knob)
		}
		if !slices.ContainsFunc(holes, func(h hole) bool { return h.object.Template == found.object.Template }) {
			holes = append(holes, found)
		}
	}
	if knobs == nil {
		return nil
	}
	fault := s.faultOf(r, first, knobs, holes)
	fault.Choices = chosenIn(t)
	return []Fault{fault}
}

// faultOf describes a gap, which stands for those of all the knobs.
func (s *survey) faultOf(r *Render, g gap, knobs []*space.Knob, holes []hole) Fault {
	f := s.locateHoles(r, holes, "also misses")
	f.Check, f.Message, f.Hint = describeGap(g, knobs, len(holes))
	f.Related = append(f.Related, placeOfWrite(g.knob, g.reached[0])...)
	return Fault{Finding: f, Blamed: knobs}
}

// placeOfWrite returns the line by which a site that is reached gets a value, if that is known.
func placeOfWrite(k *space.Knob, at *site) []finding.Place {
	use := writeIn(k, at.Template)
	if use == nil {
		return nil
	}
	return []finding.Place{{File: use.At.File, Line: use.At.Line, Role: "compare with"}}
}

// switchOn gives a gap's value its mark, and switches on the site that it misses and, if it can, one that it reaches.
func (s *survey) switchOn(t *solve.Trial, g gap) bool {
	start, mark := t.Mark(), s.Effects.standIn(g.knob)
	if !t.Add(&solve.Goal{Option: mark}) || !g.missed.switchOn(t) {
		t.Undo(start)
		return false
	}
	t.Add(&solve.Goal{Guard: s.guardOfContainer(g.missed, g.container)})
	for _, write := range writesOf(mark) {
		if write.Template == g.reached[0].Template && t.Add(write) {
			break
		}
	}
	return true
}

// guardOfContainer returns the least condition under which a value goes into that container of a site, and no other.
func (s *survey) guardOfContainer(at *site, container string) (least *usage.Cond) {
	found := false
	for _, in := range at.intakes {
		goesElsewhere := func(other intake) bool { return other.knob == in.knob && other.container != container }
		if container == "" || slices.ContainsFunc(at.intakes, goesElsewhere) {
			continue
		}
		use := writeIn(in.knob, at.Template)
		if use != nil && (!found || len(use.Guard.Atoms()) < len(least.Atoms())) {
			least, found = use.Guard, true
		}
	}
	return least
}

// writeIn returns the first use that a template makes of a value or of any beneath it, or nil.
func writeIn(k *space.Knob, template string) (found *usage.Use) {
	for v := range k.Value.All() {
		for i, use := range v.Uses {
			// A line of the template itself says more than one of a helper that prints any value.
			isBetter := found == nil || use.At.File == template && found.At.File != template
			if use.Template == template && isBetter {
				found = &v.Uses[i]
			}
		}
	}
	return found
}

// A hole is the field of an object that lacks something.
type hole struct {
	object Object
	path   data.Path
}

// holeIn looks in a render for an object of a gap's site that the value's effects miss.
func (s *survey) holeIn(r *Render, g gap, effects []Effect) (hole, bool) {
	for _, object := range r.Objects {
		if !g.missed.isSiteOf(object) {
			continue
		}
		path, hasSlot := g.pathIn(object)
		arrives := func(e Effect) bool { return e.Object.Object == object.Object && e.Path.HasPrefix(path) }
		if hasSlot && !slices.ContainsFunc(effects, arrives) {
			return hole{object, path}, true
		}
	}
	return hole{}, false
}

func (g gap) pathIn(object Object) (data.Path, bool) {
	keys := strings.Split(g.field, ".")
	switch g.level {
	case ofObject:
		return data.PathOf(keys...), true
	case ofPod:
		pod, hasPods := object.PodPath()
		return pod.Key(keys...), hasPods
	}
	for _, c := range object.Containers() {
		if g.missed.nameOf(c) == g.container {
			return c.Path.Key(keys...), true
		}
	}
	return nil, false
}

// locateHoles returns a finding at the first hole, with the others as its related places. Each line takes a render,
// so most of those only name their file.
func (s *survey) locateHoles(r *Render, holes []hole, role string) finding.Finding {
	const withLines = 2
	f := s.Locate(r, holes[0].object, holes[0].path)
	for i, h := range holes[1:] {
		place := finding.Place{File: h.object.Template, Role: role}
		if i+1 < withLines {
			other := s.Locate(r, h.object, h.path)
			place.File, place.Line = other.File, other.Line
		}
		f.Related = append(f.Related, place)
	}
	return f
}

func describeGap(g gap, knobs []*space.Knob, templates int) (name, message, hint string) {
	var keys []string
	for _, k := range knobs {
		keys = append(keys, k.Value.String())
	}
	these := "this one"
	if templates > 1 {
		these = fmt.Sprintf("this one or those of %s", counted(templates-1, "more template"))
	}
	other := g.reached[0]
	name, hint = check.PartialValue, "Write the value here as the other templates do."
	message = fmt.Sprintf("%s reaches the %s of %s, but not %s", keys[0], other.Kind, other.Template, these)
	switch count := len(data.GroupBy(g.reached, func(at *site) string { return at.Template })); {
	case g.isTwin:
		name, hint = check.TwinDiffers, "Write the value here as the twin does."
		message = fmt.Sprintf(
			"%s is ignored here, though the %s of %s honours it and otherwise takes much the same values",
			keys[0], other.Kind, other.Template)
	case g.field == "image":
		message = keys[0] + " starts the names of the chart's other images, but not this one"
	case count > 1:
		message = fmt.Sprintf("%s reaches the objects of %d other templates, but not %s", keys[0], count, these)
	}
	if len(keys) > 1 {
		message += "; the same goes for " + strings.Join(keys[1:], ", ")
	}
	return name, message, hint + " If the exception is meant, keep it with --accept."
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
