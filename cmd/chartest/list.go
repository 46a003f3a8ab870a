package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report"
)

func newList() *cobra.Command {
	var charts cli.Charts
	cmd := &cobra.Command{
		Use:   "list [CHART...]",
		Short: "Print the charts that a folder stands for, one on each line",
		Long:  "Print the charts that the other commands would take, for a script or a CI matrix." + cli.FolderHelp,
		Example: `  chartest list charts/
  chartest list charts/ --changed origin/main`,
		RunE: func(cmd *cobra.Command, args []string) error {
			refs, err := charts.List(cmd, args)
			for _, ref := range refs {
				if _, err := fmt.Fprintln(cmd.OutOrStdout(), report.Inert(ref)); err != nil {
					return err
				}
			}
			return err
		},
	}
	charts.BindChanged(cmd)
	cmd.Flags().BoolVar(&charts.Libraries, "libraries", false, "list library charts too, as schemagen takes them")
	return cmd
}
