package lint

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const unusedHint = "Use the value in a template or remove it. If something else reads it, put " + valuesdoc.IgnoreMarker + " in its comment."

// Unused reports the keys of the root chart's values.yaml that no template
// reads, so that setting them does nothing. Of a map that is unread as a whole,
// only the map is reported.
func Unused(chart *chart.Chart, analysis *usage.Analysis) []finding.Finding {
	l := newLinter(chart, analysis)
	l.findUnused()
	return l.findings
}

func (l *linter) findUnused() {
	if l.chart.IsLibrary() {
		return
	}
	reported := map[string]bool{}
	var walk func(keys []string, path data.Path, value any, doc *valuesdoc.Key)
	walk = func(keys []string, path data.Path, value any, doc *valuesdoc.Key) {
		items, _ := value.([]any)
		for i, item := range items {
			walk(append(slices.Clip(keys), strconv.Itoa(i)), append(slices.Clip(path), data.Step{Kind: data.Each}), item, doc.Item())
		}
		entries, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			keys, path, doc := append(slices.Clip(keys), name), append(slices.Clip(path), data.Step{Name: name}), doc.Key(name)
			if l.isForOthers(path) || doc != nil && doc.Ignored {
				continue
			}
			if l.analysis.Values.Reads(keys...) {
				walk(keys, path, entries[name], doc)
				continue
			}
			entry, _ := yamlfile.Find(l.chart.ValuesFile().Root, keys)
			if !reported[path.String()] && !l.isUsedInFile(keys, path) {
				reported[path.String()] = true
				hint := unusedHint
				if name == "true" || name == "false" {
					hint = "YAML reads a bare key such as on, y or no as true or false. Put it in quotes."
				}
				l.report(finding.Finding{Severity: finding.Warning, Check: finding.IgnoredValue, File: valuesFile, Line: entry.Line, Path: path,
					Message: "no template reads this value, so setting it does nothing", Hint: hint})
			}
		}
	}
	walk(nil, nil, l.chart.Defaults(), l.doc)
	for _, key := range l.doc.Keys {
		l.mergeUnused(key)
	}
}

// mergeUnused makes one finding of a top-level map that is mostly unread, as is left behind by a subchart that has gone.
func (l *linter) mergeUnused(top *valuesdoc.Key) {
	const fewest = 5
	isWithin := func(f finding.Finding) bool {
		return f.Check == finding.IgnoredValue && len(f.Path) > 1 && f.Path[0].Name == top.Name
	}
	var unread []string
	affected := map[string]bool{}
	for _, f := range l.findings {
		if isWithin(f) {
			unread, affected[f.Path[1].Name] = append(unread, f.Path[1:].String()), true
		}
	}
	if len(affected) < fewest || 2*len(affected) < len(top.Keys) {
		return
	}
	l.findings = slices.DeleteFunc(l.findings, isWithin)
	l.report(finding.Finding{Severity: finding.Warning, Check: finding.IgnoredValue, File: valuesFile, Line: top.Line, Path: data.PathOf(top.Name),
		Message: fmt.Sprintf("no template reads %d of the values in this map: %s", len(unread), strings.Join(unread, ", ")),
		Hint:    "If they are meant for a subchart, Chart.yaml lacks that dependency. " + unusedHint})
}

// isForOthers reports whether a top-level key is there for Helm, a subchart or a parent chart.
func (l *linter) isForOthers(path data.Path) bool {
	name := path[0].Name
	v := l.analysis.Values.Fields[name]
	return slices.Contains([]string{"global", "exports", "tags", "enabled"}, name) || strings.HasPrefix(name, "x-") || v != nil && v.Subchart
}

// isUsedInFile reports whether values.yaml has a use for one of its own keys:
// it holds an anchor, comes with one, or is named in a template that a value holds.
func (l *linter) isUsedInFile(keys []string, path data.Path) bool {
	raw, _ := l.chart.File(valuesFile)
	return l.chart.ValuesFile().Shares(keys) || mentions(raw, "Values."+path.String())
}

// mentions reports whether text has word, and not only as part of a longer one.
func mentions(text []byte, word string) bool {
	isLetter := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || '0' <= text[at] && text[at] <= '9' || 'a' <= text[at]|0x20 && text[at]|0x20 <= 'z')
	}
	for from := 0; word != ""; {
		at := bytes.Index(text[from:], []byte(word))
		if at < 0 {
			break
		}
		if at += from; !isLetter(at-1) && !isLetter(at+len(word)) {
			return true
		}
		from = at + 1
	}
	return false
}

// findUnusedFields reports the fields of the chart's own structs that no
// template reads. Those with a default have been reported in values.yaml.
func (l *linter) findUnusedFields() {
	if l.types == nil || l.chart.IsLibrary() {
		return
	}
	// A type serves several keys, and its field is in use if one of them is read.
	unread, read := map[string]data.Path{}, map[string]bool{}
	var walk func(t *gotype.Type, keys []string, path data.Path, above []*gotype.Type)
	walk = func(t *gotype.Type, keys []string, path data.Path, above []*gotype.Type) {
		if t = t.Target(); slices.Contains(above, t) || t.Compiled != nil {
			return
		}
		above = append(slices.Clip(above), t)
		if t.Elem != nil {
			walk(t.Elem, append(slices.Clip(keys), "0"), append(slices.Clip(path), data.Step{Kind: data.Each}), above)
		}
		for _, f := range fieldsOf(t) {
			keys, path := append(slices.Clip(keys), f.key), append(slices.Clip(path), data.Step{Name: f.key})
			_, hasDefault := data.Get(l.chart.Defaults(), keys...)
			switch {
			case f.owner.PkgPath != l.types.PkgPath && f.owner.Name != "":
			case l.isForOthers(path) || strings.Contains(f.Doc, valuesdoc.IgnoreMarker):
				read[f.Pos] = true
			case mayRead(l.analysis.Values, path):
				read[f.Pos] = true
				walk(f.Type, keys, path, above)
			case hasDefault:
				read[f.Pos] = true
			case unread[f.Pos] == nil:
				unread[f.Pos] = path
			}
		}
	}
	walk(l.types, nil, nil, nil)
	for _, position := range slices.Sorted(maps.Keys(unread)) {
		f := finding.Finding{Severity: finding.Warning, Check: finding.IgnoredValue, Path: unread[position],
			Message: "no template reads this field, so setting it does nothing",
			Hint:    unusedHint}
		if !read[position] && l.locateField(&f, unread[position]) {
			l.report(f)
		}
	}
}

// mayRead is Reads for a path in which a step may stand for any entry of a map.
func mayRead(v *usage.Value, path data.Path) bool {
	if len(path) == 0 || v.Whole() {
		return true
	}
	return slices.ContainsFunc(v.Children(), func(child *usage.Value) bool {
		return (child.Step.Kind != data.Field || path[0].Kind == data.Each || child.Step.Name == path[0].Name) && mayRead(child, path[1:])
	})
}
