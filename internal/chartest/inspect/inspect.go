// Package inspect renders a chart, checks the output as a cluster would, and says where each fault was written.
package inspect

import (
	"context"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/helm3"
	"github.com/chartest/chartest/internal/render/helm4"
	"github.com/chartest/chartest/internal/render/storage"
)

// An Inspector inspects the renders of one chart. It is safe for concurrent use, and its Renderer must be closed.
type Inspector struct {
	Renderer   *render.Renderer
	checker    check.Checker
	storage    *storage.Gauge
	readers    readers
	defaultsOf func(digits string) []data.Path
}

func engines() map[chart.Engine]render.Engine {
	return map[chart.Engine]render.Engine{chart.Helm3: helm3.Engine{}, chart.Helm4: helm4.Engine{}}
}

// New fails as render.NewRenderer does. It fills in opts.Engines.
func New(chart *chart.Chart, opts render.Options) (*Inspector, error) {
	opts.Engines = engines()
	renderer, err := render.NewRenderer(chart, opts)
	if err != nil {
		return nil, err
	}
	return &Inspector{
		Renderer: renderer, storage: storage.NewGauge(renderer), readers: newReaders(chart), defaultsOf: numberDefaults(chart),
	}, nil
}

// A Request is a render, and the standard that it is held to.
type Request struct {
	render.Request
	Standard
	// MeantToFail keeps Report from looking for keys that do nothing.
	MeantToFail bool
}

// A Standard is the user's part in the checks.
type Standard struct {
	// CRDs describe custom resources, besides the chart's own.
	CRDs    []*manifest.Object
	Rules   check.Rules
	Asserts []layout.Assert
	// Strict makes Enforce turn warnings into errors.
	Strict bool
}

// An Outcome is a render with its verdict. Its Findings are those of the render and of the checks.
// They name a rendered line at best, until Explain has seen them.
type Outcome struct {
	render.Result
	// Rendered says that the templates ran to their end, whatever the checks found.
	Rendered bool
	// Unchecked counts, by apiVersion/Kind, the objects for which no schema is known.
	Unchecked map[string]int
}

// Inspect renders and checks. An error means that the request is bad or ctx is done.
func (i *Inspector) Inspect(ctx context.Context, request Request) (*Outcome, error) {
	result, err := i.Renderer.Render(ctx, request.Request)
	if err != nil {
		return nil, err
	}
	return i.Judge(request, result)
}

// InspectUntouched is Inspect on the chart's own source. It is slow and has no limits: see render.Renderer.Confirm.
func (i *Inspector) InspectUntouched(ctx context.Context, request Request) (*Outcome, error) {
	result, err := i.Renderer.Confirm(ctx, request.Request)
	if err != nil {
		return nil, err
	}
	return i.Judge(request, result)
}

// Judge checks the result that a request gave.
func (i *Inspector) Judge(request Request, result *render.Result) (*Outcome, error) {
	outcome := &Outcome{Result: *result, Rendered: !result.Failed()}
	outcome.Findings = request.Rules.Apply(asChecked(result.Findings))
	if !outcome.Rendered {
		return outcome, nil
	}
	opts, err := request.Options(request.Target)
	if err != nil {
		return nil, err
	}
	opts.CRDsFolder, opts.Values = result.CRDs, result.Values
	opts.Install = &check.Install{Upgrade: request.Upgrade, Existing: request.Lookup}
	opts.Spells, opts.DefaultsOf = i.Renderer.Chart().Spells, i.defaultsOf
	opts.ReleaseName = request.WithDefaults().ReleaseName
	checked := i.checker.Release(result.Manifests, opts)
	outcome.Findings, outcome.Unchecked = append(outcome.Findings, checked.Findings...), checked.Unchecked
	tooLarge, err := i.storage.Check(request.Request, result)
	outcome.Findings = append(outcome.Findings, request.Rules.Apply(tooLarge)...)
	return outcome, err
}

// asChecked raises to an error each warning of a render that does not stop `helm template`, but fails a check.
func asChecked(findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for n, f := range findings {
		if f.Check == finding.IgnoredFile || f.Check == finding.EmptyCRDFile {
			findings[n].Severity = finding.Error
		}
	}
	return findings
}

// Options returns what package check needs to hold a release to the standard.
func (s Standard) Options(target render.Target) (check.Options, error) {
	target = target.WithDefaults()
	version, err := kube.ParseVersion(target.KubeVersion)
	return check.Options{KubeVersion: version, APIVersions: target.APIVersions, Namespace: target.Namespace,
		Engine: target.Engine, CRDs: s.CRDs, Rules: s.Rules, Asserts: s.Asserts}, err
}

// Enforce turns warnings into errors, in place, if the standard is strict. It returns its argument.
func (s Standard) Enforce(findings []finding.Finding) []finding.Finding {
	if s.Strict {
		finding.Escalate(findings)
	}
	return findings
}

// Report gives the verdict on a render: its findings and the pitfalls of its values files, explained and sorted, and
// then the keys that do nothing.
func (i *Inspector) Report(ctx context.Context, request Request) (*Outcome, []finding.Finding, error) {
	request.Values = request.Engine.Reads(request.Values)
	outcome, err := i.Inspect(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	e := i.explainerOf(ctx, request, outcome)
	e.blamesValues = true
	if outcome.Findings, err = e.withoutBrought(ctx, outcome.Findings); err != nil {
		return nil, nil, err
	}
	findings, err := e.explain(ctx, outcome.Findings)
	if err != nil {
		return nil, nil, err
	}
	pitfalls := i.Renderer.Chart().As(request.Engine).Pitfalls(request.Values, i.Renderer.IsBuiltIn())
	findings = append(findings, request.Rules.Apply(pitfalls)...)
	finding.Sort(findings)
	findings = i.Mark(request, outcome, findings)
	if !request.MeantToFail {
		dead, err := i.deadKeys(ctx, request, outcome)
		if err != nil {
			return nil, nil, err
		}
		findings = append(findings, dead...)
	}
	return outcome, request.Enforce(findings), nil
}
