package valuestable

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func rows(t *testing.T, schema string, defaults map[string]any) []string {
	t.Helper()
	table, err := Table([]byte(schema), defaults)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(table, "\n"), "\n")[2:]
}

func TestTable(t *testing.T) {
	got := rows(t, `{
		"required": ["zone"],
		"properties": {
			"zone": {"type": "string", "pattern": "^a|b$", "description": "Comes first."},
			"tree": {"$ref": "#/definitions/Node", "description": "Its own words."},
			"mounts": {"type": ["array", "null"], "minItems": 1, "items": {"$ref": "#/definitions/corev1.VolumeMount"}},
			"ports": {"type": "object", "additionalProperties": {"type": "integer", "minimum": 1, "maximum": 65535}},
			"a.b": {"if": {"const": ""}, "else": {"type": "integer", "maximum": 2147483647}, "default": 3},
			"tuple": {"type": "array", "items": [true]},
			"global": {"type": "object", "description": "Values that Helm shares between a chart and its subcharts."}
		},
		"definitions": {
			"Node": {"type": "object", "description": "A node.", "properties": {
				"color": {"enum": ["red", null]},
				"children": {"type": "array", "items": {"$ref": "#/definitions/Node"}}
			}},
			"corev1.VolumeMount": {"type": "object", "properties": {"name": {}}}
		}
	}`, map[string]any{"tree": map[string]any{"color": "red"}, "ports": map[string]any{"http": 80}})
	want := []string{
		"| `zone` | string |  | required; matches `^a\\|b$` | Comes first. |",
		"| `tree` | object |  |  | Its own words. |",
		"| `tree.color` | any | `\"red\"` | `\"red\"` |  |",
		"| `tree.children` | list of object |  |  |  |",
		"| `mounts` | list of corev1.VolumeMount |  | at least 1 item |  |",
		"| `ports` | map of integer | `{\"http\":80}` | each: 1 to 65535 |  |",
		"| `[\"a.b\"]` | integer | `3` | or `\"\"` |  |",
		"| `tuple` | list |  |  |  |",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMarkupStaysText(t *testing.T) {
	got := rows(t, `{"properties": {"a": {"description": "x | `+"`y`"+` <b>z</b>\n[link](u)"}}}`, map[string]any{"a": "`|`"})
	want := []string{"| `a` | any | `` \"`\\|`\" `` |  | x \\| \\`y\\` &lt;b&gt;z&lt;/b&gt;<br>\\[link\\](u) |"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUpdate(t *testing.T) {
	const block = startMarker + "\nnew\n" + endMarker + "\n"
	const indented = "Write:\n\n    " + startMarker + "\n    mine\n    " + endMarker + "\n"
	const listed = "1. ```sh\n   helm install\n   ```\n\n"
	const shown = "```\n" + startMarker + "\n```\n"
	for readme, want := range map[string]string{
		"":        "## Values\n\n" + block,
		"# Chart": "# Chart\n\n## Values\n\n" + block,
		"a\n" + startMarker + "\nold\n" + endMarker + "\nb\n": "a\n" + block + "b\n",
		shown:                              shown + "\n## Values\n\n" + block,
		indented:                           indented + "\n## Values\n\n" + block,
		listed + block:                     listed + block,
		"<pre>\n" + block + "</pre>\n\n\n": "<pre>\n" + block + "</pre>\n\n\n## Values\n\n" + block,
	} {
		if got, err := Update("README.md", readme, "new\n"); err != nil || got != want {
			t.Errorf("%q: got %q, %v, want %q", readme, got, err, want)
		}
	}
	for _, readme := range []string{startMarker + "\ntext\n", endMarker + "\n" + startMarker + "\n", block + block, "```\n"} {
		if got, err := Update("README.md", readme, "new\n"); err == nil {
			t.Errorf("%q: got %q and no error", readme, got)
		}
	}
}

// FuzzAnyTextMakesOneRow holds that text can neither add a row or a cell nor move the markers.
func FuzzAnyTextMakesOneRow(f *testing.F) {
	for _, seed := range []string{"a|b", `a\|b`, "`", "\n" + endMarker + "\n", "\n```"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		schema, _ := json.Marshal(map[string]any{"properties": map[string]any{"k" + s: map[string]any{"description": s, "pattern": s, "default": s}}})
		table, err := Table(schema, nil)
		if err != nil {
			return
		}
		lines := strings.Split(strings.TrimSuffix(table, "\n"), "\n")
		if row := lines[len(lines)-1]; len(lines) != 3 || strings.Count(row, "|")-strings.Count(row, `\|`) != 6 {
			t.Fatalf("got %q", lines)
		}
		once, _ := Update("", "", table)
		if twice, err := Update("", once, table); err != nil || twice != once {
			t.Errorf("a second update gave %q, %v", twice, err)
		}
	})
}

func TestHandWrittenSchemas(t *testing.T) {
	got, err := Table([]byte(`{
		"properties": {
			"a": {"$ref": "#/properties/b/allOf/0"},
			"b": {"allOf": [{"type": "string", "deprecated": "use a", "Required": true}]},
			"c": {"$ref": "#/$defs/x~1y%20z"},
			"d": {"type": "object", "patternProperties": {"^[a-z]+$": {"type": "object", "properties": {"more": {"$ref": "#/properties/d"}}}}}
		},
		"$defs": {"x/y z": {"type": "integer"}}
	}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"`a` | string |", "`b` | string |", "`c` | integer |", "`d` | map of object |", "`d.NAME.more` | map of object |"} {
		if !strings.Contains(got, want) {
			t.Errorf("the table lacks %q:\n%s", want, got)
		}
	}
}

func TestATableIsNeverCutShortInSilence(t *testing.T) {
	var levels []string
	for i := range 20 {
		levels = append(levels, fmt.Sprintf(`"%d": {"properties": {"a": {"$ref": "#/$defs/%d"}, "b": {"$ref": "#/$defs/%[2]d"}}}`, i, i+1))
	}
	_, err := Table([]byte(`{"$ref": "#/$defs/0", "$defs": {`+strings.Join(levels, ",")+`}}`), nil)
	if err == nil || !strings.Contains(err.Error(), "more than 20000 rows") {
		t.Errorf("got %v", err)
	}
}

func TestAddressesStayWhole(t *testing.T) {
	github := goldmark.New(goldmark.WithExtensions(extension.GFM))
	for description, want := range map[string]string{
		"See https://example.com/a.":                 "https://example.com/a",
		"See https://example.com/a_b?c=1&d=2, or _x": "https://example.com/a_b?c=1&amp;d=2",
		"A [link](https://example.com/~a_b).":        "https://example.com/~a_b",
		"<https://example.com/a>\nNext":              "https://example.com/a",
		"https://example.com/a\nNext":                "https://example.com/a",
		"(https://example.com/Go_(language))":        "https://example.com/Go_(language)",
		"[a](https://example.com/a)s":                "https://example.com/a",
		"At www.example.com/a_b":                     "http://www.example.com/a_b",
	} {
		table, err := Table(fmt.Appendf(nil, `{"properties": {"a": {"description": %q}}}`, description), nil)
		var page strings.Builder
		if err == nil {
			err = github.Convert([]byte(table), &page)
		}
		if err != nil || !strings.Contains(page.String(), `href="`+want+`"`) {
			t.Errorf("%q: got %s, %v, want a link to %s", description, table, err, want)
		}
	}
}

func TestATitleThatRepeatsTheKeyIsLeftOut(t *testing.T) {
	got := rows(t, `{"properties": {"a": {"title": "A"}, "b": {"title": "The b Schema"}, "c": {"title": "Colour"}}}`, nil)
	want := []string{"| `a` | any |  |  |  |", "| `b` | any |  |  |  |", "| `c` | any |  |  | Colour |"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
