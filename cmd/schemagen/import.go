package main

import (
	"fmt"
	"io"
	"path/filepath"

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
}

func newImport() *cobra.Command {
	var c importCommand
	cmd := &cobra.Command{
		Use:   "import [CHART]",
		Short: "Write values.go for a chart that has no Go types",
		Long: `Import writes Go types for a chart's values. It takes them from the Kubernetes fields that the
templates fill, from values.yaml with its comments, from ci/ and tests/, and from an existing
values.schema.json. Where these leave doubt, a field stays open and is marked "+open".

It also adds Go files to .helmignore. It leaves the schema alone: run "schemagen generate" next.

In a Go module that has Kubernetes dependencies, types that use the built-in ones go to values/, as a
module of their own, so that the versions of those dependencies stay.`,
		Example: `  schemagen import ./mychart && schemagen generate ./mychart
  schemagen import ./mychart --stdout | diff ./mychart/values.go -`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.force, "force", false, "replace an existing values.go")
	cmd.Flags().BoolVar(&c.stdout, "stdout", false, "print the Go source, and change no file")
	cmd.MarkFlagsMutuallyExclusive("force", "stdout")
	return cmd
}

func (c *importCommand) run(cmd *cobra.Command, args []string) error {
	dir := cli.ChartArgs(args)[0]
	chart, err := loadFolder(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, importer.FileName)
	existing := gosource.Find(dir)
	if apart := gomodule.IsolatedFile(dir); apart != "" {
		existing, path = apart, apart
	}
	switch {
	case existing == "" || c.stdout || c.force && existing == path:
	case existing == path:
		return fmt.Errorf("%s exists; --force replaces it, and --stdout prints what would be written", path)
	default:
		return fmt.Errorf("%s already holds the chart's Go types; move it away, or use --stdout", existing)
	}
	result, err := importer.Import(chart)
	if err != nil {
		return err
	}
	if c.stdout {
		printImportSummary(cmd.ErrOrStderr(), result)
		_, err := cmd.OutOrStdout().Write(result.Source)
		return err
	}

	// The rules come first, so that no failure leaves a values.go that would be packaged.
	notes, err := packaging.Hide(dir, packaging.Coming{Go: true})
	if err != nil {
		return err
	}
	if err := packaging.Write(path, result.Source); err != nil {
		return err
	}
	moved, err := gomodule.IsolateTypes(dir)
	if err != nil {
		return err
	}
	notes = append(notes, moved...)
	out := cmd.OutOrStdout()
	fmt.Fprintln(out, "wrote", path)
	for _, note := range notes {
		fmt.Fprintln(out, note)
	}
	printImportSummary(out, result)
	fmt.Fprintln(out, "next:", shell.Join("schemagen", "generate", dir))
	return nil
}

func printImportSummary(out io.Writer, result *importer.Result) {
	fmt.Fprintf(out, "fields: %d typed, %d open", result.Typed, result.Open)
	if result.Open > 0 {
		fmt.Fprint(out, " (marked +open)")
	}
	fmt.Fprintln(out)
	for _, note := range result.Notes {
		fmt.Fprintln(out, report.Inert(note))
	}
	if len(result.Lost) > 0 {
		fmt.Fprintln(out, "not carried over from values.schema.json:")
	}
	for _, loss := range result.Lost {
		fmt.Fprintln(out, " ", report.Inert(fmt.Sprint(loss)))
	}
}
