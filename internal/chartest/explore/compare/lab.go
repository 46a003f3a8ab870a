package compare

import (
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A Search is what the comparisons need of the search that has gone before. Its functions are safe for concurrent use.
type Search struct {
	Solver *solve.Solver
	Chart  *chart.Chart
	// Comments are those of values.yaml.
	Comments *valuesdoc.Key
	Workers  int

	// Start returns a trial with what the chart needs to render at all, which steers around all that is known to fail.
	Start func() *solve.Trial
	// Observe renders choices with what they need. If edit is not nil, it may change the request first.
	Observe func(choices []*space.Option, edit func(*inspect.Request)) *Render
	// Explain moves a finding about an object of a render to the template line that wrote it.
	Explain func(*Render, finding.Finding) finding.Finding
	// Met reports whether the search has met a finding like this one, and so may report it.
	Met func(finding.Finding) bool
	// Source returns the file of the template that has an output. They differ in a subchart with an alias.
	Source func(output string) string
	// SourceLines returns the lines of a template's file.
	SourceLines func(file string) []string
}

// A Lab is where a comparison renders. Its methods are safe for concurrent use.
type Lab struct {
	Search
	// Effects say where each value takes effect. They are measured before any other comparison runs.
	Effects *Effects

	// scenes are the releases that experiments start from, the most telling first. The defaults are among them.
	scenes   []*release
	defaults *release

	spent atomic.Int64
	limit int
	// unjudged counts the suspects that the shares did not last for.
	unjudged int
}

// A Render is what came of some choices.
type Render struct {
	Choices []*space.Option
	// Trial holds the choices with all that they need.
	Trial   *solve.Trial
	Request inspect.Request
	// Outcome is empty if the time ran out.
	inspect.Outcome
	Objects []Object
}

// An Object is one of a render's objects.
type Object struct {
	*manifest.Object
	// Template is the file that wrote it, as package usage spells it, and Output that file's name in the render.
	Template, Output string
}

// Left returns how many renders the running comparison may still spend. Results must not depend on timing, so ask only
// while nothing renders.
func (l *Lab) Left() int { return max(l.limit-int(l.spent.Load()), 0) }

// Render renders choices with what they need. It counts towards the comparison's share, but never refuses.
func (l *Lab) Render(choices []*space.Option) *Render { return l.RenderWith(choices, nil) }

// RenderWith is Render for a request that edit has changed, as for another release. The request shares its data with
// others, so edit may replace its fields but not write into them.
func (l *Lab) RenderWith(choices []*space.Option, edit func(*inspect.Request)) *Render {
	l.spent.Add(1)
	r := l.Observe(choices, edit)
	for _, m := range r.Manifests {
		for _, object := range m.Objects {
			r.Objects = append(r.Objects, Object{Object: object, Template: l.Source(m.Template), Output: m.Template})
		}
	}
	return r
}

// Locate returns a finding at the template line that wrote an object's field or, if that is missing, the nearest field
// above. It renders once more, with a trace.
func (l *Lab) Locate(r *Render, object Object, path data.Path) finding.Finding {
	l.spent.Add(1)
	f := finding.Finding{File: object.Output, Object: object.Label(), Path: path}
	for _, m := range r.Manifests {
		if m.Template == object.Output && slices.Contains(m.Objects, object.Object) {
			f.RenderedLine = m.RenderedLine(object.Line(path))
		}
	}
	return l.Explain(r, f)
}

// judgeEach judges suspects side by side, in order, for as long as the share lasts. A suspect takes at most cost
// renders, and what it does not take is left for later ones.
func judgeEach[Suspect any](l *Lab, suspects []Suspect, cost int, judge func(Suspect) []Fault) []Fault {
	faults, left := judgeFirst(l, suspects, cost, judge)
	l.unjudged += len(left)
	return faults
}

// judgeFirst is judgeEach for a caller that counts what is left.
func judgeFirst[S any](l *Lab, suspects []S, cost int, judge func(S) []Fault) (faults []Fault, left []S) {
	for len(suspects) > 0 && l.Left() >= cost {
		wave := suspects[:min(len(suspects), l.Left()/cost)]
		suspects = suspects[len(wave):]
		found := make([][]Fault, len(wave))
		var group errgroup.Group
		group.SetLimit(l.Workers)
		for i, suspect := range wave {
			group.Go(func() error {
				found[i] = judge(suspect)
				return nil
			})
		}
		_ = group.Wait() // no function fails
		faults = append(faults, slices.Concat(found...)...)
	}
	return faults, suspects
}

// chosenIn returns the choices of a trial from Start, without those that the chart needs anyway.
func chosenIn(t *solve.Trial) []*space.Option { return slices.Clone(t.Choices[t.Footing:]) }

// without returns the choices but for that of a knob.
func without(choices []*space.Option, k *space.Knob) []*space.Option {
	return slices.DeleteFunc(slices.Clone(choices), func(o *space.Option) bool { return o.Knob == k })
}

// with returns the choices with an option in place of that for its knob.
func with(choices []*space.Option, o *space.Option) []*space.Option {
	return append(without(choices, o.Knob), o)
}

// Stopped reports whether the render gave no output: the chart refused or failed, or the time ran out.
func (r *Render) Stopped() bool { return !r.Rendered || r.stop() != nil }

func (r *Render) stop() *finding.Finding {
	for i, f := range r.Findings {
		if check.Is(f, finding.Stops) {
			return &r.Findings[i]
		}
	}
	return nil
}

// Whole reports whether the render ran to its end and all its text parsed, so that a missing object means something.
func (r *Render) Whole() bool {
	return !r.Stopped() && !slices.ContainsFunc(r.Manifests, func(m manifest.Manifest) bool { return m.Err != nil })
}
