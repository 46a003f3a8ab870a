package explore

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// A want picks, from the landings of one template, the conditions under which it would write what a trial lacks.
type want func(*solve.Trial, []blame.Landed) []*usage.Cond

// targetOf returns a function that describes what a sighting's field refers to in vain, or nil if it is no such field.
func (s *search) targetOf(seen sighting) func() blame.Target {
	f := seen.finding
	if !check.Is(f, finding.Link) || f.Check == check.WrongNamespace {
		return nil
	}
	target := func(link *graph.Link, w want) func() blame.Target {
		return sync.OnceValue(func() blame.Target {
			return blame.Target{Link: link, Remedies: s.remedies(seen, w), Makers: s.makersOf(link)}
		})
	}
	if f.Check == check.MonitorPort || f.Check == check.BackendPort {
		return target(nil, wantPart("Service", "port"))
	}
	g, object := graph.New(seen.manifests, s.base.WithDefaults().Namespace), seen.object(f)
	for _, ref := range g.References {
		key := slices.IndexFunc(ref.Parts, func(part graph.Field) bool { return slices.Equal(part.Path, f.Path) })
		switch {
		case ref.From.Object != object:
		case ref.To == nil && ref.Path.HasPrefix(f.Path):
			return target(ref.Link, wantObject(ref.Kind))
		case f.Check == check.MissingKey && key >= 0:
			return target(ref.Link, wantPart(ref.Kind, ref.Parts[key].Text()))
		}
	}
	for _, selection := range g.Selections {
		switch {
		case selection.From.Object != object || len(selection.Matches) > 0 || !slices.Equal(selection.Path, f.Path):
		case selection.OfServices:
			return target(nil, wantObject("Service"))
		default:
			return target(nil, wantObject("Deployment", "StatefulSet", "DaemonSet", "Prometheus", "Alertmanager", "ThanosRuler"))
		}
	}
	return nil
}

// makersOf returns the values that go into the names of objects of a link's kind, unless a render has had its target.
func (s *search) makersOf(link *graph.Link) (makers []blame.Landed) {
	if link == nil || s.rendered[[2]string{link.Kind, link.Name}] {
		return nil
	}
	for _, template := range slices.Sorted(maps.Keys(s.landings)) {
		for _, landed := range s.landings[template] {
			if l := landed.Use.Landing; l.Kind == link.Kind && l.Path.String() == "metadata.name" {
				makers = append(makers, landed)
			}
		}
	}
	return makers
}

// wantObject asks for the least that makes a template write an object of some kinds, unless it does so already.
func wantObject(kinds ...string) want {
	return func(t *solve.Trial, landings []blame.Landed) (least []*usage.Cond) {
		for _, landed := range landings {
			switch guard := landed.Use.Guard; {
			case !slices.Contains(kinds, landed.Use.Landing.Kind):
			case t.Decide(guard) == solve.Holds:
				return nil
			case least == nil || len(guard.Values()) < len(least[0].Values()):
				least = []*usage.Cond{guard}
			}
		}
		return least
	}
}

// wantPart asks for each field of a name, or of a computed one, that a template does not yet write into a kind.
func wantPart(kind, field string) want {
	return func(t *solve.Trial, landings []blame.Landed) (guards []*usage.Cond) {
		for _, landed := range landings {
			l := landed.Use.Landing
			isField := space.LastStep(l) == field || space.LastStep(l) == "*"
			isContent := len(l.Path) > 0 && l.Path[0].Name != "metadata"
			if l.Kind == kind && isField && isContent && t.Decide(landed.Use.Guard) != solve.Holds {
				guards = append(guards, landed.Use.Guard)
			}
		}
		return guards
	}
}

// remedies returns a sighting's choices with what it takes to render what it lacks: for each of the templates nearest
// to the finding's, and last for all at once.
func (s *search) remedies(seen sighting, w want) (remedies [][]*space.Option) {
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
		guards := w(seen.trial, s.landings[template])
		if guards == nil {
			continue
		}
		t := s.trialOf(seen.choices)
		before := len(t.Choices)
		for _, guard := range guards {
			if t.Add(&solve.Goal{Guard: guard}) {
				all.Add(&solve.Goal{Guard: guard})
			}
		}
		if len(t.Choices) == before {
			continue
		}
		if count++; count <= nearest {
			remedies = append(remedies, choicesOf(t))
		}
	}
	if count > nearest {
		remedies = append(remedies, choicesOf(all))
	}
	return remedies
}
