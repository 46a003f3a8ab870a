package scaffold

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"

	"github.com/chartest/chartest/internal/chart/gomodule"
	"github.com/chartest/chartest/internal/chart/layout"
)

const goFileName = "chart_test.go"

const goSource = `package %s

import (
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"` + gomodule.Ours + `/pkg/cases/specs"
)

// One spec for each case. CHARTEST_UPDATE=1 go test updates the goldens.
var _ = specs.Describe(%q, specs.Options{%s})

func TestChart(t *testing.T) {
	gomega.RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, %q)
}
`

func (g *GoSuite) source() ([]byte, error) {
	toChart, err := gomodule.Relative(g.dir, g.chart.Path)
	if err != nil {
		return nil, err
	}
	toTests, err := gomodule.Relative(g.dir, g.tests)
	if err != nil {
		return nil, err
	}
	fromChart, err := gomodule.Relative(g.chart.Path, g.tests)
	if err != nil {
		return nil, err
	}
	options := ""
	if fromChart != layout.TestsDir {
		options = "Tests: " + strconv.Quote(toTests)
	}
	return fmt.Appendf(nil, goSource, packageName(g.dir), toChart, options, g.chart.Name()), nil
}

// packageName is that of the Go files already in dir, since a folder holds one package.
func packageName(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly); err == nil {
			return file.Name.Name
		}
	}
	return "tests"
}
