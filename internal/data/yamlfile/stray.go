package yamlfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
)

// Stray returns a clause for the parser's message about a line, if an editor or a paste has left something there
// that the message does not name. Otherwise it returns "".
func Stray(text string, line int) string {
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	at := strings.TrimLeft(lines[line-1], " ")
	// The parser takes these for the start of a text, and stops only at the line after.
	near := []string{at, lines[max(line-2, 0)], lines[0]}
	switch {
	case strings.HasPrefix(at, "\t"):
		return "; the line is indented with a tab, and YAML takes only spaces"
	case strings.HasPrefix(at, "```"):
		return "; the line is a code fence of Markdown"
	case noBreakLine(strings.Join(near, "\n")) > 0:
		return "; " + noBreakMessage
	case slices.ContainsFunc(near, func(l string) bool { return strings.HasPrefix(strings.TrimSpace(l), "// ") }):
		return "; // starts no comment in YAML or JSON"
	}
	return ""
}

const (
	noBreakSpaces  = "\u00a0\u2007\u202f\u3000"
	noBreakMessage = "a no-break space stands where YAML needs a plain space"
)

func noBreakError(name string, line int) *Error {
	return &Error{File: name, Line: line, Lossy: true, Message: noBreakMessage,
		Hint: "It often comes from a web page or a chat. Helm would take it as part of the text; replace it with a space."}
}

// noBreakLine returns the first line with a no-break space in its indentation or after a key's colon, or 0.
func noBreakLine(text string) int {
	for i, line := range strings.Split(text, "\n") {
		_, value, _ := strings.Cut(line, ":")
		if startsWithNoBreak(strings.TrimLeft(line, " -")) || startsWithNoBreak(value) {
			return i + 1
		}
	}
	return 0
}

// noBreakKeyLine returns the first line at which a no-break space has turned YAML's syntax into text, or 0.
func noBreakKeyLine(node *yamlv3.Node) int {
	if node == nil {
		return 0
	}
	for i, child := range node.Content {
		isKey, isValue := false, false
		if node.Kind == yamlv3.MappingNode {
			isKey, isValue = i%2 == 0, i%2 == 1
		}
		if child.Kind == yamlv3.ScalarNode && child.Style == 0 {
			// After its key, on the same line, no map or list can have been meant.
			followsKey := isValue && node.Content[i-1].Line == child.Line
			switch text := child.Value; {
			case startsWithNoBreak(text),
				isKey && strings.TrimRight(text, noBreakSpaces) != text,
				!followsKey && gluedEntry().MatchString(text):
				return child.Line
			}
		}
		if line := noBreakKeyLine(child); line > 0 {
			return line
		}
	}
	return 0
}

// gluedEntry matches an item's dash or a key's colon that a no-break space follows.
var gluedEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:-|[\w./-]+:)[` + noBreakSpaces + `]`)
})

func startsWithNoBreak(text string) bool { return strings.TrimLeft(text, noBreakSpaces) != text }
