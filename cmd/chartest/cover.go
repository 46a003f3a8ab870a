package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/report"
)

func newCover() *cobra.Command {
	var flags coverageFlags
	var output cli.Output
	cmd := &cobra.Command{
		Use:   "cover PROFILE...",
		Short: "Merge the coverage of several runs, such as shards",
		Example: `  chartest run --shard 1/2 --cover-profile 1.json
  chartest run --shard 2/2 --cover-profile 2.json
  chartest cover 1.json 2.json --cover-min 90 --cover-html coverage.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			profile, err := cover.Read(paths...)
			if err != nil {
				return err
			}
			var result report.Report
			if err := flags.apply(profile, &result); err != nil {
				return err
			}
			return output.Print(cmd, result)
		},
	}
	flags.bind(cmd)
	output.Bind(cmd)
	return cmd
}

// coverageFlags say what to do with measured coverage.
type coverageFlags struct {
	least float64
	files cover.Files
}

func (c *coverageFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&c.least, "cover-min", 0, "fail if a chart's branch coverage is under this `percentage`")
	flags.StringVar(&c.files.HTML, "cover-html", "", "write the annotated templates to this HTML `file`")
	flags.StringVar(&c.files.Cobertura, "cover-cobertura", "", "write coverage to this Cobertura XML `file`")
	flags.StringVar(&c.files.Profile, "cover-profile", "", "write coverage to this `file`, for 'chartest cover' to merge")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !(c.least >= 0 && c.least <= 100) {
			return fmt.Errorf("--cover-min: got %g, want a percentage from 0 to 100", c.least)
		}
		return nil
	}
}

func (c *coverageFlags) wanted() bool { return *c != coverageFlags{} }

// apply writes the files, and adds the table and the verdict to a report.
func (c *coverageFlags) apply(profile *cover.Profile, result *report.Report) error {
	if _, err := profile.Write(c.files); err != nil {
		return err
	}
	// Under --changed, there may be no chart to speak of.
	if len(profile.Charts) == 0 {
		return nil
	}
	count := profile.Count()
	result.Coverage = &report.Coverage{Branches: count.Branches, Taken: count.Taken}
	result.Findings = append(result.Findings, profile.Gate(c.least)...)
	result.Summary = append(profile.Lines(), result.Summary...)
	return nil
}
