package embedded

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/data"
)

// The flaw that is wanted is its line and a part of its cause or its key. It is empty for a file without one.
var files = []struct{ key, text, want string }{
	{"a.json", "", ""},
	{"a.json", "changeme", ""},
	{"a.json", "\ufeff{\"a\": 1}\n", ""},
	{"a.json", "{\"a\": 1}\n{\"a\": 2}\n", ""},
	{"a.json", "{\n// why\n\"a\": \"http://b\", /* and\nso */ \"b\": [1,],\n# more\n}", ""},
	{"a.json", "{\n\"a\": ${A}, \"b\": $B, \"c\": __C__, \"d\": CNI_MTU, \"e\": <port>, \"f\": {{ env \"F\" }}\n}", ""},
	{"a.json", "{\n\"a\": \"{{ env \"A\" }}\"\n}", ""},
	{"a.json", "{\n\"a\": 1\n${MORE}\n}", ""},
	{"a.json", "{\n\"a\": 1 ${MORE}\n\"b\": 2}", ""},
	{"a.json", "[\n<% for a in b %>1\n2\n3\n<% end %>]", ""},
	{"a.json", `{"//": "a", "//": "b", "a": [1], "a": [ 1 ], "b": {"a": 2}, "c": "\"c\": {"}`, ""},
	{"a.json", "{\n\"a\": 1,\n\"a\": 2\n}", "3 a"},
	{"a.json", "[\n1,\n]\n", "2 a comma follows the last item"},
	{"a.json", "{\n\"a\": \"{{ pod }} ${B} MY_WORD\"\n\"b\": 1\n}", "3 invalid character '\"' after object key:value pair, as when"},
	{"a.json", "{\n\"a\": ${A},\n\"b\": 1,\n\"c\": 1\n\"d\": 1\n}", "5 invalid character"},
	{"a.json", "// why\n{\n\"a\": word\n}", "3 invalid character 'w'"},
	{"a.json", "{\n\"a\": 1\n", "2 unexpected end"},
	{"a.json", "a: 1\nb: 2\n", "1 invalid character 'a'"},
	{"CONFIG", "{\"a\": 1 \"b\": 2}", "1 invalid character"},
	{"script", "{ echo a; }", ""},
	{"a.conf", "{\"a\": 1 \"b\": 2}", ""},
	{"a.json.tmpl", "{\"a\": 1 \"b\": 2}", ""},

	{"a.yaml", "a: 1\n---\na: !secret b\nc: !!python/name:d.e\n", ""},
	{"a.yaml", "%YAML 1.2\n---\na: &a {b: 1}\nc:\n  <<: *a\n  b: 2\n", ""},
	{"a.yaml", `{"a": "\ud83d\ude00"}`, ""},
	{"a.yaml", "a: {{ .b }}:{{ .c }}\nd: @d@\ne: %env(E)%\nf: [${F:-1}]\n", ""},
	{"a.yaml", "{% if a %}\nb: 1\n{% else %}\nb: 2\n{% endif %}\n", ""},
	{"a.yaml", "# {{ if .a }}\nb: 1\n# {{ else }}\nb: 2\n# {{ end }}\n", ""},
	{"a.yaml", "a:\n  b: 1\n${MORE}\n   c: 1\n", ""},
	{"a.yml", "a: \"{{ $labels.pod }}\"\nb: 1\n  c: 2\n", "3 mapping values are not allowed"},
	{"a.yaml", "hosts:\n- *secret\n", "0 a value starts with *, and names no anchor"},
	{"a.yaml", "a: 1\n---\nb:\n  c: ${C}\n  c: 2\n", "5 c"},

	{"a.toml", "[[a]]\nb = 1\n[[a]]\nb = ${B}\nc = $C\n", ""},
	{"a.toml", "[a]\nb = 1\nb = 2\n", "3 a.b"},
	{"a.toml", "[a]\nb = 1\n[a]\nc = 2\n", "3 a"},
	{"a.toml", "[[a]]\nb = hunter\n", "2 expected value but found other text instead"},
}

func flawOf(object map[string]any, field data.Path) string {
	file, isFile := FileAt(object, field)
	if flaws := file.Flaws(); isFile && len(flaws) > 0 {
		return fmt.Sprint(flaws[0].Line, " ", flaws[0].Cause, flaws[0].Key)
	}
	return ""
}

func TestFlaws(t *testing.T) {
	for _, f := range files {
		for _, text := range []string{f.text, strings.ReplaceAll(f.text, "\n", "\r\n")} {
			for kind, held := range map[string]string{"ConfigMap": text, "Secret": base64.StdEncoding.EncodeToString([]byte(text))} {
				got := flawOf(map[string]any{"kind": kind, "data": map[string]any{f.key: held}}, data.PathOf("data", f.key))
				if !strings.HasPrefix(got, f.want) || (got == "") != (f.want == "") {
					t.Errorf("%s of a %s with %q: got %q, want %q", f.key, kind, text, got, f.want)
				}
			}
		}
	}
}

func TestAFileCutShortHasItsFlawWithinIt(t *testing.T) {
	for _, f := range files {
		for end := range len(f.text) {
			for _, format := range []Format{JSON, YAML, TOML} {
				for _, flaw := range (File{format, f.text[:end]}).Flaws() {
					if flaw.Line < 0 || flaw.Line > strings.Count(f.text[:end], "\n")+2 {
						t.Errorf("%q as %s has a flaw on line %d", f.text[:end], format, flaw.Line)
					}
				}
			}
		}
	}
}

func FuzzFlaws(f *testing.F) {
	for _, file := range files {
		f.Add(file.text)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		for _, format := range []Format{JSON, YAML, TOML} {
			File{format, text}.Flaws()
		}
	})
}
