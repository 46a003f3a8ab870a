package suite

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/yamlfile"
)

// The names in a chart's folder.
const (
	TestsDir     = "tests"
	CasesDir     = "cases"
	GoldenDir    = "golden"
	SettingsFile = "chartest.yaml"
)

// findSettings returns the path of the settings file in dir, or "".
func findSettings(dir string) (string, error) {
	paths, err := yamlfile.List(dir)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		stem, _ := yamlfile.Stem(path)
		return stem != "chartest"
	})
	switch {
	case err != nil || len(paths) == 0:
		return "", err
	case len(paths) > 1:
		return "", fmt.Errorf("%s and %s are both settings files; keep one", paths[0], paths[1])
	}
	return paths[0], nil
}

// caseFiles returns the file of each case in tests/cases and, if ci is not empty, in ci.
func caseFiles(tests, ci string) (map[string]string, error) {
	files := map[string]string{}
	add := func(dir string, nameOf func(path string) (string, bool)) error {
		paths, err := yamlfile.List(dir)
		for _, path := range paths {
			name, isCase := nameOf(path)
			if !isCase {
				continue
			}
			if other, taken := files[name]; taken {
				return fmt.Errorf("%s and %s both give the case %q; rename one", other, path, name)
			}
			files[name] = path
		}
		return err
	}
	if err := add(filepath.Join(tests, CasesDir), yamlfile.Stem); err != nil || ci == "" {
		return files, err
	}
	return files, add(ci, func(path string) (string, bool) {
		name, isCase := yamlfile.CIName(path)
		return "ci-" + name, isCase
	})
}

// strayCase returns a values file in a folder under cases/ that nothing uses. Its author takes it for a case.
func strayCase(tests string, used []string) (path string) {
	root := filepath.Join(tests, CasesDir)
	_ = filepath.WalkDir(root, func(found string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // caseFiles has reported a folder that cannot be read.
		}
		if _, isYAML := yamlfile.Stem(entry.Name()); isYAML && filepath.Dir(found) != root && !slices.Contains(used, found) {
			path = found
			return fs.SkipAll
		}
		return nil
	})
	return path
}

// checkName fails for a name that could not be a golden's file name.
func checkName(name string) error {
	const longest = 200
	if name == "" || name[0] == '.' || len(name) > longest || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot name a case: a name is at most %d bytes, has no slash or control character, and does not start with a dot", name, longest)
	}
	return nil
}

// FindCharts returns the charts in the folders under dir, leaving out hidden folders and what lies within a chart.
func FindCharts(dir string) ([]string, error) {
	var charts []string
	// The separator makes WalkDir follow dir itself if it is a link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() || !render.IsChartDir(path):
			return nil
		}
		if charts = append(charts, path); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return charts, err
}
