package chartschema

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A LibraryUse is a library whose templates read top-level values of a chart that its own schema describes.
type LibraryUse struct {
	// Name is the dependency's name or alias.
	Name string
	// Rules is the library's schema. Keys are all the top-level keys that it declares for the chart, and Read those
	// of them that its templates read there.
	Rules      jsonschema.View
	Keys, Read []string
}

// LibraryUses lists the libraries whose rules a chart could take. One whose schema cannot be read is left out.
func LibraryUses(c *chart.Chart, analysis *usage.Analysis) []LibraryUse {
	var uses []LibraryUse
	for _, sub := range c.Subcharts() {
		library, err := openLibrary(c, sub.Key)
		if err != nil {
			continue
		}
		use := LibraryUse{Name: sub.Key, Rules: jsonschema.ViewOf(library.Schema)}
		for _, key := range use.Rules.Described().Keys() {
			if slices.Contains(library.Skipped, key) {
				continue
			}
			use.Keys = append(use.Keys, key)
			// Helm hands the globals down, so the library's schema sees those already.
			if key != "global" && isReadBy(sub, analysis.Values, key) {
				use.Read = append(use.Read, key)
			}
		}
		if use.Read != nil {
			uses = append(uses, use)
		}
	}
	return uses
}

// isReadBy reports whether a library's helpers read a top-level key: by its name, or by passing on all the values.
func isReadBy(library *chart.Chart, top *usage.Value, key string) bool {
	uses := slices.DeleteFunc(slices.Clone(top.Uses), func(use usage.Use) bool { return !use.PassesOn() })
	if named := top.Fields[key]; named != nil {
		for v := range named.All() {
			uses = append(uses, v.Uses...)
		}
	}
	return slices.ContainsFunc(uses, func(use usage.Use) bool { return strings.HasPrefix(use.At.File, library.Prefix) })
}

// StaleLibraries warns of out-of-date copies in charts/, if root takes a library's rules from there.
func StaleLibraries(c *chart.Chart, root *gotype.Type) []finding.Finding {
	var findings []finding.Finding
	for _, f := range c.Faults() {
		if f.Check == finding.StaleDependency && generate.Libraries(root) != nil {
			f.Severity = finding.Warning
			findings = append(findings, f)
		}
	}
	return findings
}

// openLibrary returns the rules of the library that a chart has under a name or an alias.
func openLibrary(c *chart.Chart, name string) (generate.Library, error) {
	var names []string
	for _, sub := range c.Subcharts() {
		if sub.Key == name {
			return rulesOf(c, sub)
		}
		names = append(names, sub.Key)
	}
	if slices.ContainsFunc(c.Dependencies(), func(dep chart.Dependency) bool { return dep.Key() == name }) {
		return generate.Library{}, fmt.Errorf("it is missing from charts/%s", c.HowToFetch())
	}
	return generate.Library{}, fmt.Errorf("the chart has no such dependency%s", suggest.DidYouMean(name, names))
}

func rulesOf(c, sub *chart.Chart) (generate.Library, error) {
	if !sub.IsLibrary() {
		return generate.Library{}, errors.New("the dependency is no library chart, and Helm applies its schema itself")
	}
	text, err := currentSchema(c, sub)
	if err != nil {
		return generate.Library{}, err
	}
	if text == nil {
		return generate.Library{}, fmt.Errorf("the library has no %s; 'schemagen generate' writes one for it", FileName)
	}
	schema, err := jsonschema.Compile(sub.Prefix+FileName, text)
	if err != nil {
		return generate.Library{}, err
	}
	view := schema.View()
	library := generate.Library{Schema: view[0].Node, Skipped: append(subchartKeys(sub), subchartKeys(c)...)}
	for _, key := range view.Keys() {
		if view.Named(key).Any(func(n *jsonschema.Node) bool { return generate.IsForHelm(n.Description) }) {
			library.Skipped = append(library.Skipped, key)
		}
	}
	// Some libraries merge their own defaults under the chart's values.
	if len(sub.Defaults()) > 0 && isReadBy(sub, usage.Analyze(c).Values, sub.Key) {
		library.Supplied = sub.Defaults()
	}
	return library, nil
}

// currentSchema returns a library's schema or, where the library is a folder whose Go types give that schema, what
// they give now. So a change to those types shows in the charts that use them, whichever is generated first.
func currentSchema(c, sub *chart.Chart) ([]byte, error) {
	isGenerated := sub.Schema() == nil || strings.Contains(string(sub.Schema()), generate.Notice)
	if c.Dir == "" || !isGenerated {
		return sub.Schema(), nil
	}
	folders := c.Folders()[1:]
	entries, _ := os.ReadDir(filepath.Join(c.Dir, "charts")) // There may be no such folder.
	for _, entry := range entries {
		folders = append(folders, filepath.Join(c.Dir, "charts", entry.Name()))
	}
	for _, dir := range folders {
		if gosource.Find(dir) == "" || !chart.IsChartDir(dir) {
			continue
		}
		library, err := chart.Load(dir)
		if err != nil {
			return nil, err
		}
		if library.Name() == sub.Name() && library.Version() == sub.Version() {
			// Types that need flags, or code to be run, are left to the library's own generate.
			if schema, err := Build(library, Source{}); err == nil || sub.Schema() == nil {
				return schema, err
			}
		}
	}
	return sub.Schema(), nil
}
