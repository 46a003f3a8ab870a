package manifest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/releaseutil"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data"
)

var samples = []string{
	"", "a: 1", "---\na: 1\n---\n\n---\nb: 2\n", "  \n --- \na: 1", "a: 1\n---b: 2\n----\n", "a: |\n  x\n\n--- # c\n\u00a0b: 1\r\n---\r\n", "--- \n---",
	"a: [yes, 1e+06, 1.5, 010, 2001-01-01, ~, '1', 18446744073709551615]\non: {1: a, 1.5: b}", "a: 1\na: 2", "a: &x {b: 1}\nc: {<<: *x, b: 2}",
	"a: .nan", "~: 1", "a: {{ x }}", "a: *b", "- a", "a: 1\n b: 2", "a: !!binary /w==", "{0.123456789: a}", "a: -0.0",
	"a: [00070000000008001100, 7.00000000080011e16, -9.223372036854775808e18, 9.223372036854775807e18, 1e21, 1e-7]",
}

func FuzzDocumentsCutAsHelmDoes(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		for line, document := range Documents(text) {
			got = append(got, document)
			first, _, _ := strings.Cut(document, "\n")
			if !strings.Contains(strings.Split(text, "\n")[line-1], first) {
				t.Errorf("%q does not start on line %d", document, line)
			}
		}
		helm := releaseutil.SplitManifests(text)
		for i := range len(helm) {
			if document := helm[fmt.Sprintf("manifest-%d", i)]; document != "" {
				want = append(want, document)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func FuzzDecodeGivesWhatAServerReceives(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d := Parse(text); d.Err != nil && d.Err.Line < 1 {
			t.Errorf("the error has no line: %v", d.Err)
		}
		got, repeats, err := decode(text)
		var want any
		asJSON, wantErr := yaml.YAMLToJSON([]byte(text + "\n"))
		if wantErr == nil {
			wantErr = utiljson.Unmarshal(asJSON, &want)
		}
		if (err != nil) != (wantErr != nil) {
			t.Fatalf("got the error %v, want %v", err, wantErr)
		}
		if diff := cmp.Diff(want, got); err == nil && !repeats && diff != "" {
			t.Error(diff)
		}
	})
}

func TestSyntaxErrorLines(t *testing.T) {
	for text, want := range map[string]int{
		"a: 1\nb: 2\n  c: 3":           3,
		"a:\n  b: 1\n  - c\nd: 1":      3,
		"a:\n  - b\n  c: 1":            3,
		"a:\n  b: 1\n  {}\n\n  c: 1":   3,
		"a: 1\nb: {{ x }}":             2,
		"a: 1\nhost: *example\nc: 1":   2,
		"# comment\n\njust some words": 3,
	} {
		if err := Parse(text).Err; err == nil || err.Line != want {
			t.Errorf("%q: got %v, want line %d", text, err, want)
		}
	}
}

func TestDuplicates(t *testing.T) {
	d := Parse("base: &b {x: 1}\nmerged: {<<: *b, x: 2}\nlist:\n- k: 1\n  k: 2")
	if got := fmt.Sprint(d.Duplicates, d.Objects[0].Fields["list"]); got != "[{list[0].k k 5 4 false}] [map[k:2]]" {
		t.Errorf("got %s", got)
	}
}

func TestLinesOfFieldsInAList(t *testing.T) {
	d := Parse(`kind: List
items:
- kind: A
- kind: B
  metadata:
    labels:
      a: x
      a.b/c: y
  ports:
  - name: http
  - port: 1
    name: admin`)
	if len(d.Objects) != 2 || d.Objects[1].Kind != "B" {
		t.Fatalf("got %v, want the two items", d.Objects)
	}
	for text, want := range map[string]int{
		"": 4, `metadata.labels["a.b/c"]`: 8,
		"metadata.name": 5, "ports[1].name": 12, "ports[name=admin].port": 11, "ports[5]": 9,
	} {
		var path data.Path
		if err := path.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		if got := d.Objects[1].Line(path); got != want {
			t.Errorf("%s: got line %d, want %d", path, got, want)
		}
	}
}

func TestCacheHoldsARenderOfAnySize(t *testing.T) {
	var outputs []Output
	for i := range 20 {
		outputs = append(outputs, Output{Text: "#" + strings.Repeat("x", 1<<20+i)})
	}
	var cache Cache
	first := cache.Split(outputs...)
	for i, again := range cache.Split(outputs...) {
		if again.Document != first[i].Document {
			t.Fatalf("document %d was parsed again", i)
		}
	}
}

func BenchmarkLinesOfManyKeys(b *testing.B) {
	for _, keys := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(keys), func(b *testing.B) {
			var text strings.Builder
			for i := range keys {
				text.WriteString("k" + strconv.Itoa(i) + ": v\n")
			}
			for b.Loop() {
				object := Parse(text.String()).Objects[0]
				for key := range object.Fields {
					object.Line(data.PathOf(key))
				}
			}
		})
	}
}

func TestCacheSharesAndForgets(t *testing.T) {
	var cache Cache
	document := func(text string) *Document { return cache.Split(Output{Text: text})[0].Document }
	kept, dropped := document("a: 1"), document("b: 1")
	for i := range 24 {
		cache.entry(strings.Repeat("x", 1<<20+i))
		if document("a: 1") != kept {
			t.Fatal("a text in use was parsed again")
		}
	}
	if document("b: 1") == dropped {
		t.Error("an unused text is still held")
	}
}
