package manifest

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// nested has a block that is worth cutting at each depth.
var nested = strings.ReplaceAll(`kind: Pod
metadata:
  labels: {a: b}
spec:
  containers:
  - name: a
    args:
      - one
      - @
    env:
    - name: b
      value: |
        @
    - name: c
  - name: d
  volumes:
    - name: e
      text: @
status: 1`, "@", strings.Repeat("x", smallBlock))

func parsesAlike(t *testing.T, cache *Cache, text string) {
	t.Helper()
	summary := func(manifests []Manifest) (all []any) {
		for _, m := range manifests {
			all = append(all, m.Err, m.Duplicates)
			for _, object := range m.Objects {
				all = append(all, object.Fields)
			}
		}
		return all
	}
	if want, got := summary(Split("", text)), summary(cache.Split(Output{Text: text})); !reflect.DeepEqual(want, got) {
		t.Fatalf("%s\n%s", text, cmp.Diff(want, got))
	}
}

func TestBlocksParseAsTheWhole(t *testing.T) {
	lines := []string{"", "# c", "\t", "k: v", "k:", "on:", "name: again", "- i", "-", "- - i", "- k: v", "-  k: v", "- # c", "word",
		`k: "open`, `close"`, "k: [", "]", "k: |", "k: |+", "k: >2", "- |1", "k: &a v", "k: &a", "l: *a", "<<: {m: n}", "? k", ": v",
		"k: !!str", "...", "%YAML 1.1", "k: v\r", "k: v\rl: w", "k: v\u0085l: w", "k: v\u2028l: w", `"k": v`, "k: ~ #:", "1: a"}
	g := rand.New(rand.NewPCG(3, 4))
	var cache Cache
	byBlock := 0
	const rounds = 5000
	for range rounds {
		text := strings.Split(nested, "\n")
		for range 1 + g.IntN(3) {
			at := g.IntN(len(text))
			text = slices.Replace(text, at, at+g.IntN(2), strings.Repeat(" ", g.IntN(4)*2+g.IntN(8)/7)+lines[g.IntN(len(lines))])
		}
		parsesAlike(t, &cache, strings.Join(text, "\n"))
		if cache.blocks.document(strings.Join(text, "\n")) != nil {
			byBlock++
		}
	}
	if byBlock < rounds/10 {
		t.Errorf("only %d documents were parsed by block, so the test compares little", byBlock)
	}
}

func FuzzBlocksParseAsTheWhole(f *testing.F) {
	for _, text := range append(samples, "a: \"x\nb: y\"", "a: 1\n...\nb: 2", "items: []\nkind: List") {
		f.Add(text, uint8(5))
	}
	f.Fuzz(func(t *testing.T, inserted string, line uint8) {
		text := strings.Split(nested, "\n")
		parsesAlike(t, new(Cache), strings.Join(slices.Insert(text, int(line)%len(text), inserted), "\n"))
	})
}

func TestAChangedLabelLeavesOtherBlocksParsed(t *testing.T) {
	var cache Cache
	spec := func(text string) any { return cache.Split(Output{Text: text})[0].Objects[0].Fields["spec"] }
	before, after := spec(nested), spec(strings.Replace(nested, "{a: b}", "{a: c}", 1))
	if reflect.ValueOf(before).UnsafePointer() != reflect.ValueOf(after).UnsafePointer() {
		t.Error("the spec was parsed again")
	}
}
