package specs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/pkg/cases"
	"github.com/chartest/chartest/pkg/cases/internal/gotest"
)

// declared is global because Ginkgo's tree is. It is complete before Ginkgo runs the body of any container.
var declared declarations

// declarations are the calls that a test binary makes at the top level.
type declarations struct {
	suites []*declaration
	// schemas bring values.schema.json up to date, once each. In an update they must run before a chart is loaded.
	schemas []func()

	// mutex guards what each declaration finds out when it is first asked.
	mutex sync.Mutex
}

// A declaration is one call of Describe.
type declaration struct {
	path  string
	opts  Options
	cases []Definition
	at    types.CodeLocation

	isFound bool
	charts  []*chartSuite
	err     error
	// unread holds, by the text of its spec, each reason why cases could not be read.
	unread map[string]error
}

// A chartSuite is one chart of a declaration.
type chartSuite struct {
	of   *declaration
	path string
	open func() (*cases.Suite, error)
	// stop is set once the chart has specs.
	stop func()
}

func (c *chartSuite) testsDir() string { return testsDir(c.path, c.of.opts.Tests) }

// testsDir identifies the folder of a chart's cases and goldens.
func testsDir(chart, tests string) string {
	return absolute(cmp.Or(tests, filepath.Join(chart, layout.TestsDir)))
}

// charts returns the charts of all declarations.
func (all *declarations) charts() []*chartSuite {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	var charts []*chartSuite
	for _, d := range all.suites {
		if !d.isFound {
			d.isFound = true
			d.charts, d.err = all.find(d)
		}
		charts = append(charts, d.charts...)
	}
	return charts
}

func (all *declarations) find(d *declaration) ([]*chartSuite, error) {
	paths, err := cases.Find(d.path)
	if err != nil {
		return nil, err
	}
	if d.opts.Tests != "" && len(paths) > 1 {
		return nil, fmt.Errorf("the option Tests holds the goldens of one chart, and %s has %d", d.path, len(paths))
	}
	var charts []*chartSuite
	for _, path := range paths {
		c := &chartSuite{of: d, path: path}
		c.open = sync.OnceValues(func() (*cases.Suite, error) { return all.open(c) })
		charts = append(charts, c)
	}
	return charts, nil
}

// isNamedElsewhere reports whether a chart of a folder has a declaration of its own, for the same tests.
func (all *declarations) isNamedElsewhere(c *chartSuite) bool {
	return c.path != c.of.path && slices.ContainsFunc(all.charts(), func(other *chartSuite) bool {
		return other.path == other.of.path && other.testsDir() == c.testsDir()
	})
}

func (all *declarations) open(c *chartSuite) (*cases.Suite, error) {
	update, err := isUpdate()
	if err != nil {
		return nil, err
	}
	if update {
		for _, settle := range all.schemas {
			settle()
		}
	}
	opts := c.of.opts
	return cases.Open(c.path, cases.Options{
		Cases: all.goCases(c.testsDir()), Update: update, Tests: opts.Tests, Strict: opts.Strict, Package: opts.Package,
		Helm: opts.Helm, ShowSecrets: opts.ShowSecrets, Target: opts.Target,
	})
}

// goCases returns the Go cases of all declarations that share a tests folder. Otherwise each would take the
// files of the others for orphans.
func (all *declarations) goCases(tests string) []Definition {
	var pooled []Definition
	for _, other := range all.charts() {
		if other.testsDir() != tests {
			continue
		}
		earlier := pooled
		for _, definition := range other.of.cases {
			if !slices.ContainsFunc(earlier, func(d Definition) bool { return reflect.DeepEqual(d, definition) }) {
				pooled = append(pooled, definition)
			}
		}
	}
	return pooled
}

// suiteFor returns the suite that a Describe has for a chart, else a new one, and what to call when done with it.
// Of several it takes the first that reads the chart's own tests, else the first.
func (all *declarations) suiteFor(path string) (suite *cases.Suite, done func(), err error) {
	named := slices.DeleteFunc(all.charts(), func(c *chartSuite) bool {
		return absolute(c.path) != absolute(path) || all.isNamedElsewhere(c)
	})
	if len(named) == 0 {
		suite, err = cases.Open(path, cases.Options{})
		return suite, func() { suite.Close() }, err
	}
	withOwnTests := slices.IndexFunc(named, func(c *chartSuite) bool { return c.of.opts.Tests == "" })
	suite, err = named[max(withOwnTests, 0)].open()
	return suite, func() {}, err
}

func isUpdate() (bool, error) {
	text := os.Getenv(gotest.UpdateVariable)
	update, err := strconv.ParseBool(cmp.Or(text, "0"))
	if err != nil {
		return false, fmt.Errorf("%s: got %q, want 1 or 0", gotest.UpdateVariable, text)
	}
	return update, nil
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
