package chart

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/ignore"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/textfile"
)

// Faults returns the ways in which the chart that Helm loads is not the one that its files describe, whatever the
// values: a stale dependency, a schema that .helmignore hides, or a file that Helm misreads.
// Whoever renders or validates must report them.
func (c *Chart) Faults() []finding.Finding { return slices.Clone(c.faults) }

// HiddenSchemas returns those of Faults that are about a schema.
func (c *Chart) HiddenSchemas() []finding.Finding {
	return slices.DeleteFunc(c.Faults(), func(f finding.Finding) bool { return f.Check != finding.IgnoredSchema })
}

// Inherit gives a chart that was just loaded from another's package the folder and the faults of that other.
func (c *Chart) Inherit(from *Chart) {
	c.Dir, c.faults, c.editable = from.Dir, from.faults, from.editable
}

// An audit compares a loaded chart with the folders that it came from.
type audit struct {
	// root is the folder of the top chart.
	root     string
	findings []finding.Finding
	editable map[subchartID]string
}

// A subchartID tells a subchart from the others of a tree, which may hold one chart in two versions.
type subchartID struct{ prefix, version string }

// A place says where one chart of a tree is written.
type place struct {
	// prefix is as in Chart.
	prefix string
	// dir is the chart's folder, or "" if there is only an archive. home is the folder whose .helmignore rules it.
	dir, home string
}

func auditOf(c *helmchart.Chart, dir string) audit {
	a := audit{root: dir, editable: map[subchartID]string{}}
	a.visit(c, place{dir: dir, home: dir})
	return a
}

func (a *audit) visit(c *helmchart.Chart, at place) {
	a.hiddenSchema(c, at)
	a.misreadFiles(c, at)
	a.wrongVersions(c, at)
	for _, sub := range c.Dependencies() {
		below := place{prefix: at.prefix + "charts/" + sub.Name() + "/"}
		if unpacked := unpackedAt(c, sub); unpacked != "" && at.dir != "" && IsChartDir(filepath.Join(at.dir, unpacked)) {
			below.dir, below.home = filepath.Join(at.dir, unpacked), at.home
		}
		if source := sourceOf(c, sub, at.dir); source != "" {
			if !a.isCurrent(sub, below.dir, source, at) {
				continue
			}
			if below.dir != "" {
				a.hiddenSchema(sub, below)
			}
			if below.dir != source {
				below.dir, below.home = source, source
			}
		}
		if below.dir != "" {
			a.editable[subchartID{below.prefix, sub.Metadata.Version}] = a.spell(below.dir)
		}
		a.visit(sub, below)
	}
}

// unpackedAt returns the folder of c, such as charts/db, that a subchart was read from, or "" if there is none.
func unpackedAt(c, sub *helmchart.Chart) string {
	own := sub.Raw[slices.IndexFunc(sub.Raw, func(file *helmchart.File) bool { return file.Name == chartutil.ChartfileName })]
	for _, file := range c.Raw {
		// The loader hands the very bytes down. Equal ones could as well be those of an archive beside the folder.
		if len(file.Data) > 0 && len(own.Data) > 0 && &file.Data[0] == &own.Data[0] {
			return path.Dir(file.Name)
		}
	}
	return ""
}

func (a *audit) report(f finding.Finding) {
	isSame := func(other finding.Finding) bool { return other.File == f.File && other.Message == f.Message }
	if !slices.ContainsFunc(a.findings, isSame) {
		a.findings = append(a.findings, f)
	}
}

// spell names a file from the top chart's folder, which for a git revision is a temporary one.
func (a *audit) spell(file string) string {
	if relative, err := filepath.Rel(a.root, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// hiddenSchema reports a schema that is in a chart's folder, and that Helm did not load.
func (a *audit) hiddenSchema(c *helmchart.Chart, at place) {
	if at.dir == "" || c.Schema != nil {
		return
	}
	schema, ignoreFile := filepath.Join(at.dir, chartutil.SchemafileName), filepath.Join(at.home, ignore.HelmIgnore)
	info, err := os.Stat(schema)
	if err != nil {
		return
	}
	name, _ := filepath.Rel(at.home, schema)
	text, _ := os.ReadFile(ignoreFile)
	for i, line := range bytes.Split(text, []byte("\n")) {
		if rule, err := ignore.Parse(bytes.NewReader(line)); err == nil && rule.Ignore(filepath.ToSlash(name), info) {
			a.report(finding.Finding{Severity: finding.Error, Check: finding.IgnoredSchema, File: a.spell(ignoreFile), Line: i + 1,
				Message: fmt.Sprintf("the rule %q hides %s, so Helm validates nothing and the package has no schema",
					bytes.TrimSpace(textfile.Decode(line)), a.spell(schema)),
				Hint: "Narrow the rule or remove it. One without a leading / matches at every depth."})
			return
		}
	}
}
