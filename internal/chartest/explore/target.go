package explore

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// targetOf returns a function that describes what a sighting's field refers to in vain, or nil if it is no such field.
func (s *search) targetOf(seen sighting) func() blame.Target {
	f := seen.finding
	if !check.Is(f, finding.Link) || f.Check == check.WrongNamespace {
		return nil
	}
	g, object := graph.New(seen.manifests, s.base.WithDefaults().Namespace), seen.object(f)
	target := func(link *graph.Link, kinds ...string) func() blame.Target {
		return sync.OnceValue(func() blame.Target { return blame.Target{Link: link, Remedies: s.remedies(seen, kinds)} })
	}
	for _, ref := range g.References {
		if ref.From.Object == object && ref.To == nil && ref.Path.HasPrefix(f.Path) {
			return target(ref.Link, ref.Kind)
		}
	}
	for _, selection := range g.Selections {
		switch {
		case selection.From.Object != object || len(selection.Matches) > 0 || !slices.Equal(selection.Path, f.Path):
		case selection.OfServices:
			return target(nil, "Service")
		default:
			return target(nil, "Deployment", "StatefulSet", "DaemonSet", "Prometheus", "Alertmanager", "ThanosRuler")
		}
	}
	return nil
}

// remedies returns a sighting's choices with what it takes to render objects of some kinds that it lacks: for each of
// the templates nearest to the finding's, and last for all at once.
func (s *search) remedies(seen sighting, kinds []string) (remedies [][]*space.Option) {
	const nearest = 3
	distance := func(template string) int {
		if path.Dir(template) == path.Dir(s.sourceOf(seen.finding)) {
			return 0
		}
		return 1
	}
	templates := slices.SortedFunc(maps.Keys(s.landings), func(a, b string) int {
		return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b))
	})
	choicesOf := func(t *solve.Trial) []*space.Option {
		return slices.DeleteFunc(slices.Clone(t.Choices), func(o *space.Option) bool { return slices.Contains(s.footing, o) })
	}
	all, count := s.trialOf(seen.choices), 0
	for _, template := range templates {
		goal := s.goalToRender(seen.trial, template, kinds)
		if goal == nil {
			continue
		}
		if t := s.trialOf(seen.choices); t.Add(goal) {
			all.Add(goal)
			if count++; count <= nearest {
				remedies = append(remedies, choicesOf(t))
			}
		}
	}
	if count > nearest {
		remedies = append(remedies, choicesOf(all))
	}
	return remedies
}

// goalToRender returns the least that a template asks before it writes an object of some kinds, or nil if it has no
// such object or is sure to write it already.
func (s *search) goalToRender(t *solve.Trial, template string, kinds []string) (goal *solve.Goal) {
	for _, landed := range s.landings[template] {
		guard := landed.Use.Guard
		switch {
		case !slices.Contains(kinds, landed.Use.Landing.Kind):
		case t.Decide(guard) == solve.Holds:
			return nil
		case goal == nil || len(guard.Values()) < len(goal.Guard.Values()):
			goal = &solve.Goal{Guard: guard}
		}
	}
	return goal
}
