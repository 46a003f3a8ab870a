package change

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// An Op is a kind of change to a field.
type Op int

const (
	// Add gives a map a key that it lacked. New is its value.
	Add Op = iota
	// Replace puts New where Old was.
	Replace
	// Remove takes away a key or a list item. Old is its value.
	Remove
	// Append puts the items in New, a list, at the end of the list at Path.
	Append
	// InsertBefore puts the items in New, a list, before the item at Path.
	InsertBefore
	// Reorder moves the named items of the list at Path. Old and New list the
	// names that both sides have, in each side's order.
	Reorder
	// EditLines changes some lines of the string at Path, as Patch says. Old
	// and New are the whole strings.
	EditLines
)

// A Field is one change inside an object. Its path is always that of the old
// object, so the changes to one object may be applied in any order.
type Field struct {
	Op       Op
	Path     data.Path
	Old, New any
	Patch    string
}

// Fields returns the changes that turn before into after, by key and then in
// list order. The changes share memory with both.
func Fields(before, after map[string]any) []Field {
	var d differ
	d.maps(nil, before, after)
	return d.fields
}

type differ struct{ fields []Field }

func (d *differ) add(f Field) { d.fields = append(d.fields, f) }

func (d *differ) values(path data.Path, before, after any) {
	if equal(before, after) {
		return
	}
	switch before := before.(type) {
	case map[string]any:
		if after, ok := after.(map[string]any); ok {
			d.maps(path, before, after)
			return
		}
	case []any:
		if after, ok := after.([]any); ok {
			d.lists(path, before, after)
			return
		}
	case string:
		if after, ok := after.(string); ok && shareLines(before, after) {
			d.add(Field{Op: EditLines, Path: path, Old: before, New: after, Patch: Patch(before, after, 0)})
			return
		}
	}
	d.add(Field{Op: Replace, Path: path, Old: before, New: after})
}

func (d *differ) maps(path data.Path, before, after map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, k := range slices.Compact(keys) {
		was, inBefore := before[k]
		is, inAfter := after[k]
		switch {
		case !inBefore:
			d.add(Field{Op: Add, Path: path.Key(k), New: is})
		case !inAfter:
			d.add(Field{Op: Remove, Path: path.Key(k), Old: was})
		default:
			d.values(path.Key(k), was, is)
		}
	}
}

// shareLines reports whether two strings have a line in common, which is when
// a change reads better by line than whole.
func shareLines(a, b string) bool {
	if !strings.Contains(a, "\n") && !strings.Contains(b, "\n") {
		return false
	}
	seen := map[string]bool{}
	for line := range strings.SplitSeq(a, "\n") {
		seen[line] = line != ""
	}
	for line := range strings.SplitSeq(b, "\n") {
		if seen[line] {
			return true
		}
	}
	return false
}

// Leaves spells a change that fills an empty place as the smallest changes
// with the same effect: one for each scalar, and an Append for each list.
// These still hold once the old object has its own entries in that place.
// Any other change is returned as it is.
func (f Field) Leaves() []Field {
	if f.Op != Add && (f.Op != Replace || f.Old != nil) {
		return []Field{f}
	}
	if list, ok := f.New.([]any); ok && len(list) > 0 {
		return []Field{{Op: Append, Path: f.Path, New: list}}
	}
	entries, _ := f.New.(map[string]any)
	if len(entries) == 0 {
		return []Field{f}
	}
	var leaves []Field
	for _, k := range slices.Sorted(maps.Keys(entries)) {
		leaves = append(leaves, Field{Op: Add, Path: f.Path.Key(k), New: entries[k]}.Leaves()...)
	}
	return leaves
}

// equal compares the values of objects, whose numbers have one form each.
func equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		// Objects share their unchanged parts, such as the large spec of a CRD.
		return ok && (reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer() || maps.EqualFunc(a, b, equal))
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	}
	return a == b
}
