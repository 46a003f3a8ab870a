//go:build conformance

package conformance

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/internal/report"
)

const comparedSuite = `package charts

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"

	"github.com/chartest/chartest/pkg/cases/specs"
	"github.com/chartest/chartest/pkg/values"
)

var opts = specs.Options{Package: os.Getenv("PACKAGE") != "", Strict: true}

var _ = specs.Describe("charts", opts)

var _ = specs.Describe("charts/application", opts,
	specs.Case("typed", values.ApplicationChart{Application: values.Application{Name: "typed", Port: 9000}},
		specs.Settings{Release: &specs.ReleaseSettings{Namespace: "shop"}}),
	specs.Case("full", specs.File("charts/application/tiers/small.yaml"), specs.Settings{Golden: "full"}),
	specs.Case("refused", map[string]any{"application": map[string]any{"port": 0}}, specs.Settings{Error: "port"}),
)

func TestCharts(t *testing.T) { RunSpecs(t, "charts") }
`

// compareSuiteWithCommand holds the Go suite, in one process and in several, to the command's verdicts and goldens.
func compareSuiteWithCommand(s terminal) {
	s.save(map[string]string{"charts_test.go": comparedSuite})
	s.run(`mkdir charts && cp -r "$CHECKOUT"/fixtures/{application,naming,secrets,umbrella} charts
		rm charts/*/tests/*.go
		product=$(awk '$1 == "module" {print $2}' "$CHECKOUT/go.mod")
		sed 's#^module .*#module example.com/charts#' "$CHECKOUT/go.mod" > go.mod && cp "$CHECKOUT/go.sum" .
		go mod edit -require="$product@v0.0.0" -replace="$product=$CHECKOUT"
		go test -c -o suite.test && go build -mod=mod -o ginkgo github.com/onsi/ginkgo/v2/ginkgo
		CHARTEST_UPDATE=1 ./suite.test && cp -r charts recorded`, "Wrote charts/application/tests/cases/typed.yaml")
	s.run(`helm-3.19 template charts/application -f charts/application/tests/cases/typed.yaml`, `name: "typed"`, "9000")

	for _, change := range []struct{ script, fails string }{
		{`true`, ""},
		{`sed -i 's/^spec:/spec:\n  sessionAffinity: ClientIP/' charts/application/templates/service.yaml`, "application/typed"},
		{`sed -i 's/^spec:/spec:\n  wrong: 1/' charts/application/templates/hpa.yaml`, "application/full"},
		{`rm charts/application/values.schema.json && rm -r charts/secrets/tests/golden`, "secrets/default"},
		{`rm charts/umbrella/tests/cases/batch.yaml`, "umbrella/has no orphans"},
	} {
		for _, how := range []struct{ suite, flags string }{
			{"./ginkgo --procs=1", ""}, {"./ginkgo --procs=3 --randomize-all", ""}, {"PACKAGE=1 ./ginkgo -p", "--package"},
		} {
			s.run(`rm -rf charts by-command && cp -r recorded charts && ` + change.script + ` && cp -r charts by-command`)
			command, suite := "chartest run by-command --strict "+how.flags, how.suite+" --json-report=suite.json suite.test"
			_, commandStatus := s.try(command + " --format json > command.json")
			_, suiteStatus := s.try(suite)
			want, got := commandVerdicts(s), suiteVerdicts(s)
			if suiteStatus != commandStatus || !maps.Equal(got, want) || want[change.fails] != (change.fails != "") {
				s.t.Fatalf("after %s, %s\nended with %d and the failures %v;\nthe command with %d and %v",
					change.script, how.suite, suiteStatus, got, commandStatus, want)
			}
			_, commandStatus = s.try(command + " --update")
			s.expect(commandStatus, "CHARTEST_UPDATE=1 "+suite)
			s.run(`diff -r by-command charts`)
		}
	}
}

// commandVerdicts says of each chart/case whether it failed.
func commandVerdicts(s terminal) map[string]bool {
	var run struct {
		Cases    []report.Case
		Findings []struct{ Chart, Check string }
	}
	readJSON(s, "command.json", &run)
	failed := map[string]bool{}
	for _, c := range run.Cases {
		failed[filepath.Base(c.Chart)+"/"+c.Name] = c.Status == report.Failed
		failed[filepath.Base(c.Chart)+"/has no orphans"] = false
	}
	for _, f := range run.Findings {
		if f.Check == "golden-orphan" {
			failed[filepath.Base(f.Chart)+"/has no orphans"] = true
		}
	}
	return failed
}

func suiteVerdicts(s terminal) map[string]bool {
	var runs []types.Report
	readJSON(s, "suite.json", &runs)
	failed := map[string]bool{}
	for _, spec := range runs[0].SpecReports.WithLeafNodeType(types.NodeTypeIt) {
		words := strings.Fields(strings.Join(spec.ContainerHierarchyTexts, " "))
		failed[words[len(words)-1]+"/"+spec.LeafNodeText] = spec.Failed()
	}
	return failed
}

func readJSON(s terminal, name string, into any) {
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		s.t.Fatal(err)
	}
}
