// Package notation reads the values of controller-gen's markers.
package notation

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A reader reads a value in controller-gen's notation: a number, true or false, text that is
// bare or in Go's quotes, a list as a;b or {a,b}, and a map as {key: value}.
type reader struct{ rest string }

// Value reads all that follows the equals sign of a marker.
func Value(text string) (any, error) {
	r := &reader{text}
	value, err := r.sequence()
	if err == nil && strings.TrimSpace(r.rest) != "" {
		return nil, fmt.Errorf("cannot read it from %q on", r.rest)
	}
	return value, err
}

// List is Value for a marker that takes a list, which may have one item.
func List(text string) ([]any, error) {
	value, err := Value(text)
	if list, ok := value.([]any); ok || err != nil {
		return list, err
	}
	return []any{value}, nil
}

// Text reads a marker that takes text, in which only quotes are special.
func Text(text string) (string, error) {
	r := &reader{strings.TrimSpace(text)}
	if !r.atQuote() {
		return r.rest, nil
	}
	return r.quoted()
}

// IsNumber reports whether a text is a number as JSON writes it.
func IsNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && json.Valid([]byte(text))
}

// Arguments reads the named arguments of a marker, such as rule="self > 0",message=`too small`.
func Arguments(text string) (map[string]any, error) {
	r, arguments := &reader{text}, map[string]any{}
	for more := true; more; more = r.skip(",") {
		name := r.bare("=,")
		if !r.skip("=") {
			return nil, fmt.Errorf("want a value for %q", name)
		}
		value, err := r.sequence()
		if err != nil {
			return nil, err
		}
		arguments[name] = value
	}
	return arguments, nil
}

func (r *reader) skip(symbol string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimSpace(r.rest), symbol)
	return found
}

func (r *reader) atQuote() bool {
	r.rest = strings.TrimSpace(r.rest)
	return strings.HasPrefix(r.rest, `"`) || strings.HasPrefix(r.rest, "`")
}

func (r *reader) quoted() (string, error) {
	literal, err := strconv.QuotedPrefix(r.rest)
	if err != nil {
		return "", errors.New("its text in quotes is not a valid Go string")
	}
	r.rest = r.rest[len(literal):]
	return strconv.Unquote(literal)
}

func (r *reader) bare(ends string) string {
	end := strings.IndexAny(r.rest+",", ends)
	text := strings.TrimSpace(r.rest[:end])
	r.rest = r.rest[end:]
	return text
}

// sequence reads one item, or a list of them with semicolons between.
func (r *reader) sequence() (any, error) {
	first, err := r.item()
	items, isList := []any{first}, false
	for err == nil && r.skip(";") {
		if isList = true; r.rest == "" {
			break
		}
		var item any
		item, err = r.item()
		items = append(items, item)
	}
	if isList {
		return items, err
	}
	return first, err
}

func (r *reader) item() (any, error) {
	switch {
	case r.atQuote():
		return r.quoted()
	case r.skip("{"):
		return r.braced()
	}
	text := r.bare(",;}")
	switch {
	case IsNumber(text):
		return json.Number(text), nil
	case text == "true" || text == "false":
		return text == "true", nil
	}
	return text, nil
}

// key reads the key of a map and its colon. It reads nothing if a list's item is next.
func (r *reader) key() (key string, found bool) {
	ahead := *r
	if ahead.atQuote() {
		key, _ = ahead.quoted() // No colon follows a broken string.
	} else if !strings.HasPrefix(ahead.rest, "{") {
		key = ahead.bare(",;}:")
	}
	if found = ahead.skip(":"); found {
		*r = ahead
	}
	return key, found
}

// braced reads a list or a map after its opening brace. Empty braces are a map.
func (r *reader) braced() (any, error) {
	var list []any
	object := map[string]any{}
	for !r.skip("}") {
		if r.rest == "" {
			return nil, errors.New("a brace is not closed")
		}
		var key string
		var err error
		if list == nil {
			var isEntry bool
			if key, isEntry = r.key(); !isEntry && len(object) > 0 {
				return nil, fmt.Errorf("want a key and a colon at %q", r.rest)
			} else if !isEntry {
				list = []any{}
			}
		}
		if list == nil {
			object[key], err = r.sequence()
		} else {
			list = append(list, nil)
			list[len(list)-1], err = r.item()
		}
		if err != nil {
			return nil, err
		}
		if !r.skip(",") && r.rest != "" && r.rest[0] != '}' {
			return nil, fmt.Errorf("want a comma at %q", r.rest)
		}
	}
	if list != nil {
		return list, nil
	}
	return object, nil
}
