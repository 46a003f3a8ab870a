package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/program"
	"github.com/chartest/chartest/internal/report"
)

type checkCommand struct {
	values    chart.ValueFlags
	plan      suite.PlanOptions
	helm      string
	manifests bool
	crds      []string
	charts    cli.Charts
	output    cli.Output

	objects atomic.Int64
}

func newCheck() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check [CHART...] | --manifests FILE...",
		Short: "Render once, and check the output as a cluster would",
		Long: `Render a chart once and judge the output as a Kubernetes API server would, offline and with
no goldens. The suite's settings in tests/chartest.yaml apply, apart from its values.
With --manifests, each file is one release, and - is standard input.

` + source.Help + cli.FolderHelp,
		Example: `  chartest check ./mychart -f prod.yaml --kube-version 1.31.0
  kustomize build . | chartest check --manifests -`,
		RunE: c.execute,
	}
	cmd.Flags().BoolVar(&c.manifests, "manifests", false, "check files of manifests instead of a chart")
	cmd.Flags().StringArrayVar(&c.crds, "crds", nil, "file or folder of CustomResourceDefinitions to check custom resources against")
	cmd.Flags().BoolVar(&c.plan.Strict, "strict", false, "fail on warnings")
	cli.BindValues(cmd, &c.values)
	bindPlan(cmd, &c.plan)
	bindHelm(cmd, &c.helm)
	c.charts.Bind(cmd)
	c.output.Bind(cmd)
	for _, flag := range []string{"values", "set", "set-string", "set-json", "set-file", "set-literal", "helm", "version",
		"changed", "dependency-update"} {
		cmd.MarkFlagsMutuallyExclusive("manifests", flag)
	}
	return cmd
}

func (c *checkCommand) execute(cmd *cobra.Command, args []string) error {
	if c.manifests && len(args) == 0 {
		return errors.New("--manifests needs at least one file, or - for standard input")
	} else if c.manifests {
		result, err := c.checkFiles(cmd, args)
		if err != nil {
			return err
		}
		return c.output.Print(cmd, c.withTotals(result))
	}
	for _, arg := range args {
		if _, isYAML := yamlfile.Stem(arg); isYAML && len(args) > 1 {
			return fmt.Errorf("%s is no chart; for files of manifests add --manifests", arg)
		}
	}
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	values, err := c.values.Read(cmd.InOrStdin())
	if err != nil {
		return err
	}
	err = batch.Each(func(m *cli.Member) (err error) {
		m.Report, err = c.checkChart(cmd.Context(), m.Chart, values)
		return err
	})
	if err != nil {
		return err
	}
	return batch.Print(c.output, c.withTotals(batch.Report()))
}

func (c *checkCommand) withTotals(result report.Report) report.Report {
	counts := map[finding.Severity]int{}
	for _, f := range result.Findings {
		counts[f.Severity]++
	}
	result.Summary = []string{
		fmt.Sprintf("Objects: %d, errors: %d, warnings: %d",
			c.objects.Load(), counts[finding.Error], counts[finding.Warning]),
	}
	return result
}

// readPlan returns the suite's settings, with the CRDs of the command line added.
func (c *checkCommand) readPlan(chart *chart.Chart) (*suite.Plan, error) {
	plan, err := suite.ReadSettings(chart, c.plan)
	if err != nil {
		return nil, err
	}
	for _, path := range c.crds {
		crds, err := suite.ReadCRDs(path)
		if err != nil {
			return nil, fmt.Errorf("--crds: %w", err)
		}
		plan.Base.CRDs = append(plan.Base.CRDs, crds...)
	}
	return plan, nil
}

func (c *checkCommand) checkChart(ctx context.Context, chart *chart.Chart, values valueset.Set) (report.Report, error) {
	plan, err := c.readPlan(chart)
	if err != nil {
		return report.Report{}, err
	}
	request := plan.Base
	request.Values = values
	inspector, err := inspect.New(chart, render.Options{Timeout: plan.Timeout, Program: program.At(c.helm)})
	if err != nil {
		return report.Report{}, err
	}
	defer inspector.Renderer.Close()
	outcome, findings, err := inspector.Report(ctx, request)
	if err != nil {
		return report.Report{}, err
	}
	findings = append(findings, request.Rules.Apply(chart.Faults())...)
	c.objects.Add(int64(len(manifest.Objects(outcome.Manifests))))
	if suite.IsEmpty(&outcome.Result) && !finding.HasError(findings) {
		// One set of values may rightly switch a chart off, as one case of a suite may.
		findings = append(findings, finding.Finding{Severity: finding.Warning, Check: check.NothingTested,
			Message: "the chart renders no object with these values", Hint: "Give the values that switch the chart on."})
	}
	return report.Report{Findings: chart.Claim(request.Enforce(findings)), Unchecked: outcome.Unchecked}, nil
}

func (c *checkCommand) checkFiles(cmd *cobra.Command, paths []string) (result report.Report, err error) {
	plan, err := c.readPlan(nil)
	if err != nil {
		return result, err
	}
	opts, err := plan.Base.Options(plan.Base.Target)
	if err != nil {
		return result, err
	}
	checker := new(check.Checker)
	result.Unchecked = map[string]int{}
	for _, path := range paths {
		if err := cmd.Context().Err(); err != nil {
			return result, err
		}
		manifests, err := manifest.Read(path, cmd.InOrStdin())
		if err != nil {
			return result, err
		}
		checked, objects := checker.Release(manifests, opts), len(manifest.Objects(manifests))
		// The command before us in a pipe may have failed and printed nothing.
		if objects == 0 && !finding.HasError(checked.Findings) {
			checked.Findings = []finding.Finding{{Severity: finding.Error, Check: check.NothingTested, Message: "there is no object to check"}}
		}
		for _, f := range chartsecret.Of(nil, nil, manifests).Mark(checked.Findings) {
			f.File, f.Outside, f.Line, f.RenderedLine = path, true, f.RenderedLine, 0
			for i, place := range f.Related {
				f.Related[i] = finding.Place{File: path, Line: place.RenderedLine, Outside: true, Role: place.Role}
			}
			result.Findings = append(result.Findings, f)
		}
		for kind, count := range checked.Unchecked {
			result.Unchecked[kind] += count
		}
		c.objects.Add(int64(objects))
	}
	finding.Sort(result.Findings)
	plan.Base.Enforce(result.Findings)
	return result, nil
}
