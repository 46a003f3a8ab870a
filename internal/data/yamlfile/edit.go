package yamlfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/textfile"
)

// WithEntry returns the file's text with one more entry in the map under the top-level key section, which need not
// exist. The entry takes one line, and all else stays as it is written. The name must need no quotes in YAML.
func (f *File) WithEntry(section, name string, value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	line := name + ": " + string(encoded)
	text := f.insert(section, line, fmt.Sprintf("%q: %s", name, encoded))

	// An alias or a merge key can make an edit mean something else.
	var got, entries map[string]any
	if err := yaml.Unmarshal([]byte(line), &entries); err != nil {
		return nil, err
	}
	old, _ := f.Data[section].(map[string]any)
	maps.Copy(entries, old)
	want := maps.Clone(f.Data)
	want[section] = entries
	if yaml.Unmarshal(text, &got) != nil || !reflect.DeepEqual(got, want) {
		return nil, fmt.Errorf("%s: cannot add to `%s` as it is written; add this yourself: %s", f.Name, section, line)
	}
	return text, nil
}

// insert puts an entry where the nodes say: as line into a block, and as member between braces.
func (f *File) insert(section, line, member string) []byte {
	text := []rune(string(textfile.Text(f.Raw)))
	splice := func(at, length int, with string) []byte {
		return []byte(string(slices.Replace(text, at, at+length, []rune(with)...)))
	}
	// A node's place is that of its anchor or tag, if it has one.
	intoBraces := func(node *yamlv3.Node, member string) []byte {
		at := offset(text, node.Line, node.Column)
		if len(node.Content) > 0 {
			member += ", "
		}
		return splice(at+slices.Index(text[at:], '{')+1, 0, member)
	}
	top := &yamlv3.Node{Column: 1}
	if f.Root != nil && len(f.Root.Content) > 0 && f.Root.Content[0].Kind == yamlv3.MappingNode {
		top = f.Root.Content[0]
	}
	indent := strings.Repeat(" ", top.Column-1)
	entry, steps := Find(f.Root, []string{section})
	switch node := entry.Value; {
	case steps == 0 && top.Style&yamlv3.FlowStyle != 0:
		return intoBraces(top, fmt.Sprintf("%q: {%s}", section, member))
	case steps == 0:
		return splice(len(text), 0, indent+section+":\n"+indent+"  "+line+"\n")
	case node.Style&yamlv3.FlowStyle != 0:
		return intoBraces(node, member)
	case node.Tag == "!!null" && node.Value != "":
		return splice(offset(text, node.Line, node.Column), len(node.Value), "{"+member+"}")
	case len(node.Content) > 0:
		return splice(offset(text, entry.Line+1, 1), 0, strings.Repeat(" ", node.Content[0].Column-1)+line+"\n")
	}
	return splice(offset(text, entry.Line+1, 1), 0, indent+"  "+line+"\n")
}

// offset finds a line and column, which count from 1, in a text whose lines break where YAML's do.
func offset(text []rune, line, column int) int {
	at := 0
	for ; at < len(text) && line > 1; at++ {
		if strings.ContainsRune("\n\u0085\u2028\u2029", text[at]) {
			line--
		}
	}
	return at + column - 1
}
