package data

import "strings"

// Glob reports whether text fits a pattern in which * stands for any text, slashes included.
func Glob(pattern, text string) bool {
	prefix, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return text == prefix
	}
	text, ok := strings.CutPrefix(text, prefix)
	for ok {
		var part string
		if part, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
