package main

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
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
	charts cli.Charts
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
that is not meant to fail.` + cli.FolderHelp + "\nThose without Go types are left out.",
		Example: `  schemagen generate ./mychart
  schemagen generate ./charts --check
  schemagen generate ./mychart --from ./api/config --type Settings
  schemagen generate ./mychart --preset application`,
		RunE: c.run,
	}
	bindSource(cmd, &c.source)
	cmd.Flags().BoolVar(&c.check, "check", false, "write nothing; fail and show the difference if the schema is out of date")
	cmd.Flags().StringVarP(&c.file, "output", "o", "", "file to write instead of the chart's values.schema.json, or - for standard output")
	bindTypedCharts(cmd, &c.charts, &c.source)
	c.output.Bind(cmd)
	c.output.BindKept(cmd)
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
	if c.file == toStdout && c.check {
		return errors.New("--check needs a file to compare with, and --output is -")
	}
	// With both ends named, a chart is not needed.
	namesTypes := c.source.From != "" || c.source.Preset != ""
	if len(args) == 0 && c.file != "" && namesTypes && !chart.IsChartDir(".") {
		return c.runWithoutChart(cmd)
	}
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	if err := batch.RefuseMany("output"); err != nil {
		return err
	}
	files, err := cli.Map(batch, c.prepareMember)
	if err != nil {
		return err
	}
	err = batch.InTurn(func(m *cli.Member) error {
		// A go.mod that cannot be read is no reason to withhold the schema.
		if advice, _ := gomodule.Exposure(m.Ref); advice != "" {
			cmd.PrintErrln(report.Inert(cli.Advice(advice)))
		}
		if files[m] == nil {
			return nil
		}
		return c.deliver(cmd, *files[m], &m.Report)
	})
	if err != nil {
		return err
	}
	return batch.Print(c.output, batch.Report())
}

func (c *generateCommand) runWithoutChart(cmd *cobra.Command) error {
	file, _, err := c.prepare(".", nil)
	if err != nil {
		return err
	}
	result := report.Report{Findings: file.Omissions}
	if err := c.deliver(cmd, file, &result); err != nil {
		return err
	}
	return c.output.Print(cmd, result)
}

// deliver writes, checks or prints a schema. A printed one leaves standard error for the report.
func (c *generateCommand) deliver(cmd *cobra.Command, file generated.File, result *report.Report) error {
	if c.file != toStdout {
		return settle(cmd, file, c.check, result)
	}
	_, err := cmd.OutOrStdout().Write(file.Content)
	cmd.SetOut(cmd.ErrOrStderr())
	if result.Findings = file.Omissions; file.Omissions == nil {
		cmd.SetOut(io.Discard)
	}
	return err
}

// prepareMember returns nil for a schema that must not be written.
func (c *generateCommand) prepareMember(m *cli.Member) (*generated.File, error) {
	if err := requireFolder(m.Chart); err != nil {
		return nil, err
	}
	file, findings, err := c.prepare(m.Ref, m.Chart)
	if err != nil {
		return nil, leaveOutUntyped(m, err)
	}
	m.Report.Findings = slices.Concat(findings, file.Omissions)
	if finding.HasError(findings) && findings[0].Check != finding.IgnoredSchema {
		m.Report.Summary = []string{m.Ref + ": no schema was written, because it refuses the chart's own values"}
		return nil, nil
	}
	return &file, nil
}

// prepare builds a schema and tries it on the chart's own values. The chart may be nil.
func (c *generateCommand) prepare(path string, chart *chart.Chart) (generated.File, []finding.Finding, error) {
	file := generated.File{Chart: path, Name: chartschema.FileName, Check: schemacheck.StaleSchema, Loaded: chart}
	file.Path = cmp.Or(c.file, filepath.Join(path, file.Name))
	root, err := c.source.Load(chart)
	if err != nil {
		return file, nil, err
	}
	file.Omissions = inChart(path, chartschema.Omissions(path, root))
	if file.Content, err = chartschema.Generate(chart, root); err != nil || chart == nil {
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

func inChart(path string, findings []finding.Finding) []finding.Finding {
	for i := range findings {
		findings[i].Chart = path
	}
	return findings
}
