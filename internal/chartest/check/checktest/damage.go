package checktest

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Damaged yields every object that is one slip away from o, with a description of the slip: a value retyped, emptied
// or out of range, or a key lost or misspelt. The apiVersion and kind stay as they are.
func Damaged(o *manifest.Object) iter.Seq2[string, *manifest.Object] {
	return func(yield func(string, *manifest.Object) bool) {
		going := true
		damageInside(nil, o.Fields, func(slip string, damaged any) {
			twin := manifest.NewObject(damaged.(map[string]any))
			if going && twin.APIVersion == o.APIVersion && twin.Kind == o.Kind {
				going = yield(o.String()+": "+slip, twin)
			}
		})
	}
}

// damageInside calls found with copies of a map or list, each with one slip somewhere in it.
func damageInside(path data.Path, value any, found func(slip string, damaged any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			with := func(key2 string, child any) map[string]any {
				fields := maps.Clone(value)
				delete(fields, key)
				if key2 != "" {
					fields[key2] = child
				}
				return fields
			}
			found(path.Key(key).String()+" removed", with("", nil))
			found(path.Key(key).String()+" misspelt", with(key+"x", value[key]))
			damage(path.Key(key), value[key], func(slip string, child any) { found(slip, with(key, child)) })
		}
	case []any:
		for i, item := range value {
			damage(path.Item(i), item, func(slip string, child any) {
				items := slices.Clone(value)
				items[i] = child
				found(slip, items)
			})
		}
	}
}

func damage(path data.Path, value any, found func(slip string, damaged any)) {
	var others []any
	switch value := value.(type) {
	case bool:
		others = []any{!value, strconv.FormatBool(value)}
	case int64:
		others = []any{int64(0), int64(-1), int64(70000), value + 1, strconv.FormatInt(value, 10)}
	case string:
		others = []any{"", strings.ToUpper(value), value + "-2", value + "_x y", value + strings.Repeat("x", 64), int64(8080)}
	case []any:
		others = []any{[]any{}, slices.Concat(value, value[:min(len(value), 1)])}
	case map[string]any:
		others = []any{map[string]any{}, []any{value}}
	}
	for _, other := range append(others, nil) {
		found(fmt.Sprintf("%s = %.60s", path, cmp.Or(fault.Scalar(other), fmt.Sprint(other))), other)
	}
	damageInside(path, value, found)
}
