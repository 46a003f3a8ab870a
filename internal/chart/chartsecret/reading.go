package chartsecret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

var (
	secretKind = regexp.MustCompile(`\bkind["']?\s*:\s*["']?Secret(?:List)?\b`)
	valueName  = regexp.MustCompile(`\.Values((?:\.\w+)+)`)
	// quotedPath matches how helpers are told which value to look up, as in "auth.password".
	quotedPath = regexp.MustCompile(`"(\w+(?:\.\w+)+)"`)
)

// InDocument reports whether a document holds a Secret or, if it does not parse, seems to.
func InDocument(d *manifest.Document) bool {
	if d == nil || d.Err != nil {
		return d != nil && secretKind.MatchString(d.Text)
	}
	return slices.ContainsFunc(d.Objects, func(o *manifest.Object) bool { return o.Kind == "Secret" })
}

// A reading is what a chart's templates say of its Secrets, whichever branches a release takes.
type reading struct {
	analysis *usage.Analysis
	// writers are the templates that write a Secret.
	writers map[string]bool
	// named are the keys of values that those templates name where the analysis cannot follow.
	named [][]string
}

func read(chart *chart.Chart) *reading {
	r := &reading{analysis: usage.Analyze(chart), writers: map[string]bool{}}
	for _, c := range chart.All() {
		r.scan(c)
	}
	for v := range r.analysis.Values.All() {
		for _, use := range v.Uses {
			if use.Landing != nil && use.Landing.Kind == "Secret" {
				r.writers[use.Template] = true
			}
		}
	}
	return r
}

func (r *reading) scan(c *chart.Chart) {
	for _, file := range c.Templates() {
		if !secretKind.Match(file.Data) {
			continue
		}
		r.writers[c.Prefix+file.Name] = true
		r.named = append(r.named, namedBy(quotedPath, string(file.Data), c.Keys)...)
		if len(r.analysis.Unparsed) > 0 {
			r.named = append(r.named, namedBy(valueName, string(file.Data), c.Keys)...)
		}
	}
}

// namedBy returns the keys of the values that a text names, for the chart whose values lie under scope.
func namedBy(pattern *regexp.Regexp, text string, scope []string) [][]string {
	var named [][]string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		keys := strings.Split(strings.TrimPrefix(match[1], "."), ".")
		if keys[0] != "global" {
			keys = slices.Concat(scope, keys)
		}
		named = append(named, keys)
	}
	return named
}

// secretPaths returns the paths of the given and default values that can land in a Secret.
func (r *reading) secretPaths(given map[string]any) map[string]bool {
	defaults, _ := r.analysis.Values.Default.(map[string]any)
	values := data.Merge(defaults, given)
	paths := map[string]bool{}
	var mark func(value any, path data.Path, scope []string)
	markNamed := func(named [][]string, scope []string) {
		for _, keys := range named {
			if value, found := data.Get(values, keys...); found {
				mark(value, data.PathIn(values, keys...), scope)
			}
		}
	}
	mark = func(value any, path data.Path, scope []string) {
		eachLeaf(value, path, func(path data.Path, leaf any) {
			// A value for tpl brings in those that it names.
			if text, _ := leaf.(string); !paths[path.String()] {
				paths[path.String()] = true
				markNamed(namedBy(valueName, text, scope), scope)
			}
		})
	}
	var walk func(value any, path data.Path, scope []string, places []*usage.Value)
	walk = func(value any, path data.Path, scope []string, places []*usage.Value) {
		if text, _ := value.(string); slices.ContainsFunc(places, r.reachesSecret) || secretKind.MatchString(text) {
			mark(value, path, scope)
			return
		}
		// Many charts take whole objects as values.
		object, _ := value.(map[string]any)
		for step, child := range data.Children(value) {
			key, path := step.Name, path.With(step)
			if object["kind"] == "Secret" && (key == "data" || key == "stringData") {
				mark(child, path, scope)
			}
			inner, childScope := r.beneath(places, step), scope
			if slices.ContainsFunc(inner, func(v *usage.Value) bool { return v.Subchart }) {
				childScope = append(slices.Clip(scope), key)
			}
			walk(child, path, childScope, inner)
		}
	}
	walk(values, nil, nil, []*usage.Value{r.analysis.Values})
	markNamed(r.named, nil)
	return paths
}

// beneath returns the places of the analysis that stand for a key, or an item, of what is at the given ones.
func (r *reading) beneath(places []*usage.Value, step data.Step) []*usage.Value {
	key := step.Name
	if step.Kind == data.Item {
		key = ""
	}
	var inner []*usage.Value
	for _, v := range places {
		if inner = append(inner, v.Fields[key], v.Elem); v.Subchart && key == "global" {
			inner = append(inner, r.analysis.Values.Fields["global"])
		}
	}
	return slices.DeleteFunc(inner, func(v *usage.Value) bool { return v == nil })
}

func (r *reading) reachesSecret(v *usage.Value) bool {
	return slices.ContainsFunc(v.Uses, func(use usage.Use) bool {
		l := use.Landing
		switch {
		case !use.PassesOn() || !r.writers[use.Template]:
			return false
		case l == nil:
			// Losing sight of all the values says nothing of any one.
			return v.Parent != nil && !v.Subchart
		}
		return (l.Kind == "Secret" || l.Kind == "" || l.Varies) && (len(l.Path) == 0 || !isAboutObject(l.Path[0].Name))
	})
}
