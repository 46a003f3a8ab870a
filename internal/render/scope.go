package render

import (
	"errors"
	"maps"
	"path"
	"reflect"
	"strings"
	"unsafe"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/valueset"
)

// topValues is what Helm's engine takes. Templates can change values, so each render has a copy.
func (j *job) topValues() (chartutil.Values, error) {
	options := chartutil.ReleaseOptions{Name: j.ReleaseName, Namespace: j.Namespace, Revision: 1, IsInstall: !j.Upgrade, IsUpgrade: j.Upgrade}
	top, err := chartutil.ToRenderValuesWithSchemaValidation(&chart.Chart{Metadata: j.tree.Metadata}, nil, options, j.capabilities, true)
	if err != nil {
		return nil, err
	}
	values := valueset.Clone(j.values)
	if len(j.tree.Dependencies()) > 0 {
		shareGlobals(j.tree, j.values, values, map[unsafe.Pointer]map[string]any{})
	}
	top["Values"] = chartutil.Values(values)
	return top, nil
}

// shareGlobals makes those maps in a clone's globals one again that Helm's merge shares between charts,
// so that a parent sees what a subchart sets in them.
func shareGlobals(c *chart.Chart, original, clone map[string]any, first map[unsafe.Pointer]map[string]any) {
	var share func(key string, original, clone map[string]any)
	share = func(key string, original, clone map[string]any) {
		block, isMap := original[key].(map[string]any)
		if !isMap {
			return
		}
		id := reflect.ValueOf(block).UnsafePointer()
		if earlier, met := first[id]; met {
			clone[key] = earlier
			return
		}
		first[id], _ = clone[key].(map[string]any)
		for inner := range block {
			share(inner, block, first[id])
		}
	}
	share(chartutil.GlobalKey, original, clone)
	for _, sub := range c.Dependencies() {
		subOriginal, _ := original[sub.Name()].(map[string]any)
		subClone, _ := clone[sub.Name()].(map[string]any)
		shareGlobals(sub, subOriginal, subClone, first)
	}
}

// A scopeKey is all that .Chart and .Files depend on.
type scopeKey struct {
	charts                            string
	pinVersion, pinAppVersion, random bool
}

// scope returns the dot of the root chart's templates.
func (r *Renderer) scope(j *job) (map[string]any, error) {
	top, err := j.topValues()
	if err != nil {
		return nil, err
	}
	key := scopeKey{j.charts, j.PinVersion, j.PinAppVersion, j.Random}
	model, found := r.scopes.Load(key)
	if !found {
		if model, err = helmScope(j.tree); err != nil {
			return nil, err
		}
		r.scopes.Store(key, model)
	}
	return fillScope(model.(map[string]any), top, top["Values"]), nil
}

// helmScope returns a scope without values. Helm builds it, from types that it does not export,
// for a twin of the release whose only template hands it to us.
func helmScope(tree *chart.Chart) (map[string]any, error) {
	twin := withoutTemplates(tree)
	twin.Templates = []*chart.File{{Name: "scope", Data: []byte(`{{call ` + ownValue + ` .}}`)}}
	var scope map[string]any
	keep := func(dot chartutil.Values) string {
		scope = dot
		return ""
	}
	if _, err := renderChart(twin, chartutil.Values{}, &cluster{own: keep}); err != nil || scope == nil {
		return nil, errors.Join(errors.New("the engine gave no scope"), err)
	}
	delete(scope, "Template")
	return scope, nil
}

func withoutTemplates(c *chart.Chart) *chart.Chart {
	twin := &chart.Chart{Metadata: c.Metadata, Files: c.Files}
	for _, sub := range c.Dependencies() {
		twin.AddDependency(withoutTemplates(sub))
	}
	return twin
}

// fillScope returns a copy of a scope from helmScope with the release and the values of one render.
func fillScope(model map[string]any, top chartutil.Values, values any) map[string]any {
	scope, subcharts := maps.Clone(model), map[string]any{}
	scope["Release"], scope["Capabilities"], scope["Values"], scope["Subcharts"] = top["Release"], top["Capabilities"], values, subcharts
	for name, sub := range model["Subcharts"].(map[string]any) {
		own, err := chartutil.Values(scope).Table("Values." + name)
		if err != nil {
			own = chartutil.Values{}
		}
		subcharts[name] = fillScope(sub.(map[string]any), top, own)
	}
	return scope
}

// scopeOf returns the dot of a template's chart. As in Helm, a chart's templates share one map.
func scopeOf(root map[string]any, t template) map[string]any {
	scope := root
	for _, key := range t.keys {
		subcharts, _ := scope["Subcharts"].(map[string]any)
		if sub, found := subcharts[key].(map[string]any); found {
			scope = sub
		}
	}
	return scope
}

// scopeFor returns the dot of a template that is about to be rendered.
func scopeFor(root map[string]any, t template) chartutil.Values {
	scope := scopeOf(root, t)
	steps := strings.SplitAfterN(t.name, "/", 2+2*len(t.keys))
	scope["Template"] = chartutil.Values{"Name": t.name, "BasePath": path.Join(strings.Join(steps[:len(steps)-1], ""), chartutil.TemplatesDir)}
	return scope
}

// fixedParts returns for each chart the parts of its scope that templates can replace, but not change.
func fixedParts(root map[string]any, templates []template) map[*Chart]map[string]any {
	fixed := map[*Chart]map[string]any{}
	for _, t := range templates {
		if fixed[t.chart] == nil {
			scope := scopeOf(root, t)
			fixed[t.chart] = map[string]any{"Chart": scope["Chart"], "Files": scope["Files"], "Capabilities": scope["Capabilities"]}
		}
	}
	return fixed
}
