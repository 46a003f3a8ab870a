package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/render"
)

// adaptToHelm does what `helm chartest` needs, if Helm started us as its plugin.
func adaptToHelm(root *cobra.Command) {
	if !cli.IsPlugin() {
		return
	}
	cli.AddGroup(root, "Give a chart typed values", newSchemagen())
	// Helm takes -n out of the arguments, and passes on the namespace that results, which may be a kubeconfig's.
	// That suits the commands that stand in for `helm template`, but goldens must not depend on it.
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		namespace := os.Getenv("HELM_NAMESPACE")
		takesIt := slices.Contains([]string{"render", "check", "diff"}, cmd.Name())
		if namespace == "" || namespace == render.DefaultNamespace || !takesIt {
			return nil
		}
		return cmd.Flags().Set("namespace", namespace)
	}
}

// newSchemagen hands over to the command beside this one, because a plugin has only one.
func newSchemagen() *cobra.Command {
	return &cobra.Command{
		Use:                "schemagen",
		Short:              "Make and check values.schema.json",
		Example:            `  helm chartest schemagen generate ./mychart`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			schemagen := exec.Command(filepath.Join(filepath.Dir(self), cmd.Name()), args...)
			schemagen.Stdin, schemagen.Stdout, schemagen.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
			err = schemagen.Run()
			if exit, ended := errors.AsType[*exec.ExitError](err); ended && exit.ExitCode() == 1 {
				return cli.ErrFindings
			} else if ended {
				return errors.New("schemagen could not do the job")
			}
			return err
		},
	}
}
