package scaffold

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/gomodule"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/report/shell"
)

// besideOtherGo is the suite's folder within a tests folder whose Go files have to stay in their module.
const besideOtherGo = "suite"

// A GoSuite is the place of a chart's suite for go test.
type GoSuite struct {
	chart *chart.Chart
	// dir holds the suite's Go file, and tests its cases.
	dir, tests string
	// module is the one that holds dir so far, or nil.
	module *gomodule.Module
	// nest says that dir has to become a module of its own.
	nest bool
}

// PlanGo decides where the suite goes, and writes nothing.
func PlanGo(chart *chart.Chart, tests string) (*GoSuite, error) {
	g := &GoSuite{chart: chart, dir: tests, tests: tests}
	if beside := filepath.Join(tests, besideOtherGo); exists(filepath.Join(beside, goFileName)) {
		g.dir = beside
	}
	var err error
	if g.module, err = gomodule.Around(g.dir); err != nil {
		return nil, err
	}
	hasSuite := exists(filepath.Join(g.dir, goFileName))
	if hasSuite && exists(filepath.Join(g.dir, "go.mod")) {
		return g, nil
	}
	if g.nest, err = g.module.Pinned(); err != nil {
		return nil, err
	}
	if g.nest && !hasSuite && holdsGo(tests) {
		g.dir = filepath.Join(tests, besideOtherGo)
	}
	return g, nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func holdsGo(dir string) (found bool) {
	// What cannot be read, the go command cannot build.
	_ = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error {
		if found = filepath.Ext(name) == ".go" || filepath.Base(name) == "go.mod"; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// Write creates the files that are missing, and returns a line about each change.
func (g *GoSuite) Write() (notes []string, err error) {
	if notes, err = gomodule.IsolateTypes(g.chart.Dir); err != nil {
		return nil, err
	}
	if g.nest {
		written, err := g.writeModule()
		if err != nil {
			return nil, err
		}
		notes = append(notes, written...)
	}
	name := filepath.Join(g.dir, goFileName)
	if exists(name) {
		return notes, nil
	}
	source, err := g.source()
	if err != nil {
		return nil, err
	}
	return append(notes, "Wrote "+name), packaging.Write(name, source)
}

func (g *GoSuite) writeModule() ([]string, error) {
	types, _, err := g.types()
	if err != nil {
		return nil, err
	}
	if types == nil {
		return g.module.Nest(g.chart.Dir, g.dir)
	}
	return g.module.Nest(g.chart.Dir, g.dir, types)
}

// types returns the module and the import path of the chart's Go types. The module is nil if they have none.
func (g *GoSuite) types() (*gomodule.Module, string, error) {
	dir := gomodule.TypesDir(g.chart.Dir)
	if dir == "" {
		return nil, "", nil
	}
	module, err := gomodule.Around(dir)
	if module == nil {
		return nil, "", err
	}
	importPath, err := module.ImportPath(dir)
	return module, importPath, err
}

// Commands returns the lines that tell how to run the suite, once it is written.
func (g *GoSuite) Commands() ([]string, error) {
	lines, err := g.reach()
	if err != nil {
		return nil, err
	}
	lines = append(lines, "", "To run the Go suite, with CHECKOUT as the absolute path of your copy of chartest:")
	switch {
	case g.nest:
		lines = append(lines, "  "+shell.Join("cd", g.dir))
	case g.module != nil:
		lines = append(lines, "  "+shell.Join("cd", g.module.Dir))
	default:
		home := cmp.Or(g.chart.Dir, g.dir)
		if inside, err := filepath.Rel(home, g.dir); err != nil || !filepath.IsLocal(inside) {
			home = g.dir
		}
		lines = append(lines, "  "+shell.Join("cd", home), "  go mod init example.com/chart")
		if gomodule.InWorkspace(home) {
			lines = append(lines, "  GOWORK=off go work init .")
		}
	}
	return append(lines, "  go "+gomodule.Require, "  go mod tidy", "  go test ./..."), nil
}

// reach says, of a suite whose module lies within another, how to run it from there and how it imports the types.
func (g *GoSuite) reach() ([]string, error) {
	if !exists(filepath.Join(g.dir, "go.mod")) {
		return nil, nil
	}
	outer, err := gomodule.Around(filepath.Join(g.dir, ".."))
	if outer == nil {
		return nil, err
	}
	inside, err := gomodule.Relative(outer.Dir, g.dir)
	if err != nil {
		return nil, err
	}
	lines := []string{"",
		"The Go suite has a module of its own, so " + filepath.Join(outer.Dir, "go.mod") + " keeps its versions.",
		"'go test ./...' in that module does not reach the suite. There, and in CI, also run: " +
			shell.Join("go", "test", "-C", inside, "./...")}
	types, importPath, err := g.types()
	if types != nil {
		lines = append(lines, "To use the chart's Values in a spec, import "+strconv.Quote(importPath)+
			" and run 'go mod tidy' in the suite's folder.")
	}
	return lines, err
}
