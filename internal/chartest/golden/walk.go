package golden

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// editStrings returns value with each string edited, and copies only what changes. Key is the key of the nearest map.
func editStrings(key string, value any, edit func(key, text string) string) (result any, changed bool) {
	if text, isText := value.(string); isText {
		edited := edit(key, text)
		return edited, edited != text
	}
	return data.EditChildren(value, func(at data.Step, child any) (any, bool) {
		if at.Kind == data.Field {
			return editStrings(at.Name, child, edit)
		}
		return editStrings(key, child, edit)
	})
}

// editObject returns o itself if no string of it changes.
func editObject(o *manifest.Object, edit func(key, text string) string) *manifest.Object {
	value, changed := editStrings("", o.Fields, edit)
	if fields, isMap := value.(map[string]any); changed && isMap {
		return manifest.NewObject(fields)
	}
	return o
}

// A counterpart is the strings that two objects have at one place.
type counterpart struct{ key, was, is string }

// eachCounterpart visits the strings of two values side by side. Items go by name if they can, else by position.
func eachCounterpart(key string, was, is any, visit func(counterpart)) {
	switch was := was.(type) {
	case string:
		if is, ok := is.(string); ok {
			visit(counterpart{key, was, is})
		}
	case map[string]any:
		is, _ := is.(map[string]any)
		for step, entry := range data.Children(was) {
			eachCounterpart(step.Name, entry, is[step.Name], visit)
		}
	case []any:
		is, _ := is.([]any)
		for at, item := range was {
			if name := data.At[string](item, "name"); name != "" && len(was) != len(is) {
				isNamesake := func(other any) bool { return data.At[string](other, "name") == name }
				if namesake := slices.IndexFunc(is, isNamesake); namesake >= 0 {
					at = namesake
				}
			}
			if at < len(is) {
				eachCounterpart(key, item, is[at], visit)
			}
		}
	}
}

// pairRenamed is change.Pair, but also pairs what is left over on both sides: by kind, the closest names first.
func pairRenamed(before, after []*manifest.Object) (sources []int) {
	sources, removed := change.Pair(before, after)
	type candidate struct{ from, to, distance int }
	var candidates []candidate
	for to, o := range after {
		for _, from := range removed {
			if sources[to] < 0 && before[from].Kind == o.Kind {
				was, is := differingWords(before[from].Name, o.Name)
				candidates = append(candidates, candidate{from, to, len(was) + len(is)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.distance - b.distance })
	taken := map[int]bool{}
	for _, c := range candidates {
		if sources[c.to] < 0 && !taken[c.from] {
			sources[c.to], taken[c.from] = c.from, true
		}
	}
	return sources
}

// continuesWord reports whether text has a letter or digit at a position, which may lie outside it.
func continuesWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	lower := text[at] | 0x20
	isLetter := 'a' <= lower && lower <= 'z'
	return isLetter || isDigit(text, at)
}

func isDigit(text string, at int) bool {
	return at >= 0 && at < len(text) && '0' <= text[at] && text[at] <= '9'
}
