package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart/gomodule"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/starter"
)

func newNew() *cobra.Command {
	return &cobra.Command{
		Use:   "new NAME",
		Short: "Write a deployable chart on the built-in settings",
		Long: `New writes a chart for one service into the folder NAME: templates, values.yaml, values.go, the
schema, a README with the table of values, and test cases. The chart is named after the folder,
which must be empty or not yet exist. No Go toolchain is needed.`,
		Example: `  schemagen new orders
  schemagen new ./charts/orders`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := starter.Write(args[0]); err != nil {
				return err
			}
			notes, err := gomodule.IsolateTypes(args[0])
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintln(out, "wrote", args[0])
			for _, note := range notes {
				fmt.Fprintln(out, cli.Advice(note))
			}
			fmt.Fprintln(out, "next: set application.image in its values.yaml, and record its goldens with",
				cli.Advice(shell.Join("chartest", "init", args[0])))
			return nil
		},
	}
}
