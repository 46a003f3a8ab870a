package yamlfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/textfile"
)

// MayDifferInHelm4 is false for a values file that Helm 3 and Helm 4 are sure to read alike.
func MayDifferInHelm4(raw []byte) bool {
	text := textfile.Decode(raw)
	if len(text) == 0 {
		return false
	}
	return bytes.HasPrefix(text, []byte("---")) || bytes.Contains(text, []byte("\n---")) || text[len(text)-1] != '\n'
}

// InHelm4 returns the file, whose content is raw, as Helm 4 reads it: it merges all documents, and ends the last line.
func (f *File) InHelm4(raw []byte) *File {
	if !MayDifferInHelm4(raw) {
		return f
	}
	text := textfile.Text(raw)
	twin := &File{Name: f.Name, Raw: f.Raw, Root: f.Root}
	twin.Pitfalls = slices.DeleteFunc(slices.Clone(f.Pitfalls), func(p *Error) bool { return p.LossyInHelm3 })
	decoder := yamlv3.NewDecoder(bytes.NewReader(text))
	for first := true; ; first = false {
		document := new(yamlv3.Node)
		if decoder.Decode(document) != nil {
			break
		}
		if !first {
			twin.later = append(twin.later, document)
			twin.Pitfalls = append(twin.Pitfalls, pitfallsIn(f.Name, document)...)
		}
	}
	twin.Data, twin.Refusal = mergeDocuments(f.Name, text)
	return twin
}

// mergeDocuments returns what it has merged up to a fault, which is an *Error.
func mergeDocuments(name string, text []byte) (map[string]any, error) {
	merged := map[string]any{}
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for linesBefore := 0; ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return merged, CheckDepth(name, merged)
		} else if err != nil {
			return merged, &Error{File: name, Message: "Helm 4 cannot read the file: " + err.Error(),
				Hint: "Let nothing but a comment follow --- on its line."}
		}
		var value any
		if err := yaml.Unmarshal(document, &value); err != nil {
			fault := explain(name, string(document), err)
			fault.Line = linesBefore + max(fault.Line, 1)
			return merged, fault
		}
		fields, isMap := value.(map[string]any)
		if !isMap && value != nil {
			return merged, &Error{File: name, Line: linesBefore + 1, Message: "the document is not a map of keys to values"}
		}
		merged = data.Merge(merged, fields)
		// The reader drops the line that ends a document.
		linesBefore += bytes.Count(document, []byte("\n")) + 1
	}
}
