package layout

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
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

// SharedSchema does the same for .chartest.yaml.
//
//go:embed shared.schema.json
var SharedSchema string

var (
	compiledSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
		return jsonschema.Compile("chartest.schema.json", []byte(Schema))
	})
	compiledSharedSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
		return jsonschema.Compile("shared.schema.json", []byte(SharedSchema))
	})
)

// A document is a settings file together with its lines.
type document struct {
	File
	Exclude []string `json:"exclude"`

	yaml     *yamlfile.File
	isShared bool
	// dir leads from the tests folder to the one that the document's paths start from.
	dir string
	// line, if it is set, is that of all the settings.
	line int
}

func (d *document) at(steps ...any) Place { return Place{document: d}.Below(steps...) }

// readDocument reads a settings file. Anything that it cannot take as written is an error with the line.
func readDocument(path string, isShared bool) (*document, error) {
	source, err := yamlfile.ReadOwn(path)
	if err != nil {
		return nil, err
	}
	if len(source.Pitfalls) > 0 {
		return nil, source.Pitfalls[0]
	}
	d := &document{yaml: source, isShared: isShared}
	if len(source.Data) == 0 {
		return d, nil
	}
	d.keepVersionsAsWritten()
	return d, d.decode()
}

// decode fills in the settings from the YAML.
func (d *document) decode() error {
	compile, foreign, home := compiledSchema, []string{"exclude"}, SharedSettingsFile+", above the charts"
	if d.isShared {
		compile, foreign, home = compiledSharedSchema, []string{"cases", "discover"}, "a chart's own "+SettingsFile
	}
	for _, key := range foreign {
		if d.at(key).value() != nil {
			return d.at(key).Errorf("this setting belongs in %s", home)
		}
	}
	schema, err := compile()
	if err != nil {
		return err
	}
	if violations := schema.Check(d.yaml.Data); len(violations) > 0 {
		return Place{d, violations[0].Path}.Errorf("%s", withoutContent(violations[0].Message))
	}
	if err := convert(d.yaml.Data, d); err != nil {
		return fmt.Errorf("%s: %w", d.yaml.Name, err)
	}
	return d.checkExclude()
}

var scalarForCollection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(got \w+) .*(, want (?:object|array))$`)
})

// withoutContent names only the type of a scalar that stands for a map or a list. It may be values in another
// spelling, such as password=TEXT, and nothing tells yet which of those are secret.
func withoutContent(message string) string {
	return scalarForCollection().ReplaceAllString(message, "$1$2")
}

// convert fills in one value from the JSON of another.
func convert(from, to any) error {
	asJSON, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(asJSON, to)
}

// keepVersionsAsWritten undoes YAML's reading of an unquoted 1.30 as the number 1.3.
func (d *document) keepVersionsAsWritten() {
	blocks := [][]string{nil}
	for _, key := range []string{"cases", "discover"} {
		for step := range data.Children(d.yaml.Data[key]) {
			blocks = append(blocks, []string{key, step.Name})
		}
	}
	for _, block := range blocks {
		fields := data.At[map[string]any](d.yaml.Data, block...)
		for _, key := range []string{"kubeVersion", "appVersion"} {
			if version, found := fields[key]; found {
				fields[key] = d.asWritten(version, slices.Concat(block, []string{key}))
			}
		}
		versions := data.At[[]any](fields, "matrix", "kubeVersion")
		for i, version := range versions {
			versions[i] = d.asWritten(version, slices.Concat(block, []string{"matrix", "kubeVersion", strconv.Itoa(i)}))
		}
	}
}

func (d *document) asWritten(value any, path []string) any {
	entry, steps := yamlfile.Find(d.yaml.Root, path)
	if _, isNumber := value.(float64); !isNumber || steps < len(path) {
		return value
	}
	if entry.Value.Alias != nil {
		return entry.Value.Alias.Value
	}
	return entry.Value.Value
}
