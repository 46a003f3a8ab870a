package render

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/validate"
	"github.com/chartest/chartest/internal/valueset"
)

// visit calls f for the chart and each enabled subchart, with the keys that lead to its values.
func (c *Chart) visit(tree *chart.Chart, keys []string, f func(c *Chart, resolved *chart.Chart, keys []string)) {
	f(c, tree, keys)
	for _, resolved := range tree.Dependencies() {
		// Helm loses an alias in a chart that is itself included twice, so the name serves as well.
		at := slices.IndexFunc(c.subcharts, func(sub *Chart) bool { return sub.Key == resolved.Name() })
		if at < 0 {
			at = slices.IndexFunc(c.subcharts, func(sub *Chart) bool { return sub.Name() == resolved.Name() })
		}
		if at >= 0 {
			c.subcharts[at].visit(resolved, append(slices.Clip(keys), resolved.Name()), f)
		}
	}
}

// WithSchema returns the chart as it would be with another values.schema.json.
func (c *Chart) WithSchema(schema []byte) *Chart {
	tree := copyTree(c.helm)
	tree.Schema = schema
	return newChart(tree, c.Path, c.Dir)
}

// Validate merges values as Helm does, and returns all that the schemas of the chart and its subcharts refuse,
// each at the line that set the value. It also warns of pitfalls in the files.
func (c *Chart) Validate(values valueset.Set) []finding.Finding {
	findings := c.Pitfalls(values)
	resolved, err := c.resolve(values.Data)
	if err != nil {
		return append(findings, mergeFinding(values, err))
	}
	return append(findings, c.validate(resolved, values)...)
}

// Pitfalls warns of the places where values.yaml or the files of values lose data.
func (c *Chart) Pitfalls(values valueset.Set) []finding.Finding {
	return append(valueset.From(c.defaultsSource()).Pitfalls(), values.Pitfalls()...)
}

func (c *Chart) defaultsSource() valueset.Source {
	return valueset.Source{Name: c.ValuesFile().Name, File: c.ValuesFile(), Data: c.Defaults()}
}

func mergeFinding(values valueset.Set, err error) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, Message: err.Error()}
	if rest, found := strings.CutPrefix(err.Error(), "type mismatch on "); found {
		f.Path, _, _ = strings.Cut(rest, ":")
		f.Message = "the values of a subchart must be a map"
		f.Hint = "To switch a subchart off, set the key that its condition in Chart.yaml names."
		if source, line, found := values.Locate([]string{f.Path}); found {
			f.File, f.Outside, f.Line = source.Name, source.Outside, line
		}
	}
	return f
}

func (c *Chart) compileSchema() (*validate.Schema, error) {
	return validate.Compile(c.Prefix+chartutil.SchemafileName, c.helm.Schema)
}

func (c *Chart) validate(resolved release, given valueset.Set) []finding.Finding {
	var findings []finding.Finding
	c.visit(resolved.tree, nil, func(sub *Chart, _ *chart.Chart, keys []string) {
		if sub.helm.Schema == nil {
			return
		}
		schema, err := sub.schema()
		if err != nil {
			findings = append(findings, sub.schemaFinding(err))
			return
		}
		own, _ := valueset.Get(resolved.values, keys)
		values, _ := own.(map[string]any)
		for _, violation := range schema.Check(values) {
			path := slices.Concat(keys, violation.Path)
			f := finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, Message: violation.Message,
				Hint: violation.Hint, Path: valueset.FormatPath(resolved.values, path)}
			source, line := c.Locate(given, path)
			f.File, f.Outside, f.Line = source.Name, source.Outside, line
			findings = append(findings, f)
		}
	})
	return findings
}

func (c *Chart) schemaFinding(err error) finding.Finding {
	file := c.Prefix + chartutil.SchemafileName
	f := finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, File: file,
		Message: strings.TrimPrefix(err.Error(), file+": ")}
	if rest, found := strings.CutPrefix(f.Message, file+":"); found {
		line, message, _ := strings.Cut(rest, ": ")
		f.Line, _ = strconv.Atoi(line)
		f.Message = message
	}
	if external, ok := errors.AsType[*validate.ExternalRefError](err); ok {
		// Helm would fetch it, so the chart may well be right.
		f.Severity = finding.Warning
		f.Message = fmt.Sprintf("the values were not validated: the schema refers to %s, which is never fetched", external.Ref)
		f.Hint = "Copy what it refers to into the schema; Helm then needs no network either."
	}
	return f
}

// Locate returns the file and line that set a path of the merged values or, if none does, the nearest path above.
func (c *Chart) Locate(given valueset.Set, path []string) (source valueset.Source, line int) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if source, line, found := given.Locate(path); found {
			return source, line
		}
		if source, line, found := c.locateDefault(path); found {
			return source, line
		}
	}
	return c.defaultsSource(), 0
}

func (c *Chart) locateDefault(path []string) (source valueset.Source, line int, found bool) {
	if source, line, found = valueset.From(c.defaultsSource()).Locate(path); found || len(path) < 2 {
		return source, line, found
	}
	for _, sub := range c.subcharts {
		if sub.Key == path[0] {
			return sub.locateDefault(path[1:])
		}
	}
	return source, 0, false
}
