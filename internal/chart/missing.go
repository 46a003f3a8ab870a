package chart

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// A Missing is a dependency that charts/ lacks, and that no file:// folder stands in for.
type Missing struct {
	// Dir is the folder of the chart that declares it: the loaded one's, or that of a file:// dependency.
	Dir              string
	Name, Repository string
	// Version is the one in the lock file, if that still fits what is declared. Otherwise it may be a range.
	Version string
}

// Fits reports whether a chart is the one that is missing.
func (m Missing) Fits(c *Chart) bool {
	return satisfies(c.helm, &helmchart.Dependency{Name: m.Name, Version: m.Version})
}

// Missing lists what there is to fetch for a chart that was loaded from a folder.
func (c *Chart) Missing() []Missing { return c.missing }

// CheckDependencies fails if Chart.yaml declares a dependency that is not there. Helm refuses to render such a chart.
func (c *Chart) CheckDependencies() error {
	var names []string
	for _, dep := range missingDependencies(c.helm) {
		names = append(names, dep.Name)
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("%s: dependency %s is missing from charts/%s",
		filepath.Join(c.Path, chartutil.ChartfileName), strings.Join(slices.Compact(names), ", "), c.HowToFetch())
}

// HowToFetch ends a sentence about a missing dependency with the remedy, if there is one.
func (c *Chart) HowToFetch() string {
	switch {
	case c.Dir == "":
		return ""
	case !slices.ContainsFunc(c.missing, func(m Missing) bool { return m.Repository != "" }):
		return ", and names no repository to fetch it from"
	}
	return fmt.Sprintf("; run `helm dependency build %s`, or add --dependency-update to the command", c.Path)
}

func missingDependencies(c *helmchart.Chart) []*helmchart.Dependency {
	return slices.DeleteFunc(slices.Clone(c.Metadata.Dependencies), func(dep *helmchart.Dependency) bool {
		return hasSubchart(c, dep.Name)
	})
}

// pinnedVersion looks first at the lock's entry in the dependency's own place, since two aliases may share a name.
func pinnedVersion(c *helmchart.Chart, dep *helmchart.Dependency) string {
	if c.Lock == nil {
		return dep.Version
	}
	locked := c.Lock.Dependencies
	place := min(slices.Index(c.Metadata.Dependencies, dep), len(locked))
	for _, entry := range slices.Concat(locked[place:], locked[:place]) {
		if entry == nil || entry.Name != dep.Name {
			continue
		}
		if dep.Version == "" || chartutil.IsCompatibleRange(dep.Version, entry.Version) {
			return entry.Version
		}
	}
	return dep.Version
}
