package layout

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/jsonschema"
)

//go:generate go run ../../../tools/settingsref

// Schema describes chartest.yaml, for editors and for Open.
//
//go:embed chartest.schema.json
var Schema string

var compiledSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.Compile("chartest.schema.json", []byte(Schema))
})

// A Document is a settings file together with its lines.
type Document struct {
	File
	YAML *yamlfile.File

	// line, if it is set, is that of all the settings.
	line int
}

// readDocument reads a settings file. Anything that it cannot take as written is an error with the line.
func readDocument(path string) (*Document, error) {
	source, err := yamlfile.ReadOwn(path)
	if err != nil {
		return nil, err
	}
	if len(source.Pitfalls) > 0 {
		return nil, source.Pitfalls[0]
	}
	d := &Document{YAML: source}
	if len(source.Data) == 0 {
		return d, nil
	}
	d.keepVersionsAsWritten()
	return d, d.decode()
}

// decode fills in File from YAML.
func (d *Document) decode() error {
	schema, err := compiledSchema()
	if err != nil {
		return err
	}
	if violations := schema.Check(d.YAML.Data); len(violations) > 0 {
		return d.Errorf(violations[0].Path, "%s", violations[0].Message)
	}
	asJSON, err := json.Marshal(d.YAML.Data)
	if err == nil {
		err = json.Unmarshal(asJSON, &d.File)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.YAML.Name, err)
	}
	return nil
}

// Line returns the line of the setting that path leads to.
func (d *Document) Line(path []string) int {
	if d.line > 0 {
		return d.line
	}
	line, _ := d.YAML.Line(path)
	return line
}

// Errorf returns an error at the setting that path leads to.
func (d *Document) Errorf(path []string, format string, args ...any) error {
	return &yamlfile.Error{File: d.YAML.Name, Line: d.Line(path),
		Message: data.PathIn(d.YAML.Data, path...).String() + ": " + fmt.Sprintf(format, args...)}
}

// keepVersionsAsWritten undoes YAML's reading of an unquoted 1.30 as the number 1.3.
func (d *Document) keepVersionsAsWritten() {
	blocks := [][]string{nil}
	cases, _ := d.YAML.Data["cases"].(map[string]any)
	for name := range cases {
		blocks = append(blocks, []string{"cases", name})
	}
	for _, block := range blocks {
		fields := data.At[map[string]any](d.YAML.Data, block...)
		if version, found := fields["kubeVersion"]; found {
			fields["kubeVersion"] = d.asWritten(version, slices.Concat(block, []string{"kubeVersion"}))
		}
		versions := data.At[[]any](fields, "matrix", "kubeVersion")
		for i, version := range versions {
			versions[i] = d.asWritten(version, slices.Concat(block, []string{"matrix", "kubeVersion", strconv.Itoa(i)}))
		}
	}
}

func (d *Document) asWritten(value any, path []string) any {
	entry, steps := yamlfile.Find(d.YAML.Root, path)
	if _, isNumber := value.(float64); !isNumber || steps < len(path) {
		return value
	}
	if entry.Value.Alias != nil {
		return entry.Value.Alias.Value
	}
	return entry.Value.Value
}
