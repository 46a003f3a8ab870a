package yamlfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func utf16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestFinalBlockWithoutNewlineIsReadAsInHelm3(t *testing.T) {
	for _, text := range []string{"a: |\n  hi", "a: >\r\n  hi", "\ufeffa: |+\n  hi"} {
		file, err := Parse("f.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if file.Data["a"] != "hi" || len(file.Pitfalls) != 1 || file.Pitfalls[0].Line != 2 {
			t.Errorf("%q: got %q and %v, want hi and a pitfall on line 2", text, file.Data["a"], file.Pitfalls)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name: café\nlist: [1]\ntext: |\n  one\n  two\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	want := map[string]any{"name": "café", "list": []any{1.0}, "text": "one\ntwo\n"}
	for form, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": windows,
		"UTF-16LE": utf16(t, unicode.LittleEndian, unicode.UseBOM, windows), "UTF-16BE": utf16(t, unicode.BigEndian, unicode.UseBOM, clean),
		"no final newline": "text: |\n  one\n  two\nname: café\nlist: [1]",
		"markers":          "--- # first\n" + clean + "---\n# nothing more\n",
		"merge keys":       "<<: {name: other, list: [1]}\nname: café\ntext: \"one\\ntwo\\n\"\n",
		"JSON":             "{\n\t\"name\": \"caf\\u00e9\",\n\t\"list\": [1], \"text\": \"one\\ntwo\\n\"}",
	} {
		file, err := Parse("f.yaml", []byte(text))
		if err != nil {
			t.Errorf("%s: %v", form, err)
			continue
		}
		if diff := cmp.Diff(want, file.Data); diff != "" || file.Pitfalls != nil {
			t.Errorf("%s: %s %v", form, diff, file.Pitfalls)
		}
		if line, found := file.Line([]string{"list", "0"}); !found || line == 0 {
			t.Errorf("%s: list[0] has no line", form)
		}
	}
	for _, text := range []string{"", "# only a comment", "null", "---\n"} {
		if file, err := Parse("f.yaml", []byte(text)); err != nil || file.Data == nil || len(file.Data) > 0 {
			t.Errorf("%q: got %v, %v, want no values", text, file, err)
		}
	}
}

func TestErrorsNameCauseAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\u00a0\u00a0b: 1\n":    "f.yaml:2: a no-break space",
		"a: 1\nb:\u00a02\n":         "f.yaml:2: a no-break space",
		"a:\n  - \u00a0b\n":         "f.yaml:2: a no-break space",
		"a:\n  b:\u00a01\n":         "f.yaml:2: a no-break space",
		"a:\n  -\u00a0b\n":          "f.yaml:2: a no-break space",
		"a:\n  - b:\u00a01\n":       "f.yaml:2: a no-break space",
		"a: 1\nb\u00a0: 2\n":        "f.yaml:2: a no-break space",
		"a:\u00a01\n":               "f.yaml:1: a no-break space",
		"```yaml\na: 1\n```\n":      "a code fence",
		"// Note\n{\n\"a\": 1\n}\n": "// starts no comment",
		"a: 1\nb: caf\xe9\n":        "f.yaml: invalid YAML: incomplete UTF-8",
		"a:\n\tb: 1\n":              "indented with a tab",
		"a: 1\nb: {{ .Values.x }}":  "f.yaml:2: unquoted {{ }}",
		"a: 1\nb: {{ .Values.x }}-": "f.yaml:2: unquoted {{ }}",
		"- a\n":                     "f.yaml: the top level is not a map",
		"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "nested more than 200 levels",
		"a: " + strings.Repeat("[", 100_000):                        "exceeded max depth",
		utf16(t, unicode.LittleEndian, unicode.IgnoreBOM, "a: 1"):   "control characters are not allowed",
	} {
		if _, err := Parse("f.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse("f.yaml", []byte("a: |\n  \u00a0kept\nb: \"\u00a0kept\"\nc: 1\u00a0km\nd: Note:\u00a0x\n")); err != nil {
		t.Errorf("no-break spaces within text: %v", err)
	}
}

func TestPitfalls(t *testing.T) {
	file, err := Parse("f.yaml", []byte("a:\n  b: 1\n  b: 2\n---\nc: 1\n"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range file.Pitfalls {
		got = append(got, fmt.Sprintf("%d %.17s", p.Line, p.Message))
	}
	if diff := cmp.Diff([]string{`3 duplicate key "a.`, "4 several YAML docu"}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"a: &a {<<: *a}", "a: {b: [1]}\n---\nc", "\xff\xfea\x00", "? [a]\n: b", "a: {{"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		file, err := Parse("f.yaml", raw)
		if _, explained := errors.AsType[*Error](err); err != nil && !explained {
			t.Fatalf("the error does not name the file: %v", err)
		}
		if err == nil {
			for key := range file.Data {
				file.Line([]string{key, "0"})
			}
		}
	})
}

func TestAFaultOnTheFirstLineHasItsLine(t *testing.T) {
	for _, text := range []string{"```yaml\na: 1\n", "a: b: c\n", "a: \"\\q\"\n"} {
		if _, err := Parse("f.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "f.yaml:1: ") {
			t.Errorf("%q: got %v, want an error at line 1", text, err)
		}
	}
}
