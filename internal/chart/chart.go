// Package chart loads a chart with its subcharts, and merges and validates its values. It links no template engine.
package chart

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/textfile"
)

// A Chart is a loaded chart or subchart. It never changes and is safe for concurrent use;
// nobody may change what its methods return.
type Chart struct {
	// Path is the chart as it was given: a folder, an archive or a reference. It is empty for a subchart.
	Path string
	// Dir is the chart's folder. It is empty for a chart that came from an archive.
	Dir string
	// Prefix leads from the root chart to this one's files: "" for the root, else like "charts/db/".
	Prefix string
	// Key is the name under which the parent holds this chart's values: the alias, if there is one.
	Key string
	// Keys lead from the root chart's values to this one's.
	Keys []string

	helm *helmchart.Chart
	// engine is the Helm that reads and merges the values, and twin the same chart for the other one.
	engine Engine
	twin   func() *Chart
	// unreadable is set if that Helm cannot read values.yaml.
	unreadable error
	// editable holds the folders, as seen from Dir, of the subcharts that are written in one.
	editable map[subchartID]string
	// linked lists the folders of file:// dependencies that were read.
	linked     []string
	missing    []Missing
	faults     []finding.Finding
	subcharts  []*Chart
	valuesFile func() *yamlfile.File
	crdFiles   func() []manifest.Output
	schema     func() (*jsonschema.Schema, error)
	// spelt holds what Spells has found, since every case asks for much the same.
	spelt data.Cache[string, bool]
}

// A File is one file of a chart. Its Name is relative to the chart that holds it, with forward slashes.
type File = helmchart.File

// A Dependency is an entry under dependencies in Chart.yaml.
type Dependency struct {
	Name, Alias string
	// Conditions are values paths such as "db.enabled".
	Conditions []string
	Tags       []string
	// Imports are the paths in the parent's values that import-values fills. "." is the top level.
	Imports []Import
}

// An Import is one entry of import-values.
type Import struct{ Child, Parent string }

// Key is the name under which the parent holds the dependency's values.
func (d Dependency) Key() string { return cmp.Or(d.Alias, d.Name) }

// wrap completes a chart that knows its place.
func wrap(c *Chart) *Chart {
	c.valuesFile = sync.OnceValue(c.surveyValues)
	c.twin = sync.OnceValue(c.twinInHelm4)
	c.crdFiles = sync.OnceValue(c.readCRDs)
	c.schema = sync.OnceValues(c.compileSchema)
	for _, sub := range c.helm.Dependencies() {
		var keys []string
		for _, dep := range c.helm.Metadata.Dependencies {
			if dep.Name == sub.Name() && chartutil.IsCompatibleRange(dep.Version, sub.Metadata.Version) {
				keys = append(keys, cmp.Or(dep.Alias, dep.Name))
			}
		}
		if keys == nil {
			keys = []string{sub.Name()}
		}
		for _, key := range keys {
			c.subcharts = append(c.subcharts, wrap(&Chart{helm: sub, Prefix: c.Prefix + "charts/" + sub.Name() + "/",
				Key: key, Keys: append(slices.Clip(c.Keys), key)}))
		}
	}
	return c
}

// Tree returns the chart with its subcharts in the form that Helm's functions take. The caller may change its
// metadata and structure, but not the files and values, which are shared.
func (c *Chart) Tree() *helmchart.Chart { return copyTree(c.helm) }

// WithFiles returns the chart as it would render if its templates and other files, and those of its subcharts, had
// the text that edit returns, or were left out. Edit gets names from the root chart. File and Files stay as they were.
func (c *Chart) WithFiles(edit func(name string, text []byte) (_ []byte, keep bool)) *Chart {
	var visit func(tree *helmchart.Chart, prefix string)
	visit = func(tree *helmchart.Chart, prefix string) {
		for _, files := range []*[]*File{&tree.Templates, &tree.Files} {
			var edited []*File
			for _, file := range *files {
				if text, keep := edit(prefix+file.Name, file.Data); keep {
					edited = append(edited, &File{Name: file.Name, Data: text})
				}
			}
			*files = edited
		}
		for _, sub := range tree.Dependencies() {
			visit(sub, prefix+"charts/"+sub.Name()+"/")
		}
	}
	tree := c.As(Helm3).Tree()
	visit(tree, "")
	return newChart(tree, c.Path, c.Dir).As(c.engine)
}

// Name is the name in Chart.yaml.
func (c *Chart) Name() string { return c.helm.Name() }

// Version is the version in Chart.yaml.
func (c *Chart) Version() string { return c.helm.Metadata.Version }

// AppVersion is the appVersion in Chart.yaml.
func (c *Chart) AppVersion() string { return c.helm.Metadata.AppVersion }

// IsLibrary reports whether the chart only offers helpers to others.
func (c *Chart) IsLibrary() bool { return strings.EqualFold(c.helm.Metadata.Type, "library") }

// Defaults is the chart's own values.yaml, without its subcharts' values. It may be nil.
func (c *Chart) Defaults() map[string]any { return c.helm.Values }

// ValuesFile is values.yaml with its lines and comments. Its Root is nil if the chart has none.
func (c *Chart) ValuesFile() *yamlfile.File { return c.valuesFile() }

func (c *Chart) surveyValues() *yamlfile.File {
	file := &yamlfile.File{Name: c.Prefix + chartutil.ValuesfileName, Data: c.helm.Values}
	if raw, found := c.File(chartutil.ValuesfileName); found {
		file.Root, file.Pitfalls = yamlfile.Survey(file.Name, textfile.Text(raw))
	}
	return file
}

// Schema is values.schema.json as Helm sees it: nil if it is missing or hidden by .helmignore.
func (c *Chart) Schema() []byte { return c.helm.Schema }

// Templates lists the chart's own templates and helpers by name.
func (c *Chart) Templates() []*File { return sortedFiles(c.helm.Templates) }

// Files lists by name all that Helm loaded from the folder or archive, with what charts/ holds there.
func (c *Chart) Files() []*File { return sortedFiles(c.helm.Raw) }

// File returns one of Files.
func (c *Chart) File(name string) (data []byte, found bool) {
	for _, file := range c.helm.Raw {
		if file.Name == name {
			return file.Data, true
		}
	}
	return nil, false
}

// CRDFiles lists the chart's own files in crds/, named from the root chart.
func (c *Chart) CRDFiles() []manifest.Output { return c.crdFiles() }

// Outputs lists the names that manifests of the chart and its subcharts can have as their Template.
func (c *Chart) Outputs() []string {
	var names []string
	for _, file := range c.helm.Templates {
		if !IsHelper(file.Name) {
			names = append(names, file.Name)
		}
	}
	for _, crd := range c.crdFiles() {
		names = append(names, strings.TrimPrefix(crd.Template, c.Prefix))
	}
	for _, sub := range c.subcharts {
		for _, name := range sub.Outputs() {
			names = append(names, "charts/"+sub.Key+"/"+name)
		}
	}
	return names
}

// Folders lists the folders that the chart was read from: its own, and those of file:// dependencies.
func (c *Chart) Folders() []string {
	if c.Dir == "" {
		return nil
	}
	return append([]string{c.Dir}, c.linked...)
}

// Claim marks findings as the chart's, and spells the files that lie in its folder relative to it.
func (c *Chart) Claim(findings []finding.Finding) []finding.Finding {
	for i := range findings {
		f := &findings[i]
		f.Chart = c.Path
		if name, within := c.Relative(f.File); f.Outside && within {
			f.File, f.Outside = name, false
		}
		for j, place := range f.Related {
			if name, within := c.Relative(place.File); place.Outside && within {
				f.Related[j].File, f.Related[j].Outside = name, false
			}
		}
	}
	return findings
}

// Relative returns a path as the chart's own files are named, if it lies in the chart's folder.
func (c *Chart) Relative(file string) (name string, within bool) {
	if c.Dir == "" || file == "" || strings.HasPrefix(file, "-") {
		return "", false
	}
	dir, dirErr := filepath.Abs(c.Dir)
	file, fileErr := filepath.Abs(file)
	name, err := filepath.Rel(dir, file)
	return filepath.ToSlash(name), errors.Join(dirErr, fileErr, err) == nil && filepath.IsLocal(name)
}

// Subcharts lists the charts directly below this one, enabled or not. One with several aliases is there once for each.
func (c *Chart) Subcharts() []*Chart { return c.subcharts }

// All lists the chart and all those below it, each before its Subcharts.
func (c *Chart) All() []*Chart {
	all := []*Chart{c}
	for _, sub := range c.subcharts {
		all = append(all, sub.All()...)
	}
	return all
}

// Dependencies lists what Chart.yaml declares.
func (c *Chart) Dependencies() []Dependency {
	var deps []Dependency
	for _, declared := range c.helm.Metadata.Dependencies {
		dep := Dependency{Name: declared.Name, Alias: declared.Alias, Tags: declared.Tags}
		for condition := range strings.SplitSeq(declared.Condition, ",") {
			if condition = strings.TrimSpace(condition); condition != "" {
				dep.Conditions = append(dep.Conditions, condition)
			}
		}
		for _, entry := range declared.ImportValues {
			switch entry := entry.(type) {
			case string:
				dep.Imports = append(dep.Imports, Import{Child: "exports." + entry, Parent: "."})
			case map[string]any:
				child, _ := entry["child"].(string)
				parent, _ := entry["parent"].(string)
				dep.Imports = append(dep.Imports, Import{Child: child, Parent: parent})
			}
		}
		deps = append(deps, dep)
	}
	return deps
}

// IsHelper reports whether Helm only takes definitions from a template, and does not render it.
func IsHelper(template string) bool { return strings.HasPrefix(path.Base(template), "_") }

func sortedFiles(files []*File) []*File {
	return slices.SortedFunc(slices.Values(files), func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
}
