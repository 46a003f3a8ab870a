// Command schemagen keeps a Helm chart's values.schema.json in step with Go types.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/cli"
)

func main() { os.Exit(cli.Main(newRoot())) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "schemagen",
		Short: "Typed values for Helm charts",
		Long: `schemagen turns Go structs into a chart's values.schema.json, so that Helm itself refuses wrong values.

Exit status: 0 nothing wrong, 1 at least one error was found, 2 could not do the job.`,
		Example: `  schemagen generate ./mychart
  schemagen validate ./mychart -f prod.yaml`,
	}
	cli.AddGroup(root, "Start with Go types", newNew(), newImport())
	cli.AddGroup(root, "Write files from the types", newGenerate(), newDocs())
	cli.AddGroup(root, "Check values and schemas", newValidate(), newLint(), newCover(), newDiff())
	return root
}
