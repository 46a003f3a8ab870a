package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart/gomodule"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/importer"
)

type importCommand struct {
	force, stdout bool
	charts        cli.Charts
}

func newImport() *cobra.Command {
	c := importCommand{charts: cli.Charts{Local: true, Libraries: true}}
	cmd := &cobra.Command{
		Use:   "import [CHART...]",
		Short: "Write values.go for a chart that has no Go types",
		Long: `Import writes Go types for a chart's values. It takes them from the Kubernetes fields that the
templates fill, from values.yaml with its comments, from ci/ and tests/, and from an existing
values.schema.json. Where these leave doubt, a field stays open and is marked "+open".

It also adds Go files to .helmignore. It leaves the schema alone: run "schemagen generate" next.

In a Go module that has Kubernetes dependencies, types that use the built-in ones go to values/, as a
module of their own, so that the versions of those dependencies stay.` +
			cli.FolderHelp + "\nThose that have Go types are left out.",
		Example: `  schemagen import ./mychart && schemagen generate ./mychart
  schemagen import ./mychart --stdout | diff ./mychart/values.go -`,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.force, "force", false, "replace an existing values.go")
	cmd.Flags().BoolVar(&c.stdout, "stdout", false, "print the Go source, and change no file")
	c.charts.Bind(cmd)
	cmd.MarkFlagsMutuallyExclusive("force", "stdout")
	return cmd
}

func (c *importCommand) run(cmd *cobra.Command, args []string) error {
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	if err := batch.RefuseMany("stdout"); err != nil {
		return err
	}
	results, err := cli.Map(batch, c.work)
	if err != nil {
		return err
	}
	// The charts may share a Go module.
	err = batch.InTurn(func(m *cli.Member) (err error) {
		if c.stdout {
			_, err = cmd.OutOrStdout().Write(results[m].Source)
			cmd.SetOut(cmd.ErrOrStderr())
		} else {
			m.Report.Summary, err = writeTypes(m.Ref, results[m].Source)
		}
		m.Report.Summary = append(m.Report.Summary, batch.Label(m, importSummary(results[m])...)...)
		return err
	})
	if err != nil {
		return err
	}
	result := batch.Report()
	if !c.stdout && len(batch.Members()) > 0 {
		next := append([]string{"schemagen", "generate"}, cli.ChartArgs(args)...)
		result.Summary = append(result.Summary, "next: "+shell.Join(next...))
	}
	return batch.Print(cli.Output{Format: report.Text}, result)
}

// work returns a chart's types, unless they would replace some that it has.
func (c *importCommand) work(m *cli.Member) (*importer.Result, error) {
	if err := requireFolder(m.Chart); err != nil {
		return nil, err
	}
	if m.Chart.IsLibrary() && m.IsFound() {
		return nil, m.Unsuited(fmt.Errorf("%s: a library reads the values of the charts that use it", m.Ref))
	}
	path, existing := typesFile(m.Ref), cmp.Or(gomodule.IsolatedFile(m.Ref), gosource.Find(m.Ref))
	switch {
	case existing == "" || c.stdout:
	case existing != path:
		return nil, m.Unsuited(fmt.Errorf("%s already holds the chart's Go types; move it away, or use --stdout", existing))
	case !c.force:
		return nil, m.Unsuited(fmt.Errorf("%s exists; --force replaces it, and --stdout prints what would be written", path))
	}
	return importer.Import(m.Chart)
}

func typesFile(dir string) string {
	return cmp.Or(gomodule.IsolatedFile(dir), filepath.Join(dir, importer.FileName))
}

// writeTypes returns a line about each change.
func writeTypes(dir string, source []byte) ([]string, error) {
	// The rules come first, so that no failure leaves a values.go that would be packaged.
	notes, err := packaging.Hide(dir, packaging.Coming{Go: true})
	if err != nil {
		return nil, err
	}
	path := typesFile(dir)
	if err := packaging.Write(path, source); err != nil {
		return notes, err
	}
	moved, err := gomodule.IsolateTypes(dir)
	return slices.Concat([]string{"wrote " + path}, notes, moved), err
}

func importSummary(result *importer.Result) []string {
	count := fmt.Sprintf("fields: %d typed, %d open", result.Typed, result.Open)
	if result.Open > 0 {
		count += " (marked +open)"
	}
	lines := append([]string{count}, result.Notes...)
	if len(result.Lost) > 0 {
		lines = append(lines, "not carried over from values.schema.json:")
	}
	for _, loss := range result.Lost {
		lines = append(lines, "  "+fmt.Sprint(loss))
	}
	return lines
}
