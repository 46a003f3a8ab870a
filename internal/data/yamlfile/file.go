package yamlfile

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/textfile"
)

// MaxDepth is how deeply a file may nest maps and lists.
const MaxDepth = 200

// A File is a YAML or JSON file whose top level is a map.
type File struct {
	Name string
	// Raw is the file as it was saved, for a Helm program to read in its own way.
	Raw []byte
	// Data is what Helm 3 reads: numbers are float64, and yes and no are booleans. It is never nil.
	Data map[string]any
	// Root serves for lines and comments only. It is nil for a file without content.
	Root *yamlv3.Node
	// Pitfalls are the places where Helm silently loses data, or where its versions disagree.
	Pitfalls []*Error
	// Refusal is set in the result of InHelm4, if Helm 4 cannot read the file.
	Refusal error

	// later holds the documents after the first, in the result of InHelm4.
	later []*yamlv3.Node
	// indexes holds a map of entries by name for each node that a path has led through.
	indexes sync.Map
}

// Read reads and parses a values file. A fault in its content is an *Error.
func Read(path string) (*File, error) {
	raw, err := textfile.Read(path, textfile.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, raw)
}

// ReadOwn is Read for a file that Helm never reads. It means the same with or without a final newline.
func ReadOwn(path string) (*File, error) {
	raw, err := textfile.Read(path, textfile.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, textfile.Text(raw))
}

// Parse is Read for content that is already in memory.
func Parse(name string, raw []byte) (*File, error) {
	text := textfile.Decode(raw)
	// Values come from the parser that Helm uses; the other one only knows the lines.
	var data any
	if err := yaml.Unmarshal(text, &data); err != nil {
		return nil, explain(name, string(text), err)
	}
	fields, isMap := data.(map[string]any)
	if !isMap && data != nil {
		if line := noBreakLine(string(text)); line > 0 {
			return nil, noBreakError(name, line)
		}
		return nil, &Error{File: name, Message: "the top level is not a map of keys to values" + Stray(string(text), 1)}
	}
	if fields == nil {
		fields = map[string]any{}
	}
	if err := CheckDepth(name, fields); err != nil {
		return nil, err
	}
	file := &File{Name: name, Raw: raw, Data: fields}
	file.Root, file.Pitfalls = Survey(name, text)
	if line := noBreakKeyLine(file.Root); line > 0 {
		return nil, noBreakError(name, line)
	}
	if ended := textfile.Text(raw); len(ended) > len(text) {
		var inHelm4 any
		if yaml.Unmarshal(ended, &inHelm4) == nil && !reflect.DeepEqual(data, inHelm4) {
			file.Pitfalls = append(file.Pitfalls, &Error{File: name, Line: 1 + bytes.Count(text, []byte("\n")),
				Message: "the file ends inside a block: its text has no final newline in Helm 3, and has one in Helm 4",
				Hint:    "End the file with a newline, and start the block with |- if the text should have none."})
		}
	}
	return file, nil
}

// CheckDepth fails for a file's data that is nested deeper than MaxDepth.
func CheckDepth(name string, data map[string]any) error {
	if deeperThan(data, MaxDepth) {
		return &Error{File: name, Message: fmt.Sprintf("nested more than %d levels deep", MaxDepth)}
	}
	return nil
}

// Line returns the line of the entry at path or, with found false, of the nearest entry above it.
func (f *File) Line(path []string) (line int, found bool) {
	entry, steps := follow(f.Root, path, f.entry)
	for _, document := range f.later {
		if over, overSteps := follow(document, path, f.entry); overSteps >= max(steps, 1) {
			entry, steps = over, overSteps
		}
	}
	return entry.Line, steps == len(path)
}

// entry looks a name up in an index, since a file may be asked about each of thousands of keys.
func (f *File) entry(node *yamlv3.Node, name string) (_ Entry, found bool) {
	index, isKnown := f.indexes.Load(node)
	if !isKnown {
		byName := map[string]Entry{}
		for _, entry := range Entries(node) {
			byName[entry.Name] = entry
		}
		index, _ = f.indexes.LoadOrStore(node, byName)
	}
	entry, found := index.(map[string]Entry)[name]
	return entry, found
}

// Survey returns the first document of text, which may be nil, and the pitfalls in text.
func Survey(name string, text []byte) (root *yamlv3.Node, pitfalls []*Error) {
	decoder := yamlv3.NewDecoder(bytes.NewReader(text))
	root = new(yamlv3.Node)
	if decoder.Decode(root) != nil {
		return nil, nil
	}
	pitfalls = pitfallsIn(name, root)
	for {
		var next yamlv3.Node
		if decoder.Decode(&next) != nil {
			return root, pitfalls
		}
		if len(Entries(&next)) > 0 {
			return root, append(pitfalls, &Error{File: name, Line: next.Line, LossyInHelm3: true,
				Message: "several YAML documents: Helm 3 reads only the first",
				Hint:    "Helm 4 merges them all. Remove the --- line, or use one file for each."})
		}
	}
}

func pitfallsIn(name string, root *yamlv3.Node) (pitfalls []*Error) {
	if line := noBreakKeyLine(root); line > 0 {
		pitfalls = append(pitfalls, noBreakError(name, line))
	}
	for _, d := range Duplicates(root) {
		pitfalls = append(pitfalls, &Error{File: name, Line: d.Line, Lossy: !d.Harmless,
			Message: fmt.Sprintf("duplicate key %s: it replaces all that line %d sets", quoted(d.Path), d.FirstLine),
			Hint:    "Helm keeps the last one and does not merge them. Write the key once."})
	}
	return pitfalls
}

// quoted sets a path apart in a message, unless it has quotes of its own.
func quoted(path fmt.Stringer) string {
	if text := path.String(); strings.Contains(text, `"`) {
		return text
	}
	return `"` + path.String() + `"`
}

func explain(name, text string, err error) *Error {
	line, cause := SyntaxError(err)
	if at := UnquotedTemplateLine(text); at > 0 && (at == line || strings.HasPrefix(cause, "invalid map key")) {
		return &Error{File: name, Line: at, Message: "unquoted {{ }} is not valid YAML",
			Hint: "Helm does not expand templates in values files. Write the value itself, or quote it if the chart passes it to tpl."}
	}
	if at := noBreakLine(text); at > 0 {
		return noBreakError(name, at)
	}
	explained := &Error{File: name, Line: line, Message: "invalid YAML: " + cause + Stray(text, line)}
	if strings.Contains(cause, "UTF-8") || strings.HasPrefix(cause, "control characters") {
		explained.Hint = "Save the file as UTF-8 text."
	}
	return explained
}

func deeperThan(value any, levels int) bool {
	for _, child := range data.Children(value) {
		if levels == 0 || deeperThan(child, levels-1) {
			return true
		}
	}
	return false
}
