package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	errNoRevision = errors.New("no such git revision")
	// errNoRepository is no news to a user who has mistyped a path. Any other failure of git is.
	errNoRepository = errors.New("not in a git repository")
	errShallow      = errors.New("the clone is shallow: run `git fetch --unshallow origin " +
		"'+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout `fetch-depth: 0`")
)

// findRepository returns the top of the work tree that holds a path, which need no longer exist, and the way from
// there to the path.
func findRepository(ctx context.Context, name string) (top, fromTop string, err error) {
	existing, rest := filepath.Clean(name), ""
	for !isDir(existing) && filepath.Dir(existing) != existing {
		existing, rest = filepath.Dir(existing), path.Join(filepath.Base(existing), rest)
	}
	out, err := git(ctx, existing, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil && strings.Contains(err.Error(), "not a git repository (or any") {
		return "", "", fmt.Errorf("%s is %w", name, errNoRepository)
	} else if err != nil {
		return "", "", err
	}
	top, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	return filepath.FromSlash(top), path.Join(".", prefix, rest), nil
}

// resolve returns the name of the tree or commit that a revision stands for.
func resolve(ctx context.Context, top, revision, kind string) (string, error) {
	if revision == "" || revision[0] == '-' {
		return "", fmt.Errorf("%w %q", errNoRevision, revision)
	}
	id, err := git(ctx, top, "rev-parse", "--verify", "--quiet", revision+"^{"+kind+"}")
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case !exited || exit.ExitCode() != 1:
		return strings.TrimSpace(id), err
	case isShallow(ctx, top):
		return "", fmt.Errorf("%w %s; %w", errNoRevision, revision, errShallow)
	}
	return "", fmt.Errorf("%w %s; one that only the remote has needs `git fetch` first", errNoRevision, revision)
}

func isShallow(ctx context.Context, top string) bool {
	out, _ := git(ctx, top, "rev-parse", "--is-shallow-repository") // It only chooses the advice.
	return strings.TrimSpace(out) == "true"
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	return output(gitCommand(ctx, dir, args...))
}

func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	// Git sets these for hooks, and would then take any folder for the top of the repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE"
	})
	// Its messages stand within ours, and findRepository reads one.
	cmd.Env = append(cmd.Env, "LANGUAGE=en")
	return cmd
}

// A gitError gives git's own words, which often hold the remedy.
type gitError struct {
	stderr string
	cause  error
}

func (e gitError) Error() string { return "git: " + cmp.Or(e.stderr, e.cause.Error()) }
func (e gitError) Unwrap() error { return e.cause }

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", gitError{strings.TrimSpace(stderr.String()), err}
	}
	return string(out), nil
}
