package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chartschema"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/compat"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/source"
	"github.com/chartest/chartest/internal/validate"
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
both. It exits with 1 if there is any. A side is a .json schema file or a chart, whose defaults then count.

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
		if render.IsChartDir(arg) {
			c.source.Dir = arg
		}
	}
	var sides [2]compat.Side
	withSchema := 0
	for i, arg := range args {
		var err error
		var found bool
		if sides[i], found, err = c.open(cmd.Context(), arg); err != nil {
			return err
		} else if found {
			withSchema++
		}
	}
	if withSchema == 0 {
		return fmt.Errorf("neither %s nor %s has a %s", args[0], args[1], chartschema.FileName)
	}
	changes, err := compat.Compare(sides[0], sides[1])
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	return c.output.Print(cmd, reportChanges(changes))
}

// open reads one side. A chart without a schema accepts anything.
func (c *diffCommand) open(ctx context.Context, arg string) (side compat.Side, hasSchema bool, err error) {
	if info, err := os.Stat(arg); err == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(arg), ".json") {
		_, schema, err := readText(arg)
		if err == nil {
			side.Schema, err = validate.Compile(arg, schema)
		}
		return side, true, err
	}
	chart, err := source.Open(ctx, arg, c.source)
	if err != nil {
		return side, false, err
	}
	schema := chart.Schema()
	if schema == nil {
		schema = []byte("{}")
	}
	side.Merge = chart.Merge
	side.Schema, err = validate.Compile(chart.Path+"/"+chartschema.FileName, schema)
	return side, chart.Schema() != nil, err
}

func reportChanges(changes []compat.Change) report.Report {
	var result report.Report
	for _, change := range changes {
		f := finding.Finding{Severity: finding.Error, Check: finding.BreakingChange, Path: change.Path, Message: change.Message, Hint: change.Hint, Values: change.Example}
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
