package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// findUnusedFields reports the fields of the user's own structs that no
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
			walk(t.Elem, append(slices.Clip(keys), "0"), path.Each(), above)
		}
		for _, f := range fieldsOf(t) {
			keys, path := append(slices.Clip(keys), f.key), path.Key(f.key)
			_, hasDefault := data.Get(l.chart.Defaults(), keys...)
			switch {
			case !l.isOwn(f.owner):
			case l.analysis.IsForOthers(keys[0]) || strings.Contains(f.Doc, valuesdoc.IgnoreMarker):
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
			Hint:    usage.UnusedHint}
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
		mayBeStep := child.Step.Kind != data.Field || path[0].Kind == data.Each || child.Step.Name == path[0].Name
		return mayBeStep && mayRead(child, path[1:])
	})
}
