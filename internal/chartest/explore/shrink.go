package explore

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// A sighting is a finding in the outcome of a trial.
type sighting struct {
	*outcome
	finding   finding.Finding
	signature signature
}

// A shrinker looks for the fewest and plainest options that keep a finding.
type shrinker struct {
	search *search
	best   sighting
	tried  map[string]bool
}

// shrink returns the cause of a sighting, or nil if a cure that was learned since has done away with it. It only reads the search, so several may run at once.
func (s *search) shrink(first sighting) *cause {
	k := &shrinker{search: s, best: first, tried: map[string]bool{}}
	narrows := func(suspects []*space.Option) bool { return len(suspects) < len(first.choices) && k.keeps(suspects) }
	if !slices.ContainsFunc(s.suspects(first), narrows) && !k.keeps(first.choices) {
		return nil
	}
	if culprits := k.needed(nil, k.best.choices, false); !k.keeps(culprits) || len(culprits) > 2 {
		// Taking options away can bring other failures, and mislead the halving.
		for _, o := range slices.Backward(k.best.choices) {
			k.keeps(without(k.best.choices, o))
		}
	}
	for _, o := range k.best.choices {
		plainer := slices.Clone(o.Knob.Options[:min(o.Rank, 3)])
		// A mount brings its volume along, which may be all that matters.
		if volumes := o.Knob.Volumes; volumes != nil && k.best.trial.Chosen(volumes) != nil {
			plainer = slices.Insert(plainer, 0, k.best.trial.Chosen(volumes))
		}
		for _, other := range plainer {
			if k.keeps(append(without(without(k.best.choices, o), other), other)) {
				break
			}
		}
	}
	c := &cause{
		culprits: k.best.choices, finding: k.best.finding, signatures: []signature{first.signature},
		fatal: stopsRender(first.finding), masks: masks(first.finding), ruling: s.rule(k.best),
	}
	if isRefusal(c.finding) {
		c.cure = s.cureFor(k.best)
	}
	for _, f := range k.best.findings {
		if sig := signatureOf(f); f.Check == c.finding.Check && !slices.Contains(c.signatures, sig) && !s.inBase[sig] {
			c.signatures = append(c.signatures, sig)
		}
	}
	return c
}

// cureFor looks for one more value with which the chart no longer refuses, so that what lies behind a refusal is not lost.
func (s *search) cureFor(seen sighting) *space.Option {
	tries := 8
	for _, k := range s.solver.Implicated(seen.finding) {
		at := slices.IndexFunc(k.Options, func(o *space.Option) bool { return o.Style != space.Emptied })
		if at < 0 || tries == 0 || seen.trial.Chosen(k) != nil || !seen.trial.IsEmpty(k) {
			continue
		}
		tries--
		stop := s.observerFor(seen.finding)(append(slices.Clip(seen.choices), k.Options[at])).stop()
		// A schema names all its faults at once, so one that comes first is no sign of progress.
		if stop == nil || stop.Check != finding.ValuesSchema && signatureOf(*stop) != seen.signature {
			return k.Options[at]
		}
	}
	return nil
}

func without(options []*space.Option, o *space.Option) []*space.Option {
	return slices.DeleteFunc(slices.Clone(options), func(other *space.Option) bool { return other.Knob == o.Knob })
}

// keeps reports whether the finding is there with just these options, and remembers the smallest such set.
func (k *shrinker) keeps(options []*space.Option) bool {
	options = slices.SortedFunc(slices.Values(options), func(a, b *space.Option) int { return a.Knob.ID - b.Knob.ID })
	var key []byte
	for _, o := range options {
		key = fmt.Appendf(key, "%d.%d ", o.Knob.ID, o.Rank)
	}
	kept, tried := k.tried[string(key)]
	if tried {
		return kept
	}
	out := k.search.observerFor(k.best.finding)(options)
	at := slices.IndexFunc(out.findings, func(f finding.Finding) bool {
		return f.Check == k.best.finding.Check && signatureOf(f) == k.best.signature
	})
	if at >= 0 && len(options) <= len(k.best.choices) {
		k.best.outcome, k.best.finding = out, out.findings[at]
	}
	k.tried[string(key)] = at >= 0
	return at >= 0
}

// needed returns those of the candidates that the finding needs besides the
// background, by halving them. It is Junker's QuickXplain.
func (k *shrinker) needed(background, candidates []*space.Option, backgroundIsNew bool) []*space.Option {
	if backgroundIsNew && k.keeps(background) {
		return nil
	}
	if len(candidates) <= 1 {
		return candidates
	}
	front, back := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
	back = k.needed(slices.Concat(background, front), back, true)
	front = k.needed(slices.Concat(background, back), front, len(back) > 0)
	return slices.Concat(front, back)
}

// suspects returns ever wider guesses at which of a sighting's options matter.
func (s *search) suspects(seen sighting) [][]*space.Option {
	f := seen.finding
	near := map[*space.Knob]bool{}
	include := func(values ...*usage.Value) {
		for _, v := range values {
			for k := s.solver.ByValue[v]; k != nil; k = k.Parent {
				near[k] = true
			}
		}
	}
	for _, c := range s.causes {
		if slices.Contains(c.signatures, seen.signature) {
			for _, o := range c.culprits {
				include(o.Knob.Value)
			}
		}
	}
	evidence := s.evidence(seen)
	for _, feed := range evidence.Feeds() {
		if feed.Option != nil && feed.Found {
			include(append(feed.Use.Guard.Values(), feed.Knob.Value)...)
		}
	}
	if stopsRender(f) {
		for _, k := range s.solver.Implicated(f) {
			include(k.Value)
		}
	}
	pick := func(keep func(*space.Knob) bool) []*space.Option {
		return slices.DeleteFunc(slices.Clone(seen.choices), func(o *space.Option) bool { return o.Knob.Value != nil && !keep(o.Knob) })
	}
	template := s.sourceOf(f)
	guesses := [][]*space.Option{pick(func(k *space.Knob) bool { return k.Templates[template] || near[k] })}
	if len(near) > 0 {
		guesses = slices.Insert(guesses, 0, pick(func(k *space.Knob) bool { return near[k] }))
	}
	return guesses
}
