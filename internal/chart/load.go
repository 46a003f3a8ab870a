package chart

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// Load reads a chart from a folder or an archive. A file:// dependency that charts/ lacks is read from its folder,
// as `helm dependency build` would; for any other, see CheckDependencies.
func Load(path string) (*Chart, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such chart folder or archive", path)
	} else if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		loaded, err := loader.LoadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return audited(loaded, path, "", trail{})
	}
	var seen trail
	loaded, err := loadDir(path, nil, &seen)
	if err != nil {
		return nil, err
	}
	return audited(loaded, path, path, seen)
}

// LoadArchive reads a chart archive. Errors and findings call it name.
func LoadArchive(name string, archive io.Reader) (*Chart, error) {
	loaded, err := loader.LoadArchive(archive)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return audited(loaded, name, "", trail{})
}

// Empty returns a chart that has nothing but this one's name and version, and is called path.
func (c *Chart) Empty(path string) *Chart {
	metadata := &helmchart.Metadata{APIVersion: helmchart.APIVersionV2, Name: c.Name(), Version: c.Version()}
	return newChart(&helmchart.Chart{Metadata: metadata}, path, "")
}

// IsChartDir reports whether dir holds a Chart.yaml.
func IsChartDir(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, chartutil.ChartfileName))
	return err == nil
}

// Save writes the archive that `helm package` would into dir, and returns its path.
func (c *Chart) Save(dir string) (string, error) {
	if err := c.CheckDependencies(); err != nil {
		return "", err
	}
	archive, err := chartutil.Save(c.helm, dir)
	if err != nil {
		return "", fmt.Errorf("package %s: %w", c.Path, err)
	}
	return archive, nil
}

func newChart(loaded *helmchart.Chart, path, dir string) *Chart {
	sortSubcharts(loaded)
	return wrap(&Chart{helm: loaded, Path: path, Dir: dir})
}

// audited also notes the chart's faults, and holds all its defaults to the limit of any values file.
func audited(loaded *helmchart.Chart, path, dir string, seen trail) (*Chart, error) {
	c := newChart(loaded, path, dir)
	a := auditOf(loaded, dir)
	c.linked, c.missing, c.faults, c.editable = seen.linked, seen.missing, a.findings, a.editable
	for _, one := range c.All() {
		if err := yamlfile.CheckDepth(filepath.Join(path, one.Prefix, chartutil.ValuesfileName), one.Defaults()); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// sortSubcharts undoes the loader's map order.
func sortSubcharts(tree *helmchart.Chart) {
	for _, c := range Flatten(tree) {
		slices.SortFunc(c.Dependencies(), func(a, b *helmchart.Chart) int {
			return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Metadata.Version, b.Metadata.Version))
		})
	}
}

// A trail is what loadDir met: the folders of file:// dependencies, and the other dependencies that are missing.
type trail struct {
	linked  []string
	missing []Missing
}

// loadDir loads a folder with its file:// dependencies.
// The charts that led here are in dependents.
func loadDir(dir string, dependents []fs.FileInfo, seen *trail) (*helmchart.Chart, error) {
	chartFile := filepath.Join(dir, chartutil.ChartfileName)
	info, err := os.Stat(chartFile)
	if err != nil {
		return nil, fmt.Errorf("%s: not a chart: it has no %s", dir, chartutil.ChartfileName)
	}
	if slices.ContainsFunc(dependents, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil, fmt.Errorf("%s: the chart depends on itself through file:// dependencies", chartFile)
	}
	loaded, err := loader.LoadDir(dir)
	if err != nil {
		return nil, explainLoad(dir, err)
	}
	for _, dep := range missingDependencies(loaded) {
		target, isLocal := localFolder(dir, dep)
		if !isLocal {
			seen.missing = append(seen.missing,
				Missing{Dir: dir, Name: dep.Name, Repository: dep.Repository, Version: pinnedVersion(loaded, dep)})
			continue
		}
		// Two aliases may want one folder, or two versions from two folders.
		if isSatisfied(loaded, dep) {
			continue
		}
		sub, err := loadDir(target, append(dependents, info), seen)
		if err != nil {
			return nil, fmt.Errorf("%s: dependency %s: %w", chartFile, dep.Name, err)
		}
		if !satisfies(sub, dep) {
			return nil, fmt.Errorf("%s: dependency %s %s: %s holds %s %s", chartFile, dep.Name, dep.Version, target, sub.Name(), sub.Metadata.Version)
		}
		loaded.AddDependency(sub)
		seen.linked = append(seen.linked, target)
	}
	return loaded, nil
}

// explainLoad gives a YAML error of Helm's loader its file, line and cause.
func explainLoad(dir string, err error) error {
	if better := yamlFault(dir, err.Error()); better != nil {
		return better
	}
	if strings.Contains(err.Error(), "larger than the maximum file size") {
		return fmt.Errorf("%s: %w; if it is a golden, or need not ship, add /tests/ or its path to .helmignore", dir, err)
	}
	return fmt.Errorf("%s: %w", dir, err)
}

// yamlFault reads the file that a message of Helm's loader is about, if it lies in a folder, and returns its fault.
func yamlFault(dir, message string) error {
	if rest, inSubchart := strings.CutPrefix(message, "error unpacking subchart "); inSubchart {
		folder, _, _ := strings.Cut(rest, " in ")
		_, cause, _ := strings.Cut(rest, ": ")
		return yamlFault(filepath.Join(dir, chartutil.ChartsDir, folder), cause)
	}
	rest, isAboutFile := strings.CutPrefix(message, "cannot load ")
	if !isAboutFile {
		return nil
	}
	name, _, _ := strings.Cut(rest, ": ")
	_, err := yamlfile.Read(filepath.Join(dir, name))
	if fault, isInContent := errors.AsType[*yamlfile.Error](err); isInContent {
		return fault
	}
	return nil
}

func hasSubchart(c *helmchart.Chart, name string) bool {
	return slices.ContainsFunc(c.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == name })
}
