package change

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/data"
)

// Apply returns data with the changes made, so that Apply(a, Fields(a, b))
// equals b. It reads no Old value, leaves data as it was and shares with it all
// that did not change.
//
// Changes may be applied to other data than they came from. A missing or null
// map or list then counts as empty, and removing what is already gone does
// nothing. Any other change that has lost its place is an error.
func Apply(data map[string]any, fields []Field) (map[string]any, error) {
	return applyToMap(data, fields, 0)
}

// apply makes changes whose paths all reach value after depth steps.
func apply(value any, fields []Field, depth int) (any, error) {
	first := fields[0]
	for _, f := range fields {
		if len(f.Path) == depth && f.Op != Append && f.Op != Reorder {
			if len(fields) > 1 {
				return nil, misfit(f, errors.New("it is changed in two ways"))
			}
			return applyWhole(value, f)
		}
	}
	if value == nil && onlyRemove(fields) {
		return nil, nil
	}
	if len(first.Path) > depth && first.Path[depth].Kind == data.Field {
		entries, ok := value.(map[string]any)
		if !ok && value != nil {
			return nil, misfit(first, fmt.Errorf("%s is not a map", first.Path[:depth]))
		}
		return applyToMap(entries, fields, depth)
	}
	items, ok := value.([]any)
	if !ok && value != nil {
		return nil, misfit(first, fmt.Errorf("%s is not a list", first.Path[:depth]))
	}
	return applyToList(items, fields, depth)
}

func applyWhole(value any, f Field) (any, error) {
	switch f.Op {
	case Add, Replace:
		return f.New, nil
	case EditLines:
		text, ok := value.(string)
		if !ok {
			return nil, misfit(f, errors.New("there is no string here"))
		}
		text, err := applyPatch(text, f.Patch)
		if err != nil {
			return nil, misfit(f, err)
		}
		return text, nil
	}
	return nil, misfit(f, errors.New("it is not a list item"))
}

func applyToMap(entries map[string]any, fields []Field, depth int) (map[string]any, error) {
	result := make(map[string]any, len(entries)+1)
	maps.Copy(result, entries)
	below := map[string][]Field{}
	for _, f := range fields {
		switch {
		case len(f.Path) == depth || f.Path[depth].Kind != data.Field:
			return nil, misfit(f, errors.New("there is a map here, not a list"))
		case f.Op == Remove && len(f.Path) == depth+1:
			delete(result, f.Path[depth].Name)
		default:
			below[f.Path[depth].Name] = append(below[f.Path[depth].Name], f)
		}
	}
	for _, k := range slices.Sorted(maps.Keys(below)) {
		child, present := result[k]
		if !present && onlyRemove(below[k]) {
			continue
		}
		var err error
		if result[k], err = apply(child, below[k], depth+1); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// A slot gathers what happens to one item of an old list.
type slot struct {
	item     any
	removed  bool
	inserted []any // before the item
	below    []Field
}

func applyToList(items []any, fields []Field, depth int) ([]any, error) {
	slots := make([]slot, len(items))
	for i, item := range items {
		slots[i].item = item
	}
	var appended, order []any
	for _, f := range fields {
		values, _ := f.New.([]any)
		if len(f.Path) == depth {
			if f.Op == Append {
				appended = append(appended, values...)
			} else {
				order = values
			}
			continue
		}
		at, last := findItem(items, f.Path[depth]), len(f.Path) == depth+1
		switch {
		case at < 0 && f.Op == Remove:
		case at < 0:
			return nil, misfit(f, fmt.Errorf("there is no item %s", f.Path[depth:depth+1]))
		case last && f.Op == Remove:
			slots[at].removed = true
		case last && f.Op == InsertBefore:
			slots[at].inserted = append(slots[at].inserted, values...)
		default:
			slots[at].below = append(slots[at].below, f)
		}
	}
	reorder(slots, items, order)

	result := make([]any, 0, len(items)+len(appended))
	for _, s := range slots {
		result = append(result, s.inserted...)
		if s.removed {
			continue
		}
		if s.below != nil {
			var err error
			if s.item, err = apply(s.item, s.below, depth+1); err != nil {
				return nil, err
			}
		}
		result = append(result, s.item)
	}
	return append(result, appended...), nil
}

// reorder has the named items swap places among themselves until they are in
// the given order. Other items stay where they are.
func reorder(slots []slot, items, names []any) {
	var places []int
	var moved []slot
	for _, name := range names {
		text, _ := name.(string)
		if at := findItem(items, data.Step{Kind: data.ByName, Name: text}); at >= 0 && !slices.Contains(places, at) {
			places, moved = append(places, at), append(moved, slots[at])
		}
	}
	slices.Sort(places)
	for i, at := range places {
		slots[at] = moved[i]
	}
}

func onlyRemove(fields []Field) bool {
	return !slices.ContainsFunc(fields, func(f Field) bool { return f.Op != Remove })
}

func misfit(f Field, cause error) error { return fmt.Errorf("%s: %w", f.Path, cause) }
