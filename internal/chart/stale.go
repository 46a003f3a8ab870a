package chart

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/finding"
)

// wrongVersions reports what charts/ holds and Chart.yaml does not ask for. Helm renders such a chart all the same,
// and without the alias and the condition of its entry.
func (a *audit) wrongVersions(c *helmchart.Chart, at place) {
	for _, sub := range c.Dependencies() {
		named := func(dep *helmchart.Dependency) bool { return dep.Name == sub.Name() }
		fetched := func(dep *helmchart.Dependency) bool { return dep != nil && named(dep) && dep.Repository != "" }
		isDeclared := slices.ContainsFunc(c.Metadata.Dependencies, named)
		switch {
		case !isDeclared && c.Lock != nil && slices.ContainsFunc(c.Lock.Dependencies, fetched) && unpackedAt(c, sub) == "":
			a.stale(at, "charts/ still holds %s %s, which is no longer a dependency", sub.Name(), sub.Metadata.Version)
		case isDeclared && !slices.ContainsFunc(c.Metadata.Dependencies, func(dep *helmchart.Dependency) bool { return satisfies(sub, dep) }):
			dep := c.Metadata.Dependencies[slices.IndexFunc(c.Metadata.Dependencies, named)]
			a.stale(at, "charts/ holds %s %s, but the dependency asks for %s", sub.Name(), sub.Metadata.Version, dep.Version)
		}
	}
	// One chart may be wanted in two versions, under two aliases.
	for _, dep := range c.Metadata.Dependencies {
		if !hasSubchart(c, dep.Name) || isSatisfied(c, dep) {
			continue
		}
		sub := c.Dependencies()[slices.IndexFunc(c.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == dep.Name })]
		a.stale(at, "charts/ holds %s %s, but the dependency asks for %s", sub.Name(), sub.Metadata.Version, dep.Version)
	}
}

// isSatisfied reports whether a subchart of c is what a dependency asks for.
func isSatisfied(c *helmchart.Chart, dep *helmchart.Dependency) bool {
	return slices.ContainsFunc(c.Dependencies(), func(sub *helmchart.Chart) bool { return satisfies(sub, dep) })
}

func satisfies(c *helmchart.Chart, dep *helmchart.Dependency) bool {
	// The name comes first, because a range is slow to parse and every pair is asked about.
	if dep.Name != c.Name() {
		return false
	}
	return dep.Version == "" || chartutil.IsCompatibleRange(dep.Version, c.Metadata.Version)
}

// isCurrent reports whether a copy in charts/ is what packaging its file:// folder would give, and says so if not.
// An unpacked copy lies in copyDir.
func (a *audit) isCurrent(copied *helmchart.Chart, copyDir, folder string, at place) bool {
	current, err := loader.LoadDir(folder)
	if err != nil {
		a.stale(at, "the copy of %s in charts/ is what was tested, and %s does not load: %v", copied.Name(), a.spell(folder), err)
		return false
	}
	if copyDir != "" {
		// As a subchart it was read under its parent's .helmignore, and the folder under its own.
		if alone, err := loader.LoadDir(copyDir); err == nil {
			copied = alone
		}
	}
	file := firstDifference(copied, current)
	if file != "" {
		a.stale(at, "the copy of %s in charts/ is what was tested, and %s differs from it", copied.Name(), a.spell(filepath.Join(folder, file)))
	}
	return file == ""
}

func (a *audit) stale(at place, format string, args ...any) {
	f := finding.Finding{Severity: finding.Error, Check: finding.StaleDependency, File: at.prefix + chartutil.ChartfileName,
		Message: fmt.Sprintf(format, args...),
		Hint:    "Run `helm dependency update`. Or delete the copy of a file:// dependency, and its folder is read instead."}
	switch {
	case at.dir == "":
		// What was published is what gets installed, and whoever tests it cannot change it.
		f.Severity, f.Hint = finding.Warning, "The chart was packaged like this. Helm ignores the dependency's alias and condition."
	case at.prefix != "":
		f.Hint = fmt.Sprintf("Run `helm dependency update` for %s, and then for each chart that holds a copy of it.", a.spell(at.dir))
	}
	a.report(f)
}

// localFolder returns the folder of a file:// dependency of the chart in dir.
func localFolder(dir string, dep *helmchart.Dependency) (folder string, isLocal bool) {
	folder, isLocal = strings.CutPrefix(dep.Repository, "file://")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	return folder, isLocal
}

// firstDifference names a file in which a copy differs from the chart as it is now, or returns "".
func firstDifference(copied, current *helmchart.Chart) string {
	was, is := contents(copied), contents(current)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(was)), slices.Sorted(maps.Keys(is))) {
		before, inCopy := was[name]
		if now, inFolder := is[name]; inCopy != inFolder || !bytes.Equal(before, now) {
			return name
		}
	}
	sortSubcharts(current)
	for _, sub := range current.Dependencies() {
		isCopy := func(other *helmchart.Chart) bool {
			return other.Name() == sub.Name() && firstDifference(other, sub) == ""
		}
		if !slices.ContainsFunc(copied.Dependencies(), isCopy) {
			return path.Join(chartutil.ChartsDir, sub.Name())
		}
	}
	for _, sub := range copied.Dependencies() {
		// A checkout need not have built the dependencies that the folder declares.
		if !hasSubchart(current, sub.Name()) &&
			!slices.ContainsFunc(current.Metadata.Dependencies, func(dep *helmchart.Dependency) bool { return dep.Name == sub.Name() }) {
			return path.Join(chartutil.ChartsDir, sub.Name())
		}
	}
	return ""
}

// contents returns a chart's own files, without what a checkout or `helm package` changes: line endings, the layout
// of Chart.yaml, and the lock file.
func contents(c *helmchart.Chart) map[string][]byte {
	// A chart that lies within its library, as a test of it does, holds a copy that can never hold itself.
	skipped := []string{chartutil.ChartsDir + "/"}
	for _, file := range c.Files {
		if dir, name := path.Split(file.Name); name == chartutil.ChartfileName {
			skipped = append(skipped, dir)
		}
	}
	files := map[string][]byte{}
	for _, file := range c.Raw {
		isLock := file.Name == "Chart.lock" || file.Name == "requirements.lock"
		if !isLock && !slices.ContainsFunc(skipped, func(dir string) bool { return strings.HasPrefix(file.Name, dir) }) {
			files[file.Name] = bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))
		}
	}
	// Packaging moves the entries of requirements.yaml into Chart.yaml, and Metadata has them either way.
	delete(files, "requirements.yaml")
	// What its rules do shows in the other files, and our own commands add some that change nothing.
	delete(files, helmignore.Name)
	files[chartutil.ChartfileName], _ = json.Marshal(c.Metadata) // It was read from JSON.
	return files
}

// sourceOf returns the file:// folder that a subchart of the chart in dir comes from, or "" if none is at hand.
// Helm does not need the folder once it has the copy, and neither do we.
func sourceOf(c, sub *helmchart.Chart, dir string) string {
	for _, dep := range c.Metadata.Dependencies {
		if folder, isLocal := localFolder(dir, dep); isLocal && dir != "" && satisfies(sub, dep) && IsChartDir(folder) {
			return folder
		}
	}
	return ""
}
