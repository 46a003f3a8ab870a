// Package packaging keeps a chart's tests and Go types out of its package, by rules in .helmignore that never
// hide a file which the templates read.
package packaging

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/textfile"
)

// Coming says what a command is about to write. The zero value asks only about the files that exist.
type Coming struct {
	// Tests is a tests folder.
	Tests string
	// Go stands for Go files at the top of the chart.
	Go bool
	// File is one more file that must not ship.
	File string
}

// Hide adds the rules that are missing to the chart in dir, and to each chart that holds it or a coming file, since
// Helm ignores a subchart's own .helmignore. It also removes what killed writes left. It returns a line about each
// change, and about each file of ours that has to ship. Dir is empty for a chart that has no folder.
func Hide(dir string, coming Coming) (notes []string, err error) {
	packages := survey(dir, coming)
	for _, p := range packages {
		if p.err != nil {
			return nil, p.err
		}
	}
	for _, p := range packages {
		for _, folder := range p.folders {
			textfile.Sweep(filepath.Join(p.dir, folder))
		}
		added, err := add(p.dir, p.missing...)
		if err != nil {
			return notes, err
		}
		if added != nil {
			notes = append(notes, "Added "+strings.Join(added, " ")+" to "+p.shown(helmignore.Name))
		}
		for _, name := range p.shipped {
			notes = append(notes, p.shown(name)+" stays in the package, because a template reads it")
		}
	}
	return notes, nil
}

// Missing is Hide for a command that only reads: it returns a line about each .helmignore that lacks rules.
func Missing(dir string) (notes []string) {
	for _, p := range survey(dir, Coming{}) {
		if p.missing != nil {
			notes = append(notes, fmt.Sprintf("'helm package' would ship tests or Go types: add %s to %s, as any update does",
				strings.Join(p.missing, " "), p.shown(helmignore.Name)))
		}
	}
	return notes
}

// A pack is one folder that could be given to helm package. Names lead from there, with slashes.
type pack struct {
	// dir is absolute, and given is the folder that the user named.
	dir, given string
	rules      helmignore.Rules
	// files is what Helm loads today. Loading waits until a rule is missing.
	files    []*chart.File
	readings map[string]*reading

	// folders are those that we write into.
	folders          []string
	missing, shipped []string
	err              error
}

func survey(dir string, coming Coming) []*pack {
	var packages []*pack
	each := func(file string, do func(p *pack, name string)) {
		for _, place := range helmignore.Places(file) {
			at := slices.IndexFunc(packages, func(p *pack) bool { return p.dir == place.Chart })
			if at < 0 {
				at = len(packages)
				packages = append(packages, &pack{dir: place.Chart, given: dir,
					rules: helmignore.Read(place.Chart), readings: map[string]*reading{}})
			}
			do(packages[at], place.Name)
		}
	}
	if coming.Tests != "" {
		each(filepath.Join(coming.Tests, layout.GoldenDir), func(p *pack, name string) { p.hideTests(path.Dir(name), true) })
	}
	if dir != "" {
		each(filepath.Join(dir, "values.go"), func(p *pack, name string) {
			p.hideGo(path.Dir(name), coming.Go)
			p.hideChart(path.Dir(name))
			p.hideChart(".")
		})
	}
	if coming.File != "" {
		each(coming.File, func(p *pack, name string) { p.hideOwn(name) })
	}
	for _, p := range packages {
		p.spareIgnoreFile()
	}
	return packages
}

// hideChart hides what exists of ours in a chart and its unpacked subcharts.
func (p *pack) hideChart(home string) {
	tests := path.Join(home, layout.TestsDir)
	if slices.Contains(p.folders, home) || p.rules.HidesFolder(home) {
		return
	}
	p.folders = append(p.folders, home, path.Join(home, "templates"), tests, path.Join(tests, layout.CasesDir))
	p.hideTests(tests, false)
	p.hideGo(home, false)
	for _, name := range p.list(path.Join(home, "charts")) {
		if chart.IsChartDir(filepath.Join(p.dir, name)) {
			p.hideChart(name)
		}
	}
}

func (p *pack) hideTests(dir string, coming bool) {
	var own []string
	for _, name := range []string{layout.SettingsFile, "known.yaml", "chart_test.go"} {
		own = append(own, path.Join(dir, name))
	}
	own = append(own, path.Join(dir, layout.CasesDir)+"/", path.Join(dir, layout.GoldenDir)+"/")
	if !slices.ContainsFunc(own, func(name string) bool { return !p.hidden(name) && (coming || p.exists(name)) }) {
		return
	}
	if dir != "." && p.try(literal(dir+"/"), own...) {
		return
	}
	for _, name := range own {
		p.hideOwn(name)
	}
}

func (p *pack) hideGo(home string, coming bool) {
	own := append(p.list(path.Join(home, "values")), path.Join(home, "values.go"))
	own = slices.DeleteFunc(own, func(name string) bool { return path.Ext(name) != ".go" })
	if !coming && !slices.ContainsFunc(own, func(name string) bool { return !p.hidden(name) && p.exists(name) }) {
		return
	}
	// These are anchored, so Go files that the chart ships from other folders stay.
	for _, pattern := range []string{"*.go", "values/*.go", "go.mod", "go.sum"} {
		if !p.hidden(path.Join(home, pattern)) {
			p.try(path.Join(literal(home), pattern), own...)
		}
	}
	for _, name := range own {
		p.hideOwn(name)
	}
}

// hideOwn hides a file of ours or, if the name ends in a slash, as much of a folder as no template reads.
func (p *pack) hideOwn(name string) {
	if p.hidden(name) || slices.Contains(p.shipped, name) || p.try(literal(name), name) {
		return
	}
	if strings.HasSuffix(name, "/") {
		for _, file := range p.files {
			if strings.HasPrefix(file.Name, name) {
				p.hideOwn(file.Name)
			}
		}
		return
	}
	p.shipped = append(p.shipped, name)
	// Cases and goldens may hold secrets, so they ship only where a template asks for them by name.
	if r, inner := p.readerOf(name); path.Ext(name) != ".go" && !r.names(inner) {
		p.err = cmp.Or(p.err, fmt.Errorf("%s would be packaged, and hiding it could change what the chart renders, "+
			"because a template takes it with all other .Files; narrow the template's pattern, or add %s to %s",
			p.shown(name), literal(name), p.shown(helmignore.Name)))
	}
}

// try takes a rule unless it would hide a file that may be read. A name that a template computes
// may be that of any file, but is not taken for one of ours.
func (p *pack) try(rule string, own ...string) bool {
	if p.files == nil {
		loaded, err := chart.Load(p.dir)
		if err != nil {
			return true // What Helm cannot load, it cannot package.
		}
		p.files = loaded.Files()
	}
	for _, file := range p.files {
		if !helmignore.Of(rule).Hides(file.Name) {
			continue
		}
		isOwn := slices.ContainsFunc(own, func(name string) bool { return helmignore.Of(literal(name)).Hides(file.Name) })
		if r, inner := p.readerOf(file.Name); r.reads(inner) || r.computes && !isOwn {
			return false
		}
	}
	p.missing = append(p.missing, rule)
	return true
}

// spareIgnoreFile keeps .helmignore itself, which is one of the chart's .Files, from changing the render.
func (p *pack) spareIgnoreFile() {
	if p.missing == nil || p.hidden(helmignore.Name) {
		return
	}
	switch r, _ := p.readerOf(helmignore.Name); {
	case !p.exists(helmignore.Name) && r.reads(helmignore.Name):
		p.missing = append(p.missing, literal(helmignore.Name))
	case matchesAny(r.patterns, helmignore.Name):
		p.err = cmp.Or(p.err, fmt.Errorf("%s: a template reads this file, so a new rule would change what the chart renders; "+
			"add these yourself: %s", p.shown(helmignore.Name), strings.Join(p.missing, " ")))
	}
}

// readerOf returns the reading of the chart or subchart that has a file among its .Files, and the file's name there.
func (p *pack) readerOf(name string) (*reading, string) {
	home := p.dir
	for parts := strings.SplitN(name, "/", 3); len(parts) == 3 && parts[0] == "charts"; parts = strings.SplitN(name, "/", 3) {
		home, name = filepath.Join(home, "charts", parts[1]), parts[2]
	}
	if p.readings[home] == nil {
		p.readings[home] = read(home)
	}
	return p.readings[home], name
}

// hidden reports whether a file, or a folder's YAML files, are hidden once the missing rules are there.
func (p *pack) hidden(name string) bool {
	if strings.HasSuffix(name, "/") {
		name += "*.yaml"
	}
	return p.rules.Hides(name) || helmignore.Of(p.missing...).Hides(name)
}

func (p *pack) exists(name string) bool {
	_, err := os.Stat(filepath.Join(p.dir, name))
	return err == nil
}

func (p *pack) list(folder string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(p.dir, folder))
	for _, entry := range entries {
		names = append(names, path.Join(folder, entry.Name()))
	}
	return names
}

// shown spells a file's path by way of the folder that the user named.
func (p *pack) shown(name string) string {
	file := filepath.Join(p.dir, name)
	given, _ := filepath.Abs(p.given)
	if relative, err := filepath.Rel(given, file); err == nil {
		return filepath.Join(p.given, relative)
	}
	return file
}
