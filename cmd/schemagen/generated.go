package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/generated"
)

// settle runs after every file has been worked out, so that bad input or an interrupt changes none.
func settle(cmd *cobra.Command, files []generated.File, onlyCheck bool, result *report.Report) error {
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	for i := range files {
		files[i].Remedy = remedy(cmd, files[i].Chart)
	}
	return generated.Settle(files, onlyCheck, result)
}

// remedy is the command that was run, for one chart and without --check.
func remedy(cmd *cobra.Command, chart string) string {
	words := append(strings.Fields(cmd.CommandPath()), chart)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "check" && flag.Name != "format" {
			words = append(words, "--"+flag.Name, flag.Value.String())
		}
	})
	return shell.Join(words...)
}
