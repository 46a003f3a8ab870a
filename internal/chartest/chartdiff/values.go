package chartdiff

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A droppedKey is a given key that the old chart may read, and that the new one does not seem to.
type droppedKey struct {
	path  data.Path
	value any
	// old is nil if the old chart read the key only as part of a whole.
	old *usage.Value
}

// droppedValues reports the given keys that only the old chart reads. The analysis of templates proposes them, and
// renders with other settings confirm it.
func (t trial) droppedValues(ctx context.Context, was, is, next rendering) ([]finding.Finding, error) {
	given := is.request.Engine.Reads(is.request.Values)
	if len(given.Data) == 0 || !t.filesDiffer || t.after.Absent {
		return nil, nil
	}
	var findings []finding.Finding
	for _, key := range t.droppedKeys(nil, given.Data, t.before.analysis().Values, t.after.analysis().Values) {
		keys := key.path.Names()
		if _, wasGiven := data.Get(was.request.Engine.Reads(was.request.Values).Data, keys...); !wasGiven {
			continue
		}
		unset, err := t.after.renderWith(ctx, next, keys, nil)
		if err != nil {
			return nil, err
		}
		if unset == nil || !maps.Equal(unset, placesOf(next.actual)) {
			continue
		}
		fate, err := t.fateOf(ctx, key, was, is, next)
		if err != nil {
			return nil, err
		}
		if fate != idle || key.old != nil {
			source, line, _ := given.Locate(keys)
			f := t.describeDropped(key, given.Data, fate)
			f.File, f.Line, f.Outside = source.Name, line, source.Outside
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// droppedKeys returns the topmost keys within a value that the new chart has no use for. Old may be nil.
func (t trial) droppedKeys(path data.Path, value any, old, new *usage.Value) (found []droppedKey) {
	if slices.ContainsFunc(new.Uses, func(u usage.Use) bool { return u.How != usage.Lost && u.PassesOn() }) {
		return nil
	}
	for step, child := range data.Children(value) {
		key := droppedKey{path.With(step), child, within(old, step)}
		keys := key.path.Names()
		_, hasDefault := data.Get(t.after.Defaults(), keys...)
		switch inner := within(new, step); {
		case inner != nil:
			found = append(found, t.droppedKeys(key.path, child, key.old, inner)...)
		case step.Kind != data.Field || !t.before.analysis().Values.Reads(keys...):
		case !t.after.analysis().Values.Reads(keys...):
			found = append(found, key)
		case key.old != nil && !hasDefault:
			// The analysis has lost track, but the chart neither names nor declares the key any more.
			found = append(found, key)
		}
	}
	return found
}

// within returns what templates read by name one step beneath a value, or nil.
func within(v *usage.Value, step data.Step) *usage.Value {
	switch {
	case v == nil:
		return nil
	case step.Kind == data.Item:
		return v.Elem
	}
	return v.Fields[step.Name]
}

// describeDropped calls a key breaking if its setting is lost, and was not moved already.
func (t trial) describeDropped(key droppedKey, given map[string]any, fate fate) finding.Finding {
	f := finding.Finding{Check: finding.ValueDropped, Path: key.path, Breaking: fate == lost,
		Message: "only the old chart reads this key, so your setting will be lost",
		Hint:    "Look in the new chart's values.yaml and upgrade notes for what takes its place."}
	if heir := heirOf(key, t.before.analysis(), t.after.analysis()); heir != nil {
		if _, isMoved := data.Get(given, heir.Path().Names()...); isMoved {
			f.Message = fmt.Sprintf("only the old chart reads this key, and you set %s, its likely new name", heir)
			f.Hint, f.Breaking = "Remove the key after the upgrade.", false
			return f
		}
		f.Hint = fmt.Sprintf("Its new name is likely %s. Set that too.", heir)
		// The key repeated the old default, and the new one is another.
		oldDefault, _ := data.Get(t.before.Defaults(), key.path.Names()...)
		isComparable := data.ShapeOf(heir.Default) == data.ShapeOf(key.value)
		if fate == idle && isComparable && holds(oldDefault, key.value) && !holds(heir.Default, key.value) {
			f.Breaking = true
		}
	}
	if fate == honoured {
		f.Message = "only the old chart reads this key, but the new one renders what you asked for without it"
		f.Hint = "Remove the key after the upgrade."
	} else if !f.Breaking {
		f.Message = "only the old chart reads this key, though setting it made no difference there"
	}
	return f
}

// holds reports whether laying a given value over a default changes nothing.
func holds(defaults, given any) bool {
	for path, leaf := range data.Leaves(given) {
		other, _ := data.Get(defaults, path.Names()...)
		if fmt.Sprint(other) != fmt.Sprint(leaf) {
			return false
		}
	}
	return true
}
