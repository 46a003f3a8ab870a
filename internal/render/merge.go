package render

import (
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/valueset"
)

// A release is a chart as Helm sees it for one set of values: subcharts are switched on or off and renamed to
// their aliases, and defaults are merged in. Its values share maps with the chart's defaults.
type release struct {
	tree   *chart.Chart
	values map[string]any
}

// Merge returns the values that templates would see: values over the defaults of the chart and its enabled subcharts.
// The caller owns them.
func (c *Chart) Merge(values map[string]any) (map[string]any, error) {
	resolved, err := c.resolve(values)
	if err != nil {
		return nil, err
	}
	return valueset.Clone(resolved.values), nil
}

// resolve merges with Helm's own functions. They copy all defaults several times, by reflection, which can take
// longer than rendering. So the entries that they would only pass along are set aside while they work.
func (c *Chart) resolve(values map[string]any) (release, error) {
	tree := copyTree(c.helm)
	aside := shelf{shared: map[string]bool{chartutil.GlobalKey: true, "tags": true}}
	if !c.importsValues() {
		aside.shareSubchartKeys(tree)
		aside.takeFrom(tree, []map[string]any{values})
	}
	merged, err := mergeAsHelm(tree, values)
	if err != nil {
		return release{}, err
	}
	aside.putBack(merged)
	return release{tree: tree, values: merged}, nil
}

// mergeAsHelm changes tree.
func mergeAsHelm(tree *chart.Chart, values map[string]any) (map[string]any, error) {
	if err := chartutil.ProcessDependenciesWithMerge(tree, values); err != nil {
		return nil, err
	}
	return chartutil.CoalesceValues(tree, values)
}

// copyTree returns a chart that Helm may change. It shares the files and the values.
func copyTree(c *chart.Chart) *chart.Chart {
	metadata := *c.Metadata
	metadata.Dependencies = slices.Clone(metadata.Dependencies)
	for i, dep := range metadata.Dependencies {
		metadata.Dependencies[i] = new(*dep)
	}
	tree := &chart.Chart{Metadata: &metadata, Values: c.Values, Templates: c.Templates, Files: c.Files, Schema: c.Schema, Raw: c.Raw}
	for _, sub := range c.Dependencies() {
		tree.AddDependency(copyTree(sub))
	}
	return tree
}

func (c *Chart) importsValues() bool {
	return slices.ContainsFunc(c.helm.Metadata.Dependencies, func(dep *chart.Dependency) bool { return len(dep.ImportValues) > 0 }) ||
		slices.ContainsFunc(c.subcharts, (*Chart).importsValues)
}

// A shelf holds the entries that were taken out of maps of defaults. Each such map holds a ticket for them.
type shelf struct {
	blocks []block
	// shared holds the top-level keys that Helm merges between charts. They stay.
	shared map[string]bool
}

// A block is a map of defaults, and the part of it that Helm is given.
type block struct{ all, kept map[string]any }

type ticket int

const ticketKey = "\x00ticket"

// shareSubchartKeys takes the keys of all levels, because Helm tests a subchart's conditions on the root's values.
func (s *shelf) shareSubchartKeys(c *chart.Chart) {
	for _, dep := range c.Metadata.Dependencies {
		s.shared[dep.Alias] = true
	}
	for _, sub := range c.Dependencies() {
		s.shared[sub.Name()] = true
		s.shareSubchartKeys(sub)
	}
}

// takeFrom sets aside each entry in the defaults of c and its subcharts that none of the other layers has a key for.
func (s *shelf) takeFrom(c *chart.Chart, others []map[string]any) {
	// Helm reads the conditions, so they count as a layer.
	for _, dep := range c.Metadata.Dependencies {
		for condition := range strings.SplitSeq(dep.Condition, ",") {
			var layer map[string]any
			for _, key := range slices.Backward(strings.Split(strings.TrimSpace(condition), ".")) {
				layer = map[string]any{key: layer}
			}
			others = append(slices.Clip(others), layer)
		}
	}
	for _, sub := range c.Dependencies() {
		keys := []string{sub.Name()}
		for _, dep := range c.Metadata.Dependencies {
			if dep.Name == sub.Name() && dep.Alias != "" {
				keys = append(keys, dep.Alias)
			}
		}
		var above []map[string]any
		for _, key := range keys {
			below, _ := layersAt(append(slices.Clip(others), c.Values), key)
			above = append(above, below...)
		}
		s.takeFrom(sub, above)
	}
	if c.Values != nil {
		c.Values = s.take(c.Values, others, s.shared)
	}
}

func (s *shelf) take(defaults map[string]any, others []map[string]any, shared map[string]bool) map[string]any {
	kept := map[string]any{ticketKey: ticket(len(s.blocks))}
	s.blocks = append(s.blocks, block{defaults, kept})
	for key, value := range defaults {
		below, named := layersAt(others, key)
		// Helm may drop a null even though no other layer names it.
		if inner, isMap := value.(map[string]any); isMap && named && !shared[key] {
			kept[key] = s.take(inner, below, nil)
		} else if named || shared[key] || value == nil {
			kept[key] = value
		}
	}
	return kept
}

// layersAt returns the maps that layers hold under a key, and whether any of them has the key at all.
func layersAt(layers []map[string]any, key string) (below []map[string]any, named bool) {
	for _, layer := range layers {
		value, has := layer[key]
		if inner, isMap := value.(map[string]any); isMap {
			below = append(below, inner)
		}
		named = named || has
	}
	return below, named
}

func (s *shelf) putBack(values map[string]any) {
	for _, value := range values {
		if inner, isMap := value.(map[string]any); isMap {
			s.putBack(inner)
		}
	}
	if t, found := values[ticketKey].(ticket); found {
		delete(values, ticketKey)
		for key, value := range s.blocks[t].all {
			if _, wasKept := s.blocks[t].kept[key]; !wasKept {
				values[key] = value
			}
		}
	}
}
