package blame

import (
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/customkind"
)

// This file holds the rules for custom resources that the values leave with nothing to say.

// customSchema returns the schema of the finding's object if that is of a common custom kind, or else nil.
func (e *Evidence) customSchema() *customkind.Schema {
	kind := customkind.Lookup(data.At[string](e.Object, "apiVersion"), data.At[string](e.Object, "kind"))
	if kind == nil {
		return nil
	}
	return kind.Schema()
}

// lacksAllSources reports whether a switch has emptied a list that is the whole point of the block around it.
func lacksAllSources(e *Evidence, _ *Ruling) bool {
	schema, path := e.customSchema(), e.Finding.Path
	if schema == nil || len(path) == 0 || !space.IsEmpty(e.field()) {
		return false
	}
	above := path[:len(path)-1]
	block := schema.At(above...)
	if block == nil {
		return false
	}
	if !slices.Contains(block.Required, path[len(path)-1].Name) {
		for name, value := range data.At[map[string]any](e.Object, above.Names()...) {
			if value != nil && !slices.Contains(block.Required, name) {
				return false
			}
		}
	}
	return e.choice(func(o *space.Option) bool {
		return o.Data == false && len(data.At[[]any](e.Retry(e.without(o)).Object, path.Names()...)) > 0
	}) != nil
}

func hasEmptyItem(e *Evidence, _ *Ruling) bool {
	if e.customSchema() == nil || e.is(finding.Masks) {
		return false
	}
	return e.choice(func(o *space.Option) bool {
		if !o.Knob.InItem || o.Style != space.Emptied {
			return false
		}
		item := o.Knob.Collection().Elem
		return item != nil && space.IsEmpty(e.Trial.Build(item, true))
	}) != nil
}
