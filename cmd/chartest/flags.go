package main

import (
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chartest/suite"
)

// bindPlan adds the flags that say where a chart's tests are and what it is rendered for.
func bindPlan(cmd *cobra.Command, opts *suite.PlanOptions) {
	cmd.Flags().StringVar(&opts.Tests, "tests", "", "folder that stands in for the chart's tests/; ci/ is read if it is a chart's own")
	_ = cmd.MarkFlagDirname("tests")
	bindTarget(cmd, &opts.Target)
}

// A helmProgram is the value of --helm. Setting it finds the program, so that a wrong path fails before any work.
type helmProgram string

func bindHelm(cmd *cobra.Command, path *string) {
	cmd.Flags().Var((*helmProgram)(path), "helm", "render with this Helm program instead of the built-in engine; needs --capabilities helm")
}

func (h *helmProgram) String() string { return string(*h) }
func (h *helmProgram) Type() string   { return "path" }

func (h *helmProgram) Set(name string) error {
	path, err := exec.LookPath(name)
	if err != nil {
		return fmt.Errorf("no such program")
	}
	*h = helmProgram(path)
	return nil
}
