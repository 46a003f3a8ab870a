package importer

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// ownValues returns the values that the chart is tested with: its ci/ files and
// its cases, other than those that are meant to fail. They are read from the
// folder, because .helmignore usually hides them.
func ownValues(dir string) ([]map[string]any, error) {
	tests := filepath.Join(dir, "tests")
	settings := map[string]any{}
	if file, err := yamlfile.Read(filepath.Join(tests, "chartest.yaml")); err == nil {
		settings = file.Data
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	cases, _ := settings["cases"].(map[string]any)
	fails := func(name string) bool {
		_, expectsError := data.Get(cases, name, "error")
		return expectsError
	}

	ci, ciErr := yamlfile.List(filepath.Join(dir, yamlfile.CIDir))
	caseFiles, casesErr := yamlfile.List(filepath.Join(tests, "cases"))
	if err := errors.Join(ciErr, casesErr); err != nil {
		return nil, err
	}
	files := append(slices.DeleteFunc(ci, isForAnotherTool), slices.DeleteFunc(caseFiles, func(path string) bool {
		name, _ := yamlfile.Stem(path)
		return fails(name)
	})...)
	var sets []map[string]any
	collect := func(level map[string]any) {
		names, _ := level["values"].([]any)
		for _, name := range names {
			if name, ok := name.(string); ok {
				files = append(files, filepath.Join(tests, filepath.FromSlash(name)))
			}
		}
		if set, ok := level["set"].(map[string]any); ok {
			sets = append(sets, set)
		}
	}
	collect(settings)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		if level, ok := cases[name].(map[string]any); ok && !fails(name) {
			collect(level)
		}
	}

	for _, path := range files {
		file, err := yamlfile.Read(path)
		if err != nil {
			return nil, err
		}
		sets = append(sets, file.Data)
	}
	return sets, nil
}

// isForAnotherTool tells a file in ci/ that is not chart-testing's, and holds a manifest or no values at all.
func isForAnotherTool(path string) bool {
	if _, ok := yamlfile.CIName(path); ok {
		return false
	}
	file, err := yamlfile.Read(path)
	return err != nil || file.Data["apiVersion"] != nil || !strings.Contains(filepath.Base(path), "values")
}
