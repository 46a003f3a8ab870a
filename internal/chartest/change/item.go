package change

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// In the path of a change, a list item goes by its name or its text where that is unique, so that the path survives
// the arrival of other items.

func indexStep(index int) data.Step { return data.Step{Kind: data.Item, Name: strconv.Itoa(index)} }

// nameOf returns the name of a list item that has one.
func nameOf(item any) (string, bool) {
	fields, _ := item.(map[string]any)
	name, ok := fields["name"].(string)
	return name, ok
}

// label returns the step that describes an item by its content, if any does.
func label(item any) (data.Step, bool) {
	if name, ok := nameOf(item); ok {
		return data.Step{Kind: data.ByName, Name: name}, true
	}
	if text, ok := item.(string); ok && !strings.Contains(text, "\n") {
		return data.Step{Kind: data.ByValue, Name: text}, true
	}
	return data.Step{}, false
}

// itemSteps returns, for each item, the steadiest step that picks it alone.
func itemSteps(list []any) []data.Step {
	uses := make(map[data.Step]int, len(list))
	for _, item := range list {
		if s, ok := label(item); ok {
			uses[s]++
		}
	}
	steps := make([]data.Step, len(list))
	for i, item := range list {
		s, ok := label(item)
		if !ok || uses[s] > 1 {
			s = indexStep(i)
		}
		steps[i] = s
	}
	return steps
}

// findItem returns the position of the first item that s picks, or -1.
func findItem(list []any, s data.Step) int {
	if index := s.Index(); index >= 0 && index < len(list) {
		return index
	}
	return slices.IndexFunc(list, func(item any) bool {
		found, ok := label(item)
		return ok && found == s
	})
}

// Find returns what a path leads to, or nil.
func Find(value any, path data.Path) any {
	for _, step := range path {
		if step.Kind == data.Field {
			entries, _ := value.(map[string]any)
			value = entries[step.Name]
			continue
		}
		items, _ := value.([]any)
		at := findItem(items, step)
		if at < 0 {
			return nil
		}
		value = items[at]
	}
	return value
}

// Walk visits all that lies within a value, in order, with the path that a change would give it.
// The path is good only during the visit.
func Walk(value any, visit func(data.Path, any)) { walk(nil, value, visit) }

func walk(path data.Path, value any, visit func(data.Path, any)) {
	items, _ := value.([]any)
	steps := itemSteps(items)
	for step, child := range data.Children(value) {
		if step.Kind == data.Item {
			step = steps[step.Index()]
		}
		below := append(path, step)
		visit(below, child)
		walk(below, child, visit)
	}
}
