package render

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/finding"
)

// StaleDependencies warns of each file:// dependency whose copy in charts/ differs from its folder.
// Helm renders the copy, so that an edit to the folder goes untested.
func (c *Chart) StaleDependencies() []finding.Finding {
	var findings []finding.Finding
	var seen []string
	for _, dep := range c.helm.Metadata.Dependencies {
		folder, isLocal := localFolder(c.Dir, dep)
		if c.Dir == "" || !isLocal || slices.Contains(c.linked, folder) || slices.Contains(seen, folder) {
			continue
		}
		seen = append(seen, folder)
		// Helm does not need the folder once it has the copy, and neither do we.
		current, err := loader.LoadDir(folder)
		if err != nil {
			continue
		}
		for _, copied := range c.helm.Dependencies() {
			if copied.Name() != dep.Name || !chartutil.IsCompatibleRange(dep.Version, copied.Metadata.Version) {
				continue
			}
			if file := firstDifference(copied, current); file != "" {
				findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.StaleDependency, File: chartutil.ChartfileName,
					Message: fmt.Sprintf("the copy of %s in charts/ is what was tested, and %s differs from it", dep.Name, filepath.Join(folder, file)),
					Hint:    "Run `helm dependency update`, or delete the copy, and the folder is read instead."})
			}
		}
	}
	return findings
}

// localFolder returns the folder of a file:// dependency of the chart in dir.
func localFolder(dir string, dep *chart.Dependency) (folder string, isLocal bool) {
	folder, isLocal = strings.CutPrefix(dep.Repository, "file://")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	return folder, isLocal
}

// firstDifference names a template or values file in which two charts differ, or returns "".
func firstDifference(a, b *chart.Chart) string {
	sources := func(c *chart.Chart) map[string][]byte {
		files := map[string][]byte{}
		for _, file := range c.Raw {
			if file.Name == chartutil.ValuesfileName || strings.HasPrefix(file.Name, chartutil.TemplatesDir+"/") {
				files[file.Name] = withLF(file).Data
			}
		}
		return files
	}
	inA, inB := sources(a), sources(b)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(inA)), slices.Sorted(maps.Keys(inB))) {
		if !bytes.Equal(inA[name], inB[name]) {
			return name
		}
	}
	return ""
}
