package data

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

// Leaves yields all in a value that is no map or list, by key and then in list order.
// The next leaf overwrites the path, so clone one that is to be kept.
func Leaves(value any) iter.Seq2[Path, any] {
	const usualDepth = 16
	return func(yield func(Path, any) bool) { yieldLeaves(make(Path, 0, usualDepth), value, yield) }
}

func yieldLeaves(path Path, value any, yield func(Path, any) bool) bool {
	switch value := value.(type) {
	case map[string]any:
		keys := slices.AppendSeq(make([]string, 0, len(value)), maps.Keys(value))
		slices.Sort(keys)
		for _, key := range keys {
			if !yieldLeaves(append(path, Step{Name: key}), value[key], yield) {
				return false
			}
		}
	case []any:
		for i, item := range value {
			if !yieldLeaves(append(path, Step{Kind: Item, Name: strconv.Itoa(i)}), item, yield) {
				return false
			}
		}
	default:
		return yield(path, value)
	}
	return true
}

// MapLeaves returns a copy of a value that lies at a path, in which each leaf is what replace makes of it.
func MapLeaves(path Path, value any, replace func(Path, any) any) any {
	switch value := value.(type) {
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = MapLeaves(path.Key(key), entry, replace)
		}
		return entries
	case []any:
		items := slices.Clone(value)
		for i, item := range value {
			items[i] = MapLeaves(path.Item(i), item, replace)
		}
		return items
	}
	return replace(path, value)
}

// EditChildren returns a map or list with each entry or item as edit gives it back, in no fixed order. It copies value
// only if edit changes one, and never alters it. Any other value has no children.
func EditChildren(value any, edit func(at Step, child any) (any, bool)) (result any, changed bool) {
	switch value := value.(type) {
	case map[string]any:
		copied := value
		for key, entry := range value {
			if entry, ok := edit(Step{Name: key}, entry); ok {
				if !changed {
					copied, changed = maps.Clone(value), true
				}
				copied[key] = entry
			}
		}
		return copied, changed
	case []any:
		copied := value
		for i, item := range value {
			if item, ok := edit(Step{Kind: Item, Name: strconv.Itoa(i)}, item); ok {
				if !changed {
					copied, changed = slices.Clone(value), true
				}
				copied[i] = item
			}
		}
		return copied, changed
	}
	return value, false
}
