// Package cli holds what the two commands share: exit statuses, the version, and flags.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	_ "github.com/chartest/chartest/internal/cli/headroom" // Both commands start faster with it.
)

// ErrFindings ends a command with status 1 and no further message: the findings have been printed.
var ErrFindings = errors.New("there are findings")

// version is set by the linker in release builds.
var version string

// Version returns the release's version, else the module's, else "devel".
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Main runs root and returns the exit status: 0 nothing wrong, 1 findings, 2 could not do the job.
// The first interrupt cancels the command's context, so that it can finish the file that it is writing.
func Main(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	// Helm logs its merge warnings once for each render, in no fixed order.
	log.SetOutput(io.Discard)
	root.Version = Version()
	if IsPlugin() {
		spellAsPlugin(root)
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	for _, cmd := range root.Commands() {
		if cmd.Args != nil {
			cmd.Args = withUsage(cmd.Args)
		}
	}
	switch cmd, err := root.ExecuteContextC(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, ErrFindings):
		return 1
	case errors.Is(err, context.Canceled):
		fmt.Fprintf(root.ErrOrStderr(), "%s: interrupted\n", root.Name())
	default:
		fmt.Fprintf(root.ErrOrStderr(), "%s: %s\n", root.Name(), Advice(errorText(cmd, err)))
	}
	return 2
}

// withUsage adds to cobra's count of arguments what they should have been.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
		}
		return nil
	}
}

// ChartArgs returns the charts that were named, or the current folder.
func ChartArgs(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}
