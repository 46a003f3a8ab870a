package yamltext

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/kube/manifest"
)

func TestEncode(t *testing.T) {
	got := Encode(map[string]any{
		"spec": map[string]any{
			"args":   []any{"--port=80", "80", "on", "500m", "", []any{true, nil}},
			"empty":  map[string]any{},
			"env":    []any{map[string]any{"image": "a:1", "name": "app"}},
			"json":   `{"a": 1}`,
			"script": "set -e\n\nrun\n",
			"spaces": "a \n  b\n",
			"whole":  2e6,
		},
		"kind":       "Thing",
		"apiVersion": "v1",
	})
	want := `apiVersion: v1
kind: Thing
spec:
  args:
    - --port=80
    - "80"
    - "on"
    - 500m
    - ""
    - - true
      - null
  empty: {}
  env:
    - name: app
      image: a:1
  json: '{"a": 1}'
  script: |
    set -e

    run
  spaces: "\
    a \n\
    \  b\n"
  whole: 2000000
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzEncode(f *testing.F) {
	for _, s := range []string{"", "~", "No", "<<", "1e3", "0x1F", "0b-1", "1_000", "-.5", ".inf", "2020-01-01T00:00:00Z", "1:30",
		"- a", "-", "a: b", "a #b", "a:", "---", "--- a", "...", "\n", "\n\n", "a\n", "a\n\n", "\na", " a\nb", "\ta\nb", "a\n\tb\n", "a \nb",
		"a\r\nb", "a\n---\nb", "a\n# b", "é\u00a0\u2028\u0085\ufeff", "\xff", "\xff\na\nb", "\x00\x7f", `'"\`, strings.Repeat("k", 1100)} {
		f.Add(s, 0.5)
	}
	for _, n := range []float64{1e21, 1e-30, -1.5e300, 1 << 63, 0.1234567890123456789} {
		f.Add("", n)
	}
	f.Fuzz(func(t *testing.T, s string, n float64) {
		holding := func(s string) map[string]any {
			fields := map[string]any{"list": []any{s, []any{s}, map[string]any{s: s}, map[string]any{s: []any{s}}}, "z": s}
			fields[s] = s
			if !math.IsInf(n, 0) && !math.IsNaN(n) && (n != math.Trunc(n) || math.Abs(n) >= math.MaxInt64) {
				fields["number"] = n
			}
			return fields
		}
		// The parser replaces each byte that is not UTF-8, as a cluster does.
		text, want := Encode(holding(s)), holding(string([]rune(s)))
		if strings.Contains(text, " \n") || strings.Contains(text, "\t\n") {
			t.Errorf("a line ends in white space:\n%s", text)
		}
		objects := manifest.Objects(manifest.Split("", text))
		if len(objects) != 1 {
			t.Fatalf("got %d objects from:\n%s", len(objects), text)
		}
		if diff := cmp.Diff(want, objects[0].Fields); diff != "" {
			t.Errorf("%s\nfrom:\n%s", diff, text)
		}
	})
}
