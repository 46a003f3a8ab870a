package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/chartest/explore"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/cli/headroom"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
)

// exploreMemory is a soft limit: the collector works harder near it, and nothing fails beyond it.
const exploreMemory = 800<<20 + headroom.Bytes

type exploreCommand struct {
	opts          explore.Options
	values        chart.ValueFlags
	accept, cover bool
	fix           bool
	coverage      coverageFlags
	charts        cli.Charts
	output        cli.Output
	// shared are the flags that check has too, and that a command to reproduce a finding repeats.
	shared []*pflag.Flag
}

func newExplore() *cobra.Command {
	var c exploreCommand
	cmd := &cobra.Command{
		Use:   "explore [CHART...]",
		Short: "Search for sensible values that break a chart",
		Long: `Render the chart with values that a reasonable user could write, chosen to reach every branch,
and report each fault once, with the fewest values that show it. It needs no cases, schema or
settings, and uses those that are there. Values given here lie under every render.

` + source.Help + cli.FolderHelp,
		Example: `  chartest explore ./mychart
  chartest explore ./mychart --fix            # apply the edits that mend errors
  chartest explore ./mychart --save           # keep each finding as a case
  chartest explore ./mychart --save-passing   # and a few passing cases that keep the coverage
  chartest explore ./mychart --accept         # from now on, report only new findings`,
		RunE: c.execute,
	}
	cli.BindValues(cmd, &c.values)
	bindPlan(cmd, &c.opts.PlanOptions)
	c.charts.Bind(cmd)
	flags := cmd.Flags()
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "changed" {
			c.shared = append(c.shared, flag)
		}
	})

	flags.IntVar(&c.opts.Budget, "budget", 0, "number of `renders` to search with (default: by the chart's size)")
	flags.DurationVar(&c.opts.Time, "time", explore.DefaultTime, "stop searching after this long")
	flags.Uint64Var(&c.opts.Seed, "seed", 0, "seed of the random mixes of values")
	flags.IntVarP(&c.opts.Workers, "jobs", "j", 0, "renders to run at once (default: one for each core)")
	flags.BoolVar(&c.opts.Save, "save", false, "write each finding as a case in tests/cases")
	flags.BoolVar(&c.opts.Suite, "save-passing", false, "as --save, and also write a few passing cases that keep the coverage reached")
	flags.BoolVar(&c.accept, "accept", false, "add the findings to tests/"+explore.KnownFile+", so that only new ones are reported")
	flags.BoolVar(&c.opts.ShowDropped, "show-dropped", false, "also list what was not blamed on the chart, and why")
	flags.BoolVar(&c.fix, "fix", false, "edit the chart's own templates as the fixes in the report say")
	cmd.MarkFlagsMutuallyExclusive("fix", "accept")
	flags.BoolVar(&c.opts.Strict, "strict", false, "fail on warnings")
	flags.BoolVar(&c.cover, "cover", false, "list every branch that was not reached, and the coverage of each template")
	c.coverage.bind(cmd)
	c.output.Bind(cmd)
	return cmd
}

func (c *exploreCommand) execute(cmd *cobra.Command, args []string) error {
	batch, err := c.charts.Open(cmd, args)
	if err != nil {
		return err
	}
	c.opts.Save = c.opts.Save || c.opts.Suite
	if c.opts.Save || c.accept {
		if err := batch.RefuseMany("tests"); err != nil {
			return err
		}
	}
	if c.opts.Values, err = c.values.Read(cmd.InOrStdin()); err != nil {
		return err
	}
	// Renders make much garbage, and left alone the collector lets the heap of a large chart double.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(exploreMemory)
	}
	c.opts.Flags = c.givenFlags()
	var profile cover.Profile
	// A search uses all cores, and beside another it would find less in its time.
	err = batch.InTurn(func(m *cli.Member) error {
		result, err := c.explore(cmd, m.Chart)
		if err != nil {
			return err
		}
		profile.Charts = append(profile.Charts, result.Coverage)
		m.Report = report.Report{Findings: result.Findings, Summary: batch.Label(m, result.Totals()...)}
		if result.Incomplete != "" {
			m.Report.Incomplete = batch.Label(m, result.Incomplete)[0]
		}
		m.Report.Dropped = result.Dropped
		if !c.cover && !batch.Many() {
			m.Report.Summary = result.Summary()
		}
		return c.write(result, &m.Report)
	})
	if err != nil {
		return err
	}
	printed := batch.Report()
	printed.FoldWarnings = true
	summary := printed.Summary
	if err := c.coverage.apply(&profile, &printed); err != nil {
		return err
	}
	if !c.cover {
		printed.Summary = summary
	}
	return batch.Print(c.output, printed)
}

func (c *exploreCommand) explore(cmd *cobra.Command, tested *chart.Chart) (*explore.Result, error) {
	writes := c.opts.Save || c.accept
	if writes && tested.Dir == "" && c.opts.Tests == "" {
		return nil, fmt.Errorf("%s: a packaged chart has no tests folder to write to; name one with --tests", tested.Path)
	}
	if c.fix && tested.Dir == "" {
		return nil, fmt.Errorf("%s: --fix edits only a chart's folder; unpack the chart, or leave out --fix to see the edits", tested.Path)
	}
	progress := cli.Progress(cmd)
	defer progress.Clear()
	c.opts.Progress = func(p explore.Progress) {
		progress.Show("Exploring %s: %d of %d renders, branch coverage %s, errors: %d",
			tested.Name(), p.Renders, p.Budget, cover.Count{Branches: p.Branches, Taken: p.Taken}, p.Errors)
	}
	return explore.Run(cmd.Context(), tested, c.opts)
}

// write saves, mends and accepts the findings, if that was asked for, and says so in the report.
func (c *exploreCommand) write(result *explore.Result, printed *report.Report) error {
	if c.opts.Save {
		written, err := result.Save()
		if err != nil {
			return err
		}
		for _, path := range written {
			printed.Summary = append(printed.Summary, "Wrote "+path)
		}
		if len(written) > 0 {
			printed.Summary = append(printed.Summary, "Record their goldens with: "+shell.Join(c.updateCommand(result)...))
		}
	}
	if c.fix {
		lines, err := result.Fix()
		if err != nil {
			return err
		}
		printed.Summary = append(printed.Summary, lines...)
	}
	if c.accept {
		path, err := result.Accept()
		if err != nil {
			return err
		}
		// That too little was checked cannot be accepted.
		printed.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool {
			return f.Check != check.NothingTested
		})
		printed.Summary = append(printed.Summary, fmt.Sprintf("Findings added to %s: %d", path, len(result.Findings)-len(printed.Findings)))
	}
	return nil
}

func (c *exploreCommand) updateCommand(result *explore.Result) []string {
	words := []string{"chartest", "run", "--update", result.Coverage.Path}
	if c.opts.Tests != "" {
		words = append(words, "--tests", c.opts.Tests)
	}
	return words
}

func (c *exploreCommand) givenFlags() (words []string) {
	for _, flag := range slices.DeleteFunc(slices.Clone(c.shared), func(flag *pflag.Flag) bool { return !flag.Changed }) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name+"="+value)
		}
	}
	return words
}
