package schema_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/pkg/schema"
	"github.com/chartest/chartest/pkg/schema/internal/sample/hooked"
)

const hookedSource = "internal/sample/hooked"

func TestHooks(t *testing.T) {
	data := mustFor[hooked.Values](t, schema.Options{Source: hookedSource})
	compiled, err := jsonschema.Compile("schema", data)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(data), "Where the server listens.") {
		t.Errorf("GetFieldDocString gave no description in %s", data)
	}
	for text, want := range map[string]int{
		`{"colour": "#00ff00", "address": [{"host": "a"}], "word": "ab", "stamp": 1, "names": ["ab"]}`: 0,
		`{"colour": null, "address": null, "word": null, "stamp": null, "server": null}`:               0,
		`{"colour": "green", "address": [{}], "word": "az", "stamp": {}, "names": ["a"]}`:              5,
		`{"server": {"name": "a", "port": 1, "retry": 255, "backup": {"host": "a"}}}`:                  0,
		`{"server": {"name": null, "port": 1, "backup": null}}`:                                        0,
		`{"server": {"name": "c", "retry": 256, "old": true, "backup": {}}}`:                           5,
		`{"server": {"port": null}}`:       1,
		`{"server": {"port": 2147483648}}`: 1,
	} {
		plain, err := jsonschema.Plain(json.RawMessage(text))
		if got := compiled.Check(plain); err != nil || len(got) != want {
			t.Errorf("%s: got %q, %v, want %d violations", text, got, err, want)
		}
	}
}

func TestTheCommandRunsHooksAndGivesTheSameBytes(t *testing.T) {
	var said string
	root, err := gosource.LoadAndRun(hookedSource, "Values", func(message string) { said = message })
	if err != nil {
		t.Fatal(err)
	}
	got, err := generate.Schema(root, generate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(mustFor[hooked.Values](t, schema.Options{Source: hookedSource})), string(got)); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(said, "running the Go code in "+hookedSource) || !strings.Contains(string(got), "Host is described") {
		t.Errorf("said %q, and gave %s", said, got)
	}
}

type panicky struct{ inner *panicky }

func (p panicky) JSONSchemaAlias() any { return p.inner.inner }

func TestAHookThatPanicsIsAnError(t *testing.T) {
	if _, err := schema.For[struct{ A panicky }](schema.Options{}); err == nil || !strings.Contains(err.Error(), "JSONSchemaAlias method panics") {
		t.Errorf("got %v", err)
	}
}

func TestTheFoldersOfImportedTypesAreKnown(t *testing.T) {
	root, err := gosource.Load("internal/sample", "Values")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, folder := range gosource.Folders(root) {
		names = append(names, filepath.Base(folder))
	}
	if !slices.Contains(names, "sample") || !slices.Contains(names, "storage") {
		t.Errorf("got %v, want sample and storage among them", names)
	}
}

func TestALibraryNeedsAChart(t *testing.T) {
	type values struct {
		_ struct{} `jsonschema:"library=common"`
	}
	if _, err := schema.For[values](schema.Options{}); err == nil || !strings.Contains(err.Error(), "specs.Schema") {
		t.Errorf("got %v, want an error that names the way out", err)
	}
}

func TestOmissionsAreHandedToTheCaller(t *testing.T) {
	type values struct {
		Path string `validate:"file"`
	}
	var got []schema.Omission
	mustFor[values](t, schema.Options{Omitted: func(o schema.Omission) { got = append(got, o) }})
	if len(got) != 1 || !strings.Contains(got[0].Message, `values.Path: validate:"file"`) {
		t.Errorf("got %v", got)
	}
}
