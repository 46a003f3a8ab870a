package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"
)

// Changes are the files in which a work tree differs from a commit, with those that are new or deleted.
type Changes struct {
	// Files are absolute, and no link leads to their folders. A submodule counts as one file.
	Files []string
}

// ChangesSince compares the work tree around a path with the commit at which its branch left a revision.
func ChangesSince(ctx context.Context, revision, path string) (*Changes, error) {
	top, _, err := findRepository(ctx, path)
	if err != nil {
		return nil, err
	}
	tracked, err := changedFiles(ctx, top, revision)
	if err != nil {
		return nil, err
	}
	untracked, err := git(ctx, top, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	changes := new(Changes)
	top, _ = followLinks(top)
	for name := range strings.SplitSeq(tracked+untracked, "\x00") {
		if name != "" {
			changes.Files = append(changes.Files, filepath.Join(top, name))
		}
	}
	return changes, nil
}

func changedFiles(ctx context.Context, top, revision string) (string, error) {
	if _, err := resolve(ctx, top, "HEAD", "commit"); err != nil && revision == "HEAD" {
		// A hook runs before the first commit too.
		return git(ctx, top, "ls-files", "-z")
	}
	commit, err := resolve(ctx, top, revision, "commit")
	if err != nil {
		return "", err
	}
	base, err := git(ctx, top, "merge-base", commit, "HEAD")
	switch {
	case err != nil && isShallow(ctx, top):
		return "", fmt.Errorf("%s and HEAD have no common commit here; %w", revision, errShallow)
	case err != nil:
		return "", fmt.Errorf("%s and HEAD have no common commit: %w", revision, err)
	}
	return git(ctx, top, "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=none",
		strings.TrimSpace(base), "--")
}

// Touch reports whether a file or folder has changed, or what it reaches through links and file:// dependencies.
// It loads no chart.
func (c *Changes) Touch(path string) bool { return c.touch(path, map[string]bool{}) }

func (c *Changes) touch(path string, seen map[string]bool) bool {
	real, links := followLinks(path)
	if slices.ContainsFunc(c.Files, func(file string) bool {
		return isWithin(file, real) || isWithin(real, file) || slices.Contains(links, file)
	}) {
		return true
	}
	if seen[real] {
		return false
	}
	seen[real] = true
	var reached []string
	// What cannot be read leads nowhere, for Helm neither.
	_ = filepath.WalkDir(real, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			reached = append(reached, name)
		}
		if filepath.Base(name) == chartutil.ChartfileName {
			reached = append(reached, localDependencies(filepath.Dir(name), filepath.Dir(name))...)
		}
		return nil
	})
	// A chart that is a link has its dependencies beside the link, where the loader looks for them.
	reached = append(reached, localDependencies(real, path)...)
	return slices.ContainsFunc(reached, func(other string) bool { return c.touch(other, seen) })
}

// followLinks returns where a path leads, and each link on the way there. Its last steps need not exist.
func followLinks(path string) (real string, links []string) {
	path, _ = filepath.Abs(path) // Without a working directory, git has failed before.
	real = filepath.VolumeName(path) + string(filepath.Separator)
	steps := strings.Split(filepath.ToSlash(strings.TrimPrefix(path, real)), "/")
	for len(steps) > 0 && len(links) < maxLinkDepth {
		next := filepath.Join(real, steps[0])
		steps = steps[1:]
		target, err := os.Readlink(next)
		if err != nil {
			real = next
			continue
		}
		if filepath.IsAbs(target) {
			real = filepath.VolumeName(target) + string(filepath.Separator)
			target = strings.TrimPrefix(target, real)
		}
		links, steps = append(links, next), append(strings.Split(filepath.ToSlash(target), "/"), steps...)
	}
	return real, links
}

// isWithin reports whether a path is a place or lies beneath it. Both are clean and absolute.
func isWithin(path, place string) bool {
	const separator = string(filepath.Separator)
	return strings.HasPrefix(path+separator, strings.TrimSuffix(place, separator)+separator)
}
