package manifest

import (
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// Line returns the line of the object's document that holds a field or, if it is missing, the nearest field above.
// A path is spelt as Kubernetes does: spec.ports[0].name, metadata.labels[a.b/c] or metadata.labels.a.b/c;
// or as package change does: spec.ports[name=http].
// It parses the document again, so call it only for a finding.
func (o *Object) Line(path string) int {
	entry, _ := o.find(path)
	return entry.Line
}

// Scalar returns the text of the scalar at path, as it was written.
func (o *Object) Scalar(path string) (text string, found bool) {
	entry, rest := o.find(path)
	if rest != "" || entry.Value == nil || entry.Value.Kind != yamlv3.ScalarNode {
		return "", false
	}
	return entry.Value.Value, true
}

func (o *Object) find(path string) (last yamlfile.Entry, rest string) {
	if o.document == nil {
		return yamlfile.Entry{Line: 1}, path
	}
	last = yamlfile.Entry{Line: firstContentLine(o.document.Text), Value: o.document.root()}
	if len(o.inList) > 0 {
		last, _ = yamlfile.Find(last.Value, o.inList)
	}
	for path != "" {
		// Keys may hold dots, so the document decides where a step ends: at the longest key that fits.
		var next yamlfile.Entry
		remaining := path
		for _, entry := range yamlfile.Entries(last.Value) {
			for _, name := range namesOf(entry, last.Value.Kind == yamlv3.SequenceNode) {
				if after, ok := cutStep(path, name); ok && len(after) <= len(remaining) {
					next, remaining = entry, after
				}
			}
		}
		if next.Value == nil || remaining == path {
			break
		}
		last, path = next, remaining
	}
	return last, path
}

// namesOf returns the ways to name an entry. A list item also goes by its text or one of its fields.
func namesOf(entry yamlfile.Entry, inList bool) []string {
	names := []string{entry.Name}
	add := func(field string, value *yamlv3.Node) {
		if inList && value.Kind == yamlv3.ScalarNode {
			names = append(names, field+"="+value.Value, field+"="+strconv.Quote(value.Value))
		}
	}
	add("value", entry.Value)
	if name, steps := yamlfile.Find(entry.Value, []string{"name"}); steps == 1 {
		add("name", name.Value)
	}
	return names
}

func cutStep(path, name string) (rest string, ok bool) {
	for _, spelling := range []string{"[" + name + "]", `["` + name + `"]`, "." + name, name} {
		if rest, ok := strings.CutPrefix(path, spelling); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return rest, true
		}
	}
	return "", false
}
