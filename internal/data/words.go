package data

import (
	"strings"
	"unicode"
)

// Words splits a name such as "tlsCACert", "max_open-files" or "MAX_PORT" into its words, as they are written.
func Words(name string) []string {
	var words []string
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for part := range strings.FieldsFuncSeq(name, isSeparator) {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			if !unicode.IsUpper(runes[i]) {
				continue
			}
			if !unicode.IsUpper(runes[i-1]) || continuesWord(runes[i+1:]) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		words = append(words, string(runes[start:]))
	}
	return words
}

// continuesWord reports whether what follows a run of capitals makes the last of them the start of a word.
// In "CACert" it does, and in "CRDs" and "IPv6" it does not.
func continuesWord(rest []rune) bool {
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	if len(rest) == 1 {
		return rest[0] != 's'
	}
	return unicode.IsLower(rest[1])
}

// LowerWords is Words in lower case.
func LowerWords(name string) []string {
	words := Words(name)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}
