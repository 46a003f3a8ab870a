package valuestable

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data"
)

// tableRow matches the cells of a row's key and its default. A formatter may have padded them.
var tableRow = sync.OnceValue(func() *regexp.Regexp {
	const cell = `((?:\\\||[^|\n])*)\|`
	return regexp.MustCompile(`(?m)^\|` + cell + cell + cell)
})

// Defaults returns the values that the rows of Table, wherever they stand in a text, give as defaults.
// A default that is no JSON in a code span is returned as its cell spells it.
func Defaults(text string) map[string]any {
	values := map[string]any{}
	for _, cells := range tableRow().FindAllStringSubmatch(text, -1) {
		path, err := data.ParsePath(uncode(cells[1]))
		if err != nil || uncode(cells[3]) == "" {
			continue
		}
		var value any
		if json.Unmarshal([]byte(uncode(cells[3])), &value) != nil {
			value = strings.TrimSpace(cells[3])
		}
		data.Put(values, path, value)
	}
	return values
}

// uncode returns what a cell with a code span shows.
func uncode(cell string) string {
	return strings.ReplaceAll(strings.Trim(cell, "` "), `\|`, "|")
}
