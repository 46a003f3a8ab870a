package chart

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
)

// WithSchema returns the chart as it would be with another values.schema.json.
func (c *Chart) WithSchema(schema []byte) *Chart {
	tree := c.As(Helm3).Tree()
	tree.Schema = schema
	return newChart(tree, c.Path, c.Dir).As(c.engine)
}

// Validate merges values as Helm does, and returns all that the schemas of the chart and its subcharts refuse,
// each at the line that set the value. It also reports pitfalls in the files.
func (c *Chart) Validate(values valueset.Set) []finding.Finding {
	findings := c.Pitfalls(values, true)
	resolved, err := c.Resolve(values)
	if err != nil {
		return append(findings, MergeFinding(values, err))
	}
	return append(findings, resolved.Validate(values)...)
}

// Pitfalls reports the places where a values.yaml or the files of values lose data.
// IsCertain is false where the user's own Helm reads them, which may be another than the chart's.
func (c *Chart) Pitfalls(values valueset.Set, isCertain bool) []finding.Finding {
	ofDefaults := valueset.From(c.defaultsSource()).Pitfalls(isCertain)
	if c.Dir == "" {
		// Whoever tests a published chart cannot change it.
		for i := range ofDefaults {
			ofDefaults[i].Severity = finding.Warning
		}
	}
	return slices.Concat(ofDefaults, c.subchartPitfalls(isCertain), c.engine.Reads(values).Pitfalls(isCertain))
}

// subchartPitfalls leaves out the subcharts that are only there as archives, which their user cannot mend.
func (c *Chart) subchartPitfalls(isCertain bool) []finding.Finding {
	var findings []finding.Finding
	seen := map[string]bool{}
	for _, sub := range c.All()[1:] {
		folder, isEditable := c.editable[subchartID{sub.Prefix, sub.Version()}]
		if !isEditable || seen[folder] {
			continue
		}
		seen[folder] = true
		source := sub.defaultsSource()
		source.Name = folder + "/" + chartutil.ValuesfileName
		findings = append(findings, valueset.From(source).Pitfalls(isCertain)...)
	}
	return findings
}

func (c *Chart) defaultsSource() valueset.Source {
	return valueset.Source{Name: c.ValuesFile().Name, File: c.ValuesFile(), Data: c.Defaults()}
}

// MergeFinding reports the error with which merging the values failed.
func MergeFinding(values valueset.Set, err error) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, Message: err.Error()}
	if unread, ok := errors.AsType[*yamlfile.Error](err); ok {
		f.File, f.Line, f.Message, f.Hint = unread.File, unread.Line, unread.Message, unread.Hint
		f.Outside = slices.ContainsFunc(values.Layers(), func(s valueset.Source) bool { return s.Name == f.File })
	}
	if rest, found := strings.CutPrefix(err.Error(), "type mismatch on "); found {
		key, _, _ := strings.Cut(rest, ":")
		f.Path = data.PathOf(key)
		f.Message = "the values of a subchart must be a map"
		f.Hint = "To switch a subchart off, set the key that its condition in Chart.yaml names."
		if source, line, found := values.Locate([]string{key}); found {
			f.File, f.Outside, f.Line = source.Name, source.Outside, line
		}
	}
	return f
}

func (c *Chart) compileSchema() (*jsonschema.Schema, error) {
	// A subchart's schema may refer to that of a library beside it, so the whole tree is offered, the nearest first.
	return jsonschema.CompilePartly(c.Prefix+chartutil.SchemafileName, c.helm.Schema, append(schemasIn(c.helm), schemasIn(c.helm.Root())...))
}

func schemasIn(c *helmchart.Chart) [][]byte {
	var schemas [][]byte
	for _, sub := range Flatten(c)[1:] {
		if sub.Schema != nil {
			schemas = append(schemas, sub.Schema)
		}
	}
	return schemas
}

// CompiledSchema returns the chart's own schema, or nil if it has none. Errors start with the file's name.
func (c *Chart) CompiledSchema() (*jsonschema.Schema, error) {
	if c.helm.Schema == nil {
		return nil, nil
	}
	return c.schema()
}

// BrokenSchemas reports each schema of the chart and its subcharts that Helm cannot compile.
func (c *Chart) BrokenSchemas() []finding.Finding {
	var findings []finding.Finding
	for _, one := range c.All() {
		if _, err := one.CompiledSchema(); err != nil {
			f := one.schemaFinding(err)
			f.Hint = "Helm refuses every release that has this chart, whatever the values."
			findings = append(findings, f)
		}
	}
	return findings
}

// CheckSchema fails if the chart has a schema with which Helm refuses every release.
func (c *Chart) CheckSchema() error {
	if _, err := c.CompiledSchema(); err != nil {
		return fmt.Errorf("%s%c%w", filepath.Clean(c.Path), filepath.Separator, err)
	}
	return nil
}

// Validate returns all that the schemas of the enabled charts refuse, each at the line of given that set the value.
func (r *Release) Validate(given valueset.Set) []finding.Finding {
	var findings []finding.Finding
	r.Visit(func(sub *Chart, _ *helmchart.Chart, keys []string) {
		for _, f := range r.ValidateOne(sub, keys, given) {
			// A subchart with two aliases has its gaps twice.
			if f.Check != finding.SchemaGap || !slices.ContainsFunc(findings, func(other finding.Finding) bool { return other.String() == f.String() }) {
				findings = append(findings, f)
			}
		}
	})
	return findings
}

// ValidateOne applies the schema of one chart of the release, whose values lie under keys.
func (r *Release) ValidateOne(sub *Chart, keys []string, given valueset.Set) []finding.Finding {
	if sub.helm.Schema == nil {
		return nil
	}
	schema, err := sub.schema()
	if err != nil {
		return []finding.Finding{sub.schemaFinding(err)}
	}
	var findings []finding.Finding
	for _, gap := range schema.Gaps() {
		findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.SchemaGap, File: sub.Prefix + chartutil.SchemafileName,
			Message: fmt.Sprintf("the schema refers to %s, which is never fetched, so this was not validated: %s", gap.Address, strings.Join(gap.Parts, ", ")),
			Hint:    "Copy what it refers to into the schema; Helm then needs no network either."})
	}
	values := data.At[map[string]any](r.Values, keys...)
	for _, violation := range schema.Check(values) {
		path := slices.Concat(keys, violation.Path)
		f := finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, Message: violation.Message,
			Hint: violation.Hint, Path: data.PathIn(r.Values, path...)}
		source, line := r.Chart.Locate(given, path)
		f.File, f.Outside, f.Line = source.Name, source.Outside, line
		findings = append(findings, f)
	}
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
	return f
}

// Locate returns the file and line that set a path of the merged values or, if none does, the nearest path above.
func (c *Chart) Locate(given valueset.Set, path []string) (source valueset.Source, line int) {
	given = c.engine.Reads(given)
	for ; len(path) > 0; path = path[:len(path)-1] {
		if source, line, found := given.Locate(path); found {
			return source, line
		}
		if source, line, found := c.locateDefault(path); found && !replacesList(given, path) {
			return source, line
		}
	}
	return c.defaultsSource(), 0
}

// replacesList reports whether the given values have a list above path, which hides all of the default's.
func replacesList(given valueset.Set, path []string) bool {
	for depth := range path {
		if value, _ := data.Get(given.Data, path[:depth]...); data.ShapeOf(value) == data.Array {
			return true
		}
	}
	return false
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
