package mend

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// Work is counted in template actions that run. A core does about 400,000 in a second.
const (
	totalWork = 6_000_000
	// Parsing an action costs as much as running it parseWork times, and a render has a cost of its own.
	parseWork, renderWork, bytesPerWork = 6, 150, 40
)

var errSpent = errors.New("the work allowed for mending is spent")

func (m *mender) spend(work int) error {
	if m.work-work < m.reserve {
		return errSpent
	}
	m.work -= work
	return nil
}

// A draft is the chart with a patch, ready to render. It must be closed.
type draft struct {
	*inspect.Inspector
	// work is what one render costs.
	work int
}

func (d draft) close() { d.Renderer.Close() }

// draft patches the chart. Given a template, it leaves out what that one does not need, which makes an edit cheap to
// try on a large chart. Such a draft only sorts out bad edits: a whole one has the last word.
func (m *mender) draft(p patch, template string) (draft, error) {
	work, size, own := renderWork, 0, textOf(m.chart, template)
	patched := m.chart.WithFiles(func(name string, text []byte) ([]byte, bool) {
		isTemplate := strings.Contains("/"+name, "/templates/")
		if template != "" && name != template {
			defines := chart.IsHelper(name) || bytes.Contains(text, []byte("define "))
			isNeeded := defines || strings.Contains(own, "/"+path.Base(name))
			if strings.Contains("/"+name, "/crds/") || (isTemplate && !isNeeded) {
				return nil, false
			}
		}
		if isTemplate || strings.Contains("/"+name, "/crds/") {
			work, size = work+bytes.Count(text, []byte("{{")), size+len(text)
		}
		if slices.Contains(p.files(), name) {
			text = []byte(p.applied(name, string(text)))
		}
		return text, true
	})
	if err := m.spend(parseWork*work + size/bytesPerWork); err != nil {
		return draft{}, err
	}
	inspector, err := inspect.New(patched, render.Options{Timeout: m.Timeout})
	return draft{inspector, work}, err
}

// sites returns the lines of the chart's own templates that may be to blame for a finding, which has its line.
func (m *mender) sites(d draft, p patch, f finding.Finding, hits []bool) []site {
	open := func(file string) (site, bool) {
		s := site{file: file, fault: f, names: m.names}
		if !isOwn(m.chart, file) {
			return s, false
		}
		s.source = parse(p.applied(file, textOf(m.chart, file)))
		s.skipped = make([]bool, len(s.lines))
		for i, b := range d.Renderer.Branches() {
			if b.File == file && i < len(hits) && !hits[i] {
				for at := b.Line; at < b.EndLine-1; at++ {
					s.skipped[at] = true
				}
			}
		}
		return s, true
	}
	var sites []site
	// The slip may be in how a helper is included, also if the helper is a dependency's.
	included := "include "
	if s, found := open(f.File); found && f.Line > 0 && f.Line <= len(s.lines) {
		s.at = f.Line - 1
		sites, included = []site{s}, s.definition()
		if !stops(f) {
			sites = s.around()
		}
	}
	if caller, found := open(templateOf(f)); found && included != "" {
		caller.distance = 1
		for at, l := range caller.lines {
			if caller.at = at; !caller.skipped[at] && strings.Contains(l.text, included) {
				sites = append(sites, caller)
			}
		}
	}
	return sites
}

// templateOf returns the template whose output has a finding.
func templateOf(f finding.Finding) string { return cmp.Or(f.Template, f.File) }

var aDefinition = pattern(`\{\{-?\s*define\s+"([^"]+)"`)

// includable lists the names of the chart's helpers, and those of its own files as they follow .Template.BasePath.
func includable(root *chart.Chart) (names []string) {
	for _, c := range root.All() {
		for _, file := range c.Templates() {
			if c == root {
				names = append(names, strings.TrimPrefix(file.Name, "templates"))
			}
			for _, m := range aDefinition().FindAllSubmatch(file.Data, -1) {
				names = append(names, string(m[1]))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
