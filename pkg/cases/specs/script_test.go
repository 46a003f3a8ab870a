package specs_test

import (
	"context"
	"flag"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/pkg/cases/specs"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"suite": runSuite, "command": runCommand, "typed-suite": runTyped})
}

// TestScript runs each script with a small chart in c. A process can run one Ginkgo suite, so each is a command.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		return os.CopyFS(env.WorkDir+"/c", os.DirFS("testdata/chart"))
	}})
}

// A scenario stands for the declarations of a test file, so that no script has to build one.
type scenario struct {
	Describe []struct {
		Chart   string
		Options specs.Options
		Cases   []struct {
			Name     string
			File     specs.File
			Values   any
			Settings specs.Settings
		}
	}
	Schema, Explore string
	// Each and Render expect these objects.
	Each   []struct{ Chart, Filter, Objects string }
	Render []struct {
		Chart, Case, Objects string
		File                 specs.File
	}
}

type verdict struct{}

func (verdict) Fail() { os.Exit(1) }

// runSuite takes Ginkgo's flags and the file of a scenario.
func runSuite() {
	flag.Parse()
	var s scenario
	text, err := os.ReadFile(flag.Arg(0))
	if err == nil {
		err = yaml.UnmarshalStrict(text, &s)
	}
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range s.Describe {
		var table []specs.Definition
		for _, c := range d.Cases {
			table = append(table, specs.Case(c.Name, append(files(c.File), c.Values, c.Settings)...))
		}
		specs.Describe(d.Chart, d.Options, table...)
	}
	if s.Schema != "" {
		specs.Schema(s.Schema, specs.SchemaOptions{})
	}
	if s.Explore != "" {
		specs.Explore(s.Explore, specs.ExploreOptions{})
	}
	for _, e := range s.Each {
		specs.Each(e.Chart, e.Filter, "the objects", func(release *specs.Release) { expectObjects(release, e.Objects) })
	}
	for _, r := range s.Render {
		ginkgo.It("renders", func() {
			if r.Case != "" {
				expectObjects(specs.RenderCase(r.Chart, r.Case, files(r.File)...), r.Objects)
			} else {
				expectObjects(specs.Render(r.Chart, files(r.File)...), r.Objects)
			}
		})
	}
	gomega.RegisterFailHandler(ginkgo.Fail)
	config, reporter := ginkgo.GinkgoConfiguration()
	reporter.NoColor = true
	ginkgo.RunSpecs(verdict{}, "scenario", config, reporter)
}

func files(file specs.File) []any {
	if file == "" {
		return nil
	}
	return []any{file}
}

func expectObjects(release *specs.Release, want string) {
	gomega.Expect(release).To(specs.Pass())
	gomega.Expect(strings.Join(release.Objects(), " ")).To(gomega.Equal(want))
}

// runCommand is `chartest run CHART [--update]`. The conformance tests compare the suite with the program itself.
func runCommand() {
	loaded, err := chart.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	opened, err := suite.Open(loaded, suite.Options{Update: len(os.Args) > 2})
	if err != nil {
		log.Fatal(err)
	}
	var run suite.Run
	result, err := run.Add(opened).Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	result = run.Conclude(result)
	if err := report.Write(os.Stdout, result, report.Options{}); err != nil {
		log.Fatal(err)
	}
	if finding.HasError(result.Findings) {
		os.Exit(1)
	}
}
