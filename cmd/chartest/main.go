// Command chartest tests Helm charts: it compares their output with goldens, checks it as a cluster would,
// and searches for values that break it.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/cli"
)

func main() { os.Exit(cli.Main(newRoot())) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "chartest",
		Short: "Stop broken Helm charts before a cluster sees them",
		Long: `chartest renders a Helm chart over cases of values, checks the output as a cluster
would, compares it with goldens, and searches for values that break the chart.

Exit status: 0 nothing wrong, 1 at least one error was found, 2 could not do the job.`,
		Example: `  chartest explore ./mychart   # find broken branches, with no setup
  chartest init ./mychart      # record the first goldens
  chartest run ./mychart       # compare with them`,
	}
	cli.AddGroup(root, "Find bugs, with no setup", newCheck(), newExplore())
	cli.AddGroup(root, "Test against goldens", newInit(), newRun(), newCover())
	cli.AddGroup(root, "Review a change or an upgrade", newDiff())
	cli.AddGroup(root, "Look at charts and settings", newRender(), newList(), newSettings(), newSchema())
	adaptToHelm(root)
	return root
}
