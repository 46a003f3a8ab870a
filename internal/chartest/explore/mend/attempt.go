package mend

import (
	"context"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

const (
	// maxEdits is how many slips of one template a fix may undo, and maxTries how many edits are tried to get there.
	maxEdits, maxTries = 4, 80
	// maxLeads is how many edits that only get further are followed up, at each step.
	maxLeads = 2
)

// A cure is a patch, with the names of the repairs that made it.
type cure struct {
	patch   patch
	repairs []string
	// guess is that of any of its edits.
	guess bool
	// attempts are those whose faults it cures.
	attempts []*attempt
}

func (c cure) madeWith(repair string) cure {
	if !slices.Contains(c.repairs, repair) {
		c.repairs = append(slices.Clip(c.repairs), repair)
	}
	return c
}

// An attempt is the search for the cure of one fault.
type attempt struct {
	*mender
	Fault
	// broken is the outcome without any edit.
	broken *inspect.Outcome
	tried  map[string]bool
	tries  int
}

// isFlaw reports whether a finding is a refusal, or a warning that the text did not come out as it was meant.
func isFlaw(f finding.Finding) bool {
	garbled := []string{check.FormatLeftover, check.TemplateLeftover, check.ExponentNumber}
	return check.IsRefusal(f) || slices.Contains(garbled, f.Check)
}

func isAlike(a, b finding.Finding) bool {
	return a.Check == b.Check && templateOf(a) == templateOf(b) && slices.Equal(a.Path, b.Path)
}

// errors returns what keeps a render from being clean: its flaws, but for the base's other errors and old warnings.
func (a *attempt) errors(outcome *inspect.Outcome) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(outcome.Findings), func(f finding.Finding) bool {
		isLike := func(other finding.Finding) bool { return isAlike(f, other) }
		if stops(f) || isLike(a.Finding) {
			return false
		}
		isOldWarning := f.Severity != finding.Error && slices.ContainsFunc(a.broken.Findings, isLike)
		return !isFlaw(f) || isOldWarning || slices.ContainsFunc(a.base.Findings, isLike)
	})
}

func (a *attempt) render(ctx context.Context, d draft) (*inspect.Outcome, error) {
	if err := a.spend(d.work); err != nil {
		return nil, err
	}
	return d.Inspect(ctx, a.Request)
}

// isCured reports whether a render of the whole chart is clean, and the values arrive in it.
func (a *attempt) isCured(outcome *inspect.Outcome) bool {
	if len(a.errors(outcome)) > 0 {
		return false
	}
	if !a.broken.Rendered {
		return reaches(a.Values, outcome)
	}
	return !slices.ContainsFunc(a.errors(a.broken), func(f finding.Finding) bool {
		return !arrives(a.Values, templateOf(f), a.broken, outcome)
	})
}

// run mends one template after another, since one slip is often copied into several, until the render is clean.
func (a *attempt) run(ctx context.Context) (cure, error) {
	var c cure
	var mended []string
	outcome := a.broken
	for len(a.errors(outcome)) > 0 {
		template := templateOf(a.errors(outcome)[0])
		if slices.Contains(mended, template) || !isOwn(a.chart, template) {
			return cure{}, nil
		}
		mended, a.tries = append(mended, template), 0
		var err error
		if c, outcome, err = a.mendTemplate(ctx, c, template, maxEdits); outcome == nil {
			return cure{}, err
		}
	}
	isUnchecked := func(template string) bool { return !isChecked(outcome, template) }
	if !a.isCured(outcome) || (c.guess && slices.ContainsFunc(mended, isUnchecked)) {
		return cure{}, nil
	}
	c.attempts = []*attempt{a}
	return c, nil
}

// A trial is the render of one template with a cure that may not be one yet.
type trial struct {
	cure
	outcome *inspect.Outcome
	errors  []finding.Finding
	// sites are the lines to blame for the first error. They are there only if they were asked for.
	sites []site
}

func (a *attempt) try(ctx context.Context, c cure, template string, locate bool) (trial, error) {
	d, err := a.draft(c.patch, template)
	if err != nil {
		return trial{}, err
	}
	defer d.close()
	request := a.Request
	request.Unvalidated = true
	request.CRDs = slices.Concat(request.CRDs, manifest.Objects(a.base.CRDs))
	t := trial{cure: c}
	if t.outcome, err = d.Inspect(ctx, request); err != nil {
		return trial{}, err
	}
	t.errors = slices.DeleteFunc(a.errors(t.outcome), func(f finding.Finding) bool {
		return !stops(f) && templateOf(f) != template
	})
	if !locate || len(t.errors) == 0 {
		return t, nil
	}
	located, err := d.Explain(ctx, request, t.outcome, t.errors[:1])
	if err != nil {
		return trial{}, err
	}
	t.sites = a.sites(d, c.patch, located[0], t.outcome.Hits)
	return t, nil
}

// mendTemplate adds edits to a cure until one template is clean, and returns the render of the whole chart with it.
// That is nil if no edits do.
func (a *attempt) mendTemplate(
	ctx context.Context, c cure, template string, edits int,
) (cure, *inspect.Outcome, error) {
	now, err := a.try(ctx, c, template, true)
	if err != nil {
		return cure{}, nil, err
	}
	var leads []trial
	for _, e := range proposals(now.sites) {
		next := c.madeWith(e.repair)
		next.patch, next.guess = c.patch.with(e, textOf(a.chart, e.file)), c.guess || e.guess
		if key := next.patch.key(); a.tried[key] || key == c.patch.key() || a.tries == maxTries {
			continue
		}
		a.tried[next.patch.key()] = true
		a.tries++
		t, err := a.try(ctx, next, template, false)
		if err != nil {
			return cure{}, nil, err
		}
		if len(t.errors) == 0 {
			if whole, err := a.confirm(ctx, t, template); whole != nil || err != nil {
				return next, whole, err
			}
		} else if t.isFurtherThan(now) {
			leads = append(leads, t)
		}
	}
	if edits == 1 {
		return cure{}, nil, nil
	}
	slices.SortStableFunc(leads, func(a, b trial) int { return b.stage() - a.stage() })
	for _, lead := range leads[:min(maxLeads, len(leads))] {
		if next, whole, err := a.mendTemplate(ctx, lead.cure, template, edits-1); whole != nil || err != nil {
			return next, whole, err
		}
	}
	return cure{}, nil, nil
}

// stage says how far a render came: the template stopped, its text is no YAML, or the objects are refused.
func (t trial) stage() int {
	switch {
	case !t.outcome.Rendered:
		return 0
	case slices.ContainsFunc(t.outcome.Manifests, func(m manifest.Manifest) bool { return m.Err != nil }):
		return 1
	}
	return 2
}

// isFurtherThan reports whether an edit has undone one slip, and so brought the next to light.
func (t trial) isFurtherThan(before trial) bool {
	if t.stage() != before.stage() {
		return t.stage() > before.stage()
	}
	is, was := t.errors[0], before.errors[0]
	switch t.stage() {
	case 0:
		return is.Check == finding.TemplateError && is.Message != was.Message
	case 1:
		// An edit may add two lines, which alone moves the error.
		return is.RenderedLine > was.RenderedLine+2
	}
	isNew := func(f finding.Finding) bool {
		return !slices.ContainsFunc(before.errors, func(old finding.Finding) bool { return isAlike(f, old) })
	}
	return len(t.errors) < len(before.errors) && !slices.ContainsFunc(t.errors, isNew)
}

// confirm holds a trial that is clean to the other conditions. It returns the render of the whole chart if they hold.
func (a *attempt) confirm(ctx context.Context, t trial, template string) (*inspect.Outcome, error) {
	if !arrives(a.Values, template, a.broken, t.outcome) {
		return nil, nil
	}
	d, err := a.draft(t.patch, "")
	if err != nil {
		return nil, err
	}
	defer d.close()
	whole, err := a.render(ctx, d)
	if err != nil {
		return nil, err
	}
	isHere := func(f finding.Finding) bool { return templateOf(f) == template }
	if slices.ContainsFunc(a.errors(whole), isHere) || (t.guess && !isChecked(whole, template)) {
		return nil, nil
	}
	base := Render{Request: func() inspect.Request { return a.Base }}
	if same, err := a.unchanged(ctx, d, append([]Render{base}, a.touched(t.patch, a.Clean)...)); !same {
		return nil, err
	}
	return whole, nil
}

// isChecked reports whether the whole chart's render knows a schema for each object of a template.
func isChecked(whole *inspect.Outcome, template string) bool {
	for _, m := range whole.Manifests {
		for _, object := range m.Objects {
			if m.Template == template && whole.Unchecked[object.APIVersion+"/"+object.Kind] > 0 {
				return false
			}
		}
	}
	return true
}
