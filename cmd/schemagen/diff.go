package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/compat"
	"github.com/chartest/chartest/internal/schemagen/generated"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
	"github.com/chartest/chartest/internal/schemagen/trial"
	"github.com/chartest/chartest/internal/textfile"
)

type diffCommand struct {
	source source.Options
	output cli.Output
}

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List values that the old schema accepts and the new one refuses",
		Long: `Diff lists breaking changes between two schemas, each with example values that were tried on
both. It exits with 1 if there is any. A side is a .json schema file or a chart, whose defaults and
subcharts then count.

` + source.Help,
		Example: `  schemagen diff main ./mychart
  schemagen diff mychart-1.4.0.tgz ./mychart
  schemagen diff old.schema.json new.schema.json`,
		Args: cobra.ExactArgs(2),
		RunE: c.run,
	}
	c.source.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	// A bare revision means the chart that the other side names.
	for _, arg := range args {
		if dir := strings.TrimSuffix(arg, chartschema.FileName); chart.IsChartDir(cmp.Or(dir, ".")) {
			c.source.Dir = dir
		}
	}
	before, err := c.open(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	after, err := c.open(cmd.Context(), args[1])
	if err != nil {
		return err
	}
	if !before.HasSchema() && !after.HasSchema() {
		return fmt.Errorf("neither %s nor %s has a %s", args[0], args[1], chartschema.FileName)
	}
	// Defaults on one side only would pass for a change of the schema.
	if before.Parts[0].Chart == nil || after.Parts[0].Chart == nil {
		before.Judge, after.Judge = trial.OfSchema(before.Parts[0].Schema), trial.OfSchema(after.Parts[0].Schema)
	}
	changes, err := compat.Compare(before.Judge, after.Judge)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	result := reportChanges(changes)
	result.Findings = slices.Concat(before.warnings, after.warnings, result.Findings)
	return c.output.Print(cmd, result)
}

// A diffSide is what one argument names.
type diffSide struct {
	trial.Judge
	warnings []finding.Finding
}

func (c *diffCommand) open(ctx context.Context, arg string) (diffSide, error) {
	if info, err := os.Stat(arg); err == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(arg), ".json") {
		_, text, err := generated.ReadText(arg)
		if err != nil {
			return diffSide{}, err
		}
		schema, err := jsonschema.Compile(arg, text)
		return diffSide{Judge: trial.OfSchema(schema)}, err
	}
	// REVISION:FOLDER/values.schema.json is the schema of the chart there.
	if dir, ok := strings.CutSuffix(arg, chartschema.FileName); ok && strings.Contains(dir, ":") {
		arg = dir
	}
	chart, err := source.Open(ctx, arg, c.source)
	if err == nil {
		err = checkNotHidden(chart)
	}
	if err != nil {
		return diffSide{}, err
	}
	if chart.Schema() != nil {
		// Unlike a subchart's, the schema that was asked about must be whole.
		if _, err := jsonschema.Compile(path.Join(chart.Path, chartschema.FileName), chart.Schema()); err != nil {
			return diffSide{}, err
		}
	}
	judge, err := trial.OfChart(chart)
	return diffSide{Judge: judge, warnings: append(staleness(chart), notCompared(chart, judge)...)}, err
}

// notCompared warns of the subcharts' schemas that are not at hand, in whole or in part.
func notCompared(chart *chart.Chart, judge trial.Judge) []finding.Finding {
	var findings []finding.Finding
	warn := func(file, message string) {
		findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.SchemaGap,
			Chart: chart.Path, File: file, Message: message})
	}
	for _, dep := range chart.Dependencies() {
		if _, found := judge.Part([]string{dep.Key()}); !found {
			warn("Chart.yaml", "the dependency "+dep.Key()+" is missing from charts/, so its schema was not compared")
		}
	}
	for _, part := range judge.Parts {
		if part.Schema == nil {
			continue
		}
		for _, gap := range part.Schema.Gaps() {
			warn(part.Chart.Prefix+chartschema.FileName, fmt.Sprintf(
				"the schema refers to %s, which is never fetched, so this was not compared: %s",
				gap.Address, strings.Join(gap.Parts, ", ")))
		}
	}
	return findings
}

// staleness warns of a chart whose Go types have changed since its schema was generated.
func staleness(chart *chart.Chart) []finding.Finding {
	if chart.Schema() == nil || generated.IsHandWritten(chart.Schema()) {
		return nil
	}
	fresh, err := chartschema.Build(chart, chartschema.Source{})
	if err != nil || bytes.Equal(fresh, textfile.Text(chart.Schema())) {
		return nil
	}
	return []finding.Finding{{Severity: finding.Warning, Check: schemacheck.StaleSchema, Chart: chart.Path, File: chartschema.FileName,
		Message: "the file is not what the Go types give, and it is the file that was compared",
		Command: shell.Join("schemagen", "generate", chart.Path)}}
}

func reportChanges(changes []compat.Change) report.Report {
	var result report.Report
	for _, change := range changes {
		f := finding.Finding{Severity: finding.Error, Check: schemacheck.BreakingChange, Path: change.Path, Message: change.Message, Hint: change.Hint, Values: change.Example}
		if change.Example == nil {
			f.Severity = finding.Warning
		} else if len(change.Example) == 0 {
			f.Hint = "The new side refuses a release that sets no values."
		}
		result.Findings = append(result.Findings, f)
	}
	if !finding.HasError(result.Findings) {
		result.Summary = []string{"no breaking change was found"}
	}
	return result
}
