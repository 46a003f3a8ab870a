package mend

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
)

// A Search is what an exploration hands over.
type Search struct {
	Inspector *inspect.Inspector
	// Base is the render that all others vary. Its own errors do not count against a fix for another.
	Base inspect.Request
	// Clean are the renders that a fix must leave as they are.
	Clean []Render
	// Timeout bounds one render, and Workers is how many run at once.
	Timeout time.Duration
	Workers int
}

// A Render is one of a search. Its request is made on demand, since few are needed again.
type Render struct {
	Request func() inspect.Request
	Hits    []bool
}

// A Fault is an error, and the render that shows it.
type Fault struct {
	Finding finding.Finding
	Request inspect.Request
	// Values are those of the request that bring the error about.
	Values map[string]any
}

// A Fix is the cure of one mistake. The zero Fix says that none was found.
type Fix struct {
	// Diff is a unified diff against the chart as it was loaded.
	Diff string
	// Repairs names those that it is made of.
	Repairs []string
	// Applies says that Fixes.Apply makes this fix. One that clashes with an earlier fix is left for another run.
	Applies bool
}

// Fixes are what Find found.
type Fixes struct {
	// Each has a Fix for each mistake, in their order.
	Each []Fix
	// Untried counts the mistakes that were given up because the work or the time allowed had run out.
	Untried int

	chart *chart.Chart
	all   cure
}

// Apply edits the chart's templates, and returns the paths of those that it wrote.
func (f *Fixes) Apply() ([]string, error) { return f.all.patch.write(f.chart) }

type mender struct {
	Search
	chart *chart.Chart
	names func() []string
	// base is the outcome of Base.
	base *inspect.Outcome
	// work is how much is left, and reserve how much of it is kept for later mistakes.
	work, reserve int
	found         []cure
}

// Find looks for a fix for each mistake. A mistake is one or more faults: a fix must cure the first, and cures as many
// of the others as it can. If the deadline of ctx passes, Find returns the fixes that it has.
func Find(ctx context.Context, search Search, mistakes [][]Fault) (*Fixes, error) {
	c := search.Inspector.Renderer.Chart()
	m := &mender{Search: search, chart: c, work: totalWork}
	m.names = sync.OnceValue(func() []string { return includable(c) })
	fixes := &Fixes{Each: make([]Fix, len(mistakes)), chart: c}
	for i, faults := range mistakes {
		// One hard mistake must leave work for the others.
		m.reserve = min(m.work/2, m.work-m.work/(len(mistakes)-i))
		own, err := m.mendAll(ctx, faults)
		if m.reserve = 0; own.patch != nil && !isFatal(err) {
			fixes.Each[i] = Fix{Diff: own.patch.diff(c), Repairs: own.repairs}
			fixes.all, fixes.Each[i].Applies, err = m.join(ctx, fixes.all, own)
		} else if err != nil {
			fixes.Untried++
		}
		if isFatal(err) {
			return nil, err
		}
	}
	return fixes, nil
}

func isFatal(err error) bool {
	return err != nil && !errors.Is(err, errSpent) && !errors.Is(err, context.DeadlineExceeded)
}

// mendAll returns the cure of a mistake as far as it got, also with an error.
func (m *mender) mendAll(ctx context.Context, faults []Fault) (all cure, _ error) {
	for _, fault := range faults {
		c, err := m.mend(ctx, fault)
		if err != nil || (c.patch == nil && all.patch == nil) {
			return all, err
		}
		if c.patch != nil {
			m.found = append(m.found, c)
			if all, _, err = m.join(ctx, all, c); err != nil {
				return all, err
			}
		}
	}
	return all, nil
}

// mend returns the cure of a fault, which may be one that was found before. Its patch is nil if there is none.
func (m *mender) mend(ctx context.Context, fault Fault) (_ cure, err error) {
	if m.base == nil {
		if m.base, err = m.Inspector.Inspect(ctx, m.Base); err != nil {
			return cure{}, err
		}
	}
	a := &attempt{mender: m, Fault: fault, tried: map[string]bool{}}
	a.Request.Cover = true
	if a.broken, err = m.Inspector.Inspect(ctx, a.Request); err != nil || len(a.errors(a.broken)) == 0 {
		return cure{}, err
	}
	for _, c := range m.found {
		if !c.patch.isNear(fault.Finding) {
			continue
		}
		c.attempts = []*attempt{a}
		if works, err := m.works(ctx, c, nil); works || err != nil {
			return c, err
		}
	}
	return a.run(ctx)
}

// works reports whether a cure does for each of its attempts, and leaves some renders as they are.
func (m *mender) works(ctx context.Context, c cure, renders []Render) (bool, error) {
	d, err := m.draft(c.patch, "")
	if err != nil {
		return false, err
	}
	defer d.close()
	for _, a := range c.attempts {
		outcome, err := a.render(ctx, d)
		if err != nil || !a.isCured(outcome) {
			return false, err
		}
	}
	return m.unchanged(ctx, d, renders)
}

// join returns two cures as one or, if they clash, the first. Edits to different lines can clash too: two lists may
// each be moved to fit the other.
func (m *mender) join(ctx context.Context, first, second cure) (_ cure, joined bool, _ error) {
	p, agree := first.patch.joined(second.patch)
	if !agree {
		return first, false, nil
	}
	both := cure{patch: p, attempts: slices.Concat(first.attempts, second.attempts), repairs: first.repairs}
	for _, name := range second.repairs {
		both = both.madeWith(name)
	}
	if first.patch == nil {
		return both, true, nil
	}
	// Only what runs the lines of both is new: each has been tried alone.
	doubtful := cure{patch: p, attempts: slices.Clone(second.attempts)}
	for _, a := range first.attempts {
		if !a.broken.Rendered || len(m.touched(second.patch, []Render{{Hits: a.broken.Hits}})) > 0 {
			doubtful.attempts = append(doubtful.attempts, a)
		}
	}
	if works, err := m.works(ctx, doubtful, m.touched(first.patch, m.touched(second.patch, m.Clean))); !works {
		return first, false, err
	}
	return both, true, nil
}
