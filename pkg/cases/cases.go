// Package cases runs a chart's cases against their goldens, and renders the chart with values from Go.
//
// It reaches the same verdicts as the chartest command. Package specs turns a Suite into Ginkgo specs.
package cases

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// Options say how a Suite runs. The zero value reads the chart's tests folder and writes nothing.
type Options struct {
	// Tests is a folder that stands in for the chart's tests folder. A ci folder is then read only if
	// Tests is the own tests folder of the chart that holds it.
	Tests string
	// Update makes Run write the golden of a case that passes, and Finish remove orphaned goldens.
	Update bool
	// Strict makes warnings errors.
	Strict bool
}

func (o Options) plan() suite.PlanOptions { return suite.PlanOptions{Tests: o.Tests, Strict: o.Strict} }

// A Suite is a chart with its cases and goldens. It is safe for concurrent use.
type Suite struct {
	suite *suite.Suite
	opts  Options
}

// Open reads a chart, from a folder or an archive, and its tests. A fault in any of their files is an error.
func Open(path string, opts Options) (*Suite, error) {
	loaded, err := chart.Load(path)
	if err != nil {
		return nil, err
	}
	opened, err := suite.Open(loaded, suite.Options{
		PlanOptions: opts.plan(), Update: opts.Update, Accept: "CHARTEST_UPDATE=1 go test ./...",
	})
	if err != nil {
		return nil, err
	}
	showToTestCache(slices.Concat(loaded.Folders(), opened.Plan.Inputs, []string{path, opened.Plan.Dir}))
	return &Suite{suite: opened, opts: opts}, nil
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
}

// Cases lists the case default, then the others by name.
func (s *Suite) Cases() []Case {
	var cases []Case
	for _, c := range s.suite.Plan.Cases {
		file := c.File
		if file == "" {
			file = filepath.Join(s.suite.Chart().Path, "values.yaml")
		}
		cases = append(cases, Case{Name: c.Name, File: file, Line: max(c.Line, 1), Labels: slices.Clone(c.Labels)})
	}
	return cases
}

// Run renders the named case, checks the output as a cluster would, and compares it with the case's golden.
// A fault in the chart is a finding in the Result; an error means that there is no verdict.
//
// Under Options.Update, run default first: the other goldens are stored as changes to its.
func (s *Suite) Run(ctx context.Context, name string) (Result, error) {
	var names []string
	for _, c := range s.suite.Plan.Cases {
		if c.Name == name {
			result, err := s.suite.RunCase(ctx, c)
			return newResult(result.Findings), err
		}
		names = append(names, c.Name)
	}
	return Result{}, fmt.Errorf("%s: no case %q%s", s.suite.Plan.Dir, name, suggest.DidYouMean(name, names))
}

// Finish reports the goldens that belong to no case or, under Options.Update, removes them.
// Call it after a run of all cases.
func (s *Suite) Finish(ctx context.Context) (Result, error) {
	findings, _, err := s.suite.Finish(ctx, true)
	return newResult(findings), err
}

// Cover renders all cases, and fails if they take less than a percentage of the templates' branches.
// The Result's text lists the branches that they miss.
func (s *Suite) Cover(ctx context.Context, least float64) (Result, error) {
	measured, err := s.suite.MeasureCoverage(ctx)
	if err != nil {
		return Result{}, err
	}
	profile := cover.Profile{Charts: []cover.Chart{measured}}
	return newResult(profile.Gate(least), profile.Lines()...), nil
}
