package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// readers knows which keys a chart's templates read. The analysis is dear, so it waits for a key that is in doubt.
type readers struct {
	chart    *chart.Chart
	spelt    func() map[string]bool
	analysis func() *usage.Analysis
}

func newReaders(chart *chart.Chart) readers {
	return readers{
		chart: chart,
		spelt: sync.OnceValue(func() map[string]bool {
			paths := map[string]bool{}
			addSpeltPaths(paths, chart, "")
			return paths
		}),
		analysis: sync.OnceValue(func() *usage.Analysis { return usage.Reads(chart) }),
	}
}

// addSpeltPaths notes each path that a template writes out after .Values, as ".a" and ".a.b".
// It is true for one that goes straight to toYaml, and so is read with all that lies under it.
func addSpeltPaths(paths map[string]bool, chart *chart.Chart, prefix string) {
	for _, file := range chart.Templates() {
		parts := strings.Split(string(file.Data), ".Values.")
		for i, after := range parts[1:] {
			if end := strings.IndexFunc(after, func(r rune) bool { return r != '.' && !inName(r) }); end >= 0 {
				after = after[:end]
			}
			path := prefix
			for key := range strings.SplitSeq(after, ".") {
				path += "." + key
				if !paths[path] {
					paths[path] = false
				}
			}
			if strings.HasSuffix(strings.TrimRight(parts[i], " $"), "toYaml") {
				paths[path] = true
			}
		}
	}
	for _, sub := range chart.Subcharts() {
		addSpeltPaths(paths, sub, prefix+"."+sub.Key)
	}
}

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// areSpelt reports whether templates plainly name every key in a value.
func (r readers) areSpelt(path string, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			isWhole, isSpelt := r.spelt()[path+"."+key]
			if strings.Contains(key, ".") || !isSpelt || !isWhole && !r.areSpelt(path+"."+key, inner) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !r.areSpelt(path+"[]", item) })
	}
	return true
}

// An unreadKey is a given key that no template seems to read. Nothing under it is listed.
type unreadKey struct {
	path []string
	hint string
}

// unread returns the given keys that nothing seems to read. Merged holds them together with the defaults.
func (r readers) unread(request Request, merged map[string]any) []unreadKey {
	if r.areSpelt("", request.Values.Data) {
		return nil
	}
	s := keySearch{readers: r}
	s.walk(nil, request.Values.Data, keyScope{values: []*usage.Value{r.analysis().Values}, isTop: true})
	if len(s.found) == 0 {
		return nil
	}
	// The analysis sees neither the templates that users write into values for tpl, nor the user's own rules.
	var code []string
	for _, value := range data.Leaves(merged) {
		if text, _ := value.(string); strings.Contains(text, "{{") {
			code = append(code, text)
		}
	}
	for _, assert := range request.Asserts {
		code = append(code, assert.Expr, assert.Where)
	}
	return slices.DeleteFunc(s.found, func(key unreadKey) bool {
		name := key.path[len(key.path)-1]
		return slices.ContainsFunc(code, func(text string) bool { return hasField(text, name) }) ||
			request.Values.Shares(key.path) || isPassedOnIn(code, key.path)
	})
}

// isPassedOnIn reports whether code takes a map above path as a whole, as in "toYaml .Values.a".
func isPassedOnIn(code, path []string) bool {
	for length := 1; length < len(path); length++ {
		for _, text := range code {
			for _, after := range strings.Split(text, "."+path[length-1])[1:] {
				if strings.IndexAny(after, " )|}") == 0 {
					return true
				}
			}
		}
	}
	return false
}

// hasField reports whether code has key as a field or as a string.
func hasField(code, key string) bool {
	if strings.Contains(code, `"`+key+`"`) {
		return true
	}
	return !strings.Contains(key, ".") && slices.ContainsFunc(strings.Split(code, "."+key)[1:], func(after string) bool {
		return strings.IndexFunc(after, inName) != 0
	})
}

// A keyScope is what is known of one place in the values.
type keyScope struct {
	// values are the ways in which templates reach the place: by its name, and as any entry of its parent.
	values []*usage.Value
	// isTop says that the values of the chart or of a subchart start here.
	isTop bool
	// mayBeRead says that any key here may have a reader that we do not see. Only a plain slip counts then.
	mayBeRead bool
}

func (k keyScope) has(ways ...usage.How) bool {
	return slices.ContainsFunc(k.values, func(v *usage.Value) bool { return v.Has(ways...) })
}

// enter returns the scope of a key or an index, and whether templates read that.
func (k keyScope) enter(key string) (inner keyScope, isRead bool) {
	inner.mayBeRead = k.mayBeRead
	for _, v := range k.values {
		if field := v.Fields[key]; field != nil {
			inner.values, inner.isTop, isRead = append(inner.values, field), inner.isTop || field.Subchart, true
		}
		if v.Elem != nil {
			inner.values = append(inner.values, v.Elem)
		}
		isRead = isRead || v.Key != nil || v.Has(usage.Ranged)
	}
	return inner, isRead
}

// names lists the keys that templates read here or, where the analysis may have missed some, that have a default.
func (k keyScope) names() []string {
	var names []string
	for _, v := range k.values {
		names = slices.AppendSeq(names, maps.Keys(v.Fields))
		if defaults, isMap := v.Default.(map[string]any); isMap && k.mayBeRead {
			names = slices.AppendSeq(names, maps.Keys(defaults))
		}
	}
	return names
}

type keySearch struct {
	readers
	found []unreadKey
}

func (s *keySearch) walk(path []string, value any, scope keyScope) {
	if scope.has(usage.Printed, usage.Encoded, usage.Templated) {
		return
	}
	scope.mayBeRead = scope.mayBeRead || scope.has(usage.Lost)
	items, _ := value.([]any)
	for i, item := range items {
		inner, _ := scope.enter(strconv.Itoa(i))
		s.walk(append(slices.Clip(path), strconv.Itoa(i)), item, inner)
	}
	entries, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		path := append(slices.Clip(path), key)
		inner, isRead := scope.enter(key)
		switch {
		case scope.isTop && slices.Contains([]string{"global", "tags", "exports"}, key):
			// These are Helm's, and one file often sets them for many charts.
			inner, _ = keyScope{values: []*usage.Value{s.analysis().Values}}.enter(key)
			inner.mayBeRead = true
		case isRead:
		case !scope.mayBeRead && len(inner.values) == 0, s.isSlip(key, scope):
			s.found = append(s.found, unreadKey{path, s.hint(path, scope)})
			continue
		}
		s.walk(path, entries[key], inner)
	}
}

// isSlip reports whether a key looks like a known one, and no template has it anywhere.
func (s *keySearch) isSlip(key string, scope keyScope) bool {
	// The entries of a map in which templates look keys up have names of the user's choosing.
	if !scope.isTop && slices.ContainsFunc(scope.values, func(v *usage.Value) bool { return v.Elem != nil }) {
		return false
	}
	names := scope.names()
	return !slices.Contains(names, key) && slipHint(key, names) != "" && !templatesHave(s.chart, key)
}

func templatesHave(c *chart.Chart, key string) bool {
	return slices.ContainsFunc(c.Templates(), func(file *chart.File) bool { return hasField(string(file.Data), key) }) ||
		slices.ContainsFunc(c.Subcharts(), func(sub *chart.Chart) bool { return templatesHave(sub, key) })
}

func slipHint(key string, names []string) string {
	if first, _, dotted := strings.Cut(key, "."); dotted && slices.Contains(names, first) {
		return "Dots in a key are not split; write nested keys."
	}
	if nearest := suggest.Nearest(key, names); nearest != "" {
		return fmt.Sprintf("Did you mean %q?", nearest)
	}
	return ""
}

func (s *keySearch) hint(path []string, scope keyScope) string {
	key := path[len(path)-1]
	if hint := slipHint(key, scope.names()); hint != "" {
		return hint
	}
	switch {
	case len(path) == 1 && key == s.chart.Name():
		return "Only a subchart's values stand under its name. Move these keys to the top."
	case len(path) > 1 && scope.isTop && key == "enabled":
		return "This switches a subchart only if its condition in Chart.yaml names the key."
	}
	if _, hasDefault := data.Get(s.chart.Defaults(), path...); hasDefault {
		return "It is in values.yaml, but nothing uses it."
	}
	// The key may be indented wrongly.
	var elsewhere []string
	for v := range s.analysis().Values.All() {
		if v.Step.Name == key {
			elsewhere = append(elsewhere, v.String())
		}
	}
	if len(elsewhere) == 1 {
		return fmt.Sprintf("Did you mean %q?", elsewhere[0])
	}
	return "Remove it, or see values.yaml for the key that the chart takes."
}
