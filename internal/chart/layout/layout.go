// Package layout reads a chart's tests, for both products: the settings, the values files in tests/cases and ci/, and
// the cases that these add up to. What only a render can judge, such as CEL or the name of a check, it hands on as
// written.
package layout

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// The names in a chart's folder.
const (
	TestsDir     = "tests"
	CasesDir     = "cases"
	GoldenDir    = "golden"
	SettingsFile = "chartest.yaml"
	// CIDir holds values for chart-testing.
	CIDir = "ci"
)

// Default is the case that always exists, and has no values of its own.
const Default = "default"

// Options say where the tests are. The zero value reads the chart's own.
type Options struct {
	// Tests stands in for the chart's tests folder. If it is some chart's own, the ci/ beside it is read as well.
	Tests string
	// Flags holds the cluster and the release that a command line gives. Its fields, where not zero, replace those of
	// the suite's settings, and its APIs add to theirs. A case's own settings still win.
	Flags Shared
	// Fetch, if it is set, returns where to read a file or folder that the settings name.
	Fetch func(name string) (path string, err error)
	// Go is set when a Go package runs the tests. Otherwise its cases are read from the files that it generated.
	Go *GoSuite
}

// Tests is a chart's tests folder, with its settings read.
type Tests struct {
	// Dir is the folder, which need not exist. It is empty for an archive without one.
	Dir string
	// Settings is the settings file. If there is none it is empty, and so is its YAML's name.
	Settings *Document
	// Timeout is zero unless the settings give one.
	Timeout time.Duration
	// Inputs lists the files and folders that have been used so far.
	Inputs []string
	// Abandoned lists, once Cases has run, the files that Options.Go generated for cases that it no longer has.
	Abandoned []string

	chartDir string
	fetch    func(name string) (path string, err error)
	files    map[string]*yamlfile.File

	goSuite *GoSuite
	// generated holds the files that goSuite should have, and goSettings the settings of any case written in Go.
	generated  map[string]*Generated
	goSettings map[string]*Document
}

// Holding returns the document in which the setting at a path is written.
func (t *Tests) Holding(path []string) *Document {
	if len(path) > 1 && path[0] == "cases" && t.goSettings[path[1]] != nil {
		return t.goSettings[path[1]]
	}
	return t.Settings
}

// Errorf returns an error at the setting that path leads to, wherever that is written.
func (t *Tests) Errorf(path []string, format string, args ...any) error {
	return t.Holding(path).Errorf(path, format, args...)
}

// Open reads the settings of the chart in a folder, which is empty for an archive.
func Open(chartDir string, opts Options) (*Tests, error) {
	t := &Tests{
		Dir:      opts.Tests,
		Settings: &Document{YAML: &yamlfile.File{}},
		chartDir: chartDir,
		fetch:    opts.Fetch,
		goSuite:  opts.Go,
		files:    map[string]*yamlfile.File{},
	}
	if t.Dir == "" && chartDir != "" {
		t.Dir = filepath.Join(chartDir, TestsDir)
	}
	if err := t.readSettings(); err != nil {
		return nil, err
	}
	t.Settings.applyFlags(opts.Flags)
	return t, nil
}

func (t *Tests) readSettings() error {
	if t.Dir == "" {
		return nil
	}
	if info, err := os.Stat(t.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: the tests are a folder, and this is a file", t.Dir)
	}
	path, err := findSettings(t.Dir)
	if path == "" {
		return err
	}
	if t.Settings, err = readDocument(path); err != nil {
		return err
	}
	t.Inputs = append(t.Inputs, path)
	if text := t.Settings.Timeout; text != "" {
		if t.Timeout, err = time.ParseDuration(text); err != nil || t.Timeout <= 0 {
			return t.Settings.Errorf([]string{"timeout"}, "got %q, want a duration such as 45s", text)
		}
	}
	return nil
}

func (s *Shared) applyFlags(flags Shared) {
	s.KubeVersion = cmp.Or(flags.KubeVersion, s.KubeVersion)
	s.Capabilities = cmp.Or(flags.Capabilities, s.Capabilities)
	s.APIVersions = slices.Concat(s.APIVersions, flags.APIVersions)
	given, written := cmp.Or(flags.Release, &Release{}), cmp.Or(s.Release, &Release{})
	s.Release = &Release{
		Name:      cmp.Or(given.Name, written.Name),
		Namespace: cmp.Or(given.Namespace, written.Namespace),
		Upgrade:   given.Upgrade || written.Upgrade,
	}
}

// PassingValues returns the values of each case of a chart that has some, and is not meant to fail.
// They are read from the chart's folder, because .helmignore usually hides them.
func PassingValues(chartDir string) ([]valueset.Set, error) {
	return PassingValuesWith(chartDir, Options{})
}

// PassingValuesWith is PassingValues with options.
func PassingValuesWith(chartDir string, opts Options) ([]valueset.Set, error) {
	tests, err := Open(chartDir, opts)
	if err != nil {
		return nil, err
	}
	cases, err := tests.Cases()
	var sets []valueset.Set
	for _, c := range cases {
		if c.Error == "" && len(c.Values.Data) > 0 {
			sets = append(sets, c.Values)
		}
	}
	return sets, err
}
