// Package layout reads a chart's tests, for both products: its own and shared settings, the values files in tests/cases
// and ci/ and those that the settings discover, and the cases that these add up to. What only a render can judge, such
// as CEL or the name of a check, it hands on as written.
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
	// SharedSettingsFile lies above the charts.
	SharedSettingsFile = ".chartest.yaml"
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
	// Revision is set if Tests is a copy from a git revision.
	Revision Revision
	// Go is set when a Go package runs the tests. Otherwise its cases are read from the files that it generated.
	Go *GoSuite
}

// A Revision holds the files around a tests folder as git had them. A name is absolute, or starts from that folder.
type Revision interface {
	// Top returns the name of the repository's top folder.
	Top() string
	// Fetch returns where to read a file or folder.
	Fetch(name string) (path string, err error)
	// List returns the entries of a folder, which may be missing.
	List(name string) ([]string, error)
}

// Tests is a chart's tests folder, with its settings read.
type Tests struct {
	// Dir is the folder, which need not exist. It is empty for an archive without one.
	Dir string
	// Settings is the path of the chart's own settings file, if there is one.
	Settings string
	// Timeout is zero unless the settings give one.
	Timeout time.Duration
	// Inputs lists the files and folders that have been used so far.
	Inputs []string
	// Consulted lists the paths at which a new file would count: folders that Discover searched, and shared settings.
	Consulted []string
	// Abandoned lists, once Cases has run, the files that Options.Go generated for cases that it no longer has.
	Abandoned []string

	chartDir string
	flags    Shared
	revision Revision
	files    map[string]*yamlfile.File
	// onlyInputs spares the run of git that tells which values it ignores.
	onlyInputs bool
	// own is the chart's settings file, or an empty one.
	own *document
	// suite holds the top of each shared file, the farthest first, and then that of own.
	suite []Block
	// patterns are those of Discover.
	patterns []pattern
	// links are those that fit a step of a pattern. They are kept only under onlyInputs.
	links []string

	goSuite *GoSuite
	// generated holds the files that goSuite should have, and goSettings the settings of any case written in Go.
	generated  map[string]*Generated
	goSettings map[string]*document
}

// Open reads the settings of the chart in a folder, which is empty for an archive.
func Open(chartDir string, opts Options) (*Tests, error) {
	t := &Tests{
		Dir:      opts.Tests,
		own:      &document{yaml: &yamlfile.File{}},
		chartDir: chartDir,
		flags:    opts.Flags,
		revision: opts.Revision,
		goSuite:  opts.Go,
		files:    map[string]*yamlfile.File{},
	}
	if t.Dir == "" && chartDir != "" {
		t.Dir = filepath.Join(chartDir, TestsDir)
	}
	if err := t.readSettings(); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Tests) readSettings() error {
	if t.Dir == "" {
		return nil
	}
	if info, err := os.Stat(t.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: the tests are a folder, and this is a file", t.Dir)
	}
	documents, err := t.readShared()
	if err != nil {
		return err
	}
	if t.Settings, err = findSettings(t.Dir); err != nil {
		return err
	}
	if t.Settings != "" {
		if t.own, err = readDocument(t.Settings, false); err != nil {
			return err
		}
		documents = append(documents, t.own)
	}
	for _, d := range documents {
		t.use(d.yaml.Name)
		t.suite = append(t.suite, newBlock(CaseSettings{Shared: d.Shared, Without: d.Without}, d.at()))
		if d.Timeout == "" {
			continue
		}
		if t.Timeout, err = time.ParseDuration(d.Timeout); err != nil || t.Timeout <= 0 {
			return d.at("timeout").Errorf("got %q, want a duration such as 45s", d.Timeout)
		}
	}
	return nil
}

func (s *Shared) applyFlags(flags Shared) {
	s.Engine = cmp.Or(flags.Engine, s.Engine)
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
