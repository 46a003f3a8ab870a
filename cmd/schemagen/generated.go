package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/generated"
)

// settle runs after every file has been worked out, so that an interrupt until then changes none.
func settle(cmd *cobra.Command, file generated.File, onlyCheck bool, result *report.Report) error {
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	file.Remedy = remedy(cmd, file.Chart)
	return generated.Settle([]generated.File{file}, onlyCheck, result)
}

// remedy is the command that was run, for one chart and without --check.
func remedy(cmd *cobra.Command, chart string) string {
	words := append(strings.Fields(cmd.CommandPath()), chart)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch {
		case slices.Contains([]string{"check", "format", "changed", cli.PreCommitFlag, cli.ListFilesFlag}, flag.Name):
		case flag.NoOptDefVal != "":
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		default:
			words = append(words, "--"+flag.Name, flag.Value.String())
		}
	})
	return shell.Join(words...)
}
