package valuesdoc_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart/valuesdoc"
)

// describe lists each key that has more than a name, as `a.b? (type) "doc" =example`. "?" marks a commented key.
func describe(prefix string, k *valuesdoc.Key) (lines []string) {
	keys := k.Keys
	if k.Items != nil {
		keys = []*valuesdoc.Key{k.Items}
	}
	for _, key := range keys {
		line := ""
		if key.Commented {
			line += "?"
		}
		if key.Ignored {
			line += " ignored"
		}
		if key.Type != "" {
			line += " (" + key.Type + ")"
		}
		if len(key.Doc) > 0 {
			line += fmt.Sprintf(" %q", strings.Join(key.Doc, "|"))
		}
		for _, example := range key.Examples {
			text, _ := json.Marshal(example)
			line += " =" + string(text)
		}
		if line != "" {
			lines = append(lines, prefix+key.Name+line)
		}
		lines = append(lines, describe(prefix+key.Name+".", key)...)
	}
	return lines
}

func TestParse(t *testing.T) {
	isRead := func(path []string) bool { return slices.Contains([]string{"read", "a.inner"}, strings.Join(path, ".")) }
	tests := []struct{ name, file, want string }{
		{"plain", "# One\n#\n# Two\na: 1\n", `a "One||Two"`},
		{"apart from the key", "# A heading\n\na: 1\n", ``},
		{"trailing", "a: 1 # Why\n", `a "Why"`},
		{"helm-docs", "# -- (int) How many\n# @default -- some\na:\n", `a (int) "How many"`},
		{"a flag is no marker", "# Passed as\n# --port\na: 1\n", `a "Passed as|--port"`},
		{"older helm-docs", "a:\n  # a.b -- Text\n  b: 1\n", `a.b "Text"`},
		{"param", "## @section S\n## @param a.b [array] Text\n## @param a.c[0].d.e Dotted\n##\na:\n  b: []\n  c:\n  - d.e: 1\n", `a.b (array) "Text"; a.c.[].d.e "Dotted"`},
		{"schema block", "# @schema\n# type: string\n# @schema\n# -- Text\na: x\n", `a "Text"`},
		{"block scalar", "a: |\n  # not a comment\nb: 1\n", ``},
		{"prose with a colon", "# Ref: https://example.com\n# default: the name of the release\na: 1\n", `a "Ref: https://example.com|default: the name of the release"`},
		{"example beneath", "a: {}\n  # b: 1\n# Text\nc: 1\n", `a ={"b":1}; a.b? =1; c "Text"`},
		{"example level with its key", "a: []\n# - b: 1\n# -- Text\nc: []\n", `a =[{"b":1}]; c "Text"`},
		{"example above", "a: []\n## @param b Text\n## e.g:\n## b:\n##   - x\n##\nb: []\n", `b "Text" =["x"]`},
		{"example for the map above", "a:\n  b: 1\n# b: 2\nc: {}\n", `a.b =2`},
		{"example under a garbled key", "a: {}\n  # b:c:\n  #   d: 1\n  # e: 2\n", `a "b:c:" ={"e":2}; a.e? =2`},
		{"text beneath", "a: {}\n  # Why it is empty\nb: 1\n", `a "Why it is empty"`},
		{"commented key", "a: {}\n# -- Optional\n# read: true\n# -- Text\nb: 1\n", `read? "Optional" =true; b "Text"`},
		{"commented key out of line", "a:\n  b: 1\n#  inner: x\n", `a.inner? ="x"`},
		{"placeholder", "# read: <name of a secret>\n", `read?`},
		{"broken example", "a: 1\n\n# read: []\n#   - x: {\n", `read?`},
		{"alias", "# First\na: &a\n  # Inner\n  b: 1\nc: *a\n", `a "First"; a.b "Inner"`},
		{"ignored", "# Text\n# schemagen:ignore\na: 1\nb: 2 # schemagen:ignore\n", `a ignored "Text"; b ignored`},
		{"windows", "\ufeff# Größe\r\na: 1\r\n", `a "Größe"`},
		{"not YAML", "a: [\n", ``},
	}
	for _, test := range tests {
		if got := strings.Join(describe("", valuesdoc.Parse([]byte(test.file), isRead)), "; "); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestOrder(t *testing.T) {
	var got []string
	for _, key := range valuesdoc.Parse([]byte("z: 1\n# m: 2\n\na: 3\n"), func([]string) bool { return true }).Keys {
		got = append(got, fmt.Sprint(key.Name, key.Line))
	}
	if want := []string{"z1", "m2", "a4"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("## @param a[0].b [array] x\na:\n- b: {}\n  # c:\n  #  - d\n# -- (int) e\nf: |\n  # g\n")
	f.Add("a: &a {b: []}\n# - x\n\n#c: 1\nd:\n  <<: *a\n# @schema\n")
	f.Fuzz(func(t *testing.T, file string) {
		var check func(k *valuesdoc.Key)
		check = func(k *valuesdoc.Key) {
			if slices.ContainsFunc(k.Doc, func(line string) bool { return strings.ContainsAny(line, "\r\n") }) {
				t.Errorf("a line of %q holds a line break: %q", k.Name, k.Doc)
			}
			for _, key := range k.Keys {
				if k.Key(key.Name) != key {
					t.Errorf("%q is there twice", key.Name)
				}
				check(key)
			}
		}
		check(valuesdoc.Parse([]byte(file), func(path []string) bool { return len(path)%2 == 0 }))
	})
}
