package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generated"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
	"github.com/chartest/chartest/internal/schemagen/valuestable"
)

type docsCommand struct {
	source chartschema.Source
	check  bool
	charts cli.Charts
	output cli.Output
}

func newDocs() *cobra.Command {
	var c docsCommand
	cmd := &cobra.Command{
		Use:   "docs [CHART...]",
		Short: "Write the table of values into the chart's README.md",
		Long: `Docs writes each key's type, default, constraints and description between the lines
<!-- schemagen:start --> and <!-- schemagen:end --> of README.md, and adds those lines if they are missing.

It reads the chart's Go types or, if there are none, its values.schema.json.` +
			cli.FolderHelp + "\nThose with neither are left out.",
		Example: `  schemagen docs ./mychart
  schemagen docs ./charts --check`,
		RunE: c.run,
	}
	bindSource(cmd, &c.source)
	cmd.Flags().BoolVar(&c.check, "check", false, "write nothing; fail and show the difference if the table is out of date")
	bindTypedCharts(cmd, &c.charts, &c.source)
	c.output.Bind(cmd)
	c.output.BindKept(cmd)
	return cmd
}

func (c *docsCommand) run(cmd *cobra.Command, args []string) error {
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	files, err := cli.Map(batch, func(m *cli.Member) (generated.File, error) {
		file, err := c.prepare(m.Ref, m.Chart)
		return file, leaveOutUntyped(m, err)
	})
	if err != nil {
		return err
	}
	if err := batch.InTurn(func(m *cli.Member) error { return settle(cmd, files[m], c.check, &m.Report) }); err != nil {
		return err
	}
	return batch.Print(c.output, batch.Report())
}

func (c *docsCommand) prepare(path string, chart *chart.Chart) (generated.File, error) {
	file := generated.File{Chart: path, Name: "README.md", Path: filepath.Join(path, "README.md"), Check: schemacheck.StaleDocs}
	if err := requireFolder(chart); err != nil {
		return file, err
	}
	file.Loaded = chart
	schemaFile := filepath.Join(path, chartschema.FileName)
	schema, err := chartschema.Build(chart, c.source)
	if errors.Is(err, chartschema.ErrNoSource) && chart.Schema() != nil {
		schema = chart.Schema()
		_, err = jsonschema.Compile(schemaFile, schema)
	}
	if err != nil {
		return file, err
	}
	table, err := valuestable.Table(schema, chart.Defaults())
	if err != nil {
		return file, fmt.Errorf("%s: %w", schemaFile, err)
	}
	_, readme, err := generated.ReadText(file.Path)
	if err != nil {
		return file, err
	}
	updated, err := valuestable.Update(file.Path, string(readme), table)
	file.Content = []byte(updated)
	return file, err
}
