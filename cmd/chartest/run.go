package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report/shell"
)

type runCommand struct {
	suite    suite.Options
	run      suite.Run
	pattern  string
	packaged bool
	source   source.Options
	coverage coverageFlags
	output   cli.Output
}

func newRun() *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [CHART...]",
		Short: "Render each case, check it, and compare it with its golden",
		Long: `Render each case of each chart, check the output as a cluster would, and compare it with
the case's golden. Only --update writes. A folder of charts stands for all charts in it.

` + source.Help,
		Example: `  chartest run ./mychart
  chartest run ./mychart --update
  chartest run charts/ --shard 1/4 --format github
  chartest run mychart-1.2.0.tgz --tests mychart/tests`,
		RunE: c.execute,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&c.suite.Update, "update", "u", false, "write the goldens of the cases that pass")
	flags.StringVar(&c.pattern, "run", "", "run only the cases whose name matches this regular expression")
	flags.StringSliceVar(&c.run.Selection.Labels, "label", nil, "run only the cases with one of these labels")
	flags.Var(&c.run.Selection.Shard, "shard", "run only the Ith of N shares of the cases")
	flags.BoolVar(&c.run.FailFast, "fail-fast", false, "stop at the first case that fails")
	flags.BoolVar(&c.packaged, "package", false, "package the chart as 'helm package' would, and test that")
	flags.BoolVar(&c.suite.Strict, "strict", false, "fail on warnings")
	flags.BoolVar(&c.suite.Cover, "cover", false, "report the branches and values that no case reaches")
	c.coverage.bind(cmd)
	bindPlan(cmd, &c.suite.PlanOptions)
	bindHelm(cmd, &c.suite.Helm)
	c.source.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *runCommand) execute(cmd *cobra.Command, args []string) error {
	if c.pattern != "" {
		var err error
		if c.run.Selection.Name, err = regexp.Compile(c.pattern); err != nil {
			return fmt.Errorf("--run: %w", err)
		}
	}
	if c.coverage.least > 0 && c.run.Selection.Shard.Count > 1 {
		return errors.New("--cover-min cannot judge one shard: write each shard's --cover-profile, and gate with `chartest cover`")
	}
	c.suite.Cover = c.suite.Cover || c.coverage.wanted()
	c.suite.Accept, c.suite.RenderFlags = acceptCommand(cmd, args), givenFlags(cmd, renderFlags...)
	c.run.Progress = cli.Progress(cmd)

	charts, err := c.openCharts(cmd.Context(), cli.ChartArgs(args))
	if err != nil {
		return err
	}
	// Bad input in any chart must stop the run before a golden is written.
	var suites []*suite.Suite
	for _, chart := range charts {
		s, err := suite.Open(chart, c.suite)
		if err != nil {
			return err
		}
		suites = append(suites, s)
	}
	var profile cover.Profile
	for i, s := range suites {
		err := c.run.Add(cmd.Context(), s)
		if err == nil && c.suite.Cover {
			err = profile.Add(s.Coverage())
		}
		s.Close()
		if suites[i] = nil; err != nil {
			return err
		}
	}
	result := c.run.Report()
	if c.suite.Cover {
		if err := c.coverage.apply(&profile, &result); err != nil {
			return err
		}
	}
	return c.output.Print(cmd, result)
}

func (c *runCommand) openCharts(ctx context.Context, refs []string) ([]*chart.Chart, error) {
	var charts []*chart.Chart
	for _, ref := range refs {
		found, err := c.open(ctx, ref)
		if err != nil {
			return nil, err
		}
		charts = append(charts, found...)
	}
	if c.suite.Tests != "" && len(charts) > 1 {
		return nil, fmt.Errorf("--tests holds the goldens of one chart, and there are %d", len(charts))
	}
	for i := 0; c.packaged && i < len(charts); i++ {
		var err error
		if charts[i], err = charts[i].Packaged(); err != nil {
			return nil, err
		}
	}
	return charts, nil
}

// open returns the chart that ref names or, for a folder of charts or a library, the applications in it.
func (c *runCommand) open(ctx context.Context, ref string) ([]*chart.Chart, error) {
	if layout.MayHoldCharts(ref) {
		return layout.ChartsIn(ref)
	}
	named, err := source.Open(ctx, ref, c.source)
	return []*chart.Chart{named}, err
}

// renderFlags bear on what is rendered.
var renderFlags = []string{
	"version", "plain-http", "engine", "kube-version", "capabilities", "api-versions",
	"namespace", "release-name", "is-upgrade",
}

// acceptCommand is this command again, as an update, with the flags that bear on what is rendered.
func acceptCommand(cmd *cobra.Command, args []string) string {
	flags := givenFlags(cmd, append([]string{"tests", "run", "label"}, renderFlags...)...)
	return shell.Join(slices.Concat([]string{"chartest", "run"}, args, flags, []string{"--update"})...)
}

// givenFlags returns the words that give again those of the named flags that were given.
func givenFlags(cmd *cobra.Command, names ...string) (words []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		switch {
		case !slices.Contains(names, flag.Name):
		case isList:
			for _, value := range list.GetSlice() {
				words = append(words, "--"+flag.Name, value)
			}
		case flag.NoOptDefVal != "":
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		default:
			words = append(words, "--"+flag.Name, flag.Value.String())
		}
	})
	return words
}
