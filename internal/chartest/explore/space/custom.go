package space

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/customkind"
)

// This file fits made-up content to the fields of known custom resources.

// suited returns a made-up scalar or, if a custom resource's field that the value fills refuses it, one that fits.
func (k *Knob) suited(value any) any {
	for _, l := range slices.Concat(k.landings, []*usage.Landing{k.Landing}) {
		if l != nil && l.Verbatim() {
			value = k.suitedTo(l.Custom(), value)
		}
	}
	return value
}

func (k *Knob) suitedTo(field *customkind.Schema, value any) any {
	if field == nil || field.Takes(value) {
		return value
	}
	candidates := slices.Concat(field.Enum, []any{field.Default}, k.fill(samples().Forms).([]any))
	for _, candidate := range candidates {
		if number, ok := candidate.(int64); ok {
			candidate = float64(number)
		}
		if data.ShapeOf(candidate) == data.ShapeOf(value) && candidate != "" && field.Takes(candidate) {
			return candidate
		}
	}
	return value
}

// customSample returns a small value that a field of a custom resource takes, or nil if none is known.
func (k *Knob) customSample(s *customkind.Schema, field string, depth int) any {
	switch {
	case depth == 0:
		return nil
	case s.Go != "" || s.Entries != nil:
		return k.sampleOfType(s.GoType(), field, depth)
	case s.Items != nil:
		if item := k.customSample(s.Items, field, depth-1); item != nil {
			return []any{item}
		}
		return nil
	case s.Type != "object":
		return k.suitedTo(s, k.sampleOfType(s.GoType(), field, depth))
	}
	entries := map[string]any{}
	for _, name := range s.Required {
		if entries[name] = k.customSample(s.Fields[name], name, depth-1); entries[name] == nil {
			return nil
		}
	}
	if len(entries) > 0 {
		return entries
	}
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		if sample := k.customSample(s.Fields[name], name, depth-1); sample != nil {
			return map[string]any{name: sample}
		}
	}
	return nil
}

// isShownContent reports whether a block is more than a placeholder, and has only keys that its field has.
func (k *Knob) isShownContent(block any) bool {
	return !IsEmpty(block) && !reflect.DeepEqual(block, k.placeholder(data.ShapeOf(block))) && k.hasPlaceFor(block)
}
