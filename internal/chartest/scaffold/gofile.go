package scaffold

import (
	"fmt"
	"go/ast"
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
%s
func TestChart(t *testing.T) {
	gomega.RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, %q)
}
`

const schemaSource = `
// One spec fails if values.schema.json is not what the Go types give. An update rewrites it.
var _ = specs.Schema(%q, specs.SchemaOptions{})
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
	schema := ""
	if declaresValues(gomodule.TypesDir(g.chart.Dir)) {
		schema = fmt.Sprintf(schemaSource, toChart)
	}
	return fmt.Appendf(nil, goSource, packageName(g.dir), toChart, options, schema, g.chart.Name()), nil
}

// declaresValues reports whether the Go files in dir have the type that a schema is generated from.
func declaresValues(dir string) bool {
	for _, file := range parseFolder(dir, parser.SkipObjectResolution) {
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == "Values" {
				return true
			}
		}
	}
	return false
}

// packageName is that of the Go files already in dir, since a folder holds one package.
func packageName(dir string) string {
	if files := parseFolder(dir, parser.PackageClauseOnly); len(files) > 0 {
		return files[0].Name.Name
	}
	return "tests"
}

// parseFolder leaves out the Go files that cannot be read, which are for the go command to report.
func parseFolder(dir string, mode parser.Mode) []*ast.File {
	var files []*ast.File
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, mode); err == nil {
			files = append(files, file)
		}
	}
	return files
}
