package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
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
	charts cli.Charts
	output cli.Output
}

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List values that the old schema accepts and the new one refuses",
		Long: `Diff lists breaking changes between two schemas, each with example values that were tried on
both. It exits with 1 if there is any. A side is a .json schema file or a chart, whose defaults and
subcharts then count. Two folders of charts are compared chart by chart.

` + source.Help,
		Example: `  schemagen diff main ./mychart
  schemagen diff mychart-1.4.0.tgz ./mychart
  schemagen diff old.schema.json new.schema.json`,
		Args: cobra.ExactArgs(2),
		RunE: c.run,
	}
	c.charts.Libraries = true
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	refs := slices.Clone(args)
	for i, arg := range args {
		// REVISION:FOLDER/values.schema.json is the schema of the chart there.
		if dir, ok := strings.CutSuffix(arg, chartschema.FileName); ok && strings.Contains(dir, ":") && !isSchemaFile(arg) {
			refs[i] = dir
		}
	}
	if slices.ContainsFunc(refs, isSchemaFile) {
		return c.runWithFile(cmd, refs)
	}
	batch, err := c.charts.OpenPairs(cmd, refs[0], refs[1])
	if err != nil {
		return err
	}
	err = batch.Each(func(m *cli.Member) (err error) {
		m.Report, err = compareMember(m)
		m.Report.Summary = batch.Label(m, m.Report.Summary...)
		return err
	})
	if err != nil {
		return err
	}
	return batch.Print(c.output, batch.Report())
}

func compareMember(m *cli.Member) (report.Report, error) {
	switch {
	case m.Old == nil:
		return report.Report{Summary: []string{"the chart is new, so no values that it took are refused"}}, nil
	case m.Chart == nil:
		return report.Report{Findings: []finding.Finding{{Severity: finding.Warning, Check: schemacheck.BreakingChange,
			Chart: m.Ref, Message: "the chart is gone"}}}, nil
	}
	before, err := chartSide(m.Old)
	if err != nil {
		return report.Report{}, err
	}
	after, err := chartSide(m.Chart)
	if err != nil {
		return report.Report{}, err
	}
	result, err := compare(m.Pair.Refs[:], before, after)
	if errors.Is(err, errNoSchemas) {
		return result, m.Unsuited(err)
	}
	for i := range result.Findings {
		result.Findings[i].Chart = cmp.Or(result.Findings[i].Chart, m.Ref)
	}
	return result, err
}

// runWithFile compares two sides of which at least one is a schema's file.
func (c *diffCommand) runWithFile(cmd *cobra.Command, refs []string) error {
	if cmd.Flags().Changed("changed") {
		return errors.New("--changed picks among charts, and a side is a file")
	}
	// A bare revision means the chart that the other side names.
	for _, ref := range refs {
		if dir := strings.TrimSuffix(ref, chartschema.FileName); chart.IsChartDir(cmp.Or(dir, ".")) {
			c.charts.Source.Dir = dir
		}
	}
	before, err := c.open(cmd.Context(), refs[0])
	if err != nil {
		return err
	}
	after, err := c.open(cmd.Context(), refs[1])
	if err != nil {
		return err
	}
	result, err := compare(refs, before, after)
	if err != nil {
		return err
	}
	return c.output.Print(cmd, result)
}

var errNoSchemas = errors.New("has a " + chartschema.FileName)

func compare(refs []string, before, after diffSide) (report.Report, error) {
	if !before.HasSchema() && !after.HasSchema() {
		return report.Report{}, fmt.Errorf("neither %s nor %s %w", refs[0], refs[1], errNoSchemas)
	}
	// Defaults on one side only would pass for a change of the schema.
	if before.Parts[0].Chart == nil || after.Parts[0].Chart == nil {
		before.Judge, after.Judge = trial.OfSchema(before.Parts[0].Schema), trial.OfSchema(after.Parts[0].Schema)
	}
	changes, err := compat.Compare(before.Judge, after.Judge)
	if err != nil {
		return report.Report{}, fmt.Errorf("%s: %w", refs[0], err)
	}
	result := reportChanges(changes)
	result.Findings = slices.Concat(before.warnings, after.warnings, result.Findings)
	return result, nil
}

// A diffSide is what one argument names.
type diffSide struct {
	trial.Judge
	warnings []finding.Finding
}

func isSchemaFile(arg string) bool {
	info, err := os.Stat(arg)
	return err == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(arg), ".json")
}

func (c *diffCommand) open(ctx context.Context, arg string) (diffSide, error) {
	if isSchemaFile(arg) {
		_, text, err := generated.ReadText(arg)
		if err != nil {
			return diffSide{}, err
		}
		schema, err := jsonschema.Compile(arg, text)
		return diffSide{Judge: trial.OfSchema(schema)}, err
	}
	chart, err := source.Open(ctx, arg, c.charts.Source)
	if err != nil {
		return diffSide{}, err
	}
	return chartSide(chart)
}

func chartSide(chart *chart.Chart) (diffSide, error) {
	if err := checkNotHidden(chart); err != nil {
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
