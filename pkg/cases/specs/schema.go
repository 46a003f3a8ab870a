package specs

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generated"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
	"github.com/chartest/chartest/pkg/cases"
	"github.com/chartest/chartest/pkg/cases/internal/gotest"
)

// SchemaOptions say where the Go types are, as the flags of `schemagen generate` do. The zero value is the type
// Values in the chart's values.go or values folder.
type SchemaOptions struct {
	// From is a Go file or a package's folder, and Type the name of a type in it.
	From, Type string
	// Preset names built-in types, and rules out From and Type.
	Preset string
}

// Schema registers a spec, labelled "schema", that fails if the chart's values.schema.json is not what the Go types
// give. An update rewrites the file before any case runs, whatever the filters are. In a folder of charts, the spec is
// about those that have Go types.
//
// Call it at the top level of a file. It always returns true.
func Schema(chart string, opts SchemaOptions) bool {
	at := types.NewCodeLocation(1)
	// A test runs the user's code anyway, so the types' hooks run unannounced.
	source := chartschema.Source{From: opts.From, Type: opts.Type, Preset: opts.Preset, Announce: func(string) {}}
	settle := sync.OnceValues(func() (report.Report, error) { return settleSchemas(chart, source) })
	declared.schemas = append(declared.schemas, func() { _, _ = settle() }) // The spec reports it.
	if update, _ := isUpdate(); update {
		// The process that wrote a file says so, and it need not be the one that runs the spec.
		ginkgo.AfterEach(at, sync.OnceFunc(func() {
			if result, _ := settle(); len(result.Summary) > 0 {
				tell(at, "Update", strings.Join(result.Summary, "\n"))
			}
		}))
	}
	return ginkgo.It(title(chart)+" has the schema that its Go types give", at, ginkgo.Label("schema"), func() {
		result, err := settle()
		var text strings.Builder
		_ = report.Write(&text, report.Report{Findings: result.Findings}, report.Options{}) // A Builder takes everything.
		conclude(at, finding.HasError(result.Findings), text.String(), err)
	})
}

func settleSchemas(path string, source chartschema.Source) (result report.Report, err error) {
	update, err := isUpdate()
	if err != nil {
		return result, err
	}
	if source.Preset != "" && source.From+source.Type != "" {
		return result, errors.New("the option Preset rules out From and Type")
	}
	paths, err := cases.Find(path)
	if err != nil {
		return result, err
	}
	gotest.DependOn(path)
	if source.From != "" {
		gotest.DependOn(source.From)
	}
	var files []generated.File
	var untyped []error
	for _, path := range paths {
		file, findings, err := schemaOf(path, source)
		if errors.Is(err, chartschema.ErrNoSource) {
			untyped = append(untyped, err)
			continue
		} else if err != nil {
			return result, err
		}
		if result.Findings = append(result.Findings, findings...); !finding.HasError(findings) {
			files = append(files, file)
		}
	}
	if len(untyped) == len(paths) {
		return result, untyped[0]
	}
	config, _ := ginkgo.GinkgoConfiguration()
	err = generated.Settle(files, !update || config.DryRun, &result)
	result.Summary = slices.DeleteFunc(result.Summary, func(line string) bool {
		return strings.HasSuffix(line, generated.UpToDate)
	})
	return result, err
}

// schemaOf builds a chart's schema, and tries it on the chart's defaults and cases.
func schemaOf(path string, source chartschema.Source) (generated.File, []finding.Finding, error) {
	file := generated.File{Chart: path, Name: chartschema.FileName, Path: filepath.Join(path, chartschema.FileName),
		Check: schemacheck.StaleSchema, Remedy: gotest.UpdateCommand}
	loaded, err := chart.Load(path)
	if err != nil {
		return file, nil, err
	}
	if loaded.Dir == "" {
		return file, nil, errors.New(path + ": an archive has no Go types; name the chart's folder")
	}
	file.Loaded = loaded
	root, err := source.Load(loaded)
	if err != nil {
		return file, nil, err
	}
	gotest.DependOn(loaded.Folders()...)
	for _, folder := range gosource.Folders(root) {
		gotest.DependOnPackage(folder)
	}
	if file.Content, err = chartschema.Generate(loaded, root); err != nil {
		return file, nil, err
	}
	// The files of the Go cases may be as stale as the schema, so the cases themselves are tried.
	tests := testsDir(path, "")
	goSuite, err := gotest.Suite(declared.goCases(tests), tests)
	if err != nil {
		return file, nil, err
	}
	sets, err := layout.PassingValuesWith(path, layout.Options{Go: goSuite})
	if err != nil {
		return file, nil, err
	}
	refusals := chartschema.TryOn(loaded, file.Content, sets)
	return file, loaded.Claim(slices.Concat(refusals, loaded.HiddenSchemas(), chartschema.Omissions(path, root))), nil
}
