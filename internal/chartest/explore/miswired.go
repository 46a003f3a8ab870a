package explore

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/wiring"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// withMiswired adds the faults that the templates' source shows. They take no render, so neither the budget nor the
// time limit costs one. Each names the line to change, so a comparison that met the same value there gives way.
func (s *search) withMiswired(reports []report, plan *suite.Plan) []report {
	for _, fault := range wiring.Read(s.inspector.Renderer.Chart(), s.solver.Analysis).Faults() {
		for _, f := range s.base.Rules.Apply([]finding.Finding{fault.Finding}) {
			if fault.Like == nil {
				reports = append(reports, report{finding: f, places: []place{s.placeOf(f, &cause{})}})
				continue
			}
			reports = slices.DeleteFunc(reports, func(r report) bool { return isSymptom(r, f) })
			p := s.placeOf(f, &cause{culprits: s.showing(fault), ruling: blame.Ruling{Rule: blame.ChartsFault}})
			p.keys = []data.Path{f.Path}
			reports = append(reports, s.reportOf([]place{p}, plan))
		}
	}
	return reports
}

func isSymptom(r report, of finding.Finding) bool {
	return !slices.ContainsFunc(r.places, func(p place) bool {
		isAboutValue := slices.ContainsFunc(p.keys, func(key data.Path) bool { return slices.Equal(key, of.Path) })
		return p.cause.compared == nil || templateOf(p.finding) != of.File || !isAboutValue
	})
}

// showing returns choices with which a render has the fault, or as many of them as can be made.
func (s *search) showing(fault wiring.Fault) []*space.Option {
	t := s.start(doubtful)
	if at := slices.IndexFunc(s.solver.Knobs, func(k *space.Knob) bool { return k.Value == fault.Like }); at >= 0 {
		options := s.solver.Knobs[at].Options
		if fault.Check == finding.DeadValue {
			// The examples may be all that tells the value from a switch.
			examples := slices.DeleteFunc(slices.Clone(options), func(o *space.Option) bool { return o.Mutation != space.Example })
			options = append(examples, options...)
		}
		for _, o := range options {
			if o.Style != space.Emptied && t.Add(&solve.Goal{Option: o}) {
				break
			}
		}
	}
	for _, when := range fault.When {
		t.Add(&solve.Goal{Guard: when})
	}
	return t.Choices[t.Footing:]
}
