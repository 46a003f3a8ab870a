package layout

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// MayHoldCharts reports whether a path is a folder that stands for the charts in it: one that is no chart, or a library.
func MayHoldCharts(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	return !chart.IsChartDir(path) || isLibrary(path)
}

// isLibrary leaves a Chart.yaml that does not parse for Helm's loader to explain.
func isLibrary(dir string) bool {
	metadata, err := yamlfile.Read(filepath.Join(dir, "Chart.yaml"))
	return err == nil && metadata.Data["type"] == "library"
}

// ChartsIn is FindCharts for a run, which needs at least one application. A library without any is returned itself:
// opening its suite says why it cannot run.
func ChartsIn(dir string) ([]string, error) {
	charts, err := FindCharts(dir, false)
	if err != nil || len(charts) > 0 {
		return charts, err
	}
	if !chart.IsChartDir(dir) {
		return nil, fmt.Errorf("%s: no chart: neither it nor a folder in it has the Chart.yaml of an application "+
			"that is not excluded", dir)
	}
	return []string{dir}, nil
}

// FindCharts returns the charts in the folders under dir, hidden and excluded ones aside. It loads none. What lies
// within an application is part of it. A library renders nothing, and often keeps the charts that test it, so it is
// searched like any folder.
func FindCharts(dir string, withLibraries bool) ([]string, error) {
	return findCharts(dir, withLibraries, nil)
}

// findCharts takes the libraries that dir lies within, so that a link back to one of them ends the search.
func findCharts(dir string, withLibraries bool, libraries []string) ([]string, error) {
	var charts []string
	// The separator makes WalkDir follow dir itself if it is a link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() && entry.Name() == "charts" && chart.IsChartDir(filepath.Dir(path)):
			return fs.SkipDir // These are the library's dependencies.
		case entry.Type().IsRegular():
			return nil
		}
		excluded, err := isExcluded(path)
		switch {
		case err != nil:
			return err
		case excluded && entry.IsDir():
			return fs.SkipDir
		case excluded || !chart.IsChartDir(path):
			return nil
		case slices.ContainsFunc(libraries, func(library string) bool { return isSameFolder(library, path) }):
			return nil
		}
		found := []string{path}
		if isLibrary(path) {
			if withLibraries {
				charts = append(charts, path)
			}
			found, err = findCharts(path, withLibraries, append(slices.Clip(libraries), path))
		}
		if charts = append(charts, found...); err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	return charts, err
}
