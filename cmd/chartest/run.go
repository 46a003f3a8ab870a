package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
	charts   cli.Charts
	coverage coverageFlags
	output   cli.Output
}

func newRun() *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [CHART...]",
		Short: "Render each case, check it, and compare it with its golden",
		Long: `Render each case of each chart, check the output as a cluster would, and compare it with
the case's golden. Only --update writes.

` + source.Help + cli.FolderHelp,
		Example: `  chartest run ./mychart
  chartest run ./mychart --update
  chartest run charts/ --changed origin/main --dependency-update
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
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	c.output.BindKept(cmd)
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

	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	if err := batch.RefuseMany("tests"); err != nil {
		return err
	}
	parts, err := runSuites(cmd.Context(), batch, &c.run, c.openSuite)
	if err != nil {
		return err
	}
	result := c.run.Conclude(batch.Report())
	if c.suite.Cover {
		var profile cover.Profile
		for _, m := range batch.Members() {
			if err := profile.Add(parts[m].Coverage); err != nil {
				return err
			}
		}
		if err := c.coverage.apply(&profile, &result); err != nil {
			return err
		}
	}
	return batch.Print(c.output, result)
}

func (c *runCommand) openSuite(m *cli.Member) (*suite.Suite, error) {
	if !c.packaged {
		return suite.Open(m.Chart, c.suite)
	}
	packaged, err := m.Chart.Packaged()
	if err != nil {
		return nil, err
	}
	return suite.Open(packaged, c.suite)
}

// runSuites opens and runs the suite of each chart.
func runSuites(ctx context.Context, batch *cli.Batch, run *suite.Run,
	open func(*cli.Member) (*suite.Suite, error)) (map[*cli.Member]*suite.Part, error) {
	suites, err := cli.Map(batch, open)
	if err != nil {
		return nil, err
	}
	parts := map[*cli.Member]*suite.Part{}
	for _, m := range batch.Members() {
		parts[m] = run.Add(suites[m])
	}
	each := batch.Each
	if run.FailFast {
		each = batch.InTurn
	}
	return parts, each(func(m *cli.Member) error {
		result, err := parts[m].Run(ctx)
		m.Report.Add(result)
		return err
	})
}

// renderFlags bear on what is rendered.
var renderFlags = []string{
	"version", "plain-http", "engine", "kube-version", "capabilities", "api-versions",
	"namespace", "release-name", "is-upgrade",
}

// acceptCommand is this command again, as an update, with the flags that bear on what is rendered.
func acceptCommand(cmd *cobra.Command, args []string) string {
	flags := givenFlags(cmd, append([]string{"tests", "run", "label", "changed", "dependency-update"}, renderFlags...)...)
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
