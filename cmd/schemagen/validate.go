package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/lint"
)

type validateCommand struct {
	values chart.ValueFlags
	engine chart.Engine
	charts cli.Charts
	output cli.Output
}

func newValidate() *cobra.Command {
	var c validateCommand
	cmd := &cobra.Command{
		Use:   "validate [CHART...]",
		Short: "List every value that the chart's schema refuses",
		Long: `Validate merges values as Helm 3 or Helm 4 does, and lists all that the schemas of the chart and its
subcharts refuse, each at the line that set it. It warns of each deprecated key that is set, and
of a placeholder such as {{ .Values.a }} that the chart does not pass to tpl. It renders no template.

` + source.Help + cli.FolderHelp + "\nThose without a schema are left out.",
		Example: `  schemagen validate ./mychart -f prod.yaml
  schemagen validate ./mychart --set application.replicaCount=3 --format json`,
		RunE: c.run,
	}
	cli.BindValues(cmd, &c.values)
	cli.BindEngine(cmd, &c.engine)
	c.charts.Libraries = true
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *validateCommand) run(cmd *cobra.Command, args []string) error {
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	values, err := c.values.Read(cmd.InOrStdin())
	if err != nil {
		return err
	}
	err = batch.Each(func(m *cli.Member) error {
		if err := requireSchemas(m); err != nil {
			return err
		}
		m.Report = c.validate(m.Chart, values)
		m.Report.Summary = batch.Label(m, m.Report.Summary...)
		return nil
	})
	if err != nil {
		return err
	}
	return batch.Print(c.output, batch.Report())
}

func (c *validateCommand) validate(chart *chart.Chart, values valueset.Set) report.Report {
	chart, values = chart.As(c.engine), c.engine.Reads(values)
	refusals := chart.Validate(values)
	findings := slices.Concat(refusals, chart.Faults(), lint.Deprecated(chart, values), lint.Placeholders(chart, values, refusals))
	result := report.Report{Findings: inChart(chart.Path, findings)}
	finding.Sort(chartsecret.Of(chart, values.Data, nil).Mark(result.Findings))
	switch {
	case finding.HasError(result.Findings):
	case slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Check == finding.SchemaGap }):
		result.Summary = []string{"the values are valid, apart from what was not validated"}
	default:
		result.Summary = []string{"the values are valid"}
	}
	return result
}

// requireSchemas fails where passing would mean that nothing was checked.
func requireSchemas(m *cli.Member) error {
	chart := m.Chart
	if err := chart.CheckDependencies(); err != nil {
		return err
	}
	if chart.Schema() != nil {
		return chart.CheckSchema()
	}
	if err := checkNotHidden(chart); err != nil {
		return err
	}
	if !slices.ContainsFunc(chart.All(), hasSchema) && len(chart.HiddenSchemas()) == 0 {
		return m.Unsuited(fmt.Errorf("%s: the chart has no %s; 'schemagen generate' writes one",
			chart.Path, chartschema.FileName))
	}
	return nil
}

// checkNotHidden fails if a chart's folder has a schema that Helm does not load.
func checkNotHidden(chart *chart.Chart) error {
	if file := filepath.Join(chart.Dir, chartschema.FileName); chart.Dir != "" && chart.Schema() == nil {
		if _, err := os.Stat(file); err == nil {
			return fmt.Errorf("%s: .helmignore hides the file, so Helm validates nothing", file)
		}
	}
	return nil
}

func hasSchema(c *chart.Chart) bool { return c.Schema() != nil }
