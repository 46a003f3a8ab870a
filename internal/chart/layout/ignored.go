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

// markIgnored gives each case the sources of its values that git ignores, and makes their values secret.
func (t *Tests) markIgnored(cases ...*Case) {
	// A settings file is a source too, through its set.
	files := map[string]bool{}
	for _, c := range cases {
		for _, layer := range c.Values.Layers() {
			if !files[layer.Name] && slices.Contains(t.Inputs, layer.Name) {
				files[layer.Name] = true
			}
		}
	}
	ignored, doubts := t.ignoredAmong(slices.Sorted(maps.Keys(files)))
	for _, c := range cases {
		for _, layer := range c.Values.Layers() {
			if ignored[layer.Name] {
				c.Ignored = append(c.Ignored, layer.Name)
			}
			c.Unsure = cmp.Or(c.Unsure, doubts[layer.Name])
		}
		c.Values = c.Values.WithSecret(func(name string) bool { return ignored[name] || doubts[name] != nil })
	}
}

// ignoredAmong returns the files that git ignores, or that are links to such. It returns none if git ignores the
// tests folder as well: nothing of it is then committed. Doubts has an error for each file that may be ignored, of
// which git does not tell.
func (t *Tests) ignoredAmong(paths []string) (ignored map[string]bool, doubts map[string]error) {
	if len(paths) == 0 {
		return nil, nil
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
	ignored, doubts = map[string]bool{}, map[string]error{}
	for top, asked := range byRepository {
		found, err := checkIgnore(top, asked)
		if slices.Contains(found, goldens) {
			return nil, nil
		}
		for _, real := range asked {
			for _, path := range meant[real] {
				if slices.Contains(found, real) {
					ignored[path] = true
				} else if err != nil && mayBeIgnored(top, real) {
					doubts[path] = fmt.Errorf("%s fits a rule of what git ignores, and no value of an ignored file "+
						"may reach a golden, but git does not say whether it is one: %w", path, err)
				}
			}
		}
	}
	return ignored, doubts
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
