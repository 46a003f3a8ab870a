package manifest

import (
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/yamlfile"
)

// Line returns the line of the object's document that holds a field or, if it is missing, the nearest field above.
// A path is spelt as Kubernetes does: spec.ports[0].name, metadata.labels[a.b/c] or metadata.labels.a.b/c.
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
			if after, ok := cutStep(path, entry.Name); ok && len(after) <= len(remaining) {
				next, remaining = entry, after
			}
		}
		if next.Value == nil || remaining == path {
			break
		}
		last, path = next, remaining
	}
	return last, path
}

func cutStep(path, name string) (rest string, ok bool) {
	for _, spelling := range []string{"[" + name + "]", `["` + name + `"]`, "." + name, name} {
		if rest, ok := strings.CutPrefix(path, spelling); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return rest, true
		}
	}
	return "", false
}
