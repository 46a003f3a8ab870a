package change

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Twins are objects with one identity, such as hooks of one name, or Jobs with the same generateName.
// Only their content tells them apart: their order is that of their templates' names, which must not matter.

// maxComparisons bounds the search for the closest twins. Beyond it they pair in the order of their text.
const maxComparisons = 1000

func textOf(o *manifest.Object) string {
	type textKey struct{}
	return manifest.Memo(o, textKey{}, func() string { return yamltext.Encode(o.Fields) })
}

// Order sorts objects by kind, name and namespace, and twins by content.
func Order(a, b *manifest.Object) int {
	order := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	if order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(generateName(a), generateName(b)), cmp.Compare(textOf(a), textOf(b)))
}

// generateName is empty for an object with a name, where the server ignores it.
func generateName(o *manifest.Object) string {
	if o.Name != "" {
		return ""
	}
	return data.At[string](o.Fields, "metadata", "generateName")
}

// pairTwins calls pair for positions in before and after, which was and is list: equal objects first, then the closest.
func pairTwins(before, after []*manifest.Object, was, is []int, pair func(from, to int)) {
	if len(was) == 1 && len(is) == 1 {
		pair(was[0], is[0])
		return
	}
	slices.SortStableFunc(was, func(a, b int) int { return Order(before[a], before[b]) })
	slices.SortStableFunc(is, func(a, b int) int { return Order(after[a], after[b]) })
	var gone, come []int
	for len(was) > 0 && len(is) > 0 {
		switch order := Order(before[was[0]], after[is[0]]); {
		case order < 0:
			gone, was = append(gone, was[0]), was[1:]
		case order > 0:
			come, is = append(come, is[0]), is[1:]
		default:
			pair(was[0], is[0])
			was, is = was[1:], is[1:]
		}
	}
	gone, come = append(gone, was...), append(come, is...)
	if len(gone)*len(come) > maxComparisons {
		for i := range min(len(gone), len(come)) {
			pair(gone[i], come[i])
		}
		return
	}

	type candidate struct{ from, to, changes int }
	var candidates []candidate
	for _, from := range gone {
		for _, to := range come {
			candidates = append(candidates, candidate{from, to, len(Fields(before[from].Fields, after[to].Fields))})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.changes - b.changes })
	for len(candidates) > 0 {
		best := candidates[0]
		pair(best.from, best.to)
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.from == best.from || c.to == best.to })
	}
}
