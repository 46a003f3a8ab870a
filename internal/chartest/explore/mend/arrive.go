package mend

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// arrives reports whether a template's mended output has the values: all that the broken output held, and in the shape
// in which they were given. That the fields which hold them exist and have that shape is for the checks to say.
func arrives(values map[string]any, template string, broken, mended *inspect.Outcome) bool {
	before, after := outputOf(broken, template), outputOf(mended, template)
	if len(after.nodes) == 0 && before.text != "" {
		return false
	}
	for _, value := range nodesOf(values) {
		switch value := value.(type) {
		case string:
			if strings.Contains(before.text, value) && !after.mentions(value) {
				return false
			}
		case []any, map[string]any:
			if isWritten(value, before.text+after.text) && !after.has(value) {
				return false
			}
			// Quotes make Go's own spelling of a list or map pass for a string.
			if len(stringsOf(value)) > 0 && after.mentions(fmt.Sprint(value)) {
				return false
			}
		}
	}
	return true
}

// reaches is arrives for a render that stopped, and so left nothing to compare with: if the values have any text,
// some of it must be in the objects.
func reaches(values map[string]any, mended *inspect.Outcome) bool {
	texts := stringsOf(values)
	return len(texts) == 0 || slices.ContainsFunc(mended.Manifests, func(m manifest.Manifest) bool {
		return slices.ContainsFunc(texts, func(text string) bool {
			return strings.Contains(m.Text, text) || strings.Contains(m.Text, base64.StdEncoding.EncodeToString([]byte(text)))
		})
	})
}

// An output is what one template wrote, as text and as all the maps, lists and scalars of its objects.
type output struct {
	text  string
	nodes []any
}

func outputOf(outcome *inspect.Outcome, template string) (o output) {
	for _, m := range outcome.Manifests {
		if m.Template != template {
			continue
		}
		o.text += m.Text + "\n"
		for _, object := range m.Objects {
			o.nodes = append(o.nodes, nodesOf(object.Fields)...)
		}
	}
	return o
}

func nodesOf(value any) []any {
	nodes := []any{value}
	for _, child := range data.Children(value) {
		nodes = append(nodes, nodesOf(child)...)
	}
	return nodes
}

func stringsOf(value any) (texts []string) {
	for _, leaf := range data.Leaves(value) {
		if text, _ := leaf.(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (o output) mentions(text string) bool {
	return slices.ContainsFunc(o.nodes, func(node any) bool {
		if fields, isMap := node.(map[string]any); isMap {
			_, isKey := fields[text]
			return isKey
		}
		_, isList := node.([]any)
		return !isList && strings.Contains(fmt.Sprint(node), text)
	})
}

var looksLikeYAML = pattern(`\n|: |^- `)

// has reports whether a value is in the objects, or in YAML that one of their strings holds.
func (o output) has(value any) bool {
	return slices.ContainsFunc(o.nodes, func(node any) bool {
		if inner, found := embedded(node); found {
			return output{nodes: nodesOf(inner)}.has(value)
		}
		return holds(node, value)
	})
}

// embedded returns the list or map that a string spells as YAML.
func embedded(node any) (inner any, found bool) {
	text, _ := node.(string)
	if !looksLikeYAML().MatchString(text) {
		return nil, false
	}
	// Under a key, a list is a document too.
	for _, object := range manifest.Parse("text:\n " + strings.ReplaceAll(text, "\n", "\n ")).Objects {
		inner = object.Fields["text"]
	}
	return inner, data.ShapeOf(inner).Has(data.Collections)
}

// holds reports whether a node has all of a value. The chart may have added entries of its own, or quotes.
func holds(node, value any) bool {
	if inner, found := embedded(node); found && data.ShapeOf(value).Has(data.Collections) {
		node = inner
	}
	switch value := value.(type) {
	case map[string]any:
		fields, isMap := node.(map[string]any)
		for key, entry := range value {
			if !holds(fields[key], entry) {
				return false
			}
		}
		return isMap
	case []any:
		items, isList := node.([]any)
		for _, item := range value {
			if !slices.ContainsFunc(items, func(have any) bool { return holds(have, item) }) {
				return false
			}
		}
		return isList
	case float64:
		whole, isWhole := node.(int64)
		return (isWhole && float64(whole) == value) || fmt.Sprint(node) == fmt.Sprint(value)
	}
	return value == nil || fmt.Sprint(node) == fmt.Sprint(value)
}

// isWritten reports whether text spells out a list or map as YAML, entry by entry. A template that picks from a value
// or gives it other keys is free to shape it.
func isWritten(value any, text string) bool {
	for path, leaf := range data.Leaves(value) {
		for _, step := range path {
			if step.Kind == data.Field && !strings.Contains(text, " "+step.Name+":") {
				return false
			}
		}
		if len(path) == 0 {
			return false
		}
		lead := "- "
		if last := path[len(path)-1]; last.Kind == data.Field {
			lead = last.Name + ": "
		}
		if !strings.Contains(text, lead+fmt.Sprint(leaf)) && !strings.Contains(text, fmt.Sprintf(`%s"%v"`, lead, leaf)) {
			return false
		}
	}
	return len(stringsOf(value)) > 0
}
