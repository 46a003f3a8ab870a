package chartdiff

import (
	"context"
	"fmt"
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
// renders without them confirm it.
func (t trial) droppedValues(ctx context.Context, was, is rendering) ([]finding.Finding, error) {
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
		isIdle, err := t.after.ChangeNothing(ctx, is.request.Request, is.actual, keys)
		if err != nil {
			return nil, err
		}
		wasIdle, err := t.before.ChangeNothing(ctx, was.request.Request, was.actual, keys)
		if err != nil {
			return nil, err
		}
		wasRead := !wasIdle || key.old != nil
		if isIdle && wasRead {
			source, line, _ := given.Locate(keys)
			f := t.describeDropped(key, given.Data, wasIdle)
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

// describeDropped calls a key breaking unless it made no difference, or its setting was moved already.
func (t trial) describeDropped(key droppedKey, given map[string]any, wasIdle bool) finding.Finding {
	f := finding.Finding{Check: finding.ValueDropped, Path: key.path, Breaking: !wasIdle,
		Message: "only the old chart reads this key, so your setting will be lost",
		Hint:    "Look in the new chart's values.yaml and upgrade notes for what takes its place."}
	if heir := heirOf(key, t.before.analysis(), t.after.analysis()); heir != nil {
		if _, isMoved := data.Get(given, heir.Path().Names()...); isMoved {
			f.Message = fmt.Sprintf("only the old chart reads this key, and you set %s, its likely new name", heir)
			f.Hint, f.Breaking = "Remove the key after the upgrade.", false
			return f
		}
		f.Hint = fmt.Sprintf("Its new name is likely %s. Move your setting there.", heir)
		// The key repeated the old default, and the new one is another.
		oldDefault, _ := data.Get(t.before.Defaults(), key.path.Names()...)
		isComparable := data.ShapeOf(heir.Default) == data.ShapeOf(key.value)
		if isComparable && holds(oldDefault, key.value) && !holds(heir.Default, key.value) {
			f.Breaking = true
		}
	}
	if !f.Breaking {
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
