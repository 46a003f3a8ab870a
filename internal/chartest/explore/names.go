package explore

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/data"
)

// label gives out the labels from the top down, so that the keys nearest to it get those without a number.
func (m *model) label() {
	taken := map[string]bool{}
	for queue := m.root.children(); len(queue) > 0; queue = queue[1:] {
		k := queue[0]
		queue = append(queue, k.children()...)
		if !k.isField() || k.inItem && k.name == "name" {
			k.label = k.parent.label
			continue
		}
		const longest = 20
		words := wordsOf(k.name)
		for len(words) > 0 && len(strings.Join(words, "-")) > longest {
			words = words[1:]
		}
		stem := cmp.Or(strings.Join(words, "-"), "extra")
		k.label = "my-" + stem
		for n := 2; taken[k.label]; n++ {
			k.label = "my-" + stem + "-" + strconv.Itoa(n)
		}
		taken[k.label] = true
	}
}

// wordsOf returns the words of a key in lower case. They go into names, so letters outside ASCII only part them.
func wordsOf(name string) []string {
	ascii := strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	return data.LowerWords(strings.Join(ascii, " "))
}

// endsIn reports whether a name ends in one of the space-separated suffixes, in any spelling.
func endsIn(name, suffixes string) bool {
	words := wordsOf(name)
	for i := range words {
		if slices.Contains(strings.Fields(suffixes), strings.Join(words[i:], "")) {
			return true
		}
	}
	return false
}

// mentions reports whether a name has one of the space-separated words.
func mentions(name, words string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(strings.Fields(words), word) })
}

func firstWord(name string) string { return append(wordsOf(name), "")[0] }
