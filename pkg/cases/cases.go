// Package cases runs a chart's cases against their goldens, and renders the chart with values from Go.
//
// It reaches the same verdicts as the chartest command. Package specs turns a Suite into Ginkgo specs.
package cases

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/pkg/cases/internal/gotest"
)

// Options say how a Suite runs. The zero value reads the chart's tests folder and writes nothing.
type Options struct {
	// Cases are those that are written in Go. Give all that this Go package has for the tests folder: a file that it
	// generated for any other is no case, and Finish reports or removes it.
	Cases []Definition
	// Tests is a folder that stands in for the chart's tests folder. A ci folder is then read only if
	// Tests is the own tests folder of the chart that holds it.
	Tests string
	// Update makes Run write the golden of a case that passes, and Finish remove orphaned goldens.
	Update bool
	// Strict makes warnings errors.
	Strict bool
	// Package packages the chart as `helm package` would, and tests that.
	Package bool
	// Helm is a Helm program to render with, instead of the built-in engine. It needs the Capabilities "helm".
	Helm string
	// ShowSecrets does not hide what a release puts into Secrets.
	ShowSecrets bool
	Target      Target
}

// A Target is the Helm, the cluster and the release. Its fields, where not zero, replace those of the suite's
// settings, and its APIs add to theirs. A case's own settings still win.
type Target struct {
	// Engine is "helm3" or "helm4".
	Engine      string
	KubeVersion string
	// Capabilities is "cluster" or "helm".
	Capabilities           string
	APIVersions            []string
	ReleaseName, Namespace string
	Upgrade                bool
}

func (o Options) plan() suite.PlanOptions {
	t := o.Target
	return suite.PlanOptions{Tests: o.Tests, Strict: o.Strict, Target: render.Target{
		Engine:      chart.Engine(t.Engine),
		KubeVersion: t.KubeVersion, Capabilities: render.Capabilities(t.Capabilities), APIVersions: t.APIVersions,
		ReleaseName: t.ReleaseName, Namespace: t.Namespace, Upgrade: t.Upgrade,
	}}
}

// A Suite is a chart with its cases and goldens. It is safe for concurrent use.
type Suite struct {
	suite *suite.Suite
	opts  Options
	// ballast only has to be held.
	ballast *ballast
}

// Open reads a chart, from a folder or an archive, and its tests. A fault in any of their files is an error.
func Open(path string, opts Options) (*Suite, error) {
	loaded, err := chart.Load(path)
	if err != nil {
		return nil, err
	}
	gotest.DependOn(append(loaded.Folders(), path)...)
	if opts.Package {
		if loaded, err = loaded.Packaged(); err != nil {
			return nil, err
		}
	}
	how := suite.Options{PlanOptions: opts.plan(), Update: opts.Update, Accept: gotest.UpdateCommand}
	if opts.Helm != "" {
		if how.Helm, err = exec.LookPath(opts.Helm); err != nil {
			return nil, fmt.Errorf("the option Helm: %w", err)
		}
		gotest.DependOn(how.Helm)
	}
	if how.Go, err = gotest.Suite(opts.Cases, cmp.Or(opts.Tests, filepath.Join(path, layout.TestsDir))); err != nil {
		return nil, err
	}
	opened, err := suite.Open(loaded, how)
	if err != nil {
		return nil, err
	}
	gotest.DependOn(append(slices.Clip(opened.Plan.Inputs), opened.Plan.Dir)...)
	return &Suite{suite: opened, opts: opts, ballast: sharedBallast()}, nil
}

// Find returns the paths of the charts that `chartest run` takes a path for: the chart itself or, for a folder of
// charts or a library, the applications in it.
func Find(path string) ([]string, error) {
	if !layout.MayHoldCharts(path) {
		return []string{path}, nil
	}
	gotest.DependOn(path)
	return layout.ChartsIn(path)
}

// Close frees what the suite keeps between renders.
func (s *Suite) Close() { s.suite.Close() }

// A Case is one set of values with its settings.
type Case struct {
	Name string
	// File and Line are where the case is written. For the case default, that may be the chart's values.yaml.
	File   string
	Line   int
	Labels []string
	// Error is the text that the case is meant to fail with, if any.
	Error string
}

// Cases lists the case default, then the others by name.
func (s *Suite) Cases() []Case {
	var cases []Case
	for _, c := range s.suite.Plan.Cases {
		file := c.File
		if file == "" {
			file = s.defaultFile()
		}
		cases = append(cases,
			Case{Name: c.Name, File: file, Line: max(c.Line, 1), Labels: slices.Clone(c.Labels), Error: c.Error})
	}
	return cases
}

func (s *Suite) defaultFile() string {
	tested := s.suite.Chart()
	if tested.Dir == "" {
		return tested.Path
	}
	values := filepath.Join(tested.Path, "values.yaml")
	if _, err := os.Stat(values); err != nil {
		return filepath.Join(tested.Path, "Chart.yaml")
	}
	return values
}

// Run renders the named case, checks the output as a cluster would, and compares it with the case's golden.
// A fault in the chart is a finding in the Result; an error means that there is no verdict.
//
// Under Options.Update, run default first: the other goldens are stored as changes to its.
func (s *Suite) Run(ctx context.Context, name string) (Result, error) {
	c, err := s.suite.Plan.Case(name)
	if err != nil {
		return Result{}, err
	}
	result, err := s.suite.RunCase(ctx, c)
	if err == nil && s.opts.Update && !result.Failed() {
		// This may be the only case that runs, and must not pass for updated.
		frozen, frozenErr := s.suite.Frozen(ctx)
		result.Findings, err = append(result.Findings, frozen...), frozenErr
	}
	verdict := s.newResult(result.Findings)
	verdict.Written = result.Written
	return verdict, err
}

// UpdateNotes tells, in a few lines of text, which of the cases that have run under Options.Update now render
// differently, and whose goldens changed only because default's did. Their wording may change.
func (s *Suite) UpdateNotes() []string { return s.suite.UpdateNotes() }

// Finish reports the goldens and generated files that belong to no case or, under Options.Update, removes them.
// Call it after a run of all cases.
func (s *Suite) Finish(ctx context.Context) (Result, error) {
	notes, err := s.suite.Notes()
	if err != nil {
		return Result{}, err
	}
	findings, removed, err := s.suite.Finish(ctx, true)
	result := s.newResult(findings, notes...)
	result.Removed = removed
	return result, err
}
