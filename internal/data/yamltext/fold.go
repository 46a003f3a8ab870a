package yamltext

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxFolded leaves room for a key and its indent within a line that a review shows whole.
const maxFolded = 96

// A folded value is written as it stands.
type folded string

// Fold returns a value that Encode writes with each small map on one line, in braces, where that saves a line.
func Fold(value any) any {
	switch value := value.(type) {
	case map[string]any:
		if text, fits := flow(value); fits && strings.Count(Encode(value), "\n") > 1 {
			return folded(text)
		}
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = Fold(entry)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = Fold(item)
		}
		return items
	}
	return value
}

// flow spells a value on one line, if it fits there.
func flow(value any) (text string, fits bool) {
	var parts []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.SortedFunc(maps.Keys(value), compareKeys) {
			entry, fits := flow(value[key])
			if !fits {
				return "", false
			}
			parts = append(parts, flowString(key)+": "+entry)
		}
		text = "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			entry, fits := flow(item)
			if !fits {
				return "", false
			}
			parts = append(parts, entry)
		}
		text = "[" + strings.Join(parts, ", ") + "]"
	case string:
		if strings.Contains(value, "\n") {
			return "", false
		}
		text = flowString(value)
	default:
		text = strings.TrimSuffix(Encode(value), "\n")
	}
	return text, len(text) <= maxFolded
}

// flowString also quotes what has a meaning between braces.
func flowString(s string) string {
	text := inline(s)
	if text == s && strings.ContainsAny(s, ",[]{}?:") {
		return strconv.Quote(s)
	}
	return text
}
