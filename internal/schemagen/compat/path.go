package compat

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/chartest/chartest/internal/data"
)

// wrap returns the smallest values that hold value at a path, whose steps into lists all take the first item.
func wrap(path data.Path, value any) map[string]any {
	for _, step := range slices.Backward(path) {
		if step.Kind == data.Item {
			value = []any{value}
		} else {
			value = map[string]any{step.Name: value}
		}
	}
	values, _ := value.(map[string]any)
	return values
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

func spell(value any) string {
	text, _ := json.Marshal(value) // Every value here came from JSON, or is made of its parts.
	return string(text)
}
