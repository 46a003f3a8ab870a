package jsonschema

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/data"
)

const draft4 = `"$schema": "http://json-schema.org/draft-04/schema#", `

func parse(t *testing.T, text string) View {
	t.Helper()
	top, err := Parse("schema.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return top
}

func compiledView(t *testing.T, text string) View {
	t.Helper()
	schema, err := Compile("schema.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema.View()
}

// spell lists the parts by pointer, with ? before an alternative, ! before an exception and > before a rule.
func spell(v View) string {
	var words []string
	for _, part := range v {
		words = append(words, []string{"", "?", "!", ">"}[part.Role]+"#"+part.Pointer)
	}
	return strings.Join(words, " ")
}

var unfoldTests = []struct{ name, schema, want string }{
	{"escapes", `{"$ref": "#/$defs/a%20b~1c~0", "$defs": {"a b/c~": {}}}`, `# #/$defs/a b~1c~0`},
	{"into a list", `{"$ref": "#/x/1", "x": [{}, {}]}`, `# #/x/1`},
	{"cycle", `{"$ref": "#/$defs/a", "$defs": {"a": {"allOf": [{"$ref": "#"}]}}}`, `# #/$defs/a #/$defs/a/allOf/0`},
	{"anchor", `{"$ref": "#n", "$defs": {"a": {"$anchor": "n"}}}`, `# #/$defs/a`},
	{"anchor in draft 7", `{` + draft7 + `"$ref": "#n", "definitions": {"a": {"$id": "#n"}}}`, `# #/definitions/a`},
	{"dynamic", `{"$dynamicRef": "#n", "$defs": {"a": {"$dynamicAnchor": "n"}}}`, `# #/$defs/a`},
	{"own address", `{"$id": "https://a.invalid/s", "$ref": "https://a.invalid/s#/x", "x": {}}`, `# #/x`},
	{"inner $id", `{"$ref": "in", "x": {}, "$defs": {"a": {"$id": "in", "$ref": "#/x", "x": {}}}}`, `# #/$defs/a #/$defs/a/x`},
	{"other document", `{"$ref": "other.json#/x", "x": {}}`, `#`},
	{"pointer to nothing", `{"$ref": "#/absent"}`, `#`},
	{"beside $ref", `{"$ref": "#/x", "allOf": [{}], "x": {}}`, `# #/x #/allOf/0`},
	{"beside $ref in draft 7", `{` + draft7 + `"$ref": "#/x", "allOf": [{}], "x": {}}`, `# #/x`},
	{"alternatives", `{"anyOf": [{"allOf": [{}]}], "oneOf": [true]}`, `# ?#/anyOf/0 ?#/anyOf/0/allOf/0 ?#/oneOf/0`},
	{"strongest role", `{"allOf": [{"anyOf": [{"$ref": "#/x"}]}, {"$ref": "#/x"}], "x": {}}`,
		`# #/allOf/0 ?#/allOf/0/anyOf/0 #/x #/allOf/1`},
	{"then and else", `{"if": {}, "then": {}, "else": {}}`, `# ?#/then ?#/else`},
	{"only then", `{"if": {}, "then": {"anyOf": [{}]}}`, `# >#/then >#/then/anyOf/0`},
	{"only else", `{"if": {}, "else": {}}`, `# !#/if ?#/else`},
	{"no if", `{"then": {}, "else": {}}`, `#`},
	{"no conditions in draft 4", `{` + draft4 + `"if": {}, "then": {}}`, `#`},
	{"dependencies", `{"dependencies": {"a": ["b"], "c": {}}}`, `# >#/dependencies/c`},
	{"not", `{"not": {}}`, `#`},
	{"wrong types", `{"allOf": {"a": 1}, "anyOf": [1, [{}]], "$ref": 1, "if": []}`, `#`},
}

func TestUnfolding(t *testing.T) {
	for _, test := range unfoldTests {
		if got := spell(parse(t, test.schema)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestDescending(t *testing.T) {
	object := compiledView(t, `{"properties": {"z": {}, "a": {}}, "patternProperties": {"^a": {}},
		"additionalProperties": false, "anyOf": [{"properties": {"m": {}, "z": {}}}]}`)
	open := compiledView(t, `{"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false,
		"propertyNames": {"maxLength": 1}}`)
	tuple := parse(t, `{"prefixItems": [{}], "items": {}}`)
	oldTuple := parse(t, `{`+draft7+`"items": [{}], "additionalItems": {}}`)
	for want, got := range map[string]View{
		"#/properties/z ?#/anyOf/0/properties/z":         object.Named("z"),
		"#/properties/a #/patternProperties/^a":          object.Key("a"),
		"#/additionalProperties ?#/anyOf/0/properties/m": object.Key("m"),
		"":                        object.Entries(),
		"#/allOf/0/properties/a":  open.Key("a"),
		"#/unevaluatedProperties": open.Key("b"),
		"#/propertyNames":         open.Key("long"),
		"#/prefixItems/0":         tuple.Item(0),
		"#/items":                 tuple.Item(1),
		"#/items/0":               oldTuple.Item(0),
		"#/additionalItems":       oldTuple.Items(),
	} {
		if spell(got) != want {
			t.Errorf("got %s, want %s", spell(got), want)
		}
	}
	if diff := cmp.Diff([]string{"z", "a", "m"}, object.Keys()); diff != "" {
		t.Error(diff)
	}
	if !object.Key("m").RefusesAll() || !open.Key("long").RefusesAll() || object.Key("ab").RefusesAll() {
		t.Error("want the keys m and long refused, and ab not")
	}
	if !object.IsClosed() || !object.Declares("ab") || object.Declares("b") {
		t.Error("want a closed object that declares ab and not b")
	}
}

func TestKeywordsInForce(t *testing.T) {
	const beside = `"$ref": "#/x", "x": {}, "description": "Words.", "const": null, "minimum": 1}`
	for schema, want := range map[string]string{
		`{` + beside:          "$ref const minimum",
		`{` + draft7 + beside: "$ref const",
		`{` + draft4 + beside: "$ref",
		`{` + draft7 + `"description": "Words.", "unevaluatedProperties": false, "contains": {}}`: "contains",
		`{` + draft4 + `"description": "Words.", "minimum": 1, "exclusiveMinimum": true}`:         "exclusiveMinimum",
	} {
		n := parse(t, schema)[0]
		if got := strings.Join(n.Keywords(), " "); got != want || n.Description != "Words." {
			t.Errorf("%s: got %s and %q, want %s and the description", schema, got, n.Description, want)
		}
	}
}

func TestTypesAndChoices(t *testing.T) {
	v := parse(t, `{"type": ["integer", "string"], "anyOf": [{"type": "string", "enum": ["a"]}, {"const": 1}],
		"if": {}, "then": {"$comment": "want less", "const": "less"}}`)
	if got := v.Types(); !slices.Equal(got, []string{"integer", "string"}) {
		t.Errorf("got the types %q", got)
	}
	if diff := cmp.Diff([]any{"a", 1.0}, v.Choices()); diff != "" {
		t.Error(diff)
	}
	if !v.MayBe(data.Number) || v.MayBe(data.Object) {
		t.Error("want a number to be possible, and an object not")
	}
}

func TestNodesJudgeValues(t *testing.T) {
	top := compiledView(t, `{"$id": "https://a.invalid/s", "required": ["r"], "not": {"required": ["a", "b"]},
		"properties": {"a/b c%": {"minimum": 2}}}`)
	if n := top.Named("a/b c%")[0]; n.Accepts(1) || !n.Accepts(2) || n.Rule() != nil {
		t.Error("want a node that accepts 2 and not 1, and has no rule")
	}
	if rule := top[0].Rule(); !rule.Accepts(map[string]any{"a": 1}) || rule.Accepts(map[string]any{"a": 1, "b": 1}) {
		t.Error("want a rule that refuses a with b, and nothing else")
	}
}

func TestEqual(t *testing.T) {
	const tree = `{"$ref": "#/$defs/a", "$defs": {"a": {"minimum": 1, "title": "t", "items": {"$ref": "#/$defs/a"}}}}`
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{tree, `{"$ref": "#/$defs/b", "$defs": {"b": {"items": {"$ref": "#/$defs/b"}, "minimum": 1.0}}}`, true},
		{tree, strings.Replace(tree, "1", "2", 1), false},
		{`{"items": true}`, `{"items": false}`, false},
		{`{"const": null}`, `{}`, false},
		{`{"$ref": "a.json"}`, `{"$ref": "b.json"}`, false},
		{`{"dependentRequired": {"a": ["b"]}}`, `{"dependentRequired": {"a": ["c"]}}`, false},
		{`{"format": "uri"}`, `{` + draft7 + `"format": "uri"}`, false},
	} {
		if got := parse(t, test.a).Equal(parse(t, test.b)); got != test.want {
			t.Errorf("%s and %s: got %v", test.a, test.b, got)
		}
	}
}

func TestParseNamesTheFile(t *testing.T) {
	for text, want := range map[string]string{"{\n,": "s.json:2: not JSON", "[{}]": "s.json: not a valid schema"} {
		if _, err := Parse("s.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse holds that a schema reads the same whatever the order of its keys.
func FuzzParse(f *testing.F) {
	for _, test := range unfoldTests {
		f.Add(test.schema)
	}
	f.Fuzz(func(t *testing.T, text string) {
		top, err := Parse("s", []byte(text))
		plain, plainErr := Plain(json.RawMessage(text))
		// Which of two nodes with one name is meant does depend on the order.
		if err != nil || plainErr != nil || strings.Count(text, "id")+strings.Count(text, "nchor") > 1 {
			return
		}
		sorted, _ := json.Marshal(plain)
		if again := parse(t, string(sorted)); !top.Equal(again) {
			t.Errorf("got %s, and %s with sorted keys", spell(top), spell(again))
		}
	})
}
