package finding

import "strings"

// Either lists alternatives for a message, as in "a, b or c".
func Either(phrases []string) string {
	last := len(phrases) - 1
	if last < 1 {
		return strings.Join(phrases, "")
	}
	return strings.Join(phrases[:last], ", ") + " or " + phrases[last]
}
