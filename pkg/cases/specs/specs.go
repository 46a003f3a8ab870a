// Package specs runs a chart's cases under Ginkgo, and has Gomega matchers for renders.
//
// A whole golden suite is one declaration beside the usual RunSpecs:
//
//	var _ = specs.Describe("..", specs.Options{})
//
// With CHARTEST_UPDATE=1 in the environment, the specs write their goldens instead of comparing with them.
package specs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/pkg/cases"

	"github.com/chartest/chartest/internal/report"
)

// Options say how the specs run. The zero value reads the chart's tests folder.
type Options struct {
	// Tests is a folder that stands in for the chart's tests folder.
	Tests string
	// Strict fails on warnings.
	Strict bool
	// CoverMin fails the suite if the cases take less than this percentage of the templates' branches.
	CoverMin float64
}

const updateVariable = "CHARTEST_UPDATE"

// Describe registers one spec for each case of a chart, which is a folder or an archive. Each spec is located at
// its case's file and carries its labels. After them the suite fails for a golden without a case, for coverage
// under Options.CoverMin, and if the filters left no spec to run.
//
// Call it at the top level of a file, as ginkgo.Describe is called. It always returns true.
func Describe(chart string, opts Options) bool {
	g := &goldens{chart: chart, opts: opts}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	// The container's body runs within the test, so Go's test cache sees what it reads.
	ginkgo.Describe("chart "+filepath.Base(absolute(chart)), ginkgo.Offset(1), g.register)
	return ginkgo.ReportAfterSuite("goldens", g.finish, ginkgo.Offset(1))
}

// goldens is the specs of one chart in one process.
type goldens struct {
	chart  string
	opts   Options
	update bool
	suite  *cases.Suite

	// ctx ends when Ginkgo is interrupted, or has finished.
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
}

func (g *goldens) register() {
	if err := g.open(); err != nil {
		// A failure while the tree is built would end the process, and with it the other charts' specs.
		ginkgo.It("has tests that can be read", func() { ginkgo.Fail(report.Error(err)) })
		return
	}
	all := g.suite.Cases()
	verdicts := make([]func() (cases.Result, error), len(all))
	for i, c := range all {
		verdicts[i] = sync.OnceValues(func() (cases.Result, error) { return g.suite.Run(g.ctx, c.Name) })
	}
	config, _ := ginkgo.GinkgoConfiguration()
	prepare := func() {}
	switch {
	case isFiltered(config):
	case g.update && config.ParallelTotal > 1:
		// Any case may come first in its process, and default's golden must be written before it.
		prepare = func() { _, _ = verdicts[0]() }
	case !g.update && config.ParallelTotal == 1:
		prepare = sync.OnceFunc(func() { g.workAhead(verdicts) })
	}
	for i, c := range all {
		at := types.CodeLocation{FileName: absolute(c.File), LineNumber: c.Line}
		ginkgo.It(c.Name, at, ginkgo.Label(c.Labels...), func(ctx context.Context) {
			defer context.AfterFunc(ctx, g.cancel)()
			prepare()
			conclude(verdicts[i]())
		})
	}
}

// workAhead reaches verdicts on all cores, since Ginkgo runs a process's specs one at a time.
func (g *goldens) workAhead(verdicts []func() (cases.Result, error)) {
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		g.workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(verdicts) && g.ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				_, _ = verdicts[i]() // The case's own spec reports it.
			}
		})
	}
}

func (g *goldens) open() (err error) {
	if text := os.Getenv(updateVariable); text != "" {
		if g.update, err = strconv.ParseBool(text); err != nil {
			return fmt.Errorf("%s: got %q, want 1 or 0", updateVariable, text)
		}
	}
	g.suite, err = cases.Open(g.chart, cases.Options{Tests: g.opts.Tests, Strict: g.opts.Strict, Update: g.update})
	return err
}

func (g *goldens) finish(ctx ginkgo.SpecContext, report ginkgo.Report) {
	g.cancel()
	g.workers.Wait()
	if report.PreRunStats.SpecsThatWillRun == 0 {
		ginkgo.Fail("no spec matches the filters, so nothing was tested")
	}
	if g.suite == nil {
		return
	}
	defer g.suite.Close()
	if report.SuiteHasProgrammaticFocus || report.SuiteConfig.DryRun || isFiltered(report.SuiteConfig) {
		return
	}
	conclude(g.suite.Finish(ctx))
	if g.opts.CoverMin > 0 {
		conclude(g.suite.Cover(ctx, g.opts.CoverMin))
	}
}

func isFiltered(config types.SuiteConfig) bool {
	return config.LabelFilter != "" || len(config.FocusStrings)+len(config.SkipStrings)+len(config.FocusFiles)+len(config.SkipFiles) > 0
}

// conclude fails the running node, or shows its warnings.
func conclude(result cases.Result, err error) {
	ginkgo.GinkgoHelper()
	switch {
	case err != nil:
		ginkgo.Fail(report.Error(err))
	case result.Failed():
		ginkgo.Fail(result.String())
	case len(result.Findings) > 0:
		ginkgo.GinkgoWriter.Println(result.String())
	}
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
