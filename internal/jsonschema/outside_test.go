package jsonschema

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

const remote = `{"$ref": "https://schemas.invalid/a.json#/definitions/b"}`

func valuesOf(t *testing.T, text string) map[string]any {
	t.Helper()
	var values map[string]any
	if err := yaml.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestAllButTheGapsIsValidated(t *testing.T) {
	for _, test := range []struct{ schema, value, want string }{
		{`{"properties": {"a": GAP, "b": {"type": "string"}}}`, `{a: 1, b: 1}`, `v.b: got number 1, want string`},
		{`{"not": GAP}`, `1`, ``},
		{`{"not": {"anyOf": [GAP, {"const": 1}]}}`, `1`, `v: got 1, want no match for #/properties/v/not`},
		{`{"if": GAP, "then": {"type": "string"}, "else": {"type": "array"}}`, `1`, ``},
		{`{"if": {"required": ["a"], "properties": {"a": GAP}}, "else": {"required": ["b"]}}`, `{}`, `v.b: missing required key`},
		{`{"oneOf": [GAP, {"type": "integer"}]}`, `1`, ``},
		{`{"oneOf": [{"type": "object", "properties": {"a": GAP}}, {"type": "string"}]}`, `[]`, `v: got array, want object or string`},
		{`{"oneOf": [GAP, {"minimum": 0}, {"maximum": 2}]}`, `1`, `v: got 1, want a match for only one of the alternatives at #/properties/v/oneOf`},
		{`{"allOf": [GAP], "unevaluatedProperties": false}`, `{a: 1}`, ``},
		{`{"allOf": [{"properties": {"a": GAP}}], "unevaluatedProperties": false}`, `{a: 1, b: 1}`, `v.b: unknown key`},
		{`{"contains": GAP, "maxContains": 1}`, `[1, 2]`, ``},
		{`{"const": GAP}`, remote, ``},
	} {
		schema, err := CompilePartly("s", []byte(`{"properties": {"v": `+strings.ReplaceAll(test.schema, "GAP", remote)+`}}`), nil)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, v := range schema.Check(valuesOf(t, "v: "+test.value)) {
			lines = append(lines, strings.Join(v.Path, ".")+": "+v.Message)
		}
		if got := strings.Join(lines, "\n"); got != test.want {
			t.Errorf("%s on %s: got %q, want %q", test.schema, test.value, got, test.want)
		}
	}
}

func TestEveryGapIsNamed(t *testing.T) {
	schema, err := CompilePartly("s", []byte(`{"$id": "https://b.invalid/values.json", "properties": {
		"z": {"$ref": "near.json#anchor"}, "default": {"items": `+remote+`}, "a": {"properties": {"b": `+remote+`}},
		"own": {"$ref": "https://b.invalid/values.json#/properties/a"}, "lib": {"$ref": "https://lib.invalid/s.json#/$defs/x"}},
		"$defs": {"unused": {"$ref": "https://unused.invalid"}}}`),
		[][]byte{[]byte(`{"$id": "https://lib.invalid/s.json", "$defs": {"x": {"type": "object", "not": {"$ref": "t.json"}}}}`)})
	if err != nil {
		t.Fatal(err)
	}
	want := []Gap{
		{"https://b.invalid/near.json", []string{"z"}},
		{"https://lib.invalid/t.json", []string{"https://lib.invalid/s.json#/$defs/x/not"}},
		{"https://schemas.invalid/a.json", []string{"#/properties/default/items", "a.b"}},
	}
	if diff := cmp.Diff(want, schema.Gaps()); diff != "" {
		t.Error(diff)
	}
	if got := schema.Check(valuesOf(t, "lib: 1")); len(got) != 1 {
		t.Errorf("the dependency's schema gave %q", got)
	}
}

func TestReferencesThatHelmCannotLoad(t *testing.T) {
	for _, ref := range []string{"common.json", "./schemas/a.json#/b", "file:///no/such.json", "oci://charts.invalid/a"} {
		_, err := CompilePartly("s", []byte(`{"properties": {"a": {"$ref": "`+ref+`"}}}`), nil)
		if !errors.As(err, new(*UnloadableRefError)) {
			t.Errorf("%s: got %v", ref, err)
		}
	}
}

// Whatever a gap turns out to hold, what was refused without it is refused with it.
func TestGapsRaiseNoFalseAlarm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	leaves := []string{`true`, `false`, `{"type": "object"}`, `{"required": ["a"]}`, `{"properties": {"b": true}}`, `{"const": 1}`, `{"minItems": 2}`}
	forms := []string{`{"not": @}`, `{"oneOf": [@, @, @]}`, `{"anyOf": [@, @]}`, `{"allOf": [@, @]}`, `{"if": @, "then": @, "else": @}`,
		`{"properties": {"a": @}, "additionalProperties": @}`, `{"anyOf": [@, @], "unevaluatedProperties": false}`,
		`{"if": @, "then": @, "unevaluatedProperties": false}`, `{"contains": @, "maxContains": 1}`, `{"items": @}`}
	var invent func(depth int) string
	invent = func(depth int) string {
		if depth == 0 || random.IntN(5) == 0 {
			return []string{"GAP", leaves[random.IntN(len(leaves))]}[random.IntN(2)]
		}
		form := forms[random.IntN(len(forms))]
		for strings.Contains(form, "@") {
			form = strings.Replace(form, "@", invent(depth-1), 1)
		}
		return form
	}
	var values []map[string]any
	for _, value := range []string{`1`, `{}`, `{a: 1}`, `{b: 1}`, `{a: {a: 1}, b: 2}`, `[1]`, `[1, {a: 1}]`} {
		values = append(values, valuesOf(t, "v: "+value))
	}
	refusals := 0
	for range 150 {
		text := fmt.Sprintf(`{"properties": {"v": %s}}`, invent(3))
		partial, err := CompilePartly("s", []byte(strings.ReplaceAll(text, "GAP", remote)), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, leaf := range leaves {
			whole, err := Compile("s", []byte(strings.ReplaceAll(text, "GAP", leaf)))
			if err != nil {
				t.Fatal(err)
			}
			for _, value := range values {
				if len(partial.Check(value)) == 0 {
					continue
				}
				refusals++
				if len(whole.Check(value)) == 0 {
					t.Fatalf("%s refuses %v, which passes if GAP is %s", text, value, leaf)
				}
			}
		}
	}
	if refusals == 0 {
		t.Error("nothing was refused")
	}
}
