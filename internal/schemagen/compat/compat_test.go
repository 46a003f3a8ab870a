package compat

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

func side(t testing.TB, schema string) trial.Judge {
	t.Helper()
	compiled, err := jsonschema.Compile("schema", []byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return trial.OfSchema(compiled)
}

// compare returns a line for each change, once both sides have confirmed its example.
func compare(t *testing.T, before, after trial.Judge) string {
	t.Helper()
	changes, err := Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, c := range changes {
		if c.Example != nil && (before.Check(c.Example) != nil || after.Check(c.Example) == nil) {
			t.Errorf("%s: %s does not tell the sides apart", c.Path, trial.Spell(c.Example))
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s %s %s", c.Path, c.Message, trial.Spell(c.Example), c.Hint)))
	}
	return strings.Join(lines, "\n")
}

func closed(properties string) string {
	return `{"type": "object", "additionalProperties": false, "properties": {` + properties + `}}`
}

var changeTests = []struct{ name, before, after, want string }{
	{"nothing", `{"type": "integer", "description": "a"}`, `{"type": "integer", "description": "b"}`, ``},
	{"widened", `{"type": "integer", "maximum": 5}`, `{"type": ["number", "string"], "maximum": 6}`, ``},
	{"key added", closed(``), closed(`"a": {"type": "string"}`), ``},
	{"key removed", closed(`"a": {"enum": [1, 2]}`), closed(``), `v.a: the key was removed {"v":{"a":1}}`},
	{"key renamed", closed(`"a": {"type": "boolean"}`), closed(`"b": {"type": "boolean"}`),
		`v.a: the key was removed {"v":{"a":true}} It may have been renamed to "b".`},
	{"closed", `{"type": "object"}`, closed(``), `v.example: keys that the schema does not name are no longer accepted {"v":{"example":"example"}}`},
	{"type narrowed", `{"type": ["string", "integer"]}`, `{"type": "integer"}`, `v: narrowed: the new schema wants integer {"v":"example"}`},
	{"typed", `{}`, `{"type": "integer"}`, `v: narrowed: the new schema wants integer {"v":"example"}`},
	{"fractions", `{"type": "number"}`, `{"type": "integer"}`, `v: narrowed: the new schema wants integer {"v":0.5}`},
	{"null", `{"type": ["string", "null"]}`, `{"type": "string"}`, `v: null is no longer accepted {"v":null}`},
	{"enum value dropped", `{"enum": ["a", "b", "c"]}`, `{"enum": ["a", "c"]}`, `v: the value "b" was dropped {"v":"b"} The new schema wants "a" or "c".`},
	{"both bounds", `{"type": "integer", "minimum": 1, "maximum": 9}`, `{"type": "integer", "minimum": 2, "maximum": 8}`,
		"v: narrowed: the new schema wants at least 2 {\"v\":1}\nv: narrowed: the new schema wants at most 8 {\"v\":9}"},
	{"length", `{"type": "string"}`, `{"type": "string", "maxLength": 12}`, `v: narrowed: the new schema wants at most 12 characters {"v":"aaaaaaaaaaaaa"}`},
	{"pattern", `{"type": "string", "pattern": "^v[12]$"}`, `{"type": "string", "pattern": "^v2$"}`, `v: narrowed: the new schema wants a match for ^v2$ {"v":"v1"}`},
	{"pattern without an example", `{"type": "string", "pattern": "^a$"}`, `{"type": "string", "pattern": "^[ab]$"}`,
		`v: must now match the pattern ^[ab]$; no value was found that this breaks, but there may be one null`},
	{"required", `{"type": "object"}`, `{"type": "object", "required": ["a"]}`, `v.a: the key is now required {"v":{}}`},
	{"required and no longer null", closed(`"a": {"type": ["string", "null"]}`), `{"type": "object", "required": ["a"], "properties": {"a": {"type": "string"}}}`,
		`v.a: the key is now required {"v":{}}`},
	{"rule for keys", `{"type": "object", "additionalProperties": {"type": ["string", "null"]}}`, `{"type": "object", "propertyNames": {"pattern": "^cpu$"}}`,
		`v.Another_Key!: narrowed: as a key, the new schema wants a match for ^cpu$ {"v":{"Another_Key!":"example"}}`},
	{"in a map with a rule for keys", `{"propertyNames": {"pattern": "^cpu$"}}`, `{"additionalProperties": {"type": "integer"}}`,
		`v.cpu: narrowed: the new schema wants integer {"v":{"cpu":"example"}}`},
	{"list size", `{"type": "array", "items": {"const": 1}}`, `{"type": "array", "items": {"const": 1}, "maxItems": 1}`, `v: narrowed: the new schema wants at most 1 item {"v":[1,1]}`},
	{"in an item that needs other keys",
		`{"items": {"required": ["id"], "properties": {"id": {"type": "string", "pattern": "^x$"}, "n": {"type": "integer"}}}}`,
		`{"items": {"required": ["id"], "properties": {"id": {"type": "string", "pattern": "^x$"}, "n": {"type": "integer", "minimum": 0}}}}`,
		`v[0].n: narrowed: the new schema wants at least 0 {"v":[{"id":"x","n":-1}]}`},
	{"in a map", `{"additionalProperties": {"type": ["string", "boolean"]}}`, `{"additionalProperties": {"type": "string"}}`,
		`v.example: narrowed: the new schema wants string {"v":{"example":true}}`},
	{"new condition", `{"type": "object", "properties": {"on": {"type": "boolean"}}}`,
		`{"type": "object", "properties": {"on": {"type": "boolean"}}, "if": {"required": ["on"], "properties": {"on": {"const": true}}}, "then": {"required": ["host"]}}`,
		`v.host: the key is now required {"v":{"on":true}}`},
	{"new exclusion", `{"type": "object"}`, `{"type": "object", "not": {"required": ["a", "b"]}}`, `v: narrowed: the new schema wants at least one key fewer {"v":{"a":"example","b":"example"}}`},
	{"alternative dropped", `{"anyOf": [{"type": "string"}, {"type": "boolean"}]}`, `{"anyOf": [{"type": "string"}]}`, `v: narrowed: the new schema wants string {"v":true}`},
	{"exception dropped", `{"if": {"type": "string", "pattern": "^x$"}, "else": {"type": "integer"}}`, `{"type": "integer"}`,
		`v: narrowed: the new schema wants integer {"v":"x"}`},
	{"exception added", `{"type": "string"}`, `{"if": {"pattern": "^x$"}, "else": {"type": "string"}}`, ``},
	{"free-form, and now with many rules", `{"type": "object"}`,
		closed(`"a": {"type": "string"}, "b": {"type": "string"}, "c": {"type": "string"}, "d": {"type": "string"}`),
		`v: ` + nowRuled + ` {"v":{"a":1}} Among them are a, b, c, d.`},
	{"anything, and now a list of objects", `{}`, `{"type": "array", "items": ` + closed(`"a": {"type": "string"}`) + `}`,
		`v: narrowed: the new schema wants array {"v":"example"}`},
	{"one definition for several keys",
		closed(`"a": {"properties": {"n": {"type": "number"}}}, "b": {"$ref": "#/properties/v/properties/a"}`),
		closed(`"a": {"properties": {"n": {"type": "integer"}}}, "b": {"$ref": "#/properties/v/properties/a"}`),
		`v.a.n: narrowed: the new schema wants integer {"v":{"a":{"n":0.5}}} The same holds at v.b.n.`},
	{"recursive", closed(`"n": {"type": "number"}, "next": {"$ref": "#/properties/v"}`), closed(`"n": {"type": "integer"}, "next": {"$ref": "#/properties/v"}`),
		`v.n: narrowed: the new schema wants integer {"v":{"n":0.5}}`},
}

func TestChanges(t *testing.T) {
	for _, test := range changeTests {
		t.Run(test.name, func(t *testing.T) {
			got := compare(t, side(t, closed(`"v": `+test.before)), side(t, closed(`"v": `+test.after)))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDefaultsCount(t *testing.T) {
	with := func(schema, defaults string) trial.Judge {
		judge, err := trial.OfChart(testchart.Load(t, map[string]string{"values.schema.json": schema, "values.yaml": defaults}))
		if err != nil {
			t.Fatal(err)
		}
		return judge
	}
	const required = `{"required": ["a"]}`
	if got := compare(t, with(`{}`, ""), with(required, "a: 1")); got != "" {
		t.Errorf("a required key with a default gave %q", got)
	}
	if got, want := compare(t, with(required, "a: 1"), with(required, "")), "a: the key is now required {}"; got != want {
		t.Errorf("a lost default gave %q, want %q", got, want)
	}
}

func TestASchemaThatAcceptsNothingIsAnError(t *testing.T) {
	if changes, err := Compare(side(t, `false`), side(t, `{}`)); err == nil {
		t.Errorf("got %v and no error", changes)
	}
}

// The example has to pick the one metric type that goes with the changed block.
func TestChangeBehindConditions(t *testing.T) {
	schema, err := os.ReadFile("../../../fixtures/application/values.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	before := strings.ReplaceAll(string(schema), "\r\n", "\n")
	after := strings.Replace(before, `"enum": ["cpu", "memory"]`, `"enum": ["cpu"]`, 1)
	want := `hpa.example.metrics[0].containerResource.name: the value "memory" was dropped`
	if got := compare(t, side(t, before), side(t, after)); !strings.HasPrefix(got, want) || !strings.Contains(got, `"type":"ContainerResource"`) || strings.Contains(got, "\n") {
		t.Errorf("got %s\nwant one line that starts %s", got, want)
	}
}

func FuzzCompare(f *testing.F) {
	for _, test := range changeTests {
		f.Add(closed(`"v": `+test.before), closed(`"v": `+test.after))
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		first, firstErr := jsonschema.Compile("before", []byte(before))
		second, secondErr := jsonschema.Compile("after", []byte(after))
		if firstErr != nil || secondErr != nil {
			return
		}
		changes, _ := Compare(trial.OfSchema(first), trial.OfSchema(second))
		for _, c := range changes {
			if c.Example != nil && (first.Check(c.Example) != nil || second.Check(c.Example) == nil) {
				t.Errorf("%s does not tell the sides apart", trial.Spell(c.Example))
			}
		}
	})
}
