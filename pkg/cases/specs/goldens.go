package specs

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cores"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/pkg/cases"
)

// register declares the specs of each chart, and the one for their coverage.
func (d *declaration) register() {
	declared.charts()
	d.unread = map[string]error{}
	var shard suite.Shard
	if d.opts.Shard != "" {
		if err := shard.Set(d.opts.Shard); err != nil {
			d.cannotRead("has options that can be read", fmt.Errorf("the option Shard: got %q, %w", d.opts.Shard, err))
			return
		}
	}
	if d.err != nil {
		d.cannotRead("has charts that can be read", d.err)
		return
	}
	var opened []*cases.Suite
	position := 0
	for _, c := range d.charts {
		if declared.isNamedElsewhere(c) {
			continue
		}
		name := ""
		if c.path != d.path {
			name, _ = filepath.Rel(d.path, c.path)
		}
		tested, err := c.open()
		if err != nil {
			d.cannotRead(strings.TrimSpace(name+" has tests that can be read"), err)
			continue
		}
		g := &goldens{suite: tested, at: d.at, findsOrphans: shard.Index <= 1}
		for _, one := range tested.Cases() {
			if shard.Holds(position) {
				g.cases = append(g.cases, one)
			}
			position++
		}
		g.ctx, g.cancel = context.WithCancel(context.Background())
		opened, c.stop = append(opened, tested), g.stop
		// In order and in one process: default's golden is written before those that are changes to it,
		// and a shared finding is spelt out once.
		ginkgo.Describe(filepath.ToSlash(name), d.at, ginkgo.Ordered, ginkgo.ContinueOnFailure, g.register)
	}
	if shard.Index <= 1 {
		d.registerCoverage(opened)
	}
}

func (d *declaration) cannotRead(text string, err error) {
	d.unread[text] = err
	failingSpec(d.at, text, err)
}

func (d *declaration) registerCoverage(suites []*cases.Suite) {
	opts := cases.CoverOptions{
		Min: d.opts.CoverMin, HTML: d.opts.CoverHTML, Cobertura: d.opts.CoverCobertura, Profile: d.opts.CoverProfile,
	}
	if isWanted := d.opts.Cover || opts != (cases.CoverOptions{}); !isWanted || len(suites) == 0 {
		return
	}
	ginkgo.It("has its branches covered", d.at, func(ctx context.Context) {
		result, err := cases.Cover(ctx, opts, suites...)
		if err == nil && !result.Failed() && d.opts.Cover {
			tell(d.at, "Coverage", result.String())
		} else {
			conclude(d.at, result.Failed(), result.String(), err)
		}
	})
}

func (d *declaration) finish(run ginkgo.Report) {
	for _, c := range d.charts {
		if c.stop != nil {
			c.stop()
		}
	}
	// A filter cannot tell whether it would have selected the cases that were not read.
	for _, spec := range run.SpecReports.WithState(types.SpecStateSkipped) {
		if err := d.unread[spec.LeafNodeText]; err != nil && spec.LeafNodeLocation == d.at {
			failNowhere(report.Error(err))
		}
	}
	// A label is often absent from some of a repository's suites, and Ginkgo has --fail-on-empty for that.
	if config := run.SuiteConfig; run.PreRunStats.SpecsThatWillRun == 0 && config.LabelFilter == "" {
		if isFocused(config) {
			failNowhere("no spec matches the filters, so nothing was tested")
		}
	}
}

// goldens is the specs of one chart's cases.
type goldens struct {
	suite        *cases.Suite
	cases        []cases.Case
	at           types.CodeLocation
	findsOrphans bool

	// ctx ends when Ginkgo is interrupted, or has finished.
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	digest  cases.Digest
	// changes says what an update has done.
	changes []string
}

func (g *goldens) register() {
	update, _ := isUpdate() // Opening the suite has tried it.
	verdicts := make([]func() (cases.Result, error), len(g.cases))
	workAhead := sync.OnceFunc(func() { g.workAhead(verdicts, update) })
	for i, c := range g.cases {
		verdicts[i] = sync.OnceValues(func() (cases.Result, error) { return g.suite.Run(g.ctx, c.Name) })
		at := locationOf(c)
		ginkgo.It(c.Name, at, ginkgo.Label(c.Labels...), func(ctx context.Context) {
			defer context.AfterFunc(ctx, g.cancel)()
			if update {
				// The first case may be default, whose golden the others wait for.
				_, _ = verdicts[i]()
			}
			workAhead()
			result, err := verdicts[i]()
			g.note("Wrote ", result.Written)
			conclude(at, result.Failed(), g.digest.Text(result), err)
		})
	}
	if g.findsOrphans {
		ginkgo.It("has no orphans", g.at, func(ctx context.Context) {
			result, err := g.suite.Finish(ctx)
			g.note("Removed ", result.Removed)
			if update && err == nil && !result.Failed() {
				g.changes = slices.AppendSeq(g.changes, strings.Lines(result.String()))
			} else {
				conclude(g.at, result.Failed(), result.String(), err)
			}
		})
	}
	if update {
		ginkgo.AfterAll(g.at, func() {
			if g.changes == nil {
				g.changes = []string{"Nothing was written.\n"}
			}
			for _, note := range g.suite.UpdateNotes() {
				g.changes = append(g.changes, note+"\n")
			}
			tell(g.at, "Update", strings.Join(g.changes, ""))
		})
	}
}

func (g *goldens) note(verb string, paths []string) {
	for _, path := range paths {
		g.changes = append(g.changes, verb+shown(path)+"\n")
	}
}

// workAhead reaches verdicts on all cores, since Ginkgo runs a process's specs one at a time. Ginkgo does not tell
// which specs it will run, so an update works ahead only if that is all of them.
func (g *goldens) workAhead(verdicts []func() (cases.Result, error), update bool) {
	config, _ := ginkgo.GinkgoConfiguration()
	mayLeaveOut := config.LabelFilter != "" || config.FailFast
	if isFocused(config) {
		return
	} else if update && mayLeaveOut {
		return
	}
	isSelected := types.MustParseLabelFilter(config.LabelFilter)
	g.workers.Go(func() {
		_ = cores.Each(len(verdicts), func(i int) error {
			if isSelected(g.cases[i].Labels) {
				_, _ = verdicts[i]() // The case's own spec reports it.
			}
			return g.ctx.Err()
		})
	})
}

func (g *goldens) stop() {
	g.cancel()
	g.workers.Wait()
	g.suite.Close()
}

// isFocused reports whether specs are selected by their text or their file.
func isFocused(config types.SuiteConfig) bool {
	return len(config.FocusStrings)+len(config.SkipStrings)+len(config.FocusFiles)+len(config.SkipFiles) > 0
}
