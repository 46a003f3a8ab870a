package explore

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// wordsOf splits a key in any spelling into lower-case words.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		switch {
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = ' '
		case unicode.IsUpper(r) && !unicode.IsUpper(previous):
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Fields(spaced.String())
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
