package manifest

import (
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// Line returns the line of the object's document that holds a field or, if it is missing, the nearest field above.
// It parses the document again, so call it only for a finding.
func (o *Object) Line(path data.Path) int {
	entry, _ := o.find(path)
	return entry.Line
}

// Scalar returns the text of the scalar at path, as it was written.
func (o *Object) Scalar(path data.Path) (text string, found bool) {
	entry, found := o.find(path)
	if !found || entry.Value == nil || entry.Value.Kind != yamlv3.ScalarNode {
		return "", false
	}
	return entry.Value.Value, true
}

// find returns the entry at path or, with found false, the nearest above it.
func (o *Object) find(path data.Path) (last yamlfile.Entry, found bool) {
	if o.document == nil {
		return yamlfile.Entry{Line: 1}, false
	}
	last = yamlfile.Entry{Line: firstContentLine(o.document.Text), Value: o.document.root()}
	if len(o.inList) > 0 {
		last, _ = yamlfile.Find(last.Value, o.inList)
	}
	for _, step := range path {
		entries := yamlfile.Entries(last.Value)
		// Of two entries with one name, the later wins.
		slices.Reverse(entries)
		at := slices.IndexFunc(entries, func(entry yamlfile.Entry) bool { return leadsTo(step, entry) })
		if at < 0 {
			return last, false
		}
		last = entries[at]
	}
	return last, true
}

func leadsTo(step data.Step, entry yamlfile.Entry) bool {
	switch step.Kind {
	case data.ByName:
		name, steps := yamlfile.Find(entry.Value, []string{"name"})
		return steps == 1 && name.Value.Value == step.Name
	case data.ByValue:
		return entry.Value.Kind == yamlv3.ScalarNode && entry.Value.Value == step.Name
	}
	return entry.Name == step.Name
}
