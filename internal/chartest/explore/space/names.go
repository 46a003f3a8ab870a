package space

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/data"
)

// label gives out the labels from the top down, so that the keys nearest to it get those without a number.
func (m *Space) label() {
	taken := map[string]bool{}
	for queue := m.Root.Children(); len(queue) > 0; queue = queue[1:] {
		k := queue[0]
		queue = append(queue, k.Children()...)
		if !k.IsField() || k.InItem && k.Name == "name" {
			k.Label = k.Parent.Label
			continue
		}
		const longest = 20
		words := WordsOf(k.Name)
		for len(words) > 0 && len(strings.Join(words, "-")) > longest {
			words = words[1:]
		}
		stem := cmp.Or(strings.Join(words, "-"), "extra")
		k.Label = "my-" + stem
		for n := 2; taken[k.Label]; n++ {
			k.Label = "my-" + stem + "-" + strconv.Itoa(n)
		}
		taken[k.Label] = true
	}
}

// WordsOf returns the words of a key in lower case. They go into names, so letters outside ASCII only part them.
func WordsOf(name string) []string {
	ascii := strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	return data.LowerWords(strings.Join(ascii, " "))
}

// endsIn reports whether a name ends in one of the space-separated suffixes, in any spelling.
func endsIn(name, suffixes string) bool {
	words := WordsOf(name)
	for i := range words {
		if slices.Contains(strings.Fields(suffixes), strings.Join(words[i:], "")) {
			return true
		}
	}
	return false
}

// Mentions reports whether a name has one of the space-separated words.
func Mentions(name, words string) bool {
	return slices.ContainsFunc(WordsOf(name), func(word string) bool { return slices.Contains(strings.Fields(words), word) })
}

func firstWord(name string) string { return append(WordsOf(name), "")[0] }
