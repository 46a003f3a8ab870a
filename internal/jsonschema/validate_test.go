package jsonschema

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

const draft7 = `"$schema": "http://json-schema.org/draft-07/schema#", `

// check applies the schema of the key "v" to a value written in YAML.
func check(t *testing.T, header, schema, value string) []Violation {
	t.Helper()
	compiled, err := Compile("schema.json", []byte(`{`+header+`"properties": {"v": `+schema+`}}`))
	if err != nil {
		t.Fatal(err)
	}
	var values map[string]any
	if err := yaml.Unmarshal([]byte("v: "+value), &values); err != nil {
		t.Fatal(err)
	}
	return compiled.Check(values)
}

var messageTests = []struct{ name, header, schema, value, want string }{
	{"valid", "", `{"type": "integer"}`, `1.0`, ``},
	{"type", "", `{"type": ["integer", "null"], "enum": [1]}`, `"5"`, `v: got string "5", want integer`},
	{"type hides what follows from it", "", `{"allOf": [{"type": "integer"}, {"enum": [1]}]}`, `a`, `v: got string "a", want integer`},
	{"large number", "", `{"maximum": 2147483647}`, `3000000000`, `v: got 3000000000, want at most 2147483647`},
	{"draft 4 bound", `"$schema": "http://json-schema.org/draft-04/schema#", `, `{"minimum": 0.5, "exclusiveMinimum": true}`, `0.5`, `v: got 0.5, want more than 0.5`},
	{"enum", "", `{"enum": ["Max", "Min", null]}`, `max`, `v: got "max", want "Max" or "Min"; did you mean "Max"?`},
	{"unknown keys", "", `{"properties": {"port": true}, "patternProperties": {"^x-": true}, "additionalProperties": false}`, `{prot: 1, x-a: 1, "a/b c~": 1}`,
		"v.a/b c~: unknown key\nv.prot: unknown key; did you mean \"port\"?"},
	{"misspelt required key", "", `{"properties": {"name": true}, "required": ["name"], "additionalProperties": false}`, `{nam: a}`, `v.nam: unknown key; did you mean "name"?`},
	{"escaped path", "", `{"additionalProperties": {"type": "string"}}`, `{"a/b c~%": []}`, `v.a/b c~%: got array, want string`},
	{"missing keys", "", `{"required": ["a", "b"]}`, `{}`, "v.a: missing required key\nv.b: missing required key"},
	{"dependency", draft7, `{"dependencies": {"a": ["b"]}}`, `{a: 1}`, `v.b: missing required key when a is set`},
	{"indexes in order", "", `{"items": {"minimum": 1}}`, `[1,1,0,1,1,1,1,1,1,1,0]`, "v.2: got 0, want at least 1\nv.10: got 0, want at least 1"},
	{"key pattern", "", `{"propertyNames": {"pattern": "^a"}}`, `{b: 1}`, `v.b: got the key "b", want a match for ^a`},
	{"words", "", `{"$comment": "want a size", "pattern": "^[0-9]+Gi$"}`, `1GB`, `v: got "1GB", want a size`},
	{"unevaluated", "", `{"unevaluatedProperties": false}`, `{a: 1}`, `v.a: unknown key`},
	{"unevaluated is not in draft 7", draft7, `{"unevaluatedProperties": false}`, `{a: 1}`, ``},
	{"conditional", "", `{"if": {"required": ["a"]}, "then": {"required": ["b"]}}`, `{a: 1}`, `v.b: missing required key`},
	{"not", "", `{"not": {"required": ["a", "b"]}}`, `{a: 1, b: 1}`, `v: got a and b, want at least one key fewer`},
	{"contains", "", `{"contains": {"const": 1}}`, `[2]`, `v: got [2], want at least 1 item matching #/properties/v/contains`},
	{"union of types", "", `{"anyOf": [{"type": "string"}, {"type": "integer"}, {"type": "null"}]}`, `[]`, `v: got array, want string or integer`},
	{"union by type", "", `{"oneOf": [{"type": "string"}, {"type": "object", "required": ["a"]}]}`, `{}`, `v.a: missing required key`},
	{"union of constants", "", `{"oneOf": [{"const": "up"}, {"const": "down"}]}`, `left`, `v: got "left", want "up" or "down"`},
	{"union of keys", "", `{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`, `{}`, `v: got none of them, want one of the keys a or b`},
	{"union by tag", "", variants, `{kind: b}`, "v.y: missing required key\nv.z: missing required key"},
	{"union with a wrong tag", "", variants, `{kind: other}`, `v.kind: got "other", want "a" or "b"`},
	{"format in draft 7", draft7, `{"format": "semver"}`, `v1.2.3`, `v: got "v1.2.3", want the format semver`},
	{"right format", draft7, `{"format": "semver"}`, `1.2.3-rc.1+a`, ``},
	{"format is a note in 2020-12", "", `{"format": "semver"}`, `v1`, ``},
	{"format is a note in 2019-09", `"$schema": "https://json-schema.org/draft/2019-09/schema", `, `{"format": "uri"}`, `""`, ``},
	{"content is never asserted", draft7, `{"contentEncoding": "base64", "contentMediaType": "application/json"}`, `"%"`, ``},
	{"unresolved URN", "", `{"$ref": "urn:example:any"}`, `1`, ``},
}

const variants = `{"oneOf": [{"properties": {"kind": {"const": "a"}}}, {"properties": {"kind": {"const": "b"}}, "required": ["y", "z"]}]}`

func TestMessages(t *testing.T) {
	for _, test := range messageTests {
		t.Run(test.name, func(t *testing.T) {
			var lines []string
			for _, v := range check(t, test.header, test.schema, test.value) {
				lines = append(lines, strings.Join(v.Path, ".")+": "+v.Message)
			}
			if diff := cmp.Diff(test.want, strings.Join(lines, "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTraps(t *testing.T) {
	for _, test := range []struct{ schema, value, want string }{
		{`{"type": "integer"}`, `${{ .Values.max }}`, "does not expand {{ }}"},
		{`{"pattern": "^[a-z.]+$"}`, `"a.{{ .Values.domain }}"`, "does not expand {{ }}"},
		{`{"type": "integer"}`, `${MAX}`, "does not expand variables"},
		{`{"type": "integer"}`, `"5"`, "quoted number"},
		{`{"type": "number"}`, `"0.5"`, "--set-json"},
		{`{"type": "boolean"}`, `"false"`, "quoted boolean"},
		{`{"type": "string"}`, `1.10`, "1.10 becomes 1.1"},
		{`{"enum": ["on", "off"]}`, `off`, "as booleans"},
		{`{"type": "array"}`, `-Xmx1g`, `["-Xmx1g"]`},
		{`{"additionalProperties": false}`, `{on: 1}`, "quote the key"},
		{`{"additionalProperties": false, "properties": {"image": {"properties": {"tag": true}}}}`, `{tag: a}`, "under image"},
	} {
		if got := check(t, "", test.schema, test.value); len(got) != 1 || !strings.Contains(got[0].Hint, test.want) {
			t.Errorf("%s: got %q, want a hint with %q", test.value, got, test.want)
		}
	}
}

func TestValuesFromGo(t *testing.T) {
	type named map[string]any
	schema, err := Compile("s", []byte(`{"additionalProperties": {"additionalProperties": {"type": ["array", "integer"], "items": {"type": "string"}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := schema.Check(map[string]any{"a": named{"list": []string{"x"}, "small": int16(1)}}); got != nil {
		t.Errorf("valid values gave %q", got)
	}
	for _, wrong := range []any{[]int{1}, math.NaN()} {
		if got := schema.Check(map[string]any{"a": named{"b": wrong}}); len(got) != 1 {
			t.Errorf("%v gave %q", wrong, got)
		}
	}
}

func TestUnusableSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		"":                                 "s.json:1: not JSON",
		"{\n\"a\": 1,\n}":                  "s.json:3: not JSON",
		`{"properties": {"a": 1}}`:         `s.json: not a valid schema: at "/properties/a"`,
		`{"pattern": "(?=a)"}`:             "s.json: not a valid schema",
		`{"$ref": "#/definitions/absent"}`: "#/definitions/absent not found",
		`{"$ref": "#"}`:                    "infinite loop",
	} {
		if _, err := Compile("s.json", []byte(schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", schema, err, want)
		}
	}
}

func TestOtherDocumentsAreNamedAndNotLoaded(t *testing.T) {
	for schema, ref := range map[string]string{
		`{"$ref": "https://schemas.invalid/a.json#/b"}`:  "https://schemas.invalid/a.json",
		`{"$ref": "common.json"}`:                        "common.json",
		`{"$schema": "https://schemas.invalid/dialect"}`: "https://schemas.invalid/dialect",
	} {
		_, err := Compile("s.json", []byte(schema))
		if external, ok := errors.AsType[*ExternalRefError](err); !ok || external.Ref != ref {
			t.Errorf("%s: got %v, want an error that names %s", schema, err, ref)
		}
	}
}

// FuzzCheck holds that a refusal by the library is never lost on the way to words.
func FuzzCheck(f *testing.F) {
	for _, test := range messageTests {
		f.Add(`{`+test.header+`"properties": {"v": `+test.schema+`}}`, "v: "+test.value)
	}
	f.Add(`{"additionalProperties": {"additionalProperties": false, "required": ["a"]}}`, `"": {"": 1}`)
	f.Add(`{"additionalProperties": {"required": [""]}}`, `"": {}`)
	f.Fuzz(func(t *testing.T, schema, text string) {
		compiled, err := Compile("s", []byte(schema))
		values := map[string]any{}
		data, _ := yaml.YAMLToJSON([]byte(text))
		if err != nil || json.Unmarshal(data, &values) != nil || values == nil {
			return
		}
		if refused, got := compiled.root.Validate(values) != nil, compiled.Check(values); refused != (len(got) > 0) {
			t.Errorf("refused is %v, but the violations are %q", refused, got)
		}
	})
}

func TestVeryDeepNestingIsRefused(t *testing.T) {
	nested := func(levels int) []byte {
		return []byte(strings.Repeat(`{"not":`, levels) + "\n" + `{"title": "\"{{{["}` + strings.Repeat("}", levels))
	}
	if _, err := Compile("schema", nested(maxDepth-1)); err != nil {
		t.Error(err)
	}
	const want = "schema:2: nested more than 500 levels deep"
	if _, err := Compile("schema", nested(maxDepth)); err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}
