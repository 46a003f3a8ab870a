package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generated"
	"github.com/chartest/chartest/internal/schemagen/lint"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

type lintCommand struct {
	source chartschema.Source
	strict bool
	charts cli.Charts
	output cli.Output
}

func newLint() *cobra.Command {
	var c lintCommand
	cmd := &cobra.Command{
		Use:   "lint [CHART...]",
		Short: "Find drift between the Go types, values.yaml and the templates",
		Long: `Lint reports values that no template reads, keys that templates read and nothing declares, types
that do not fit the Kubernetes field they land in, defaults that values.yaml contradicts, and a
library whose rules are not taken. It reports a schema that is stale, broken or hidden by .helmignore,
and the markers and rules that the schema does not carry.
It renders nothing, and also works on a chart with no Go types.

To keep a value that something else reads, put schemagen:ignore in its comment.` + cli.FolderHelp,
		Example: `  schemagen lint ./mychart
  schemagen lint ./charts --strict --format github`,
		RunE: c.run,
	}
	bindSource(cmd, &c.source)
	cmd.Flags().BoolVar(&c.strict, "strict", false, "fail on warnings")
	bindTypedCharts(cmd, &c.charts, &c.source)
	c.output.Bind(cmd)
	return cmd
}

func (c *lintCommand) run(cmd *cobra.Command, args []string) error {
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	err = batch.Each(func(m *cli.Member) error {
		found, err := c.lint(m.Ref, m.Chart)
		if err != nil {
			return err
		}
		m.Report.Findings = inChart(m.Ref, found.Findings)
		if found.Blind != "" {
			m.Report.Summary = []string{fmt.Sprintf("%s: unused values were not looked for, because %s", m.Ref, found.Blind)}
		}
		if len(found.Findings) == 0 {
			m.Report.Summary = append(m.Report.Summary, m.Ref+": no drift found")
		}
		return nil
	})
	if err != nil {
		return err
	}
	result := batch.Report()
	for i, f := range result.Findings {
		// What is not carried may be written in a module that the user cannot edit.
		if c.strict && f.Check != schemacheck.NotCarried {
			result.Findings[i].Severity = finding.Error
		}
	}
	finding.Sort(result.Findings)
	return batch.Print(c.output, result)
}

func (c *lintCommand) lint(path string, loaded *chart.Chart) (lint.Result, error) {
	root, err := c.source.Load(loaded)
	if errors.Is(err, chartschema.ErrNoSource) && c.source.Type == "" {
		return lint.Run(loaded, nil)
	} else if err != nil {
		return lint.Result{}, err
	}
	schema, err := chartschema.Generate(loaded, root)
	if err != nil {
		return lint.Result{}, err
	}
	result, err := lint.Run(loaded, &lint.Types{Root: root, Schema: schema})
	result.Findings = append(result.Findings, chartschema.Omissions(path, root)...)
	if err != nil || loaded.Dir == "" {
		return result, err
	}
	refusals, err := chartschema.Try(loaded, schema)
	if err != nil {
		return result, err
	}
	result.Findings = append(result.Findings, refusals...)

	file := generated.File{Chart: path, Name: chartschema.FileName, Path: filepath.Join(path, chartschema.FileName), Content: schema, Check: schemacheck.StaleSchema}
	raw, current, err := generated.ReadText(file.Path)
	if err == nil && !file.IsCurrent(raw, current) {
		file.Remedy = c.generateCommand(path)
		stale := file.Stale(raw != nil, current)
		// The difference is long, and "generate --check" shows it.
		stale.Diff = ""
		result.Findings = append(result.Findings, stale)
	}
	return result, err
}

func (c *lintCommand) generateCommand(path string) string {
	words := []string{"schemagen", "generate", path}
	for _, flag := range [][]string{{"--from", c.source.From}, {"--type", c.source.Type}, {"--preset", c.source.Preset}} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	return shell.Join(words...)
}
