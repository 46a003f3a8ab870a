package compat

import (
	"encoding/json"
	"slices"
	"strconv"
)

// A path leads to a value. Its steps into lists all take the first item.
type path []step

type step struct {
	key    string
	isItem bool
}

func (p path) key(name string) path { return append(slices.Clip(p), step{key: name}) }
func (p path) item() path           { return append(slices.Clip(p), step{key: "0", isItem: true}) }

func (p path) steps() []string {
	steps := make([]string, len(p))
	for i, s := range p {
		steps[i] = s.key
	}
	return steps
}

// wrap returns the smallest values that hold value at p.
func (p path) wrap(value any) map[string]any {
	for _, s := range slices.Backward(p) {
		if s.isItem {
			value = []any{value}
		} else {
			value = map[string]any{s.key: value}
		}
	}
	values, _ := value.(map[string]any)
	return values
}

func hasPrefix(steps, prefix []string) bool {
	return len(steps) >= len(prefix) && slices.Equal(steps[:len(prefix)], prefix)
}

// put sets a value within root, which it changes, and makes the maps that lead there.
func put(root any, steps []string, value any) any {
	if len(steps) == 0 {
		return value
	}
	if list, ok := root.([]any); ok {
		if index, err := strconv.Atoi(steps[0]); err == nil && index >= 0 && index < len(list) {
			list[index] = put(list[index], steps[1:], value)
		}
		return list
	}
	object, ok := root.(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	object[steps[0]] = put(object[steps[0]], steps[1:], value)
	return object
}

func jsonType(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "number"
}

func spell(value any) string {
	text, _ := json.Marshal(value) // Every value here came from JSON, or is made of its parts.
	return string(text)
}
