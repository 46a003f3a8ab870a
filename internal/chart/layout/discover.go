package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// The names in a chart's folder.
const (
	TestsDir     = "tests"
	CasesDir     = "cases"
	GoldenDir    = "golden"
	SettingsFile = "chartest.yaml"
)

// ciPrefix starts the names of the cases in ci/.
const ciPrefix = "ci-"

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
		return ciPrefix + name, isCase
	})
}

// ciBeside returns the ci folder that goes with a tests folder, or "" if that is no chart's own.
func ciBeside(tests string, c *chart.Chart) string {
	absolute, _ := filepath.Abs(tests)
	linked, _ := filepath.EvalSymlinks(absolute)
	for _, dir := range []string{c.Dir, filepath.Join(tests, ".."), filepath.Dir(linked)} {
		if dir != "" && chart.IsChartDir(dir) && isSameFolder(filepath.Join(dir, TestsDir), tests) {
			return filepath.Join(dir, yamlfile.CIDir)
		}
	}
	return ""
}

// isSameFolder also holds for two spellings of a folder that is yet to be made.
func isSameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

func notOwnTests(tests string) string {
	return "ci/ is read only with a chart's own tests folder, which " + tests + " is not"
}

// goldensOfCI names the goldens in tests that look like those of ci/, apart from those of the given cases.
func goldensOfCI(tests string, cases []string) []string {
	var names []string
	paths, _ := yamlfile.List(filepath.Join(tests, GoldenDir)) // Comparing reports a folder that cannot be read.
	for _, path := range paths {
		name, _ := yamlfile.Stem(path)
		plain, _, _ := strings.Cut(name, "@")
		if strings.HasPrefix(name, ciPrefix) && !slices.Contains(cases, name) && !slices.Contains(cases, plain) {
			names = append(names, name)
		}
	}
	return names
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

// FindCharts loads the application charts in the folders under dir, hidden ones aside. What lies within an application
// is part of it. A library renders nothing, and often keeps the charts that test it, so it is searched like any folder.
func FindCharts(dir string) ([]*chart.Chart, error) { return findCharts(dir, nil) }

// findCharts takes the libraries that dir lies within, so that a link back to one of them ends the search.
func findCharts(dir string, libraries []string) ([]*chart.Chart, error) {
	var charts []*chart.Chart
	// The separator makes WalkDir follow dir itself if it is a link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() && entry.Name() == "charts" && chart.IsChartDir(filepath.Dir(path)):
			return fs.SkipDir // These are the library's dependencies.
		case entry.Type().IsRegular() || !chart.IsChartDir(path):
			return nil
		case slices.ContainsFunc(libraries, func(library string) bool { return isSameFolder(library, path) }):
			return nil
		}
		c, err := chart.Load(path)
		found := []*chart.Chart{c}
		if err == nil && c.IsLibrary() {
			found, err = findCharts(path, append(slices.Clip(libraries), path))
		}
		if charts = append(charts, found...); err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	return charts, err
}
