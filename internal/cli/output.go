package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
)

// Output is the flags that say how findings are printed.
type Output struct {
	Format      report.Format
	ShowSecrets bool
	// PreCommit says that the command runs as a hook.
	PreCommit bool

	listFiles string
}

const showSecretsFlag = "show-secrets"

// Bind adds --format and --show-secrets to cmd.
func (o *Output) Bind(cmd *cobra.Command) {
	o.Format = report.Text
	cmd.Flags().Var((*formatFlag)(&o.Format), "format", "how to print findings: "+strings.Join(formatNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&o.ShowSecrets, showSecretsFlag, false, "do not hide what a release puts into Secrets")
}

// Print writes r to standard output. It returns ErrFindings if r holds an error.
func (o *Output) Print(cmd *cobra.Command, r report.Report) error {
	untracked, err := o.settleKept(cmd.Context(), r.Kept)
	if err != nil {
		return err
	}
	r.Findings = slices.Concat(r.Findings, untracked)
	out := cmd.OutOrStdout()
	color := IsTerminal(out) && os.Getenv("NO_COLOR") == ""
	opts := report.Options{Format: o.Format, Color: color, ShowSecrets: o.ShowSecrets, Arguments: cmd.Flags().Args(),
		Workspace: os.Getenv("GITHUB_WORKSPACE"), Plugin: IsPlugin()}
	if err := report.Write(out, r, opts); err != nil {
		return fmt.Errorf("print the report: %w", err)
	}
	if summary := os.Getenv("GITHUB_STEP_SUMMARY"); o.Format == report.GitHub && summary != "" {
		if err := addToSummary(summary, cmd.CommandPath(), r, opts); err != nil {
			return fmt.Errorf("write the job's summary: %w", err)
		}
	}
	if finding.HasError(r.Findings) {
		return ErrFindings
	}
	return nil
}

// Progress returns a status line on standard error, or nil, which shows nothing, if that is no terminal.
func Progress(cmd *cobra.Command) *report.Progress {
	if !IsTerminal(cmd.ErrOrStderr()) {
		return nil
	}
	return report.NewProgress(cmd.ErrOrStderr())
}

// IsTerminal reports whether w is a terminal that can show colour and progress.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

type formatFlag report.Format

func (f *formatFlag) String() string { return string(*f) }
func (f *formatFlag) Type() string   { return "name" }

func (f *formatFlag) Set(name string) error {
	if !slices.Contains(formatNames(), name) {
		return fmt.Errorf("want one of %s", strings.Join(formatNames(), ", "))
	}
	*f = formatFlag(name)
	return nil
}

func formatNames() []string {
	var names []string
	for _, format := range report.Formats() {
		names = append(names, string(format))
	}
	return names
}
