package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart/layout"
)

func newSchema() *cobra.Command {
	var shared bool
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of chartest.yaml, for editors",
		Example: `  chartest schema > tests/chartest.schema.json
  # then start tests/chartest.yaml with this line:
  # yaml-language-server: $schema=chartest.schema.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema := layout.Schema
			if shared {
				schema = layout.SharedSchema
			}
			_, err := io.WriteString(cmd.OutOrStdout(), schema)
			return err
		},
	}
	cmd.Flags().BoolVar(&shared, "shared", false, "print the schema of .chartest.yaml, which lies above the charts")
	return cmd
}
