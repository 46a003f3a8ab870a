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

// A Fix is the cure of one Fault. The zero Fix says that none was found.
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
	// Each has a Fix for each Fault, in their order.
	Each []Fix
	// Untried counts the faults that were given up because the work or the time allowed had run out.
	Untried int

	chart *chart.Chart
	all   patch
}

// Apply edits the chart's templates, and returns the paths of those that it wrote.
func (f *Fixes) Apply() ([]string, error) { return f.all.write(f.chart) }

type mender struct {
	Search
	chart *chart.Chart
	names func() []string
	// base is the outcome of Base.
	base *inspect.Outcome
	// work is how much is left.
	work int
}

// Find looks for a fix for each fault. If the deadline of ctx passes, it returns those that it has.
func Find(ctx context.Context, search Search, faults []Fault) (*Fixes, error) {
	c := search.Inspector.Renderer.Chart()
	m := &mender{Search: search, chart: c, names: sync.OnceValue(func() []string { return includable(c) })}
	fixes := &Fixes{Each: make([]Fix, len(faults)), chart: c}
	var found []cure
	var applied []*attempt
	left := totalWork
	for i, fault := range faults {
		// One hard fault must leave work for the others.
		share := min(left, max(left/(len(faults)-i), left/3))
		m.work = share
		a, cured, err := m.mend(ctx, fault, found)
		if err == nil && cured.patch != nil {
			found = append(found, cured)
			fixes.Each[i] = Fix{Diff: cured.patch.diff(c), Repairs: cured.repairs}
			var all patch
			if all, err = m.join(ctx, fixes.all, cured.patch, append(applied, a)); all != nil {
				fixes.all, fixes.Each[i].Applies, applied = all, true, append(applied, a)
			}
		}
		left -= share - max(m.work, 0)
		if errors.Is(err, errSpent) || errors.Is(err, context.DeadlineExceeded) {
			fixes.Untried++
		} else if err != nil {
			return nil, err
		}
	}
	return fixes, nil
}

// mend returns the cure of a fault, which may be one that was found before. Its patch is nil if there is none.
func (m *mender) mend(ctx context.Context, fault Fault, earlier []cure) (a *attempt, _ cure, err error) {
	if m.base == nil {
		if m.base, err = m.Inspector.Inspect(ctx, m.Base); err != nil {
			return nil, cure{}, err
		}
	}
	a = &attempt{mender: m, Fault: fault, tried: map[string]bool{}}
	a.Request.Cover = true
	if a.broken, err = m.Inspector.Inspect(ctx, a.Request); err != nil || len(a.errors(a.broken)) == 0 {
		return nil, cure{}, err
	}
	for _, c := range earlier {
		if !slices.Contains(c.patch.files(), fault.Finding.File) {
			continue
		}
		if cures, err := m.curesAll(ctx, c.patch, a); cures || err != nil {
			return a, c, err
		}
	}
	c, err := a.run(ctx)
	return a, c, err
}

// curesAll reports whether the patched chart renders the values of each attempt clean, and they arrive.
func (m *mender) curesAll(ctx context.Context, p patch, attempts ...*attempt) (bool, error) {
	d, err := m.draft(p, "")
	if err != nil {
		return false, err
	}
	defer d.close()
	for _, a := range attempts {
		outcome, err := a.render(ctx, d)
		if err != nil || !a.isCured(outcome) {
			return false, err
		}
	}
	return true, nil
}

// join returns two patches as one, or nil if they undo each other: two lists can each be moved to fit the other.
func (m *mender) join(ctx context.Context, all, next patch, attempts []*attempt) (patch, error) {
	both, agree := all.joined(next)
	if !agree || len(both) == len(next) {
		return both, nil
	}
	if cures, err := m.curesAll(ctx, both, attempts...); !cures {
		return nil, err
	}
	d, err := m.draft(both, "")
	if err != nil {
		return nil, err
	}
	defer d.close()
	// A render that runs only one of the two has been compared already.
	if same, err := m.unchanged(ctx, d, m.touched(all, m.touched(next, m.Clean))); !same {
		return nil, err
	}
	return both, nil
}
