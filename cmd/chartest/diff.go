package main

import (
	"cmp"
	"fmt"
	"os"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chartdiff"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/source"
	"github.com/chartest/chartest/internal/suite"
)

// givenValues names the one case of a diff over values flags.
const givenValues = "values"

type diffCommand struct {
	values     render.ValueFlags
	plan       suite.PlanOptions
	helm       string
	pinVersion bool
	source     source.Options
	output     cli.Output
}

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show how two charts differ in their rendered objects and their files",
		Long: `Render two charts with the same cases, and show the cases that only one of them renders, the
objects that differ and the files that differ. The status is 1 if anything does.

The cases are those of --tests, else of NEW's folder, else of OLD's. With values flags, just
those values are rendered.

` + source.Help,
		Example: `  chartest diff origin/main ./mychart                  # what does my branch change?
  chartest diff myrepo/mychart ./mychart               # is the published chart what is in git?
  chartest diff myrepo/mychart@1.2.0 myrepo/mychart -f prod.yaml   # what will the upgrade do?`,
		Args: cobra.ExactArgs(2),
		RunE: c.execute,
	}
	cmd.Flags().BoolVar(&c.pinVersion, "pin-version", false, "render both charts with the same version, as goldens are")
	cli.BindValues(cmd, &c.values)
	bindPlan(cmd, &c.plan)
	bindHelm(cmd, &c.helm)
	c.source.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *diffCommand) execute(cmd *cobra.Command, args []string) error {
	before, after, err := source.OpenBoth(cmd.Context(), args[0], args[1], c.source)
	if err != nil {
		return err
	}
	plan, err := c.readCases(cmd, before, after)
	if err != nil {
		return err
	}
	for _, one := range plan.Cases {
		one.Request.PinVersion, one.Request.PinAppVersion = c.pinVersion, false
		if c.helm == "" {
			continue
		}
		if err := one.Request.CheckForProgram(); err != nil {
			return fmt.Errorf("case %s: %w", one.Name, err)
		}
	}
	comparison := chartdiff.Comparison{Old: before, New: after, Cases: plan.Cases,
		Options: render.Options{Limits: plan.Limits, Helm: c.helm}, Progress: cli.Progress(cmd)}
	if comparison.OldFiles, err = shippedFiles(before); err != nil {
		return err
	}
	if comparison.NewFiles, err = shippedFiles(after); err != nil {
		return err
	}
	result, err := comparison.Run(cmd.Context())
	if err != nil {
		return err
	}
	return c.output.Print(cmd, result)
}

func (c *diffCommand) readCases(cmd *cobra.Command, before, after *render.Chart) (*suite.Plan, error) {
	if _, err := os.Stat(c.plan.Tests); c.plan.Tests != "" && err != nil {
		return nil, fmt.Errorf("%s: no such tests folder", c.plan.Tests)
	}
	tested := after
	if dir := cmp.Or(source.Folder(after.Path), source.Folder(before.Path)); dir != "" && dir != after.Dir {
		var err error
		if tested, err = render.Load(dir); err != nil {
			return nil, err
		}
	}
	if reflect.ValueOf(c.values).IsZero() {
		return suite.ReadPlan(tested, c.plan)
	}
	plan, err := suite.ReadSettings(tested, c.plan)
	if err != nil {
		return nil, err
	}
	given, err := c.values.Read(cmd.InOrStdin())
	plan.Cases = []*suite.Case{plan.CaseWith(givenValues, given)}
	return plan, err
}

// shippedFiles packages the chart, because that rewrites Chart.yaml and unpacks dependencies.
func shippedFiles(chart *render.Chart) ([]render.File, error) {
	packaged, err := source.Package(chart)
	if err != nil {
		return nil, err
	}
	return packaged.Files(), nil
}
