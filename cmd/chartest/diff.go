package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/chartdiff"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/program"
	"github.com/chartest/chartest/internal/report"
)

// givenValues names the one case of a diff over values flags.
const givenValues = "values"

// The values of --fail-on.
const (
	failOnAny      = "any"
	failOnBreaking = "breaking"
)

type diffCommand struct {
	values     chart.ValueFlags
	plan       suite.PlanOptions
	helm       string
	pinVersion bool
	failOn     string
	charts     cli.Charts
	output     cli.Output

	// given is what the values flags say.
	given valueset.Set
}

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show how two charts differ, and what the upgrade from one to the other would break",
		Long: `Render OLD as an install and NEW as its upgrade. What would fail the upgrade or lose something comes
first, marked as breaking. Then come wider RBAC, images and restarts, and then all objects and files that differ.
The status is 1 if anything differs or, with --fail-on breaking, if anything is breaking.

A folder or git revision is rendered with its own cases, settings and values files; a packaged
chart takes the other side's. With --tests both take those, and with values flags just the values.

Two folders of charts are compared chart by chart. One that only one side has is all new or all gone.

` + source.Help,
		Example: `  chartest diff origin/main ./mychart                  # what does my branch change?
  chartest diff origin/main charts/                    # and in any chart of the folder?
  chartest diff myrepo/mychart ./mychart               # is the published chart what is in git?
  chartest diff myrepo/mychart@1.2.0 myrepo/mychart -f prod.yaml   # what will the upgrade do?`,
		Args: cobra.ExactArgs(2),
		RunE: c.execute,
	}
	cmd.Flags().BoolVar(&c.pinVersion, "pin-version", false, "render both charts with the same version, as goldens are")
	cmd.Flags().StringVar(&c.failOn, "fail-on", failOnAny, "the `changes` that give status 1: any, or breaking")
	_ = cmd.RegisterFlagCompletionFunc("fail-on",
		cobra.FixedCompletions([]string{failOnAny, failOnBreaking}, cobra.ShellCompDirectiveNoFileComp))
	cli.BindValues(cmd, &c.values)
	bindPlan(cmd, &c.plan)
	bindHelm(cmd, &c.helm)
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *diffCommand) execute(cmd *cobra.Command, args []string) error {
	if c.failOn != failOnAny && c.failOn != failOnBreaking {
		return fmt.Errorf("--fail-on: got %q, want %s or %s", c.failOn, failOnAny, failOnBreaking)
	}
	batch, err := c.charts.OpenPairs(cmd, args[0], args[1])
	if err != nil {
		return err
	}
	if c.failOn == failOnAny {
		batch.Verdicts = [2]string{"alike", "different"}
	}
	if err := batch.RefuseMany("tests"); err != nil {
		return err
	}
	if c.given, err = c.values.Read(cmd.InOrStdin()); err != nil {
		return err
	}
	progress := cli.Progress(cmd)
	err = batch.Each(func(m *cli.Member) (err error) {
		m.Report, err = c.compare(cmd.Context(), m, progress)
		if batch.Many() && len(m.Report.Findings) == 0 {
			m.Report.Summary = nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return batch.Print(c.output, batch.Report())
}

func (c *diffCommand) compare(ctx context.Context, m *cli.Member,
	progress *report.Progress) (result report.Report, err error) {
	before, after := &diffSide{chart: m.Old, absent: m.Old == nil}, &diffSide{chart: m.Chart, absent: m.Chart == nil}
	sides := []*diffSide{before, after}
	for i, side := range sides {
		if side.absent {
			side.chart = sides[1-i].chart.Empty(m.Pair.Refs[i])
			continue
		}
		// A revision lacks what the work tree lacks, and only the work tree's error has a remedy.
		if err := side.chart.CheckDependencies(); err != nil && side.chart.Dir != "" {
			return result, err
		}
		if c.sharesCases() {
			continue
		}
		if side.past, err = source.OpenPast(ctx, m.Pair.Refs[i], source.Options{Dir: m.Pair.Dir}); err != nil {
			return result, err
		} else if side.past != nil {
			defer side.past.Close()
		}
	}
	if err := c.readPlans(ctx, m.Pair.Dir, before, after); err != nil {
		return result, err
	}
	comparison := chartdiff.Comparison{OnlyBreakingFails: c.failOn == failOnBreaking, Progress: progress}
	if comparison.Old, err = c.prepare(before); err != nil {
		return result, err
	}
	if comparison.New, err = c.prepare(after); err != nil {
		return result, err
	}
	result, err = comparison.Run(ctx)
	for i := range result.Findings {
		f := &result.Findings[i]
		f.File, f.Message = before.spell(after.spell(f.File)), before.spell(after.spell(f.Message))
	}
	return result, err
}

func (c *diffCommand) hasValues() bool { return !reflect.ValueOf(c.values).IsZero() }

func (c *diffCommand) sharesCases() bool { return c.plan.Tests != "" || c.hasValues() }

func (c *diffCommand) readPlans(ctx context.Context, dir string, before, after *diffSide) (err error) {
	if c.sharesCases() {
		after.plan, err = c.readSharedPlan(dir, after.chart)
		before.plan = after.plan
		return err
	}
	for _, side := range []*diffSide{before, after} {
		if side.absent {
			continue
		}
		if err := side.readPlan(ctx, c.plan); err != nil {
			return err
		}
	}
	if before.borrowsFrom(after) {
		before.plan = after.plan
	} else if after.borrowsFrom(before) {
		after.plan = before.plan
	}
	return nil
}

// readSharedPlan takes the settings of --tests, else of the new chart's folder, else of the old one's.
func (c *diffCommand) readSharedPlan(dir string, tested *chart.Chart) (*suite.Plan, error) {
	if _, err := os.Stat(c.plan.Tests); c.plan.Tests != "" && err != nil {
		return nil, fmt.Errorf("%s: no such tests folder", c.plan.Tests)
	}
	if dir != "" && chart.IsChartDir(dir) && dir != tested.Dir {
		var err error
		if tested, err = chart.Load(dir); err != nil {
			return nil, err
		}
	}
	if !c.hasValues() {
		return suite.ReadPlan(tested, c.plan)
	}
	plan, err := suite.ReadSettings(tested, c.plan)
	if err != nil {
		return nil, err
	}
	plan.Cases = []*suite.Case{plan.CaseWith(givenValues, plan.Base.Engine.Reads(c.given))}
	return plan, nil
}

func (c *diffCommand) prepare(side *diffSide) (chartdiff.Side, error) {
	if side.absent {
		return chartdiff.Side{Chart: side.chart, Absent: true, Cases: side.plan.Cases}, nil
	}
	opts := render.Options{Timeout: side.plan.Timeout, Program: program.At(c.helm)}
	for _, one := range side.plan.Cases {
		one.Request.PinVersion, one.Request.PinAppVersion = c.pinVersion, false
		if err := opts.Check(one.Request.Request); err != nil {
			return chartdiff.Side{}, fmt.Errorf("case %s: %w", one.Name, err)
		}
	}
	// Packaging rewrites Chart.yaml and unpacks dependencies.
	packaged, err := side.chart.Packaged()
	if err != nil {
		return chartdiff.Side{}, err
	}
	return chartdiff.Side{Chart: side.chart, Shipped: packaged.Files(), Cases: side.plan.Cases, Options: opts}, nil
}

// A diffSide is one of the two charts, with its tests.
type diffSide struct {
	chart *chart.Chart
	// absent says that the side lacks the chart, for which an empty one stands.
	absent bool
	// past is nil unless the chart is a folder in a git revision.
	past *source.Past
	plan *suite.Plan
}

func (s *diffSide) readPlan(ctx context.Context, opts suite.PlanOptions) (err error) {
	if s.past == nil {
		s.plan, err = suite.ReadPlan(s.chart, opts)
		return err
	}
	for _, name := range []string{"Chart.yaml", layout.TestsDir, layout.CIDir} {
		if _, err := s.past.Fetch(ctx, name); err != nil {
			return err
		}
	}
	opts.Tests = filepath.Join(s.past.Dir, layout.TestsDir)
	opts.Revision = pastTests{ctx, s.past}
	if s.plan, err = suite.ReadPlan(s.chart, opts); err != nil {
		return fmt.Errorf("%s\n    To render both sides with the tests of the work tree, name them with --tests", s.spell(err.Error()))
	}
	return nil
}

// pastTests is a revision as its chart's tests folder sees it.
type pastTests struct {
	ctx  context.Context
	past *source.Past
}

func (p pastTests) Top() string                        { return filepath.Join("..", p.past.Top()) }
func (p pastTests) Fetch(name string) (string, error)  { return p.past.Fetch(p.ctx, fromChart(name)) }
func (p pastTests) List(name string) ([]string, error) { return p.past.List(fromChart(name)) }

func fromChart(fromTests string) string {
	if filepath.IsAbs(fromTests) {
		return fromTests
	}
	return filepath.Join(layout.TestsDir, fromTests)
}

// borrowsFrom reports whether the side takes the other's cases. Packaging leaves tests out, and often ci/, so an
// archive or a folder that lacks them says nothing of them. A revision that lacks them had none.
func (s *diffSide) borrowsFrom(other *diffSide) bool {
	if s.absent || other.absent {
		return s.absent
	}
	return s.past == nil && !s.hasTests() && (other.hasTests() || len(s.plan.Cases) == 1 && len(other.plan.Cases) > 1)
}

// hasTests reports whether the side has tests of ours. Other tools use the folder too.
func (s *diffSide) hasTests() bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(s.plan.Dir, name))
		return err == nil
	}
	return s.plan.Dir != "" && (s.plan.Settings != "" || exists(layout.CasesDir) || exists(layout.GoldenDir))
}

// spell writes the paths of a revision's files as git does.
func (s *diffSide) spell(text string) string {
	if s.past == nil {
		return text
	}
	return s.past.Spell(text)
}
