// Package lint finds drift between a chart's Go types, its values.yaml and its
// templates. It renders nothing.
//
// Where the analysis of the templates loses sight of a value, lint is silent.
package lint

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/chart/wiring"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const (
	valuesFile = "values.yaml"
	schemaFile = "values.schema.json"
)

// Types are a chart's Go types, and the schema that they give.
type Types struct {
	Root   *gotype.Type
	Schema []byte
}

// A Result is what lint found in one chart.
type Result struct {
	Findings []finding.Finding
	// Blind, if not empty, says why no value could be found unused.
	Blind string
}

type linter struct {
	chart    *chart.Chart
	analysis *usage.Analysis
	wiring   *wiring.Reading
	doc      *valuesdoc.Key
	// types is nil for a chart without Go source. schema is then that of the chart's own file, if it has one.
	types    *gotype.Type
	schema   jsonschema.View
	findings []finding.Finding
}

// Run lints a chart. types is nil if it has none.
func Run(chart *chart.Chart, types *Types) (Result, error) {
	// A missing library chart would hide most of what the templates read.
	if err := chart.CheckDependencies(); err != nil {
		return Result{}, err
	}
	analysis := usage.Analyze(chart)
	raw, _ := chart.File(valuesFile)
	l := &linter{chart: chart, analysis: analysis, wiring: wiring.Read(chart, analysis), doc: valuesdoc.Parse(raw, analysis.Names)}
	if types != nil {
		schema, err := jsonschema.Compile(schemaFile, types.Schema)
		if err != nil {
			return Result{}, err
		}
		l.types, l.schema = types.Root.Target(), schema.View()
	} else if schema, err := jsonschema.Compile(schemaFile, chart.Schema()); err == nil {
		l.schema = schema.View()
	}

	for _, err := range l.analysis.Unparsed {
		l.report(syntaxError(err))
	}
	l.findings = slices.Concat(l.findings, chart.HiddenSchemas(), chart.MisreadFiles())
	for _, fault := range l.wiring.Faults() {
		l.report(fault.Finding)
	}
	l.findings = append(l.findings, chart.BrokenSchemas()...)
	l.findUnusedFields()
	l.findDefaultMismatches()
	l.findUnusedLibraryRules()
	l.findUndeclared()
	l.findMisfits()
	finding.Sort(l.findings)
	return Result{Findings: l.findings, Blind: l.blindness()}, nil
}

func (l *linter) report(f finding.Finding) { l.findings = append(l.findings, f) }

// stepInto returns what a schema says of where a template goes from its value. Asking the schema rather than the
// Go type leaves the meaning of tags to the generator.
func stepInto(schema jsonschema.View, step data.Step) jsonschema.View {
	switch step.Kind {
	case data.Each:
		return append(schema.Items(), schema.Entries()...)
	case data.Keys:
		return nil
	}
	return schema.Key(step.Name)
}

func (l *linter) blindness() string {
	if l.chart.IsLibrary() {
		return "a library's helpers are run by other charts"
	}
	for _, use := range l.analysis.Values.Uses {
		if whole := (usage.Value{Uses: []usage.Use{use}}); whole.Whole() && len(l.analysis.Unparsed) == 0 {
			return use.At.String() + " may read any value"
		}
	}
	return ""
}

func syntaxError(err error) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: finding.TemplateError, Message: err.Error()}
	// Templates are named as Helm names them, with the chart first.
	if parts := regexp.MustCompile(`(?s)^template: [^/]+/(.+?):(\d+): (.*)$`).FindStringSubmatch(f.Message); parts != nil {
		f.File, f.Message = parts[1], parts[3]
		f.Line, _ = strconv.Atoi(parts[2])
	}
	return f
}
