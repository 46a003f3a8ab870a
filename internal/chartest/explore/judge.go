package explore

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// evidence gathers what blame goes by, short of further renders.
func (s *search) evidence(seen sighting) blame.Evidence {
	template := s.sourceOf(seen.finding)
	return blame.Evidence{
		Finding: seen.finding, Choices: seen.choices, Trial: seen.trial, Footing: s.footing,
		Object: seen.fields(seen.finding), Template: template, Landings: s.landings[template],
	}
}

// rule decides whose fault a sighting is, once its choices are the fewest that show it.
func (s *search) rule(seen sighting) blame.Ruling {
	e := s.evidence(seen)
	e.Target = s.targetOf(seen)
	e.Retry = func(choices []*space.Option) blame.Retrial {
		out := s.observe(choices)
		// The lines of another render are others, so the object is known by its name.
		named := seen.finding
		named.RenderedLine = 0
		r := blame.Retrial{Stopped: out.stop() != nil, Object: out.fields(named)}
		for _, f := range out.findings {
			sig := signatureOf(f)
			if sig == seen.signature && r.Same == nil {
				r.Same = &f
			}
			if !s.inBase[sig] || sig == seen.signature {
				r.Others = append(r.Others, s.evidence(sighting{out, f, sig}))
			}
		}
		return r
	}
	return blame.Judge(e)
}

// screen says, without a render, whether a sighting may be an error or a warning. It notes the first of each kind
// that is neither.
func (s *search) screen(seen sighting) finding.Severity {
	e := s.evidence(seen)
	r := blame.Judge(e)
	isNoted := func(c *cause) bool { return c.signatures[0] == seen.signature && c.ruling.Rule == r.Rule }
	if r.Dropped() && s.opts.ShowDropped && !slices.ContainsFunc(s.screened, isNoted) {
		c := &cause{finding: seen.finding, signatures: []signature{seen.signature}, ruling: r}
		if stopsRender(seen.finding) {
			c.culprits = seen.choices
		}
		for _, feed := range e.Feeds() {
			if feed.Option != nil && feed.Found && !slices.Contains(c.culprits, feed.Option) {
				c.culprits = append(c.culprits, feed.Option)
			}
		}
		s.screened = append(s.screened, c)
	}
	return r.Severity
}

func (o *outcome) fields(f finding.Finding) map[string]any {
	if object := o.object(f); object != nil {
		return object.Fields
	}
	return nil
}

// dropped returns the findings that a rule dropped, each once, with the values that were to blame.
func (s *search) dropped() []finding.Finding {
	var found []finding.Finding
	told := map[[2]string]bool{}
	for _, c := range slices.Concat(s.causes, s.screened) {
		f := c.finding
		key := [2]string{c.ruling.Rule, f.String()}
		if !c.ruling.Dropped() || told[key] {
			continue
		}
		told[key] = true
		t := s.trialOf(c.culprits)
		f.Rule, f.Hint, f.Values = c.ruling.Rule, c.ruling.Hint, t.Values()
		_, f.Settings = t.Target()
		found = append(found, f)
	}
	finding.Sort(found)
	return found
}
