package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
	"github.com/chartest/chartest/internal/schemagen/strength"
)

type coverCommand struct {
	min    float64
	charts cli.Charts
	output cli.Output
}

func newCover() *cobra.Command {
	var c coverCommand
	cmd := &cobra.Command{
		Use:   "cover [CHART...]",
		Short: "List the keys at which the schema lets in a value of the wrong type",
		Long: `Cover puts a value of the wrong type at each key that the templates of the chart and its subcharts
read. It lists the keys at which Helm's validation would take it, and prints the share that is
refused. It reads values.schema.json, however that was written, and renders nothing.

` + source.Help + cli.FolderHelp + "\n--min holds for each.",
		Example: `  schemagen cover ./mychart
  schemagen cover ./mychart --min 95 --format github`,
		RunE: c.run,
	}
	cmd.Flags().Float64Var(&c.min, "min", 0, "fail if a wrong type is refused at less than this `percent` of the keys")
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *coverCommand) run(cmd *cobra.Command, args []string) error {
	if isPercent := c.min >= 0 && c.min <= 100; !isPercent {
		return fmt.Errorf("--min %v: want a percentage from 0 to 100", c.min)
	}
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	measured, err := cli.Map(batch, func(m *cli.Member) (strength.Result, error) {
		measured, err := strength.Measure(cmd.Context(), m.Chart)
		if err != nil {
			return measured, err
		}
		if len(measured.Tried) > 0 {
			m.Report = c.judge(m.Chart, measured)
			m.Report.Summary = batch.Label(m, m.Report.Summary...)
			return measured, nil
		}
		nothing := m.Chart.Path + ": the templates read no key that could be tried, so there is nothing to measure"
		if c.min > 0 {
			return measured, m.Unsuited(errors.New(nothing))
		}
		m.Report.Summary = []string{nothing}
		return measured, nil
	})
	if err != nil {
		return err
	}
	result := batch.Report()
	var tried []strength.Verdict
	for _, m := range batch.Members() {
		tried = append(tried, measured[m].Tried...)
	}
	if len(tried) > 0 {
		result.SchemaCoverage = new(tally(tried))
	}
	return batch.Print(c.output, result)
}

func (c *coverCommand) judge(chart *chart.Chart, measured strength.Result) report.Report {
	total := tally(measured.Tried)
	result := report.Report{Findings: chart.Faults(), Summary: coverSummary(measured)}
	secrets := chartsecret.Of(chart, measured.Base, nil)
	for _, verdict := range measured.Tried {
		if verdict.Taken != nil {
			result.Findings = append(result.Findings, secrets.Mark([]finding.Finding{untyped(verdict)})...)
		}
	}
	if len(measured.Unseen) > 0 {
		result.Findings = append(result.Findings, finding.Finding{Severity: finding.Warning, Check: finding.SchemaGap,
			Message: "a schema refers to a document that is never fetched, so these were not tried: " + some(measured.Unseen),
			Hint:    "Copy what it refers to into the schema; 'schemagen validate' names the address."})
	}
	if float64(100*total.Refused) < c.min*float64(total.Keys) {
		result.Findings = append(result.Findings, finding.Finding{Severity: finding.Error, Check: schemacheck.WeakSchema,
			File:    chartschema.FileName,
			Message: fmt.Sprintf("a wrong type is refused at %s, want %v%%", share(total), c.min)})
	}
	finding.Sort(inChart(chart.Path, result.Findings))
	return result
}

func untyped(v strength.Verdict) finding.Finding {
	return finding.Finding{Severity: finding.Warning, Check: schemacheck.UntypedValue,
		File: v.Read.File, Line: v.Read.Line, Path: v.Path, Values: v.Taken,
		Message: fmt.Sprintf("the schema lets in %s, where the chart wants %s",
			inWords(data.ShapeOf(v.Wrong)), inWords(v.Right))}
}

func inWords(shapes data.Shape) string {
	var words []string
	if shapes.Has(data.String) && shapes.Has(data.Number) && shapes.Has(data.Boolean) {
		words, shapes = []string{"a scalar"}, shapes&^data.Scalars
	}
	byName := map[string]string{"string": "a string", "integer": "an integer", "number": "a number",
		"boolean": "a boolean", "array": "a list", "object": "a map"}
	for _, name := range shapes.Beyond(data.Unknown).Names() {
		words = append(words, byName[name])
	}
	return finding.Either(words)
}

func tally(verdicts []strength.Verdict) report.SchemaCoverage {
	total := report.SchemaCoverage{Keys: len(verdicts)}
	for _, verdict := range verdicts {
		if verdict.Taken == nil {
			total.Refused++
		}
	}
	total.Percent = float64(1000*total.Refused/total.Keys) / 10
	return total
}

func share(c report.SchemaCoverage) string {
	return fmt.Sprintf("%v%% of the keys (%d of %d)", c.Percent, c.Refused, c.Keys)
}

func coverSummary(measured strength.Result) []string {
	lines := []string{"A wrong type is refused at " + share(tally(measured.Tried))}
	bySubchart := map[string][]strength.Verdict{}
	for _, verdict := range measured.Tried {
		bySubchart[verdict.Subchart] = append(bySubchart[verdict.Subchart], verdict)
	}
	for _, name := range slices.Sorted(maps.Keys(bySubchart)) {
		if name != "" {
			lines = append(lines, fmt.Sprintf("  in the subchart %s: %s", name, share(tally(bySubchart[name]))))
		} else if len(bySubchart) > 1 {
			lines = append(lines, "  in the chart itself: "+share(tally(bySubchart[name])))
		}
	}
	if len(measured.Untyped) > 0 {
		lines = append(lines, "Not counted, because any type may be right: "+some(measured.Untyped))
	}
	return lines
}

// some names the first of a list of keys, and counts the others.
func some(paths []data.Path) string {
	const most = 8
	var names []string
	for _, path := range paths[:min(len(paths), most)] {
		names = append(names, path.String())
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-most)
	}
	return strings.Join(names, ", ")
}
