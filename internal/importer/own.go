package importer

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/valueset"
	"github.com/chartest/chartest/internal/yamlfile"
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
		_, expectsError := valueset.Get(cases, []string{name, "error"})
		return expectsError
	}

	files := slices.DeleteFunc(yamlFiles(filepath.Join(dir, "ci")), isForAnotherTool)
	files = append(files, slices.DeleteFunc(yamlFiles(filepath.Join(tests, "cases")), func(path string) bool {
		return fails(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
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

// yamlFiles lists the values files in a folder, which need not exist.
func yamlFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if !entry.IsDir() && (extension == ".yaml" || extension == ".yml") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// isForAnotherTool tells a file in ci/ that is not chart-testing's, and holds a manifest or no values at all.
func isForAnotherTool(path string) bool {
	if strings.HasSuffix(strings.TrimSuffix(path, filepath.Ext(path)), "-values") {
		return false
	}
	file, err := yamlfile.Read(path)
	return err != nil || file.Data["apiVersion"] != nil || !strings.Contains(filepath.Base(path), "values")
}
