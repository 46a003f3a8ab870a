package explore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/mend"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
)

// keepSound notes a render that a fix must leave as it is: one with no error but those of the defaults.
func (s *search) keepSound(out *outcome) {
	isFlaw := func(f finding.Finding) bool {
		isNewError := f.Severity == finding.Error && !s.inBase[signatureOf(f)]
		return isNewError || stopsRender(f) || f.Check == check.GluedValue
	}
	if out.hits == nil || slices.ContainsFunc(out.findings, isFlaw) {
		return
	}
	choices := out.trial.Choices
	request := func() inspect.Request { return s.request(s.solver.Complete(choices)) }
	s.sound = append(s.sound, mend.Render{Request: request, Hits: out.hits})
}

// findFixes gives each error that is not known its fix, if there is one.
func (s *search) findFixes(ctx context.Context, result *Result, limit time.Duration) error {
	var errors []*finding.Finding
	var mistakes [][]mend.Fault
	for i := range result.reports {
		r := &result.reports[i]
		// One render cannot show that an edit cures what a comparison found.
		if r.finding.Severity == finding.Error && r.places[0].cause.compared == nil && !result.isKnown(*r) {
			errors, mistakes = append(errors, &r.finding), append(mistakes, s.faultsOf(*r))
		}
	}
	timedOut, err := s.within(ctx, limit, func() {
		search := mend.Search{Inspector: s.inspector, Base: s.request(s.trialOf(nil)), Clean: s.sound,
			Timeout: result.plan.Timeout, Workers: s.opts.Workers}
		var err error
		if result.fixes, err = mend.Find(s.ctx, search, mistakes); err != nil {
			s.failure.Store(&err)
		}
	})
	if err != nil {
		return err
	}
	if timedOut && len(mistakes) > 0 && result.Incomplete == "" {
		result.Incomplete = "The time limit ended the search for edits, so another run may offer others; raise --time."
	}
	for i, fix := range result.fixes.Each {
		errors[i].Fix, errors[i].Repairs = fix.Diff, fix.Repairs
	}
	return nil
}

// faultsOf returns a fault for each set of values that shows a mistake.
func (s *search) faultsOf(r report) (faults []mend.Fault) {
	for i, p := range r.places {
		if p.finding.Severity != finding.Error || (i > 0 && p.cause == r.places[i-1].cause) {
			continue
		}
		t := s.trialOf(p.cause.culprits)
		fault := mend.Fault{Finding: p.finding, Request: s.request(t), Values: t.Values()}
		if p.cause.signatures == nil {
			// The search did not find this one: the chart stops as it was given.
			fault.Request, fault.Values = s.base, nil
		}
		faults = append(faults, fault)
	}
	return faults
}

// Fix edits the chart's templates as the findings' fixes say, and returns lines that tell what it did.
func (r *Result) Fix() ([]string, error) {
	paths, err := r.fixes.Apply()
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, path := range paths {
		lines = append(lines, "Edited "+path)
	}
	offered, applied := r.countFixes()
	lines = append(lines, fmt.Sprintf("Errors mended: %d of %d", applied, len(r.fixes.Each)))
	if applied < offered {
		lines = append(lines, fmt.Sprintf("Fixes that are left for another run: %d", offered-applied))
	}
	return lines, nil
}

func (r *Result) countFixes() (offered, applied int) {
	for _, fix := range r.fixes.Each {
		if fix.Diff != "" {
			offered++
		}
		if fix.Applies {
			applied++
		}
	}
	return offered, applied
}

// fixTotals says how many errors have a fix, and why others may lack one.
func (r *Result) fixTotals() (lines []string) {
	if offered, _ := r.countFixes(); offered > 0 {
		lines = append(lines, fmt.Sprintf("Errors with an edit that mends them: %d", offered))
	}
	if r.fixes.Untried > 0 {
		lines = append(lines, fmt.Sprintf("Errors whose search for an edit was cut short: %d", r.fixes.Untried))
	}
	return lines
}
