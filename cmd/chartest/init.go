package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/scaffold"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
)

type initCommand struct {
	plan   suite.PlanOptions
	withGo bool
	charts cli.Charts
	output cli.Output
}

func newInit() *cobra.Command {
	c := initCommand{charts: cli.Charts{Local: true}}
	cmd := &cobra.Command{
		Use:   "init [CHART...]",
		Short: "Give a chart a tests folder, and record its first goldens",
		Long: `Create tests/ with a settings file, record the goldens that are missing, and keep the tests out
of the package through .helmignore. Files that exist are left as they are.

In a Go module that has Kubernetes dependencies, --go gives the suite a module of its own, so that
their versions stay. So it does for a values.go that imports chartest's types, which moves to values/.` +
			cli.FolderHelp,
		Example: `  chartest init ./mychart
  chartest init charts/          # every chart in the folder
  chartest init ./mychart --go   # also write a suite for 'go test'`,
		RunE: c.execute,
	}
	cmd.Flags().BoolVar(&c.withGo, "go", false, "also write tests/chart_test.go, a Ginkgo suite")
	bindPlan(cmd, &c.plan)
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *initCommand) execute(cmd *cobra.Command, args []string) error {
	opts := suite.Options{PlanOptions: c.plan, Update: true, KeepGoldens: true, Accept: acceptCommand(cmd, args)}
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	if err := batch.RefuseMany("tests"); err != nil {
		return err
	}
	// Bad input must show before a chart's first file is written.
	before, err := cli.Map(batch, func(m *cli.Member) (*suite.Suite, error) { return c.inspect(m.Chart, opts) })
	if err != nil {
		return err
	}
	var goCommands []string
	// The charts may share a Go module.
	err = batch.InTurn(func(m *cli.Member) error {
		notes, commands, err := c.write(before[m])
		m.Report.Summary, goCommands = notes, append(goCommands, commands...)
		return err
	})
	if err != nil {
		return err
	}

	run := suite.Run{Progress: cli.Progress(cmd)}
	_, err = runSuites(cmd.Context(), batch, &run, func(m *cli.Member) (*suite.Suite, error) {
		// Helm now reads it under other rules in .helmignore.
		loaded, err := chart.Load(m.Ref)
		if err != nil {
			return nil, err
		}
		return suite.Open(loaded, opts)
	})
	if err != nil {
		return err
	}
	result := run.Conclude(batch.Report())
	if members := batch.Members(); len(members) > 0 {
		cases := filepath.Join(before[members[0]].Plan.Dir, layout.CasesDir)
		if len(members) > 1 {
			cases = "a chart's " + filepath.Join(layout.TestsDir, layout.CasesDir)
		}
		result.Summary = append(result.Summary, "",
			fmt.Sprintf("Add a case as a values file in %s, then record it: %s", cases, opts.Accept))
	}
	result.Summary = slices.Concat(result.Summary, adviseOnFailures(result.Findings), goCommands)
	return batch.Print(c.output, result)
}

// adviseOnFailures says how to get a passing suite, with the first error whose check can be changed as the example.
func adviseOnFailures(findings []finding.Finding) []string {
	for _, f := range findings {
		lenient := check.Rules{Levels: layout.Levels{Warning: []string{f.Check}}}
		if f.Severity != finding.Error || len(f.Cases) == 0 || lenient.Validate() != nil {
			continue
		}
		name, _, _ := strings.Cut(f.Cases[0], "@")
		return []string{"",
			"A case with an error gets no golden. Mend the chart or the case's values, and record it in the same way.",
			"To live with an error, first make it a warning in the " + layout.SettingsFile + " of " + f.Chart + ":",
			"    cases:",
			fmt.Sprintf("      %q: {checks: {warning: [%s]}}", name, f.Check),
		}
	}
	return nil
}

// inspect returns the chart's suite as it is before init, closed.
func (c *initCommand) inspect(tested *chart.Chart, opts suite.Options) (*suite.Suite, error) {
	s, err := suite.Open(tested, opts)
	if err != nil {
		return nil, err
	}
	s.Close()
	if s.Plan.Settings != "" && c.plan.Target.IsSet() {
		return nil, fmt.Errorf("%s exists: set the engine, the release and the cluster there, not with flags", s.Plan.Settings)
	}
	return s, nil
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
