package layout

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data/yamlfile"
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

// caseFiles returns the file of each case in tests/cases and ci/.
func (t *Tests) caseFiles() (map[string]string, error) {
	files := map[string]string{}
	if t.Dir == "" {
		return files, nil
	}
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
	ci := t.ciDir()
	if err := add(filepath.Join(t.Dir, CasesDir), yamlfile.Stem); err != nil || ci == "" {
		return files, err
	}
	return files, add(ci, ciCase)
}

// ciCase returns the case that a file in ci/ gives, if it is one of chart-testing's.
func ciCase(path string) (name string, isCase bool) {
	stem, _ := yamlfile.Stem(path)
	name, isCase = strings.CutSuffix(stem, "-values")
	return ciPrefix + name, isCase
}

// OtherCIValues returns the files in a chart's ci/ that are no cases, yet hold values: their name says so, or most
// of their top-level keys are among the chart's defaults.
func OtherCIValues(chartDir string, defaults map[string]any) ([]map[string]any, error) {
	paths, err := yamlfile.List(filepath.Join(chartDir, CIDir))
	var sets []map[string]any
	for _, path := range paths {
		if _, isCase := ciCase(path); isCase {
			continue
		}
		file, err := yamlfile.Read(path)
		if err != nil || file.Data["apiVersion"] != nil {
			continue
		}
		known := 0
		for key := range file.Data {
			if _, ok := defaults[key]; ok {
				known++
			}
		}
		if strings.Contains(filepath.Base(path), "values") || 2*known > len(file.Data) {
			sets = append(sets, file.Data)
		}
	}
	return sets, err
}

// ciDir returns the ci folder that goes with the tests, or "" if they are no chart's own.
func (t *Tests) ciDir() string {
	linked, _ := filepath.EvalSymlinks(absolute(t.Dir))
	for _, dir := range []string{t.chartDir, filepath.Join(t.Dir, ".."), filepath.Dir(linked)} {
		if dir != "" && chart.IsChartDir(dir) && isSameFolder(filepath.Join(dir, TestsDir), t.Dir) {
			return filepath.Join(dir, CIDir)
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

// NotOwnTests says why no ci/ was read with a tests folder.
func NotOwnTests(tests string) string {
	return "ci/ is read only with a chart's own tests folder, which " + tests + " is not"
}

// GoldensOfCI names the goldens that belong to none of the cases, and may belong to a ci/ that was not read.
func (t *Tests) GoldensOfCI(cases []*Case) []string {
	if t.Dir == "" || t.ciDir() != "" {
		return nil
	}
	var names []string
	paths, _ := yamlfile.List(filepath.Join(t.Dir, GoldenDir)) // Comparing reports a folder that cannot be read.
	for _, path := range paths {
		name, _ := yamlfile.Stem(path)
		plain, _, _ := strings.Cut(name, "@")
		owns := func(c *Case) bool { return c.entry.name == name || c.entry.name == plain }
		if strings.HasPrefix(name, ciPrefix) && !slices.ContainsFunc(cases, owns) {
			names = append(names, name)
		}
	}
	return names
}

// RefuseStrays fails for a values file that its author takes for a case, and that none of the cases uses.
func (t *Tests) RefuseStrays(cases []*Case) error {
	if t.Dir == "" {
		return nil
	}
	if filepath.Base(t.Dir) == CasesDir && t.Settings == "" && len(cases) == 1 {
		if loose, _ := yamlfile.List(t.Dir); len(loose) > 0 {
			return fmt.Errorf("%s: this is a folder of cases; the tests are the folder above it", t.Dir)
		}
	}
	root := filepath.Join(t.Dir, CasesDir)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // caseFiles has reported a folder that cannot be read.
		}
		if _, isYAML := yamlfile.Stem(path); isYAML && filepath.Dir(path) != root && !slices.Contains(t.Inputs, path) {
			return fmt.Errorf("%s: not a case, and no setting uses it: cases lie directly in %s", path, root)
		}
		return nil
	})
}
