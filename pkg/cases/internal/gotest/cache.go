package gotest

import (
	"io/fs"
	"os"
	"path/filepath"
)

// DependOn makes `go test` run again when a file under one of the paths changes.
//
// Go's test cache watches the files that a test touches, but only those whose path starts with the module's root.
// A suite in a module of its own would stay green whatever became of the chart around it. Spelt from the working
// directory, with its ".." left in, every path starts with that root.
func DependOn(paths ...string) {
	here, err := os.Getwd()
	if err != nil {
		return
	}
	for _, root := range paths {
		if root, err = filepath.Abs(root); err != nil {
			continue
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Name() == ".git" && entry.IsDir() {
				return fs.SkipDir
			}
			if relative, err := filepath.Rel(here, path); err == nil {
				_, _ = os.Stat(here + string(filepath.Separator) + relative)
			}
			return nil
		})
	}
}
