package compare

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
)

// A release is a whole render with its references resolved.
type release struct {
	*Render
	*graph.Graph
	name, namespace string
}

// renderRelease returns nil if the render is not whole.
func (l *Lab) renderRelease(choices []*space.Option, edit func(*inspect.Request)) *release {
	return releaseOf(l.RenderWith(choices, edit))
}

func releaseOf(r *Render) *release {
	if !r.Whole() {
		return nil
	}
	target := r.Request.WithDefaults()
	return &release{r, graph.New(r.Manifests, target.Namespace), target.ReleaseName, target.Namespace}
}

// counterparts returns, for each object of one release, the object of another that the same text wrote, whatever its
// name. Where a template gives more or fewer objects of a kind, those have none.
func counterparts(from, to *release) map[*graph.Node]*graph.Node {
	type origin struct{ template, kind string }
	byOrigin := func(r *release) map[origin][]*graph.Node {
		nodes := map[origin][]*graph.Node{}
		for i := range r.Nodes {
			n := &r.Nodes[i]
			at := origin{n.Source.Template, n.Kind}
			nodes[at] = append(nodes[at], n)
		}
		return nodes
	}
	paired, others := map[*graph.Node]*graph.Node{}, byOrigin(to)
	for at, nodes := range byOrigin(from) {
		if len(nodes) == len(others[at]) {
			for i, n := range nodes {
				paired[n] = others[at][i]
			}
		}
	}
	return paired
}

// isSamePlace reports whether a path leads to the same thing in an object and in its counterpart, which may be nil.
// It may not if a list on the way has grown or shrunk, or if another variable has taken the place.
func isSamePlace(n, counterpart *graph.Node, path data.Path) bool {
	if counterpart == nil {
		return false
	}
	var was, is any = n.Fields, counterpart.Fields
	for i, step := range path {
		if len(data.At[[]any](was)) != len(data.At[[]any](is)) {
			return false
		}
		was, is = data.At[any](was, step.Name), data.At[any](is, step.Name)
		if i > 0 && path[i-1].Name == "env" && data.At[string](was, "name") != data.At[string](is, "name") {
			return false
		}
	}
	return true
}

// setScenes fills in Lab.scenes. It finds no fault itself.
func setScenes(l *Lab) []Fault {
	const mostScenes = 4
	var pending []*solve.Goal
	for _, c := range l.Effects.Components {
		pending = append(pending, c.Goal)
	}
	banned := map[*space.Knob]bool{l.Solver.Settings.Upgrade: true, l.Solver.Settings.Release: true}
	for len(l.scenes) < mostScenes && l.Left() > 0 {
		t := l.Start()
		allows := t.Allows
		t.Allows = func(t *solve.Trial, o *space.Option) bool { return !banned[o.Knob] && allows(t, o) }
		left := slices.DeleteFunc(slices.Clone(pending), t.Add)
		if len(chosenIn(t)) == 0 {
			break
		}
		// A template in one mode may refer to what another writes only in that mode.
		for _, c := range l.Effects.Components {
			t.Add(c.Goal)
		}
		r := l.Render(chosenIn(t))
		if r.Stopped() && l.banCulprits(r, banned) {
			continue
		}
		if scene := releaseOf(r); scene != nil {
			l.scenes = append(l.scenes, scene)
		}
		pending = left
	}
	if l.defaults = l.renderRelease(nil, nil); l.defaults != nil {
		l.scenes = slices.Insert(l.scenes, min(1, len(l.scenes)), l.defaults)
	}
	if len(l.Effects.Renders) > 0 {
		// This adds what lies within the components, such as their sidecars.
		switches := slices.DeleteFunc(slices.Clone(l.Effects.Renders[0].Choices), func(o *space.Option) bool {
			return o.Knob.Value == nil || !blame.IsSwitch(o)
		})
		isSet := func(scene *release) bool { return sameChoices(scene.Choices, switches) }
		if !slices.ContainsFunc(l.scenes, isSet) {
			if scene := l.renderRelease(switches, nil); scene != nil {
				l.scenes = append(l.scenes, scene)
			}
		}
	}
	return nil
}

func sameChoices(a, b []*space.Option) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(o *space.Option) bool { return !slices.Contains(b, o) })
}

// withAll is with for several options.
func withAll(choices, options []*space.Option) []*space.Option {
	for _, o := range options {
		choices = with(choices, o)
	}
	return choices
}
