package generate_test

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/jsonschema/verdicttest"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/pkg/values"
)

func compiledWith[T any](t *testing.T, library *jsonschema.Schema) *jsonschema.Schema {
	t.Helper()
	open := func(string) (generate.Library, error) { return generate.Library{Schema: library.View()[0].Node}, nil }
	text, err := generate.Schema(gotype.Compiled{}.Of(reflect.TypeFor[T]()), generate.Options{Library: open})
	if err != nil {
		t.Fatal(err)
	}
	schema, err := jsonschema.Compile("schema", text)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// The built-in types use most of what a schema can say. The second chart has every key and definition twice.
func TestALibrarysVerdictsAreKept(t *testing.T) {
	type taker struct {
		_ struct{} `jsonschema:"library=application"`
	}
	type twin struct {
		values.ApplicationChart
		_ struct{} `jsonschema:"library=application"`
	}
	library := compiledWith[values.ApplicationChart](t, nil)
	var verdicts []struct {
		Name   string
		Values map[string]any
	}
	text, err := os.ReadFile("../../../pkg/values/testdata/verdicts.yaml")
	if err != nil || yaml.Unmarshal(text, &verdicts) != nil || len(verdicts) == 0 {
		t.Fatalf("no verdicts: %v", err)
	}
	for _, chart := range []*jsonschema.Schema{compiledWith[taker](t, library), compiledWith[twin](t, library)} {
		for _, verdict := range verdicts {
			if got, want := chart.Check(verdict.Values), library.Check(verdict.Values); (got == nil) != (want == nil) {
				t.Errorf("%s: got %v, want %v", verdict.Name, got, want)
			}
		}
	}
}

func TestALibraryOfAnyDraftKeepsItsVerdicts(t *testing.T) {
	type taker struct {
		_ struct{} `jsonschema:"library=common"`
	}
	for _, verdict := range verdicttest.All(t) {
		library, err := jsonschema.Compile("library", []byte(verdict.Schema))
		// These are refused with an error, and a size that overflows in Helm is no rule to keep.
		isLeftOut := regexp.MustCompile(`unevaluated|m..Contains|"maxLength": \d{20}`).MatchString(verdict.Schema)
		if err != nil || isLeftOut {
			continue
		}
		var given map[string]any
		if err := json.Unmarshal([]byte(verdict.Values), &given); err != nil {
			t.Fatal(err)
		}
		if got := compiledWith[taker](t, library).Check(given); (got != nil) != verdict.IsRefused {
			t.Errorf("%s with %s: got %v, want refused: %t", verdict.Schema, verdict.Values, got, verdict.IsRefused)
		}
	}
}

// The YAML language server offers the const of a key, also from a rule, but not one behind a further condition.
func TestARulesWordingIsNoConstOfAKey(t *testing.T) {
	text, err := generate.Schema(gotype.Compiled{}.Of(reflect.TypeFor[struct {
		Low  int  `json:"low" jsonschema:"atMost=high,default=1"`
		High int  `json:"high" jsonschema:"default=2,requiredIf=on"`
		On   bool `json:"on" jsonschema:"excludes=low"`
	}]()), generate.Options{})
	var schema any
	if err != nil || json.Unmarshal(text, &schema) != nil {
		t.Fatal(err)
	}
	wordings := 0
	var walk func(value any, key string)
	walk = func(value any, key string) {
		items, _ := value.([]any)
		for _, item := range items {
			walk(item, key)
		}
		entries, _ := value.(map[string]any)
		if entries["const"] != nil {
			if wordings++; key != "then" {
				t.Errorf("%s offers %q", key, entries["const"])
			}
		}
		for key, entry := range entries {
			walk(entry, key)
		}
	}
	if walk(schema, ""); wordings != 5 {
		t.Errorf("got %d wordings, want 5", wordings)
	}
}

func TestAConditionIsLetIntoALibrarysBlock(t *testing.T) {
	type taker struct {
		_ struct{} `jsonschema:"library=common"`
	}
	library, err := jsonschema.Compile("library", []byte(`{
		"properties": {"a": {"$ref": "#/definitions/block"}, "b": {"$ref": "#/definitions/block"}},
		"definitions": {"block": {"type": "object", "additionalProperties": false, "properties": {
			"inner": {"allOf": [{"$ref": "#/definitions/block"}], "maxProperties": 5}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	text, err := generate.Schema(gotype.Compiled{}.Of(reflect.TypeFor[taker]()), generate.Options{
		Conditions: []string{"a.db", "a.inner.cache.on"},
		Library:    func(string) (generate.Library, error) { return generate.Library{Schema: library.View()[0].Node}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	schema, err := jsonschema.Compile("schema", text)
	if err != nil {
		t.Fatal(err)
	}
	for values, want := range map[string]int{
		`a: {db: true, inner: {cache: {"on": false}}}`: 0,
		`a: {db: text, other: 1}`:                      2,
		`b: {db: true}`:                                1,
	} {
		var given map[string]any
		if err := yaml.Unmarshal([]byte(values), &given); err != nil {
			t.Fatal(err)
		}
		if got := schema.Check(given); len(got) != want {
			t.Errorf("%s: got %v, want %d violations", values, got, want)
		}
	}
}
