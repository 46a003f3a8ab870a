package render

import (
	"errors"
	"path"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
)

// isolate gives tree its own metadata and files, and returns the rest of what Helm's engine takes, also copied.
// Templates can change any of it: sortAlpha sorts .Chart.Keywords in place, and a merge reaches into every type.
func (j *Job) isolate(tree *helmchart.Chart, copies *copier) map[string]any {
	for _, c := range chart.Flatten(tree) {
		c.Metadata, c.Files = copyOf(copies, c.Metadata), copyOf(copies, c.Files)
	}
	scope := copyOf(copies, j.scope)
	scope["Values"] = j.renderer.engine.Dict(copyOf(copies, j.Release.Values))
	if j.Later {
		scope["Release"].(map[string]any)["Revision"] = 2
	}
	return scope
}

// dots returns the dot of each of the job's templates. As in Helm, a chart's templates share one map. Helm builds
// them, from types that it does not export, for a twin of the release whose only template hands them to us.
func (j *Job) dots(copies *copier) ([]map[string]any, error) {
	twin := withoutTemplates(j.Release.Tree)
	scope := j.isolate(twin, copies)
	twin.Templates = []*helmchart.File{{Name: "scope", Data: []byte(`{{call ` + ownValue + ` .}}`)}}
	var root map[string]any
	keep := func(dot map[string]any) string {
		root = dot
		return ""
	}
	gateway := &cluster{own: keep}
	if _, err := j.renderer.engine.Render(twin, scope, gateway.lookup); err != nil || root == nil {
		return nil, errors.Join(errors.New("the engine gave no scope"), err)
	}
	delete(root, "Template")

	dots := make([]map[string]any, len(j.templates))
	for i, t := range j.templates {
		dots[i] = root
		for _, key := range t.keys {
			dots[i] = dots[i]["Subcharts"].(map[string]any)[key].(map[string]any)
		}
	}
	return dots, nil
}

func withoutTemplates(c *helmchart.Chart) *helmchart.Chart {
	twin := &helmchart.Chart{Metadata: c.Metadata, Files: c.Files}
	for _, sub := range c.Dependencies() {
		twin.AddDependency(withoutTemplates(sub))
	}
	return twin
}

// about returns what the template finds under .Template.
func (t template) about() map[string]any {
	steps := strings.SplitAfterN(t.name, "/", 2+2*len(t.keys))
	home := strings.Join(steps[:len(steps)-1], "")
	return map[string]any{"Name": t.name, "BasePath": path.Join(home, chartutil.TemplatesDir)}
}
