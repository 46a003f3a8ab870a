package gotest

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/chartest/chartest/internal/chart/gomodule"
)

// DependOn makes `go test` run again when a file under one of the paths changes.
//
// Go's test cache watches the files that a test touches, but only those whose path starts with the module's root.
// A suite in a module of its own would stay green whatever became of the chart around it. Spelt from the working
// directory, with its ".." left in, every path starts with that root.
func DependOn(paths ...string) {
	for _, root := range paths {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Name() == ".git" && entry.IsDir() {
				return fs.SkipDir
			}
			touch(path)
			return nil
		})
	}
}

// DependOnPackage is DependOn for Go source that the test reads and need not import: the files of one folder, and
// the go.mod above it that picks the versions of its imports.
func DependOnPackage(folder string) {
	touch(folder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			touch(filepath.Join(folder, entry.Name()))
		}
	}
	if module, _ := gomodule.Around(folder); module != nil {
		touch(filepath.Join(module.Dir, "go.mod"))
	}
}

func touch(path string) {
	here, err := os.Getwd()
	if err != nil {
		return
	}
	if path, err = filepath.Abs(path); err != nil {
		return
	}
	if relative, err := filepath.Rel(here, path); err == nil {
		_, _ = os.Stat(here + string(filepath.Separator) + relative)
	}
}
