package chart

import (
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
)

// A Release is a chart as a Helm sees it for one set of values. How Helm 3 and Helm 4 differ in merging ends here:
// whoever validates or renders a Release need not know which of them made it.
type Release struct {
	Chart *Chart
	// Tree holds the subcharts that are switched on, renamed to their aliases. It is as Chart.Tree.
	Tree *helmchart.Chart
	// Values has the defaults merged in, and shares maps with them.
	Values map[string]any
}

// Visit calls f for the chart and each enabled subchart, with its place in Tree and the keys that lead to its values.
func (r *Release) Visit(f func(c *Chart, resolved *helmchart.Chart, keys []string)) {
	r.Chart.visit(r.Tree, nil, f)
}

// Charts yields the chart and each enabled subchart, with the keys that lead to its values.
func (r *Release) Charts(yield func(c *Chart, keys []string) bool) {
	more := true
	r.Visit(func(c *Chart, _ *helmchart.Chart, keys []string) { more = more && yield(c, keys) })
}

func (c *Chart) visit(tree *helmchart.Chart, keys []string, f func(c *Chart, resolved *helmchart.Chart, keys []string)) {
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

// Merge returns the values that templates would see: values over the defaults of the chart and its enabled subcharts.
// The caller owns them.
func (c *Chart) Merge(values map[string]any) (map[string]any, error) {
	resolved, err := c.Resolve(valueset.Of(values))
	if err != nil {
		return nil, err
	}
	return data.Clone(resolved.Values), nil
}

// Resolve switches subcharts on or off, and merges values over the defaults, as the chart's Helm does: see As.
func (c *Chart) Resolve(values valueset.Set) (*Release, error) {
	values = c.engine.Reads(values)
	if err := values.Refusal(); err != nil {
		return nil, err
	}
	if c.engine == Helm4 {
		return c.resolveInHelm4(values.Data)
	}
	return c.resolveInHelm3(values.Data)
}

// resolveInHelm3 merges with Helm 3's own functions. They copy all defaults several times, by reflection, which takes
// longer than rendering. So of the root chart's defaults they get only those that meet another layer, or that they read.
func (c *Chart) resolveInHelm3(values map[string]any) (*Release, error) {
	tree := copyTree(c.helm)
	var aside map[string]any
	if read := keysThatHelmReads(tree); read != nil {
		tree.Values, aside = splitDefaults(tree.Values, values, read)
	}
	merged, err := mergeAsHelm(tree, values)
	if err != nil {
		return nil, err
	}
	putBack(merged, aside)
	return &Release{Chart: c, Tree: tree, Values: merged}, nil
}

// mergeAsHelm changes tree.
func mergeAsHelm(tree *helmchart.Chart, values map[string]any) (map[string]any, error) {
	if err := chartutil.ProcessDependenciesWithMerge(tree, values); err != nil {
		return nil, err
	}
	return chartutil.CoalesceValues(tree, values)
}

// Flatten lists a tree and all the charts below it, each before its subcharts.
func Flatten(tree *helmchart.Chart) []*helmchart.Chart {
	all := []*helmchart.Chart{tree}
	for _, sub := range tree.Dependencies() {
		all = append(all, Flatten(sub)...)
	}
	return all
}

// copyTree returns a chart that Helm may change. It shares the files and the values.
func copyTree(c *helmchart.Chart) *helmchart.Chart {
	metadata := *c.Metadata
	metadata.Dependencies = slices.Clone(metadata.Dependencies)
	for i, dep := range metadata.Dependencies {
		metadata.Dependencies[i] = new(*dep)
	}
	tree := &helmchart.Chart{Metadata: &metadata, Values: c.Values, Templates: c.Templates, Files: c.Files, Schema: c.Schema, Raw: c.Raw}
	for _, sub := range c.Dependencies() {
		tree.AddDependency(copyTree(sub))
	}
	return tree
}

// keysThatHelmReads returns the top-level keys of subcharts and conditions, or nil if import-values may read any.
// It takes those of all levels, because Helm tests a subchart's conditions on the root's values.
func keysThatHelmReads(tree *helmchart.Chart) map[string]bool {
	keys := map[string]bool{chartutil.GlobalKey: true, "tags": true}
	for _, c := range Flatten(tree) {
		if c != tree {
			keys[c.Name()] = true
		}
		for _, dep := range c.Metadata.Dependencies {
			if len(dep.ImportValues) > 0 {
				return nil
			}
			keys[dep.Alias] = true
			for condition := range strings.SplitSeq(strings.TrimSpace(dep.Condition), ",") {
				first, _, _ := strings.Cut(condition, ".")
				keys[first] = true
			}
		}
	}
	return keys
}

// splitDefaults sets aside each default that is not null and has no key in given, other than those that are read.
// A map that given has too is split in turn, and is in both results.
func splitDefaults(defaults, given map[string]any, read map[string]bool) (kept, aside map[string]any) {
	kept, aside = map[string]any{}, map[string]any{}
	for key, value := range defaults {
		over, isGiven := given[key]
		inner, isMap := value.(map[string]any)
		innerOver, _ := over.(map[string]any)
		switch {
		case read[key]:
			kept[key] = value
		case isMap && innerOver != nil:
			kept[key], aside[key] = splitDefaults(inner, innerOver, nil)
		case isGiven || value == nil:
			kept[key] = value
		default:
			aside[key] = value
		}
	}
	return kept, aside
}

func putBack(merged, aside map[string]any) {
	for key, value := range aside {
		if inner, wasSplit := merged[key].(map[string]any); wasSplit {
			putBack(inner, value.(map[string]any))
		} else {
			merged[key] = value
		}
	}
}
