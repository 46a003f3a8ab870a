package manifest

import (
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// DocumentsWithEnds is Documents as Helm 4 cuts: each text keeps the white space at its end.
func DocumentsWithEnds(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		rest := strings.TrimPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "---")
		line, counted := 1, 0
		for rest != "" {
			part, after := rest, ""
			if at := strings.Index(rest, "\n---"); at >= 0 {
				part, after = rest[:at+1], rest[at+len("\n---"):]
			}
			content := strings.TrimLeftFunc(part, unicode.IsSpace)
			start := len(text) - len(rest) + len(part) - len(content)
			line += strings.Count(text[counted:start], "\n")
			counted = start
			if content != "" && !yield(line, content) {
				return
			}
			rest = after
		}
	}
}

// SplitKeepingEnds is Split as Helm 4 does it, where the white space after a document may be part of its last value.
//
// Only such a document has that in its Text, closed by YAML's mark for the end of a document. So every Text can be
// trimmed and parsed again, as those of a golden are, and a chart has one golden for both Helms unless they differ.
func (c *Cache) SplitKeepingEnds(outputs ...Output) []Manifest {
	manifests := c.split(outputs, true)
	for i, m := range manifests {
		if !mayBeInValue(m.Text, m.Written[len(m.Text):]) {
			continue
		}
		if !sameContent(m.Document, c.document(m.Written)) {
			manifests[i].Document = c.document(m.Written + "\n...")
		}
	}
	return manifests
}

func (c *Cache) document(text string) *Document {
	entry := c.entry(text)
	c.parse(entry)
	return &entry.document
}

// keepingBlock matches the start of a block scalar that keeps its final empty lines.
var keepingBlock = regexp.MustCompile(`[|>][1-9]?\+`)

func mayBeInValue(text, end string) bool {
	if strings.Trim(end, "\r\n") != "" {
		return true
	}
	return end != "" && strings.Contains(text, "+") && keepingBlock.MatchString(text)
}

func sameContent(a, b *Document) bool {
	sameFields := func(a, b *Object) bool { return reflect.DeepEqual(a.Fields, b.Fields) }
	return (a.Err == nil) == (b.Err == nil) && slices.EqualFunc(a.Objects, b.Objects, sameFields)
}
