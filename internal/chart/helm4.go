package chart

import (
	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v4/pkg/chart/common"
	coalesce4 "helm.sh/helm/v4/pkg/chart/common/util"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil4 "helm.sh/helm/v4/pkg/chart/v2/util"
)

// resolveInHelm4 merges with Helm 4's own functions. They get all defaults, because they take the nulls out of them.
func (c *Chart) resolveInHelm4(values map[string]any) (*Release, error) {
	for _, one := range c.All() {
		if one.unreadable != nil {
			return nil, one.unreadable
		}
	}
	tree := ForHelm4(c.helm)
	// Only metadata and values bear on the merge, so Raw can stand for the chart that each one came from.
	originals := map[*common.File]*helmchart.Chart{}
	mark(tree, c.helm, originals)
	if err := chartutil4.ProcessDependencies(tree, values); err != nil {
		return nil, err
	}
	merged, err := coalesce4.CoalesceValues(tree, values)
	if err != nil {
		return nil, err
	}
	return &Release{Chart: c, Tree: fromHelm4(tree, originals), Values: merged}, nil
}

func mark(tree *chart4.Chart, original *helmchart.Chart, originals map[*common.File]*helmchart.Chart) {
	tree.Raw = []*common.File{{}}
	originals[tree.Raw[0]] = original
	for i, sub := range tree.Dependencies() {
		mark(sub, original.Dependencies()[i], originals)
	}
}

// fromHelm4 returns the marked tree that Helm 4 has resolved, with the very files of the originals.
func fromHelm4(resolved *chart4.Chart, originals map[*common.File]*helmchart.Chart) *helmchart.Chart {
	original := originals[resolved.Raw[0]]
	metadata := *original.Metadata
	metadata.Name, metadata.Dependencies = resolved.Name(), nil
	for _, dep := range resolved.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(helmchart.Dependency(*dep)))
	}
	tree := &helmchart.Chart{Metadata: &metadata, Values: resolved.Values,
		Templates: original.Templates, Files: original.Files, Schema: original.Schema, Raw: original.Raw}
	for _, sub := range resolved.Dependencies() {
		tree.AddDependency(fromHelm4(sub, originals))
	}
	return tree
}

// ForHelm4 returns a tree in Helm 4's types. Helm may change its metadata and structure; the rest is shared.
func ForHelm4(c *helmchart.Chart) *chart4.Chart {
	m := c.Metadata
	metadata := &chart4.Metadata{Name: m.Name, Home: m.Home, Sources: m.Sources, Version: m.Version,
		Description: m.Description, Keywords: m.Keywords, Icon: m.Icon, APIVersion: m.APIVersion, Condition: m.Condition,
		Tags: m.Tags, AppVersion: m.AppVersion, Deprecated: m.Deprecated, Annotations: m.Annotations,
		KubeVersion: m.KubeVersion, Type: m.Type}
	for _, maintainer := range m.Maintainers {
		metadata.Maintainers = append(metadata.Maintainers, new(chart4.Maintainer(*maintainer)))
	}
	// Helm skips a step for a nil list that it takes for an empty one.
	if m.Dependencies != nil {
		metadata.Dependencies = []*chart4.Dependency{}
	}
	for _, dep := range m.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(chart4.Dependency(*dep)))
	}
	tree := &chart4.Chart{Metadata: metadata, Values: c.Values,
		Templates: filesForHelm4(c.Templates), Files: filesForHelm4(c.Files)}
	for _, sub := range c.Dependencies() {
		tree.AddDependency(ForHelm4(sub))
	}
	return tree
}

func filesForHelm4(files []*File) []*common.File {
	converted := make([]*common.File, len(files))
	for i, file := range files {
		converted[i] = &common.File{Name: file.Name, Data: file.Data}
	}
	return converted
}
