package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report"
)

func newSettings() *cobra.Command {
	var opts suite.PlanOptions
	var name string
	cmd := &cobra.Command{
		Use:   "settings [CHART]",
		Short: "Print the settings in force for a case, and where each is written",
		Long: `Print what shared settings, the chart's own and those of a case add up to, as YAML, with the file
and line of each. Values and the objects for lookup are only named, since they may be secret.
Without --case it shows the case default, and lists the others.`,
		Example: `  chartest settings ./mychart
  chartest settings ./mychart --case orders-prod`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tested, err := chart.Load(cli.ChartArgs(args)[0])
			if err != nil {
				return err
			}
			plan, err := suite.ReadPlan(tested, opts)
			if err != nil {
				return err
			}
			one, err := plan.Case(name)
			if err != nil {
				return err
			}
			text, err := plan.Describe(one)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("case") {
				text += plan.DescribeOthers()
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), report.Inert(text))
			return err
		},
	}
	cmd.Flags().StringVar(&name, "case", layout.Default, "the case to show")
	bindPlan(cmd, &opts)
	return cmd
}
