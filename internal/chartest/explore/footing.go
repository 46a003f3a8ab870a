package explore

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// findFooting renders the user's values and, if the chart stops on them, looks
// for the least that lets it go on. It reports whether the chart then renders.
func (s *search) findFooting() bool {
	const maxSteps = 25
	bare := s.render(s.solver.NewTrial(), nil)
	out := bare
	if out.stop() != nil {
		s.footing = s.solver.AskedFor()
		out = s.observe(nil)
	}
	for step := 0; out.stop() != nil && step < maxSteps && s.left(0) > 0; step++ {
		o, next := s.getPast(out)
		if next == nil {
			break
		}
		s.footing, out = append(without(s.footing, o), o), next
	}
	if out.stop() == nil {
		out = s.trimFooting(out)
	}
	if stop := bare.stop(); stop != nil {
		s.noteStop(*stop, out.stop() == nil)
	}
	s.record(bare)
	s.record(out)
	if out.stop() != nil {
		return false
	}
	for _, f := range out.findings {
		sig := signatureOf(f)
		r := s.rule(sighting{out, f, sig})
		if r.Dropped() && !r.ExcusesDefaults && len(s.footing) == 0 {
			// Nothing was made up that could excuse the chart.
			r = blame.Ruling{Rule: blame.ChartsFault, Severity: f.Severity}
		}
		s.inBase[sig] = true
		s.causes = append(s.causes, &cause{finding: f, signatures: []signature{sig}, masks: masks(f), ruling: r})
	}
	return true
}

// trimFooting drops the options that the chart does as well without, since every finding repeats them. It returns the last render.
func (s *search) trimFooting(out *outcome) *outcome {
	for _, o := range slices.Backward(s.footing) {
		before := s.footing
		s.footing = without(before, o)
		next := s.observe(nil)
		if next.hits != nil && next.stop() == nil && !slices.ContainsFunc(next.findings, func(f finding.Finding) bool { return !out.has(signatureOf(f)) }) {
			out = next
		} else {
			s.footing = before
		}
	}
	return out
}

// getPast returns an option with which a render no longer stops where it did, and that render.
func (s *search) getPast(out *outcome) (*space.Option, *outcome) {
	const maxTries = 24
	stuck, tries := signatureOf(*out.stop()), 0
	for _, k := range s.solver.Implicated(*out.stop()) {
		options := k.Options
		if k.HasMistypedDefault() {
			// If a chart and its subchart want different types, only null suits both.
			options = append(slices.Clip(options), &space.Option{Knob: k, Rank: len(options), Style: space.Emptied})
		}
		for _, o := range options {
			if tries++; tries > maxTries {
				return nil, nil
			}
			next := s.render(s.solver.Complete(append(without(s.footing, o), o)), nil)
			if !next.has(stuck) && !slices.Contains(s.footing, o) {
				return o, next
			}
		}
	}
	return nil, nil
}

// noteStop reports that the chart does not render as it was given.
func (s *search) noteStop(f finding.Finding, gotPast bool) {
	switch {
	case !gotPast:
		s.stopHint = "No values were found that get past this, so nothing else was explored. Give some with -f or --set."
	case slices.ContainsFunc(s.footing, func(o *space.Option) bool { return o.Knob.HasMistypedDefault() }):
		s.stopHint = "The chart was explored with a value that its schema takes."
	case isRefusal(f):
		f.Severity = finding.Warning
		s.stopHint = "The chart needs values that it was not given. It was explored with these; give your own with -f or --set."
		f.Values = s.solver.Complete(s.footing).Values()
	}
	s.stop = &f
}
