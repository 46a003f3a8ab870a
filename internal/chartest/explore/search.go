package explore

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/mend"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

const (
	// roundSize is how many renders are planned at once. It is fixed, so that
	// the search takes the same course on any number of cores.
	roundSize = 8
	// shrinkCost is about how many renders a cause takes to find.
	shrinkCost = 20
	// maxMisses is how often a goal is tried again when nothing was learned from the failure that hid it.
	maxMisses = 2
	// maxShrinks bounds the causes that are sought for one signature, for those that mask others and for the rest.
	maxMaskingShrinks, maxShrinks = 12, 3
)

// A search is the state of one exploration. Renders run side by side between
// its steps, but only the steps change it.
type search struct {
	opts      Options
	inspector *inspect.Inspector
	base      inspect.Request
	solver    *solve.Solver
	// ctx ends at the time limit. It is kept here because every step renders.
	ctx     context.Context
	renders atomic.Int64
	// stopped counts the renders that gave no output to check.
	stopped atomic.Int64
	failure atomic.Pointer[error]

	landings map[string][]blame.Landed // by template
	sources  map[string]string         // from the name of a template's output to that of its file
	// comments are those of values.yaml.
	comments *valuesdoc.Key

	// looksUp says that the chart may call lookup.
	looksUp bool

	// footing is what the chart needs before it renders at all.
	footing []*space.Option
	// stop is what stops the chart without the footing, and stopHint what became of that.
	stop     *finding.Finding
	stopHint string

	inBase map[signature]bool
	causes []*cause
	// hazards are the causes to steer around, by their culprits, and cured those that need one more option instead.
	hazards map[*space.Knob][]*cause
	cured   []*cause
	shrinks map[signature]int
	// screened are the findings that were dropped without being shrunk, if they are to be shown.
	screened []*cause
	// deferred are sightings that can be no more than warnings.
	deferred []sighting

	queues    [lanes][]*solve.Goal
	byKnob    [][]*solve.Goal
	modes     [][]*solve.Goal
	unreached []*solve.Goal
	// hits are the branches that ran, and judged those that ran in a render whose output could be checked.
	hits, judged []bool
	// sawObject says that some render gave an object to check, and untried counts the goals that the budget left.
	sawObject bool
	untried   int
	// unjudged counts the suspects that the comparisons had no renders for.
	unjudged int
	// rendered holds the kind and name of each object that some render gave.
	rendered map[[2]string]bool
	// cleanOnly makes the search look for renders without any error, which are then kept in clean.
	cleanOnly bool
	clean     []*outcome
	// sound are the renders that a fix must not change.
	sound []mend.Render
}

func newSearch(opts Options, inspector *inspect.Inspector, base inspect.Request, m *solve.Solver) *search {
	branches := len(inspector.Renderer.Branches())
	s := &search{
		opts: opts, inspector: inspector, base: base, solver: m,
		landings: map[string][]blame.Landed{}, sources: map[string]string{},
		inBase: map[signature]bool{}, hazards: map[*space.Knob][]*cause{}, shrinks: map[signature]int{},
		rendered: map[[2]string]bool{}, hits: make([]bool, branches), judged: make([]bool, branches),
	}
	s.looksUp = inspector.Renderer.Chart().Spells("lookup")
	values, _ := inspector.Renderer.Chart().File("values.yaml")
	s.comments = valuesdoc.Parse(values, m.Analysis.Names)
	s.noteSources(inspector.Renderer.Chart(), "")
	for _, k := range m.Knobs {
		if k.Value == nil {
			continue
		}
		for _, use := range k.Value.Uses {
			if use.Landing != nil {
				s.landings[use.Template] = append(s.landings[use.Template], blame.Landed{Knob: k, Use: use})
			}
		}
	}
	return s
}

// left returns how many renders may still be spent, keeping back a share of the budget.
func (s *search) left(keptBack float64) int {
	if s.ctx.Err() != nil || s.failure.Load() != nil {
		return 0
	}
	return int(float64(s.budget())*(1-keptBack)) - int(s.renders.Load())
}

// budget returns the number of renders allowed so far. A render that stops
// checks nothing, so a chart with many faults or refusals gets them back.
func (s *search) budget() int {
	return s.opts.Budget + min(int(s.stopped.Load()), s.opts.spare)
}

// inParallel returns f of each input, in order.
func inParallel[In, Out any](workers int, inputs []In, f func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, input := range inputs {
		group.Go(func() error {
			outputs[i] = f(input)
			return nil
		})
	}
	_ = group.Wait() // no function fails
	return outputs
}

// run spends the budget: first on every branch and option, then on random mixes, and last on comparisons and warnings.
func (s *search) run() {
	const keptBack = forComparisons + forWarnings
	branchGoals, optionGoals := s.solver.BranchGoals(s.inspector.Renderer.Branches()), s.solver.OptionGoals()
	s.queues[ordinary] = slices.Concat(branchGoals, optionGoals)
	s.drain(keptBack)
	s.untried = len(s.queues[ordinary]) + len(s.queues[doubtful])

	s.byKnob = data.GroupBy(optionGoals, func(g *solve.Goal) *space.Knob { return g.Option.Knob })
	s.modes = findModes(branchGoals, optionGoals)
	s.unreached = slices.DeleteFunc(branchGoals, func(g *solve.Goal) bool { return s.hits[g.Branch] })
	rng := rand.New(rand.NewPCG(s.opts.Seed, 0))
	// The longer the budget, the longer it is worth going on without news.
	patience := max(s.opts.Budget/(8*roundSize), 12)
	for idle := 0; idle < patience && s.left(keptBack) > 0; idle++ {
		seeds := make([]uint64, min(roundSize, s.left(keptBack)))
		for i := range seeds {
			seeds[i] = rng.Uint64()
		}
		before := s.progress()
		s.round(inParallel(s.opts.Workers, seeds, func(seed uint64) batch { return s.mix(rand.New(rand.NewPCG(seed, 0))) }), keptBack)
		if after := s.progress(); after.Taken > before.Taken || after.Errors > before.Errors {
			idle = -1
		}
	}
	s.compareRenders()
	s.explain(s.deferred, 0)
}

// drain renders until the queues are empty or the budget is spent.
func (s *search) drain(keptBack float64) {
	for s.left(keptBack) > 0 {
		var batches []batch
		for len(batches) < min(roundSize, s.left(keptBack)) {
			b, found := s.pack()
			if !found {
				break
			}
			batches = append(batches, b)
		}
		if len(batches) == 0 {
			return
		}
		s.round(batches, keptBack)
	}
}

// round renders the batches, finds the causes of what is new, and queues again the goals that a failure hid.
func (s *search) round(batches []batch, keptBack float64) {
	outcomes := inParallel(s.opts.Workers, batches, func(b batch) *outcome { return s.observe(b.choices) })
	var urgent []sighting
	for i, out := range outcomes {
		s.record(out)
		for _, f := range out.findings {
			seen := sighting{out, f, signatureOf(f)}
			switch {
			case s.isExplained(seen):
			case isRefusal(f) && batches[i].lane == doomed:
				// The render was made to reach the refusal, so there is nothing to shrink.
				s.screen(seen)
			case masks(f) || s.cleanOnly && f.Severity == finding.Error:
				urgent = append(urgent, seen)
			case s.cleanOnly:
			default:
				urgent = s.triage(seen, urgent)
			}
		}
	}
	known := len(s.causes)
	s.explain(urgent, keptBack)
	for i, b := range batches {
		s.requeue(b, outcomes[i], s.causes[known:])
	}
	s.opts.Progress(s.progress())
}

// triage adds a sighting to the urgent ones if it may be an error, and defers it if it may be a warning.
func (s *search) triage(seen sighting, urgent []sighting) []sighting {
	at := slices.IndexFunc(s.deferred, func(other sighting) bool { return other.signature == seen.signature })
	switch severity := s.screen(seen); {
	case severity == finding.Error:
		return append(urgent, seen)
	case severity == finding.Warning && at < 0:
		s.deferred = append(s.deferred, seen)
	case severity == finding.Warning && len(seen.choices) < len(s.deferred[at].choices):
		s.deferred[at] = seen
	}
	return urgent
}

func (s *search) record(out *outcome) {
	s.keepSound(out)
	hidden := s.hiddenIn(out)
	s.sawObject = s.sawObject || slices.ContainsFunc(out.manifests, func(m manifest.Manifest) bool { return len(m.Objects) > 0 })
	for _, object := range manifest.Objects(out.manifests) {
		s.rendered[[2]string{object.Kind, object.Name}] = true
	}
	for i, hit := range out.hits {
		s.hits[i] = s.hits[i] || hit
		s.judged[i] = s.judged[i] || hit && len(hidden) == 0
	}
	if out.hits != nil && s.passes(out.findings) {
		s.clean = append(s.clean, &outcome{choices: out.choices, hits: out.hits})
	}
}

// passes reports whether a case with these findings would pass.
func (s *search) passes(findings []finding.Finding) bool {
	findings = slices.Clone(findings)
	s.base.Enforce(findings)
	return !finding.HasError(findings)
}

// hiddenIn returns the templates whose output a render could not judge. The empty name stands for all.
func (s *search) hiddenIn(out *outcome) map[string]bool {
	hidden := map[string]bool{}
	for _, f := range out.findings {
		switch {
		case stopsRender(f) || s.cleanOnly && f.Severity == finding.Error:
			hidden[""] = true
		case masks(f) && !s.inBase[signatureOf(f)]:
			hidden[s.sourceOf(f)] = true
		}
	}
	return hidden
}

func (s *search) requeue(b batch, out *outcome, learned []*cause) {
	hidden := s.hiddenIn(out)
	if len(hidden) == 0 || b.lane == doomed || b.lane == tainted && !hidden[""] {
		return
	}
	willDiffer := slices.ContainsFunc(learned, func(c *cause) bool { return c.completedBy(out.trial, nil) })
	branches := s.inspector.Renderer.Branches()
	var again []*solve.Goal
	for _, g := range b.goals {
		template := g.Template
		if g.Branch >= 0 {
			template = branches[g.Branch].File
		}
		if _, isRendered := s.landings[template]; !hidden[""] && !hidden[template] && isRendered {
			continue
		}
		if !willDiffer {
			g.Misses++
		}
		if g.Misses <= maxMisses {
			again = append(again, g)
		}
	}
	if !willDiffer {
		// Another order makes other renders.
		slices.Reverse(again)
	}
	s.queues[b.lane] = append(again, s.queues[b.lane]...)
}

func (s *search) isExplained(seen sighting) bool {
	most := maxShrinks
	if masks(seen.finding) || s.cleanOnly {
		most = maxMaskingShrinks
	}
	if s.inBase[seen.signature] || s.shrinks[seen.signature] >= most {
		return true
	}
	return slices.ContainsFunc(s.causes, func(c *cause) bool {
		// A refusal that comes although its cure was set, or could not be, has another cause.
		isCureSpent := c.cure != nil && seen.trial.Chosen(c.cure.Knob) != nil
		return !isCureSpent && c.explains(seen.trial, seen.signature) && (!s.cleanOnly || c.completedBy(seen.trial, nil))
	})
}

// explain finds causes for the sightings, in waves, so that what one wave learns spares the next its work.
func (s *search) explain(sightings []sighting, keptBack float64) {
	slices.SortStableFunc(sightings, func(a, b sighting) int { return len(a.choices) - len(b.choices) })
	for {
		sightings = slices.DeleteFunc(sightings, s.isExplained)
		var wave []sighting
		for _, seen := range sightings {
			alike := func(other sighting) bool {
				return other.signature == seen.signature || other.signature.gist == seen.signature.gist && other.outcome == seen.outcome
			}
			if len(wave) < roundSize && len(wave)*shrinkCost < s.left(keptBack/2) && !slices.ContainsFunc(wave, alike) {
				wave = append(wave, seen)
			}
		}
		if len(wave) == 0 {
			return
		}
		causes := inParallel(s.opts.Workers, wave, s.shrink)
		if s.ctx.Err() != nil {
			return
		}
		for i, c := range causes {
			if c != nil {
				s.shrinks[wave[i].signature]++
				s.learn(c)
			}
			sightings = slices.DeleteFunc(sightings, func(seen sighting) bool {
				return seen.outcome == wave[i].outcome && seen.signature == wave[i].signature
			})
		}
		s.opts.Progress(s.progress())
	}
}

func (s *search) learn(c *cause) {
	if core := s.coreOf(c); core != nil {
		s.steerAround(core)
	}
	s.causes = append(s.causes, c)
	if c.cure != nil {
		s.cured = append(s.cured, c)
	} else if c.finding.Severity == finding.Error {
		s.steerAround(c)
	}
}

func (s *search) steerAround(c *cause) {
	for _, o := range c.culprits {
		s.hazards[o.Knob] = append(s.hazards[o.Knob], c)
	}
}

// coreOf returns, for a refusal that comes a third time, the values other than flags that were
// there each time, or nil. Many flags may lead to one fail, and each way costs a search of its own.
func (s *search) coreOf(c *cause) *cause {
	core, times := *c, 1
	core.culprits = slices.DeleteFunc(slices.Clone(c.culprits), func(o *space.Option) bool { return data.ShapeOf(o.Data) == data.Boolean })
	for _, before := range s.causes {
		if isRefusal(before.finding) && before.signatures[0] == c.signatures[0] {
			times++
			core.culprits = slices.DeleteFunc(core.culprits, func(o *space.Option) bool { return !slices.Contains(before.culprits, o) })
		}
	}
	if times < 3 || len(core.culprits) == 0 {
		return nil
	}
	return &core
}

func (s *search) progress() Progress {
	p := Progress{Renders: int(s.renders.Load()), Budget: s.budget(), Branches: len(s.hits)}
	for _, hit := range s.hits {
		if hit {
			p.Taken++
		}
	}
	for _, c := range s.causes {
		if c.ruling.Severity == finding.Error {
			p.Errors++
		}
	}
	return p
}
