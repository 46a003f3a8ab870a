package data_test

import (
	"slices"
	"testing"

	"github.com/chartest/chartest/internal/data"
)

// Goldens hold these spellings.
func TestPathSpelling(t *testing.T) {
	for want, path := range map[string]data.Path{
		`hosts[0]["a.b/c"]`:    data.PathIn(sample(), "hosts", "0", "a.b/c"),
		"ports.0.missing":      data.PathIn(sample(), "ports", "0", "missing"),
		`["a b"][""]["\n"]`:    data.PathOf("a b", "", "\n"),
		"a/b.{c}.größe":        data.PathOf("a/b", "{c}", "größe"),
		"hosts[].name":         data.PathOf("hosts").Each().Key("name"),
		"env[name=a.b c].from": data.PathOf("env").With(data.Step{Kind: data.ByName, Name: "a.b c"}).Key("from"),
		`args[value="x]"]`:     data.PathOf("args").With(data.Step{Kind: data.ByValue, Name: "x]"}),
	} {
		if got := path.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got, err := data.ParsePath(want); err != nil || !slices.Equal(got, path) {
			t.Errorf("%s reads back as %#v, %v", want, got, err)
		}
	}
}

func TestParsePathTakesOtherSpellings(t *testing.T) {
	for text, want := range map[string]string{"a[*].b": "a[].b", `a["b"][007]`: "a.b[7]", "a.b c": `a["b c"]`} {
		if got, err := data.ParsePath(text); err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParsePathRefuses(t *testing.T) {
	for _, text := range []string{"", ".a", "a.", "a..b", "a[", "a[x]", "a[-1]", `a["b`, `a["b"`, "a[0]b", "a]"} {
		if path, err := data.ParsePath(text); err == nil {
			t.Errorf("ParsePath(%q) = %v, want an error", text, path)
		}
	}
}

func TestSiblingPathsShareNothing(t *testing.T) {
	parent := slices.Grow(data.PathOf("a"), 4)
	key, item := parent.Key("b"), parent.Item(1)
	parent.Each()
	if key.String() != "a.b" || item.String() != "a[1]" {
		t.Errorf("got %s and %s", key, item)
	}
}

func FuzzPath(f *testing.F) {
	for _, text := range []string{"a.b", `a["b.c"][0]`, "a[name=x y][value=--a=b]", `[name="]"]`, "a[*].**", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		paths := []data.Path{{{Name: text}, {Kind: data.ByName, Name: text}, {Kind: data.ByValue, Name: text}, {Name: text}}}
		if parsed, err := data.ParsePath(text); err == nil {
			paths = append(paths, parsed)
		}
		for _, want := range paths {
			if got, err := data.ParsePath(want.String()); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s reads back as %s, %v", want, got, err)
			}
		}
	})
}
