package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/render"
)

// The names in a chart's folder.
const (
	TestsDir     = "tests"
	CasesDir     = "cases"
	GoldenDir    = "golden"
	SettingsFile = "chartest.yaml"
	ciDir        = "ci"
)

// yamlStem returns a file's name without its extension, if that is one of a values file.
func yamlStem(name string) (stem string, isYAML bool) {
	extension := filepath.Ext(name)
	isYAML = !strings.HasPrefix(name, ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(extension))
	// macOS hands out accented names decomposed.
	return norm.NFC.String(strings.TrimSuffix(name, extension)), isYAML
}

// yamlFiles lists the values files directly in dir, which may be missing.
func yamlFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if _, isYAML := yamlStem(entry.Name()); isYAML && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}

// findSettings returns the path of the settings file in dir, or "".
func findSettings(dir string) (string, error) {
	paths, err := yamlFiles(dir)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		stem, _ := yamlStem(filepath.Base(path))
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
	add := func(dir string, nameOf func(stem string) (string, bool)) error {
		paths, err := yamlFiles(dir)
		for _, path := range paths {
			stem, _ := yamlStem(filepath.Base(path))
			name, isCase := nameOf(stem)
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
	if err := add(filepath.Join(tests, CasesDir), func(stem string) (string, bool) { return stem, true }); err != nil || ci == "" {
		return files, err
	}
	return files, add(ci, func(stem string) (string, bool) {
		name, isCase := strings.CutSuffix(stem, "-values")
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
		if _, isYAML := yamlStem(entry.Name()); isYAML && filepath.Dir(found) != root && !slices.Contains(used, found) {
			path = found
			return fs.SkipAll
		}
		return nil
	})
	return path
}

// checkName fails for a name that could not be a golden's file name on every system.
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
