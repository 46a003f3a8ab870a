package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A kindSwitch is a flag that the objects of one family need, and no others.
type kindSwitch struct {
	off *space.Option
	// removed are the sites that need it, and spared the few of their family that have no such switch at all.
	removed, spared []*site
}

// partialSwitches returns the switches that most objects of a family obey, but not all.
func (s *survey) partialSwitches() (suspects []kindSwitch) {
	switches := s.kindSwitches()
	hasSwitch := map[*site]bool{}
	for _, w := range switches {
		for _, at := range w.removed {
			hasSwitch[at] = true
		}
	}
	for _, w := range switches {
		first := w.removed[0]
		others := slices.DeleteFunc(slices.Clone(s.sites), func(at *site) bool {
			isAlike := familyOf(at.Object) == familyOf(first.Object) && space.ChartOf(at.Template) == space.ChartOf(first.Template)
			return !isAlike || slices.Contains(w.removed, at)
		})
		// The switch's own block is about the kind, and the one above says whose objects those are.
		scope := w.off.Knob.Parent
		if !isChartWide(scope) {
			scope = scope.Parent
		}
		others = slices.DeleteFunc(others, func(at *site) bool {
			return !isChartWide(scope) && !scope.Templates[at.Template]
		})
		// A switch that is for one feature's objects removes a minority. Roles come in pairs, and so may tie.
		isTie := len(w.removed) == len(others) && w.off.Knob.Base == true && familyOf(first.Object) == rbac
		isForMost := len(w.removed) > len(others) || isTie
		others = slices.DeleteFunc(others, func(at *site) bool { return hasSwitch[at] || !w.isFor(at) })
		w.spared = s.inScope(others, scope, w.removed)
		if isForMost && len(w.spared) > 0 && len(w.removed) > 1 {
			suspects = append(suspects, w)
		}
	}
	return suspects
}

// isFor reports whether a switch may be meant for a site of its family. One for roles may be for the cluster's alone.
func (w kindSwitch) isFor(at *site) bool {
	// A hook's roles last only while it runs, and it cannot count on any that users bring.
	isHook := func(at *site) bool { return at.Hook() != nil }
	if isHook(at) && !slices.ContainsFunc(w.removed, isHook) {
		return false
	}
	isClusters := func(at *site) bool { return strings.HasPrefix(at.Kind, "Cluster") }
	if slices.ContainsFunc(w.removed, func(other *site) bool { return isClusters(other) == isClusters(at) }) {
		return true
	}
	comment := w.off.Knob.Doc()
	return strings.Contains(comment, "rbac") && !strings.Contains(comment, "cluster")
}

func (s *survey) kindSwitches() (switches []kindSwitch) {
	var all []*kindSwitch
	byKnob := map[*space.Knob]*kindSwitch{}
	for _, at := range s.sites {
		if at.goal == nil || !s.Solver.NewTrial().Pursue(at.goal) {
			continue
		}
		for _, v := range at.goal.Guard.Values() {
			k := s.Solver.ByValue[v]
			if k == nil || k.InItem || data.ShapeOf(k.Base) != data.Boolean {
				continue
			}
			if byKnob[k] == nil {
				byKnob[k] = &kindSwitch{off: &space.Option{Knob: k, Data: false, Style: space.Emptied}}
				all = append(all, byKnob[k])
			}
			if w := byKnob[k]; !s.Solver.NewTrial(w.off).Pursue(at.goal) {
				w.removed = append(w.removed, at)
			}
		}
	}
	for _, w := range all {
		if slices.ContainsFunc(w.removed, func(at *site) bool { return familyOf(at.Object) == rbac }) {
			// Accounts and policies go with the roles that are made for them.
			w.removed = slices.DeleteFunc(w.removed, func(at *site) bool {
				kinds := []string{"ServiceAccount", "PodSecurityPolicy", "SecurityContextConstraints"}
				return slices.Contains(kinds, at.Kind)
			})
		}
		// Each object that pods need has a purpose of its own, so no switch is for all of such a kind.
		needed := []string{workload, "Service", "ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"}
		families := data.GroupBy(w.removed, func(at *site) string { return familyOf(at.Object) })
		if len(families) == 1 && !slices.Contains(needed, familyOf(w.removed[0].Object)) {
			switches = append(switches, *w)
		}
	}
	return switches
}

// confirmSwitch renders with a switch on and off, and reports the objects that are there both times.
func (s *survey) confirmSwitch(w kindSwitch) []Fault {
	t, k := s.Start(), w.off.Knob
	if !t.Add(&solve.Goal{Option: w.off}) {
		return nil
	}
	for _, at := range w.spared {
		at.switchOn(t)
	}
	off := s.Render(chosenIn(t))
	on := s.Render(with(off.Choices, &space.Option{Knob: k, Data: true}))
	if !off.Whole() || !on.Whole() || len(on.Objects) <= len(off.Objects) {
		return nil
	}
	var holes []hole
	for _, object := range off.Objects {
		isSpared := func(at *site) bool { return at.isSiteOf(object) }
		isSame := func(other Object) bool { return other.Label() == object.Label() }
		isTold := func(h hole) bool { return h.object.Template == object.Template }
		stays := slices.ContainsFunc(w.spared, isSpared) && slices.ContainsFunc(on.Objects, isSame)
		if stays && !slices.ContainsFunc(holes, isTold) {
			holes = append(holes, hole{object, data.PathOf("kind")})
		}
	}
	if holes == nil {
		return nil
	}
	f := s.locateHoles(off, holes, "also spares")
	f.Check, f.Path = check.PartialSwitch, nil
	f.Message = fmt.Sprintf("%s: false removes %s, but this one is still made",
		k.Value, counted(len(w.removed), "other "+familyOf(w.removed[0].Object)))
	f.Hint = "Put this object under the same condition. If the exception is meant, keep it with --accept."
	f.Related = append(f.Related, placeOfWrite(k, w.removed[0])...)
	return []Fault{{Finding: f, Choices: off.Choices, Blamed: []*space.Knob{k}, Mistake: f.Position()}}
}
