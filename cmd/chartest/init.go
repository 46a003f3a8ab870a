package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/scaffold"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
)

type initCommand struct {
	plan   suite.PlanOptions
	withGo bool
	output cli.Output
}

func newInit() *cobra.Command {
	var c initCommand
	cmd := &cobra.Command{
		Use:   "init [CHART]",
		Short: "Give a chart a tests folder, and record its first goldens",
		Long: `Create tests/ with a settings file, record the goldens that are missing, and keep the tests out
of the package through .helmignore. Files that exist are left as they are.`,
		Example: `  chartest init ./mychart
  chartest init ./mychart --go   # also write a suite for 'go test'`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.execute,
	}
	cmd.Flags().BoolVar(&c.withGo, "go", false, "also write tests/chart_test.go, a Ginkgo suite")
	bindPlan(cmd, &c.plan)
	c.output.Bind(cmd)
	return cmd
}

func (c *initCommand) execute(cmd *cobra.Command, args []string) error {
	path := cli.ChartArgs(args)[0]
	opts := suite.Options{PlanOptions: c.plan, Update: true, KeepGoldens: true, Accept: acceptCommand(cmd, args)}
	open := func() (*suite.Suite, error) {
		loaded, err := chart.Load(path)
		if err != nil {
			return nil, err
		}
		return suite.Open(loaded, opts)
	}
	// Bad input must show before the first file is written.
	before, err := open()
	if err != nil {
		return err
	}
	before.Close()
	if before.Plan.Settings != "" && c.plan.Target.IsSet() {
		return fmt.Errorf("%s exists: set the release and the cluster there, not with flags", before.Plan.Settings)
	}
	notes, err := scaffold.Write(before.Chart(), before.Plan, c.plan.Target, c.withGo)
	if err != nil {
		return err
	}

	s, err := open()
	if err != nil {
		return err
	}
	defer s.Close()
	run := suite.Run{Progress: cli.Progress(cmd)}
	if err := run.Add(cmd.Context(), s); err != nil {
		return err
	}
	result := run.Report()
	result.Summary = append(notes, result.Summary...)
	result.Summary = append(result.Summary, "", fmt.Sprintf("Add a case as a values file in %s, then record it: %s",
		filepath.Join(s.Plan.Dir, layout.CasesDir), opts.Accept))
	if c.withGo {
		result.Summary = append(result.Summary, scaffold.GoCommands(cmp.Or(s.Chart().Dir, s.Plan.Dir), s.Plan.Dir)...)
	}
	return c.output.Print(cmd, result)
}
