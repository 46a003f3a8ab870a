package layout

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
)

// FindCharts loads the application charts in the folders under dir, hidden ones aside. What lies within an application
// is part of it. A library renders nothing, and often keeps the charts that test it, so it is searched like any folder.
func FindCharts(dir string) ([]*chart.Chart, error) { return findCharts(dir, nil) }

// findCharts takes the libraries that dir lies within, so that a link back to one of them ends the search.
func findCharts(dir string, libraries []string) ([]*chart.Chart, error) {
	var charts []*chart.Chart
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
		case entry.Type().IsRegular() || !chart.IsChartDir(path):
			return nil
		case slices.ContainsFunc(libraries, func(library string) bool { return isSameFolder(library, path) }):
			return nil
		}
		c, err := chart.Load(path)
		found := []*chart.Chart{c}
		if err == nil && c.IsLibrary() {
			found, err = findCharts(path, append(slices.Clip(libraries), path))
		}
		if charts = append(charts, found...); err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	return charts, err
}
