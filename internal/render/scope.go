package render

import (
	"errors"
	"path"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// isolate gives tree its own metadata and files, and returns the rest of what Helm's engine takes, also copied.
// Templates can change any of it: sortAlpha sorts .Chart.Keywords in place, and a merge reaches into every type.
func (j *job) isolate(tree *helmchart.Chart) (chartutil.Values, error) {
	copies := copier{}
	var own func(c *helmchart.Chart)
	own = func(c *helmchart.Chart) {
		c.Metadata, c.Files = copyOf(copies, c.Metadata), copyOf(copies, c.Files)
		for _, sub := range c.Dependencies() {
			own(sub)
		}
	}
	own(tree)
	options := chartutil.ReleaseOptions{
		Name: j.ReleaseName, Namespace: j.Namespace, Revision: 1, IsInstall: !j.Upgrade, IsUpgrade: j.Upgrade,
	}
	bare := &helmchart.Chart{Metadata: tree.Metadata}
	top, err := chartutil.ToRenderValuesWithSchemaValidation(bare, nil, options, copyOf(copies, j.capabilities), true)
	if err != nil {
		return nil, err
	}
	top["Values"] = chartutil.Values(copyOf(copies, j.release.Values))
	return top, nil
}

// dots returns the dot of each of the job's templates. As in Helm, a chart's templates share one map. Helm builds
// them, from types that it does not export, for a twin of the release whose only template hands them to us.
func (j *job) dots() ([]chartutil.Values, error) {
	twin := withoutTemplates(j.release.Tree)
	top, err := j.isolate(twin)
	if err != nil {
		return nil, err
	}
	twin.Templates = []*helmchart.File{{Name: "scope", Data: []byte(`{{call ` + ownValue + ` .}}`)}}
	var root map[string]any
	keep := func(dot chartutil.Values) string {
		root = dot
		return ""
	}
	if _, err := renderChart(twin, top, &cluster{own: keep}); err != nil || root == nil {
		return nil, errors.Join(errors.New("the engine gave no scope"), err)
	}
	delete(root, "Template")

	dots := make([]chartutil.Values, len(j.templates))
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
func (t template) about() chartutil.Values {
	steps := strings.SplitAfterN(t.name, "/", 2+2*len(t.keys))
	home := strings.Join(steps[:len(steps)-1], "")
	return chartutil.Values{"Name": t.name, "BasePath": path.Join(home, chartutil.TemplatesDir)}
}
