package layout

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// Inputs are what a chart's tests read outside its folder.
type Inputs struct {
	// Files are the shared settings, the values that are listed or discovered, and CRDs. They are absolute and sorted.
	// A file that is reached through a link is there under both paths.
	Files []string
	// Links are those that the search of a pattern met. What they lead to may be gone.
	Links []string

	// places are files and folders that count whether or not they exist.
	places   []string
	patterns []pattern
}

// OutsideInputs reads the tests of the chart in a folder, and returns what they depend on outside it.
func OutsideInputs(chartDir string, opts Options) (*Inputs, error) {
	t, err := Open(chartDir, opts)
	if err != nil {
		return nil, err
	}
	t.onlyInputs = true
	if _, err := t.Cases(); err != nil {
		return nil, err
	}
	in := &Inputs{Links: t.links}
	for _, input := range t.Inputs {
		files := []string{input}
		if within, _ := yamlfile.List(input); len(within) > 0 {
			files, in.places = within, append(in.places, realPath(input))
		}
		for _, file := range files {
			in.Files = append(in.Files, absolute(file), realPath(file))
		}
	}
	in.Files = slices.DeleteFunc(in.Files, func(file string) bool {
		return isWithin(file, absolute(chartDir)) || isWithin(file, realPath(chartDir))
	})
	in.Files = slices.Compact(slices.Sorted(slices.Values(in.Files)))
	for _, path := range t.Consulted {
		if slices.Contains(sharedNames, filepath.Base(path)) {
			in.places = append(in.places, realPath(path))
		}
	}
	for _, p := range t.patterns {
		base, err := t.path(p.base)
		if err != nil {
			return nil, err
		}
		in.patterns = append(in.patterns, pattern{base: realPath(base), steps: p.steps})
	}
	return in, nil
}

// Include reports whether a change to a file bears on the tests. Unlike Files, it holds for one that was deleted.
func (in *Inputs) Include(file string) bool {
	// To git, a submodule or a link to a folder is one file, and so is one that is gone.
	info, err := os.Stat(file)
	mayHoldFiles := err != nil || info.IsDir()
	for _, path := range []string{absolute(file), realPath(file)} {
		fits := func(p pattern) bool {
			below, err := filepath.Rel(p.base, path)
			return err == nil && p.matches(below, mayHoldFiles)
		}
		holds := func(place string) bool { return isWithin(path, place) }
		isNamed := slices.Contains(in.Files, path) || slices.ContainsFunc(in.places, holds)
		if isNamed || slices.ContainsFunc(in.patterns, fits) {
			return true
		}
	}
	return false
}

// isWithin reports whether a path is a place or lies beneath it.
func isWithin(path, place string) bool {
	below, err := filepath.Rel(place, path)
	return err == nil && filepath.IsLocal(below)
}
