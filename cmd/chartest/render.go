package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/program"
	"github.com/chartest/chartest/internal/report"
)

type renderCommand struct {
	values      chart.ValueFlags
	plan        suite.PlanOptions
	caseName    string
	showOnly    []string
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

With --case it renders a case of the chart's tests, with its values and settings. Values flags are
laid over those, and flags such as --namespace replace the suite's settings, not the case's own.

` + source.Help,
		Example: `  chartest render ./mychart -f prod.yaml --set image.tag=1.4.2
  chartest render ./mychart --case orders-prod --show-only templates/deployment.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.execute,
	}
	cli.BindValues(cmd, &c.values)
	bindPlan(cmd, &c.plan)
	cmd.Flags().StringVar(&c.caseName, "case", "", "render this case of the chart's tests")
	cmd.Flags().StringArrayVarP(&c.showOnly, "show-only", "s", nil,
		"print only what this template, folder or pattern renders (repeatable)")
	cmd.Flags().BoolVar(&c.includeCRDs, "include-crds", false, "print the files of crds/ first")
	bindHelm(cmd, &c.helm)
	c.source.Bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *renderCommand) execute(cmd *cobra.Command, args []string) error {
	chart, err := source.Open(cmd.Context(), cli.ChartArgs(args)[0], c.source)
	if err != nil {
		return err
	}
	request, opts, err := c.request(chart)
	if err != nil {
		return err
	}
	if request.Values, err = c.values.ReadOver(request.Values, cmd.InOrStdin()); err != nil {
		return err
	}
	request.Random = true
	chart, request.Values = chart.As(request.Engine), request.Engine.Reads(request.Values)
	inspector, err := inspect.New(chart, opts)
	if err != nil {
		return err
	}
	defer inspector.Renderer.Close()

	result, err := inspector.Renderer.Render(cmd.Context(), request.Request)
	if err != nil {
		return err
	}
	// Helm renders such values and hooks, and this command judges no more than that.
	lenient := check.Rules{Levels: layout.Levels{Warning: []string{finding.ValuesFile, finding.UnknownHook}}}
	findings := slices.Concat(lenient.Apply(result.Findings), lenient.Apply(chart.Pitfalls(request.Values, c.helm == "")), chart.Faults())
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
		if err := c.narrow(chart, result); err != nil {
			return err
		}
		stream, err := inspector.Renderer.Stream(request.Engine, result.CRDs, result.Manifests)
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

// request returns the render that the flags ask for, without their values.
func (c *renderCommand) request(tested *chart.Chart) (inspect.Request, render.Options, error) {
	request := inspect.Request{Request: render.Request{Target: c.plan.Target}}
	opts := render.Options{Program: program.At(c.helm)}
	if c.caseName == "" {
		if c.plan.Tests != "" {
			return request, opts, errors.New("--tests needs --case; the case default has the suite's settings")
		}
		return request, opts, nil
	}
	plan, err := suite.ReadPlan(tested, c.plan)
	if err != nil {
		return request, opts, err
	}
	one, err := plan.Case(c.caseName)
	if err != nil {
		return request, opts, err
	}
	request.Request, opts.Timeout = one.Request.Request, plan.Timeout
	return request, opts, opts.Check(request.Request)
}

// narrow keeps what --show-only names. As in Helm, a name that leaves nothing is an error.
func (c *renderCommand) narrow(tested *chart.Chart, result *render.Result) error {
	if len(c.showOnly) == 0 {
		return nil
	}
	var rendered []string
	for _, m := range slices.Concat(result.CRDs, result.Manifests) {
		rendered = append(rendered, m.Template)
	}
	for i, pattern := range c.showOnly {
		c.showOnly[i] = filepath.ToSlash(pattern)
		selected := func(template string) bool { return suite.Selects(c.showOnly[i], template) }
		switch outputs := tested.Outputs(); {
		case slices.ContainsFunc(rendered, selected):
		case slices.ContainsFunc(outputs, selected):
			return fmt.Errorf("--show-only: %s renders nothing with these values and flags", pattern)
		default:
			return fmt.Errorf("--show-only: the chart has no template %q%s", pattern, suggest.DidYouMean(pattern, outputs))
		}
	}
	isOther := func(m manifest.Manifest) bool {
		return !slices.ContainsFunc(c.showOnly, func(pattern string) bool { return suite.Selects(pattern, m.Template) })
	}
	result.CRDs, result.Manifests = slices.DeleteFunc(result.CRDs, isOther), slices.DeleteFunc(result.Manifests, isOther)
	return nil
}
