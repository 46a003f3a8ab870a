package data

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzGlob(f *testing.F) {
	for _, seed := range [][2]string{{"a*b*a", "aba"}, {"a*a", "a"}, {"*", ""}, {"charts/*.yaml", "charts/a/b.yaml"}, {"a", "ab"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) {
			t.Skip()
		}
		parts := strings.Split(pattern, "*")
		for i, part := range parts {
			parts[i] = regexp.QuoteMeta(part)
		}
		want := regexp.MustCompile(`(?s)^` + strings.Join(parts, ".*") + `$`).MatchString(text)
		if got := Glob(pattern, text); got != want {
			t.Errorf("Glob(%q, %q) = %t", pattern, text, got)
		}
	})
}
