package main

import (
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
of the package through .helmignore. Files that exist are left as they are.

In a Go module that has Kubernetes dependencies, --go gives the suite a module of its own, so that
their versions stay. So it does for a values.go that imports chartest's types, which moves to values/.`,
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
	notes, goCommands, err := c.write(before)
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
	result.Summary = append(result.Summary, goCommands...)
	return c.output.Print(cmd, result)
}

// write returns a line about each change, and the lines that tell how to run the Go suite.
func (c *initCommand) write(s *suite.Suite) (notes, goCommands []string, err error) {
	if !c.withGo {
		notes, err = scaffold.Write(s.Chart(), s.Plan, c.plan.Target)
		return notes, nil, err
	}
	goSuite, err := scaffold.PlanGo(s.Chart(), s.Plan.Dir)
	if err != nil {
		return nil, nil, err
	}
	if notes, err = scaffold.Write(s.Chart(), s.Plan, c.plan.Target); err != nil {
		return nil, nil, err
	}
	written, err := goSuite.Write()
	if err != nil {
		return nil, nil, err
	}
	goCommands, err = goSuite.Commands()
	return append(notes, written...), goCommands, err
}
