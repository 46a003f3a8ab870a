// Package data holds what every part knows about decoded YAML and JSON: a path into it, the shape of a value, and how
// to look up, merge and copy values. Decoded data is made of map[string]any, []any, strings, numbers, booleans and nil.
package data

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

// Get returns the value that the keys lead to. In a list, a key is an index in decimal.
func Get(value any, keys ...string) (_ any, found bool) {
	for _, key := range keys {
		switch parent := value.(type) {
		case map[string]any:
			if value, found = parent[key]; !found {
				return nil, false
			}
		case []any:
			index, err := strconv.Atoi(key)
			if err != nil || index < 0 || index >= len(parent) {
				return nil, false
			}
			value = parent[index]
		default:
			return nil, false
		}
	}
	return value, true
}

// At is Get for a value of one type. It returns the zero value if there is no such value.
func At[T any](value any, keys ...string) T {
	value, _ = Get(value, keys...)
	typed, _ := value.(T)
	return typed
}

// Children yields the entries of a map in the order of their keys, or the items of a list, each with the step to it.
func Children(value any) iter.Seq2[Step, any] {
	return func(yield func(Step, any) bool) {
		entries, _ := value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !yield(Step{Name: key}, entries[key]) {
				return
			}
		}
		items, _ := value.([]any)
		for i, item := range items {
			if !yield(Step{Kind: Item, Name: strconv.Itoa(i)}, item) {
				return
			}
		}
	}
}

// Put sets a value within root, which it changes and returns. It makes the maps and the lists of one item that lead
// there. A step to each item of a list adds one.
func Put(root any, path Path, value any) any {
	if len(path) == 0 {
		return value
	}
	step, rest := path[0], path[1:]
	list, isList := root.([]any)
	switch step.Kind {
	case Each:
		return append(list, Put(nil, rest, value))
	case Item:
		if !isList {
			list = []any{nil}
		}
		if index := step.Index(); index >= 0 && index < len(list) {
			list[index] = Put(list[index], rest, value)
		}
		return list
	}
	object, isMap := root.(map[string]any)
	if !isMap {
		object = map[string]any{}
	}
	object[step.Name] = Put(object[step.Name], rest, value)
	return object
}

// Merge returns over laid on base: maps merge, and all else replaces. It changes neither, and may share maps with both.
func Merge(base, over map[string]any) map[string]any {
	merged := make(map[string]any, len(base)+len(over))
	maps.Copy(merged, base)
	for key, value := range over {
		upper, upperIsMap := value.(map[string]any)
		lower, lowerIsMap := merged[key].(map[string]any)
		if upperIsMap && lowerIsMap {
			value = Merge(lower, upper)
		}
		merged[key] = value
	}
	return merged
}

// Clone returns a copy of values that shares no map or list with it.
func Clone(values map[string]any) map[string]any {
	if values == nil {
		return map[string]any{}
	}
	clone := maps.Clone(values)
	for key, value := range values {
		switch value.(type) {
		case map[string]any, []any:
			clone[key] = cloneValue(value)
		}
	}
	return clone
}

// CloneList is Clone for a list. A nil list stays nil, and the capacity stays too: Sprig's slice can reach into it.
func CloneList(list []any) []any {
	if list == nil {
		return nil
	}
	clone := make([]any, len(list), cap(list))
	for i, item := range list {
		clone[i] = cloneValue(item)
	}
	return clone
}

func cloneValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return Clone(value)
	case []any:
		return CloneList(value)
	}
	return value
}

// GroupBy gathers the items that have the same key. It keeps the order of first appearance.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	positions := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		at, found := positions[key]
		if !found {
			at, groups = len(groups), append(groups, nil)
			positions[key] = at
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
