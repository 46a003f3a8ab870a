package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
)

// The flags of a command whose files belong in a commit.
const (
	PreCommitFlag = "pre-commit"
	ListFilesFlag = "list-files"
)

// BindKept adds the flags of a command that keeps files up to date.
func (o *Output) BindKept(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.PreCommit, PreCommitFlag, false,
		"act as a hook: take the charts that the commit or push changes, and fail if git does not track a generated file")
	cmd.Flags().StringVar(&o.listFiles, ListFilesFlag, "",
		"append to this `file` the paths that the command may write or remove, each ended by a NUL, for a script to commit")
}

// hookRevision returns what --changed is under --pre-commit, or "" for all charts. HEAD suits only a commit: at a push,
// and for `pre-commit run --all-files` in CI, nothing differs from it.
func hookRevision(cmd *cobra.Command) string {
	if isHook, _ := cmd.Flags().GetBool(PreCommitFlag); !isHook {
		return ""
	}
	// Git names the index to the hooks of a commit, and to no others that pre-commit runs us at.
	if os.Getenv("GIT_INDEX_FILE") != "" {
		return "HEAD"
	}
	return os.Getenv("PRE_COMMIT_FROM_REF")
}

// settleKept lists the files that a command keeps, and returns a finding for each that a commit would lack.
func (o *Output) settleKept(ctx context.Context, kept []report.Kept) ([]finding.Finding, error) {
	if o.listFiles == "" && !o.PreCommit {
		return nil, nil
	}
	sources := sourcesOf(kept)
	paths := slices.Sorted(maps.Keys(sources))
	if o.listFiles != "" {
		if err := appendPaths(o.listFiles, paths); err != nil {
			return nil, fmt.Errorf("--%s: %w", ListFilesFlag, err)
		}
	}
	if !o.PreCommit {
		return nil, nil
	}
	untracked, err := untrackedFiles(ctx)
	if err != nil {
		return nil, err
	}
	var findings []finding.Finding
	for _, path := range paths {
		// A case or a chart that is itself untracked is work for a later commit.
		isDraft := slices.ContainsFunc(sources[path], func(source string) bool { return untracked[source] != "" })
		if name := untracked[path]; name != "" && !isDraft {
			findings = append(findings, finding.Finding{Severity: finding.Error, Check: finding.UntrackedFile,
				File: name, Outside: true, Message: "the commit would lack this file",
				Command: shell.Join("git", "add", "--", name)})
		}
	}
	return findings, nil
}

// sourcesOf maps the real path of each kept file to those of the files that it follows from.
func sourcesOf(kept []report.Kept) map[string][]string {
	sources := map[string][]string{}
	for _, k := range kept {
		metadata := filepath.Join(k.Chart, "Chart.yaml")
		sources[report.RealPath(k.Path)] = []string{report.RealPath(metadata), report.RealPath(k.Source)}
		// An update adds rules to each chart that holds what it writes.
		for _, place := range slices.Concat(helmignore.Places(k.Path), helmignore.Places(metadata)) {
			rules := report.RealPath(filepath.Join(place.Chart, helmignore.Name))
			if _, err := os.Stat(rules); err == nil {
				sources[rules] = []string{report.RealPath(filepath.Join(place.Chart, "Chart.yaml"))}
			}
		}
	}
	return sources
}

func appendPaths(list string, paths []string) error {
	listed, err := os.ReadFile(list)
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	for _, path := range paths {
		listed = append(listed, filepath.ToSlash(path)+"\x00"...)
	}
	return os.WriteFile(list, listed, 0o666)
}

// untrackedFiles maps the real path of each file that git neither tracks nor ignores to its name from here.
func untrackedFiles(ctx context.Context) (map[string]string, error) {
	var complaint strings.Builder
	git := exec.CommandContext(ctx, "git", "ls-files", "-z", "--others", "--exclude-standard", ":/")
	git.Stderr = &complaint
	listed, err := git.Output()
	if err != nil {
		return nil, fmt.Errorf("--%s: git ls-files: %w: %s", PreCommitFlag, err, strings.TrimSpace(complaint.String()))
	}
	untracked := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(listed), func(r rune) bool { return r == 0 }) {
		untracked[report.RealPath(filepath.FromSlash(name))] = name
	}
	return untracked, nil
}
