package chartdiff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// An outcome is how one case fared.
type outcome int

const (
	alike outcome = iota
	differs
	oneSided
	neither
)

type result struct {
	outcome  outcome
	findings []finding.Finding
	// unjudged says why an upgrade was not judged, if there should have been one.
	unjudged string
	// stamps are reported for all cases together.
	stamps stamps
}

func (r result) isCompared() bool { return r.outcome == alike || r.outcome == differs }

// A trial installs one case with the old chart, and upgrades it to the new.
type trial struct {
	before, after *openSide
	pair
	filesDiffer bool
	// judgesAlike takes the same chart with the same values for an upgrade too.
	judgesAlike bool
}

// A rendering is one render of a case.
type rendering struct {
	// request gave actual. Pinned is what is compared.
	request inspect.Request
	actual  *render.Result
	pinned  render.Pinned
	// fault is the first at which Helm would stop, if there is one. There is then no pinned render.
	fault *finding.Finding
}

// run compares with the renderers that the user chose. A Helm program has no lookup, no second revision and no seeds,
// so what the upgrade does is then left to the built-in engine.
func (t trial) run(ctx context.Context) (result, error) {
	r, err := t.installAndUpgrade(ctx)
	if err != nil || t.rendersUpgrades() || !t.isUpgrade() || !r.isCompared() {
		return r, err
	}
	t.before, t.after = t.before.builtIn, t.after.builtIn
	judged, err := t.installAndUpgrade(ctx)
	if !judged.isCompared() {
		r.unjudged = "the built-in engine does not render both charts, and a Helm program cannot render an upgrade"
		return r, err
	}
	effects := slices.DeleteFunc(judged.findings, func(f finding.Finding) bool {
		return !f.IsEffect() || f.Check == finding.ImageChanged
	})
	if len(effects) > 0 {
		r.outcome, r.findings = differs, append(effects, r.findings...)
	}
	return r, err
}

func (t trial) installAndUpgrade(ctx context.Context) (result, error) {
	was, err := t.before.render(ctx, t.old.Request)
	if err != nil {
		return result{}, err
	}
	is, err := t.after.render(ctx, t.new.Request)
	if err != nil {
		return result{}, err
	}
	if was.fault != nil || is.fault != nil {
		return t.withoutRelease(ctx, was, is)
	}
	isSame := !t.filesDiffer && sameInstalls(was, is)
	if isSame && !t.judgesAlike {
		return result{outcome: alike}, nil
	}
	r, err := t.upgrade(ctx, was, is)
	if !isSame {
		return r, err
	}
	// The charts do not differ, so of what any upgrade changes only the harm is worth telling.
	harm := slices.DeleteFunc(r.findings, func(f finding.Finding) bool { return !f.Breaking })
	if len(harm) == 0 {
		return result{outcome: alike}, err
	}
	return result{outcome: differs, findings: harm}, err
}

func (t trial) upgrade(ctx context.Context, was, is rendering) (result, error) {
	if !t.rendersUpgrades() {
		return t.compare(ctx, was, is, is)
	}
	next, err := t.after.render(ctx, asUpgrade(t.new.Request, was))
	if err != nil {
		return result{}, err
	}
	if next.fault != nil {
		return t.refusedUpgrade(ctx, was, is, *next.fault)
	}
	return t.compare(ctx, was, is, next)
}

// withoutRelease reports a case that one chart or both cannot install. What the new one renders is still checked.
func (t trial) withoutRelease(ctx context.Context, was, is rendering) (result, error) {
	r := t.unrendered(was.fault, is.fault)
	if was.fault != nil && t.isUpgrade() && t.old.Error == "" {
		r.unjudged = "the old chart does not render the case"
	}
	if is.fault != nil {
		return r, nil
	}
	errors, err := t.newErrors(ctx, nil, is)
	r.findings = append(errors, r.findings...)
	return r, err
}

func (t trial) rendersUpgrades() bool {
	return t.isUpgrade() && t.before.builtIn == t.before && t.after.builtIn == t.after
}

// isUpgrade reports whether there can be a release to upgrade. Nobody has installed a case that is new.
func (t trial) isUpgrade() bool { return !t.before.Absent && t.onlyIn != "new" }

// sameInstalls compares all objects, also those that goldens leave out or mask.
func sameInstalls(was, is rendering) bool {
	return was.pinned.Notes == is.pinned.Notes && change.Findings(was.pinned.Manifests, is.pinned.Manifests) == nil
}

// asUpgrade returns the request for the next revision of a release, in a cluster that holds it.
func asUpgrade(request inspect.Request, installed rendering) inspect.Request {
	target := installed.request.WithDefaults()
	live := kubeupdate.Installed(manifest.Objects(installed.pinned.Manifests), target.ReleaseName, target.Namespace)
	request.Lookup = slices.Concat(live, manifest.Objects(installed.pinned.CRDs), request.Lookup)
	request.Upgrade, request.Later, request.SameVersions = true, true, true
	return request
}

// unrendered reports a case that one of the charts cannot install.
func (t trial) unrendered(oldFault, newFault *finding.Finding) result {
	// A side without the chart renders nothing, so it has no say in whether a case renders.
	if t.before.Absent {
		oldFault = newFault
	} else if t.after.Absent && oldFault != nil {
		newFault = placeless(oldFault)
	}
	switch {
	case oldFault != nil && newFault != nil && t.new.Error != "":
		return result{outcome: neither}
	case oldFault != nil && newFault != nil:
		return failure(neither, *newFault, "neither chart renders the case: ")
	case newFault != nil:
		// A case that is meant to fail tests a new guard.
		if newFault.Breaking = t.new.Error == ""; newFault.Breaking && newFault.Hint == "" {
			newFault.Hint = "Change the values as the new chart asks, or mend the chart."
		}
		return failure(oneSided, *newFault, "only the old chart renders the case: ")
	}
	return failure(oneSided, *placeless(oldFault), "only the new chart renders the case; in the old one: ")
}

// placeless moves the place of a fault in the old chart into its message, since a report's files are those of the new.
func placeless(fault *finding.Finding) *finding.Finding {
	return &finding.Finding{Message: fault.String(), Secrets: fault.Secrets}
}

// refusedUpgrade reports a case that the new chart installs, but does not render as an upgrade.
func (t trial) refusedUpgrade(ctx context.Context, was, is rendering, fault finding.Finding) (result, error) {
	own, err := t.before.render(ctx, asUpgrade(t.old.Request, was))
	if err != nil {
		return result{}, err
	}
	// Where both charts stumble, they likelier miss what a controller adds to the objects that they look up.
	if own.fault != nil && fault.Check != finding.ChartRefusal {
		fault.Check, fault.Message = finding.UpdateAtRisk, "neither chart renders the case as an upgrade: "+fault.Message
		fault.Hint = "The template may look up something that only a cluster has. It was judged as an install instead."
	} else {
		fault.Check, fault.Message = finding.UpdateRefused, "the new chart refuses to upgrade the release: "+fault.Message
		fault.Hint, fault.Breaking = cmp.Or(fault.Hint, "Do as the chart asks, and compare again."), true
	}
	// The rest is judged as a later install, whose revision and clock are still those of an upgrade.
	request := is.request
	request.Later, request.SameVersions = true, true
	later, err := t.after.render(ctx, request)
	if err != nil {
		return result{}, err
	}
	if later.fault != nil {
		later = is
	}
	r, err := t.compare(ctx, was, is, later)
	r.outcome, r.findings = differs, slices.Concat(t.settle(fault), r.findings)
	return r, err
}

// compare reports how the release that was installed differs from the next, and judges that. Is is the new chart's
// own install.
func (t trial) compare(ctx context.Context, was, is, next rendering) (result, error) {
	// One view of both renders: a change of what goldens hold changes nothing that is deployed.
	view := t.new.AlsoHiding(t.old)
	findings, stamps := t.changes(view.Recorded(was.pinned.Result), view.Recorded(next.pinned.Result))
	installed, err := t.before.Judge(was.request, was.actual)
	if err != nil {
		return result{}, err
	}
	errors, err := t.newErrors(ctx, installed.Findings, is, next)
	if err != nil {
		return result{}, err
	}
	var gone []finding.Finding
	if t.rendersUpgrades() {
		u, err := t.upgradeOf(ctx, was, next, installed.Findings)
		if err != nil {
			return result{}, err
		}
		dropped, err := t.droppedValues(ctx, was, is, next)
		if err != nil {
			return result{}, err
		}
		stale, err := t.staleCRDs(ctx, u, was, next)
		if err != nil {
			return result{}, err
		}
		given := next.request.Engine.Reads(next.request.Values).Data
		effects := slices.Concat(u.updates(), u.displacements(), u.regenerated(given), u.grants())
		findings = append(t.settle(effects...), findings...)
		gone = t.settle(slices.Concat(u.losses(), u.removedAPIs(), stale, u.crdsFolder(), dropped)...)
	}
	findings, err = t.after.Explain(ctx, inspect.Request{Request: next.pinned.Request},
		&inspect.Outcome{Result: *next.pinned.Result, Rendered: true}, findings)
	findings = slices.Concat(errors, t.after.Mark(next.request, &inspect.Outcome{Result: *next.pinned.Result}, gone), findings)
	if len(findings) == 0 && len(stamps.objects) == 0 {
		return result{outcome: alike}, err
	}
	findings = t.before.Mark(was.request, &inspect.Outcome{Result: *was.pinned.Result}, findings)
	return result{outcome: differs, findings: findings, stamps: stamps}, err
}

// settle makes errors of findings, unless the case's settings say otherwise. What they make a warning is not breaking.
func (t trial) settle(findings ...finding.Finding) []finding.Finding {
	finding.Escalate(findings)
	findings = t.new.Request.Rules.Apply(findings)
	for i, f := range findings {
		findings[i].Breaking = f.Breaking && f.Severity == finding.Error
	}
	return findings
}

func failure(o outcome, fault finding.Finding, intro string) result {
	fault.Severity, fault.Check, fault.Message = finding.Error, check.RendersOnOneSide, intro+strings.TrimSpace(fault.Message)
	if o == neither {
		fault.Severity, fault.Check = finding.Warning, check.NothingTested
	}
	return result{outcome: o, findings: []finding.Finding{fault}}
}

// render runs no checks.
func (s *openSide) render(ctx context.Context, request inspect.Request) (r rendering, err error) {
	r.request = request
	if r.actual, err = s.Renderer.Render(ctx, request.Request); err != nil {
		return r, err
	}
	faults := slices.DeleteFunc(slices.Clone(r.actual.Findings), func(f finding.Finding) bool { return !render.Stops(f) })
	for _, m := range r.actual.Manifests {
		if m.Err != nil {
			faults = append(faults, m.SyntaxFinding())
		}
	}
	if len(faults) == 0 {
		r.pinned, err = s.Renderer.Pin(ctx, request.Request, r.actual)
		return r, err
	}
	if faults, err = s.Explain(ctx, request, &inspect.Outcome{Result: *r.actual}, faults[:1]); err != nil {
		return r, err
	}
	r.fault = &faults[0]
	return r, nil
}
