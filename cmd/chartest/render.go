package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/program"
	"github.com/chartest/chartest/internal/report"
)

type renderCommand struct {
	values      chart.ValueFlags
	target      render.Target
	helm        string
	includeCRDs bool
	source      source.Options
	output      cli.Output
}

func newRender() *cobra.Command {
	var c renderCommand
	cmd := &cobra.Command{
		Use:   "render [CHART]",
		Short: "Print a chart's manifests, as 'helm template' does",
		Long: `Print a chart's manifests in Helm's order, with no checks. A render that fails is reported
at the template's line, on standard error. Passwords and certificates are random, as in Helm.

` + source.Help,
		Example: `  chartest render ./mychart -f prod.yaml --set image.tag=1.4.2`,
		Args:    cobra.MaximumNArgs(1),
		RunE:    c.execute,
	}
	cli.BindValues(cmd, &c.values)
	bindTarget(cmd, &c.target)
	cmd.Flags().BoolVar(&c.includeCRDs, "include-crds", false, "print the files of crds/ first")
	bindHelm(cmd, &c.helm)
	c.source.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *renderCommand) execute(cmd *cobra.Command, args []string) error {
	values, err := c.values.Read(cmd.InOrStdin())
	if err != nil {
		return err
	}
	chart, err := source.Open(cmd.Context(), cli.ChartArgs(args)[0], c.source)
	if err != nil {
		return err
	}
	inspector, err := inspect.New(chart, render.Options{Program: program.At(c.helm)})
	if err != nil {
		return err
	}
	defer inspector.Renderer.Close()

	request := inspect.Request{Request: render.Request{Target: c.target, Values: values, Random: true}}
	result, err := inspector.Renderer.Render(cmd.Context(), request.Request)
	if err != nil {
		return err
	}
	// Helm renders such values and hooks, and this command judges no more than that.
	lenient := check.Rules{Levels: layout.Levels{Warning: []string{finding.ValuesFile, finding.UnknownHook}}}
	findings := slices.Concat(lenient.Apply(result.Findings), lenient.Apply(chart.Pitfalls(values, c.helm == "")), chart.Faults())
	for _, m := range result.Manifests {
		if m.Err != nil {
			findings = append(findings, m.SyntaxFinding())
		}
	}
	if findings, err = inspector.Explain(cmd.Context(), request, &inspect.Outcome{Result: *result}, findings); err != nil {
		return err
	}
	if !finding.HasError(findings) {
		if !c.includeCRDs {
			result.CRDs = nil
		}
		stream, err := inspector.Renderer.Stream(result.CRDs, result.Manifests)
		if err != nil {
			findings = append(findings, finding.Finding{Severity: finding.Error, Check: finding.YAMLSyntax, Message: err.Error()})
		} else if _, err := io.WriteString(cmd.OutOrStdout(), stream); err != nil || len(findings) == 0 {
			return err
		}
	}
	// Standard output is the manifests', unless there are none and a program is to read why.
	if c.output.Format == report.Text || !finding.HasError(findings) {
		cmd.SetOut(cmd.ErrOrStderr())
	}
	return c.output.Print(cmd, report.Report{Findings: chart.Claim(findings)})
}
