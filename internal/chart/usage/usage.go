// Package usage works out, without rendering, how a chart's templates use its
// values: which keys they read, under which conditions, and in which field of
// which Kubernetes object each one lands.
//
// It runs the templates on descriptions of data in place of data, and takes
// every branch. It follows with, range, variables, the arguments of include
// and template, dicts and lists, and tpl of a default or of a chart's file. It
// then reads the YAML structure of the text around each printed value.
//
// The result errs in one direction: a value that the analysis cannot follow is
// marked [Lost], so that [Value.Reads] never denies a read that can happen.
// The one exception is a template that a user writes into a value for tpl.
// Guards and landings are a good guess, not a proof: after an if whose arms
// leave the YAML at different depths, the first arm is believed.
package usage

import (
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data"
)

// An Analysis is how one chart, with its subcharts, uses its values. It does
// not change once made, so it is safe for concurrent use.
type Analysis struct {
	// Values is the top of the root chart's values.
	Values *Value
	// Branches are the arms that some render may reach, as they were first met.
	Branches []*Branch
	Refusals []Refusal
	// Unparsed lists the templates with a syntax error. All values are then Lost.
	Unparsed []error
}

// Analyze analyses a chart with all its subcharts, enabled or not.
func Analyze(chart *chart.Chart) *Analysis { return analyze(chart, true) }

// Reads is Analyze without landings, which take half of its time.
func Reads(chart *chart.Chart) *Analysis { return analyze(chart, false) }

func analyze(chart *chart.Chart, lands bool) *Analysis {
	a := &Analysis{Values: &Value{Default: defaults(chart), Declared: true}}
	e := &evaluator{analysis: a, lands: lands, defined: map[string]*definition{}, branches: map[branchKey]*Branch{}}
	root := e.load(chart, chart.Name(), a.Values, nil)
	e.render(root)
	if len(a.Unparsed) > 0 {
		e.record(a.Values, Use{How: Lost})
	}
	return a
}

// Names reports whether a template names the value at a path, in which "[]" leads to a list's items.
func (a *Analysis) Names(path []string) bool {
	v := a.Values
	for _, step := range path {
		if step == itemStep {
			v = v.Elem
		} else {
			v = v.Fields[step]
		}
		if v == nil {
			return false
		}
	}
	return true
}

// A scope is a chart in its place among its parent's values.
type scope struct {
	chart     *chart.Chart
	name      string // the alias, if there is one
	helmPath  string // as in "app/charts/db"
	values    *Value
	enabled   *Cond
	subcharts []*scope
	rendered  []string // Helm's names of the templates that give output
}

// A definition is a template that can be run: a file, or a define in one.
type definition struct {
	tree   *parse.Tree
	file   string
	source string
	lines  []int // the offset at which each line starts
	// inline marks a template that is given to tpl, whose branches no probe sees.
	inline bool
	call   Position // where it is run, if it has no file
}

func (d *definition) position(node parse.Node) Position {
	if d.file == "" {
		return d.call
	}
	offset := int(node.Position())
	line, _ := slices.BinarySearch(d.lines, offset+1)
	return Position{File: d.file, Line: line, Offset: offset}
}

// parseTemplate adds a file and its defines to defined, and returns the file's own definition.
func parseTemplate(name, file, source string, defined map[string]*definition) (*definition, error) {
	top, trees := parse.New(name), map[string]*parse.Tree{}
	top.Mode = parse.SkipFuncCheck
	if _, err := top.Parse(source, "", "", trees); err != nil {
		return nil, err
	}
	lines := []int{0}
	for i := range len(source) {
		if source[i] == '\n' {
			lines = append(lines, i+1)
		}
	}
	for treeName, tree := range trees {
		if defined[treeName] == nil || !parse.IsEmptyTree(tree.Root) {
			defined[treeName] = &definition{tree: tree, file: file, source: source, lines: lines}
		}
	}
	return defined[name], nil
}

// load parses a chart after its subcharts, and each one's files in reverse
// order, so that of two defines with one name the same one wins as in Helm.
func (e *evaluator) load(c *chart.Chart, helmPath string, values *Value, enabled *Cond) *scope {
	s := &scope{chart: c, name: path.Base(helmPath), helmPath: helmPath, values: values, enabled: enabled}
	for _, sub := range slices.Backward(c.Subcharts()) {
		subValues := values.field(sub.Key)
		subValues.Subchart = true
		s.subcharts = append(s.subcharts, e.load(sub, helmPath+"/charts/"+sub.Key, subValues, and(enabled, e.dependOn(s, sub.Key))))
	}
	for _, dep := range c.Dependencies() {
		if missing := values.field(dep.Key()); !missing.Subchart {
			missing.Subchart = true
			e.dependOn(s, dep.Key())
			e.record(missing, Use{How: Lost})
			e.record(e.analysis.Values.field("global"), Use{How: Lost})
		}
	}
	for _, file := range slices.Backward(c.Templates()) {
		name := helmPath + "/" + file.Name
		if _, err := parseTemplate(name, c.Prefix+file.Name, string(file.Data), e.defined); err != nil {
			e.analysis.Unparsed = append(e.analysis.Unparsed, err)
		} else if !chart.IsHelper(file.Name) && !c.IsLibrary() {
			s.rendered = append(s.rendered, name)
		}
	}
	slices.Reverse(s.subcharts)
	slices.Reverse(s.rendered)
	return s
}

// dependOn notes the values that Chart.yaml reads for a subchart, and returns the condition that enables it.
func (e *evaluator) dependOn(s *scope, key string) (enabled *Cond) {
	e.at, e.template = Position{File: s.chart.Prefix + "Chart.yaml", Line: 1}, ""
	valueAt := func(top *Value, keys ...string) *Value {
		for _, key := range keys {
			top = top.field(key)
		}
		return top
	}
	for _, dep := range s.chart.Dependencies() {
		if dep.Key() != key {
			continue
		}
		var switches []*Value
		for _, condition := range dep.Conditions {
			switches = append(switches, valueAt(s.values, strings.Split(condition, ".")...))
		}
		for _, tag := range dep.Tags {
			switches = append(switches, valueAt(e.analysis.Values, "tags", tag))
		}
		// The first switch that is set decides; with none, the subchart is on.
		for _, v := range slices.Backward(switches) {
			e.record(v, Use{How: Tested, Wants: data.Boolean})
			if enabled = or(truthy(v), and(not(&Cond{Op: Present, Value: v}), enabled)); data.ShapeOf(v.Default) == data.Boolean {
				enabled = truthy(v)
			}
		}
		for _, imported := range dep.Imports {
			e.record(valueAt(s.values.field(key), strings.Split(imported.Child, ".")...), Use{How: Lost, Func: "import-values"})
		}
	}
	return enabled
}

func (e *evaluator) render(s *scope) {
	for _, name := range s.rendered {
		d := e.defined[name]
		if d == nil {
			continue
		}
		e.template, e.guard, e.steps = d.file, s.enabled, 0
		e.at = Position{File: d.file, Line: 1}
		out := e.run(d, s.context(name))
		switch {
		case e.steps > maxSteps || out.size(maxSteps) > maxSteps:
			e.record(e.analysis.Values, Use{How: Lost})
		case strings.HasSuffix(name, "NOTES.txt"):
			e.discard(out)
		default:
			e.land(out)
		}
	}
	for _, sub := range s.subcharts {
		e.render(sub)
	}
}

// defaults returns a chart's values laid over its subcharts', with their globals at the top.
func defaults(chart *chart.Chart) map[string]any {
	below := map[string]any{}
	for _, sub := range chart.Subcharts() {
		values := defaults(sub)
		if global, ok := values["global"]; ok {
			below = data.Merge(below, map[string]any{"global": global})
		}
		below[sub.Key] = values
	}
	merged := data.Merge(below, chart.Defaults())
	for _, dep := range chart.Dependencies() {
		for _, imported := range dep.Imports {
			merged = data.Merge(importedValues(merged[dep.Key()], imported), merged)
		}
	}
	return merged
}

func importedValues(from any, imported chart.Import) map[string]any {
	values := data.At[map[string]any](from, strings.Split(imported.Child, ".")...)
	if imported.Parent != "." && values != nil {
		for _, key := range slices.Backward(strings.Split(imported.Parent, ".")) {
			values = map[string]any{key: values}
		}
	}
	return values
}
