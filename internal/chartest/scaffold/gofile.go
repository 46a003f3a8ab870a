package scaffold

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/report/shell"
)

const (
	goFileName = "chart_test.go"
	module     = "github.com/chartest/chartest"
)

const goSource = `package %s

import (
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"` + module + `/pkg/cases/specs"
)

// One spec for each case. CHARTEST_UPDATE=1 go test updates the goldens.
var _ = specs.Describe(%q, specs.Options{%s})

func TestChart(t *testing.T) {
	gomega.RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, %q)
}
`

func goFile(chart *chart.Chart, tests string) ([]byte, error) {
	from, err := filepath.Abs(tests)
	if err != nil {
		return nil, err
	}
	to, err := filepath.Abs(chart.Path)
	if err != nil {
		return nil, err
	}
	toChart, err := filepath.Rel(from, to)
	if err != nil {
		return nil, err
	}
	options := ""
	if from != filepath.Join(to, layout.TestsDir) {
		options = "Tests: " + strconv.Quote(".")
	}
	return fmt.Appendf(nil, goSource, packageName(tests), filepath.ToSlash(toChart), options, chart.Name()), nil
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

// GoCommands returns the lines that tell how to run the suite in tests. A new module would start in home.
func GoCommands(home, tests string) []string {
	lines := []string{"", "To run the Go suite, with CHECKOUT as the absolute path of your copy of chartest:"}
	if root, found := moduleRoot(tests); found {
		home = root
		lines = append(lines, "  "+shell.Join("cd", home))
	} else {
		if inside, err := filepath.Rel(home, tests); err != nil || !filepath.IsLocal(inside) {
			home = tests
		}
		lines = append(lines, "  "+shell.Join("cd", home), "  go mod init example.com/chart")
	}
	return append(lines,
		"  go mod edit -require="+module+"@v0.0.0 -replace="+module+"=$CHECKOUT",
		"  go mod tidy",
		"  go test ./...")
}

func moduleRoot(dir string) (root string, found bool) {
	root, err := filepath.Abs(dir)
	for ; err == nil; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return root, true
		}
		if root == filepath.Dir(root) {
			break
		}
	}
	return "", false
}
