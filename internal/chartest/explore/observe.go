package explore

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// An outcome is what came of rendering some options. It is empty if the time ran out first.
type outcome struct {
	choices []*space.Option
	// trial holds the choices with the footing and all that they need.
	trial     *solve.Trial
	findings  []finding.Finding
	manifests []manifest.Manifest
	hits      []bool
}

// observe renders the options together with what they need.
func (s *search) observe(choices []*space.Option) *outcome {
	return s.render(s.trialOf(choices), choices)
}

// validate is observe for the schema alone. It renders nothing, and so spends none of the budget.
func (s *search) validate(choices []*space.Option) *outcome {
	out := &outcome{choices: choices, trial: s.trialOf(choices)}
	if s.ctx.Err() == nil {
		out.findings = s.inspector.Renderer.Chart().Validate(s.base.Values.With(valueset.Of(out.trial.Values())))
	}
	return out
}

// observerFor returns the cheapest way to see whether a finding is still there.
func (s *search) observerFor(f finding.Finding) func([]*space.Option) *outcome {
	if f.Check == finding.ValuesSchema {
		return s.validate
	}
	return s.observe
}

func (s *search) trialOf(choices []*space.Option) *solve.Trial {
	footing := slices.DeleteFunc(slices.Clone(s.footing), func(o *space.Option) bool {
		return slices.ContainsFunc(choices, func(other *space.Option) bool { return other.Knob == o.Knob })
	})
	all := append(footing, choices...)
	t := s.solver.Complete(all)
	for _, c := range s.cured {
		if t.Chosen(c.cure.Knob) == nil && c.completedBy(t, nil) {
			all = append(all, c.cure)
			t = s.solver.Complete(all)
		}
	}
	return t
}

func (s *search) request(t *solve.Trial) inspect.Request {
	request := s.base
	request.Values = request.Values.With(valueset.Of(t.Values()))
	request.Target, _ = t.Target()
	if request.Upgrade && s.looksUp {
		request.Lookup = slices.Concat(request.Lookup, s.installed(request.Request))
	}
	return request
}

func (s *search) render(t *solve.Trial, choices []*space.Option) *outcome {
	out := &outcome{choices: choices, trial: t}
	request := s.request(t)
	inspected, err := s.inspector.Inspect(s.ctx, request)
	if err != nil {
		s.fail(err)
		return out
	}
	s.renders.Add(1)
	out.findings = slices.Concat(inspected.Findings, request.Rules.Apply(findGlued(t, inspected.Manifests)))
	out.manifests, out.hits = inspected.Manifests, inspected.Hits
	if out.stop() != nil {
		s.stopped.Add(1)
	}
	return out
}

// fail ends the search with an error, unless that only comes from the time limit.
func (s *search) fail(err error) {
	if s.ctx.Err() == nil {
		s.failure.CompareAndSwap(nil, &err)
	}
}

// stop returns the finding that stopped the render, or nil.
func (o *outcome) stop() *finding.Finding {
	if at := slices.IndexFunc(o.findings, stopsRender); at >= 0 {
		return &o.findings[at]
	}
	return nil
}

func (o *outcome) has(s signature) bool {
	return slices.ContainsFunc(o.findings, func(f finding.Finding) bool { return signatureOf(f) == s })
}

// object returns the object that a finding is about, or nil.
func (o *outcome) object(f finding.Finding) (found *manifest.Object) {
	for _, m := range o.manifests {
		if m.Template != f.File || f.RenderedLine > 0 && m.Line > f.RenderedLine {
			continue
		}
		for _, object := range m.Objects {
			isNamed := object.Kind == f.Object.Kind && object.Name == f.Object.Name
			isAlone := len(m.Objects) == 1 && f.RenderedLine > 0
			if isNamed || isAlone {
				found = object
			}
		}
	}
	return found
}

// noteSources learns the files behind the outputs of a subchart that has an alias.
func (s *search) noteSources(chart *chart.Chart, prefix string) {
	for _, sub := range chart.Subcharts() {
		below := prefix + "charts/" + sub.Key + "/"
		for _, file := range sub.Templates() {
			s.sources[below+file.Name] = sub.Prefix + file.Name
		}
		s.noteSources(sub, below)
	}
}

// sourceOf returns the file of the template whose output holds a finding.
func (s *search) sourceOf(f finding.Finding) string {
	return cmp.Or(s.sources[templateOf(f)], templateOf(f))
}
