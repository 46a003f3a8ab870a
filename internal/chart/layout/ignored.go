package layout

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// markIgnored gives each case the sources of its values that git ignores.
func (t *Tests) markIgnored(cases []*Case) {
	ignored := t.ignoredAmong(slices.Sorted(maps.Keys(t.files)))
	for _, c := range cases {
		for _, layer := range c.Values.Layers() {
			if ignored[layer.Name] {
				c.Ignored = append(c.Ignored, layer.Name)
			}
		}
	}
}

// ignoredAmong returns the files that git ignores, or that are links to such. It returns none if git ignores the
// tests folder as well: nothing of it is then committed.
func (t *Tests) ignoredAmong(paths []string) map[string]bool {
	if t.revision != nil || len(paths) == 0 {
		return nil
	}
	goldens := filepath.Join(realPath(t.Dir), GoldenDir)
	// Git answers for no path that leads through a link, or into another repository.
	meant := map[string][]string{goldens: nil}
	for _, path := range paths {
		for _, real := range []string{realPath(path), filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))} {
			meant[real] = append(meant[real], path)
		}
	}
	byRepository := map[string][]string{}
	for real := range meant {
		if top, found := repositoryOf(filepath.Dir(real)); found {
			byRepository[top] = append(byRepository[top], real)
		}
	}
	ignored := map[string]bool{}
	for _, top := range slices.Sorted(maps.Keys(byRepository)) {
		found, err := checkIgnore(top, byRepository[top])
		t.Unsure = cmp.Or(t.Unsure, err)
		if slices.Contains(found, goldens) {
			return nil
		}
		for _, real := range found {
			for _, path := range meant[real] {
				ignored[path] = true
			}
		}
	}
	return ignored
}

// checkIgnore returns the paths that the repository ignores. A file that is committed is not among them.
func checkIgnore(top string, paths []string) ([]string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", "check-ignore", "-z", "--stdin")
	cmd.Dir, cmd.Stdin, cmd.Stderr = top, strings.NewReader(strings.Join(paths, "\x00")+"\x00"), &stderr
	// Git sets these for hooks, and they may be another repository's.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_INDEX_FILE=")
	})
	out, err := cmd.Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("git check-ignore in %s: %s", top, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), nil
}

// Repository returns the top of the git repository that holds a path, or else the file system's root.
func Repository(path string) string {
	top, _ := repositoryOf(realPath(path))
	return top
}

// repositoryOf returns the top of the git repository that holds an absolute folder or else the file system's root.
func repositoryOf(dir string) (top string, found bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(dir) == dir {
			return dir, err == nil
		}
	}
}

// realPath returns a path as an absolute one without links. Its last steps need not exist.
func realPath(path string) string {
	path = absolute(path)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // Without a working directory, reading the path fails too.
	return path
}
