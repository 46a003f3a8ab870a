package manifest

import (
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
		next, found := o.entriesOf(last.Value, step.Kind)[step.Name]
		if !found {
			return last, false
		}
		last = next
	}
	return last, true
}

// entriesOf returns a node's entries by the name that a kind of step gives them. One map may have thousands of findings.
func (o *Object) entriesOf(node *yamlv3.Node, kind data.StepKind) map[string]yamlfile.Entry {
	type entriesKey struct {
		node *yamlv3.Node
		kind data.StepKind
	}
	return Memo(o, entriesKey{node, kind}, func() map[string]yamlfile.Entry {
		named := map[string]yamlfile.Entry{}
		// Of two entries with one name, the later wins.
		for _, entry := range yamlfile.Entries(node) {
			if name, hasName := stepName(kind, entry); hasName {
				named[name] = entry
			}
		}
		return named
	})
}

func stepName(kind data.StepKind, entry yamlfile.Entry) (name string, hasName bool) {
	switch kind {
	case data.ByName:
		field, steps := yamlfile.Find(entry.Value, []string{"name"})
		if steps == 0 {
			return "", false
		}
		return field.Value.Value, true
	case data.ByValue:
		return entry.Value.Value, entry.Value.Kind == yamlv3.ScalarNode
	}
	return entry.Name, true
}
