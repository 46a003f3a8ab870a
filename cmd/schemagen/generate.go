package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/gomodule"
	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generated"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// toStdout is the value of --output that prints the schema.
const toStdout = "-"

type generateCommand struct {
	source chartschema.Source
	check  bool
	file   string
	output cli.Output
}

func newGenerate() *cobra.Command {
	var c generateCommand
	cmd := &cobra.Command{
		Use:   "generate [CHART...]",
		Short: "Write values.schema.json from the chart's Go types",
		Long: `Generate reads the type Values from the chart's values.go, or its values/ package, and writes
values.schema.json. A lone values.go needs no Go toolchain. The code is run only if a type has
one of invopop's JSONSchema methods, and generate then says so. Each marker or validate rule that
the schema cannot carry gets a warning.

Nothing is written if the schema refuses the chart's own values.yaml, or a case in tests/ or ci/
that is not meant to fail.`,
		Example: `  schemagen generate ./mychart
  schemagen generate ./charts/* --check
  schemagen generate ./mychart --from ./api/config --type Settings
  schemagen generate ./mychart --preset application`,
		RunE: c.run,
	}
	bindSource(cmd, &c.source)
	cmd.Flags().BoolVar(&c.check, "check", false, "write nothing; fail and show the difference if the schema is out of date")
	cmd.Flags().StringVarP(&c.file, "output", "o", "", "file to write instead of the chart's values.schema.json, or - for standard output")
	c.output.Bind(cmd)
	return cmd
}

// bindSource adds the flags that say where the Go types are.
func bindSource(cmd *cobra.Command, source *chartschema.Source) {
	cmd.Flags().StringVar(&source.From, "from", "", "Go file or package folder (default: the chart's values.go or values/)")
	cmd.Flags().StringVar(&source.Type, "type", "", "name of the type that describes the values (default Values)")
	cmd.Flags().StringVar(&source.Preset, "preset", "", "use built-in types and no Go source: "+chartschema.Preset)
	source.Announce = func(message string) { cmd.PrintErrln(message) }
	cmd.MarkFlagsMutuallyExclusive("preset", "from")
	cmd.MarkFlagsMutuallyExclusive("preset", "type")
	_ = cmd.RegisterFlagCompletionFunc("preset", cobra.FixedCompletions([]string{chartschema.Preset}, cobra.ShellCompDirectiveNoFileComp))
}

func (c *generateCommand) run(cmd *cobra.Command, args []string) error {
	switch {
	case c.file != "" && len(args) > 1:
		return errors.New("--output takes one chart")
	case c.file == toStdout && c.check:
		return errors.New("--check needs a file to compare with, and --output is -")
	}
	// With both ends named, a chart is not needed.
	chartless := len(args) == 0 && c.file != "" && (c.source.From != "" || c.source.Preset != "") && !chart.IsChartDir(".")

	var result report.Report
	var files []generated.File
	for _, path := range cli.ChartArgs(args) {
		file, findings, err := c.prepare(path, chartless)
		if err != nil {
			return err
		}
		result.Findings = slices.Concat(result.Findings, findings, file.Omissions)
		// A go.mod that cannot be read is no reason to withhold the schema.
		if advice, _ := gomodule.Exposure(path); advice != "" {
			cmd.PrintErrln(report.Inert(advice))
		}
		if finding.HasError(findings) && findings[0].Check != finding.IgnoredSchema {
			result.Summary = append(result.Summary, fmt.Sprintf("%s: no schema was written, because it refuses the chart's own values", path))
		} else {
			files = append(files, file)
		}
	}
	if c.file == toStdout && len(files) == 1 {
		if _, err := cmd.OutOrStdout().Write(files[0].Content); err != nil || files[0].Omissions == nil {
			return err
		}
		cmd.SetOut(cmd.ErrOrStderr())
		return c.output.Print(cmd, report.Report{Findings: files[0].Omissions})
	}
	if err := settle(cmd, files, c.check, &result); err != nil {
		return err
	}
	return c.output.Print(cmd, result)
}

// prepare builds a chart's schema and tries it on the chart's own values.
func (c *generateCommand) prepare(path string, chartless bool) (generated.File, []finding.Finding, error) {
	file := generated.File{Chart: path, Name: chartschema.FileName, Check: schemacheck.StaleSchema}
	file.Path = cmp.Or(c.file, filepath.Join(path, file.Name))
	var chart *chart.Chart
	var err error
	if file.Chartless = chartless; !chartless {
		if chart, err = loadFolder(path); err != nil {
			return file, nil, err
		}
		file.Secrets = append(file.Secrets, chartsecret.Of(chart, nil, nil))
	}
	root, err := c.source.Load(chart)
	if err != nil {
		return file, nil, err
	}
	file.Omissions = inChart(path, chartschema.Omissions(path, root))
	if file.Content, err = chartschema.Generate(chart, root); err != nil || chartless {
		return file, nil, err
	}
	file.Omissions = append(file.Omissions, inChart(path, chartschema.StaleLibraries(chart, root))...)
	findings, err := chartschema.Try(chart, file.Content)
	if hidden := chart.HiddenSchemas(); c.check && !finding.HasError(findings) && len(hidden) > 0 {
		return file, inChart(path, hidden), err
	}
	if c.file == "" && !c.check && helmignore.Read(path).Hides(file.Name) {
		findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.IgnoredSchema, File: helmignore.Name,
			Message: "a rule hides " + file.Name + ", so Helm validates nothing",
			Hint:    "Narrow the rule or remove it; 'schemagen lint' names its line."})
	}
	return file, inChart(path, findings), err
}

func loadFolder(path string) (*chart.Chart, error) {
	loaded, err := chart.Load(path)
	if err == nil && loaded.Dir == "" {
		return nil, fmt.Errorf("%s: an archive cannot be written to; unpack it first", path)
	}
	return loaded, err
}

func inChart(path string, findings []finding.Finding) []finding.Finding {
	for i := range findings {
		findings[i].Chart = path
	}
	return findings
}
