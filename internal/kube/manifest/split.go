package manifest

import (
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/textfile"
)

// Output is the text that one template rendered, or a file of manifests.
type Output struct {
	Template string
	Text     string
}

// Split parses the documents of one text, without a cache.
func Split(template, text string) []Manifest {
	var manifests []Manifest
	for line, part := range Documents(text) {
		manifests = append(manifests, Manifest{Template: template, Line: line, Written: part, Document: Parse(part)})
	}
	return manifests
}

// Read parses a file of manifests, however it was saved. The path "-" is stdin, if that is not nil.
func Read(path string, stdin io.Reader) ([]Manifest, error) {
	const limit = 128 << 20
	raw, err := textfile.ReadArgument(path, stdin, limit)
	if err != nil {
		return nil, err
	}
	return Split(path, string(textfile.Text(raw))), nil
}

// Documents yields the first line and the trimmed text of each document, cut where Helm cuts: at any line that
// starts with "---". Helm does it with a regular expression, which takes longer than rendering does.
func Documents(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		const spaces = " \t\n\f\r"
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		if after, found := strings.CutPrefix(rest, "---"); found {
			rest = strings.TrimLeft(after, spaces)
		}
		line, counted := 1, 0
		for rest != "" {
			part, after, _ := strings.Cut(rest, "\n---")
			content := strings.TrimLeftFunc(part, unicode.IsSpace)
			start := len(text) - len(rest) + len(part) - len(content)
			line += strings.Count(text[counted:start], "\n")
			counted = start
			if content != "" && !yield(line, strings.TrimRightFunc(content, unicode.IsSpace)) {
				return
			}
			rest = strings.TrimLeft(after, spaces)
		}
	}
}
