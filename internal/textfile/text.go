// Package textfile reads text as people save it, and replaces files in one step. It knows nothing of charts.
package textfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns raw as UTF-8 with no byte order mark and LF line endings.
// Bytes that are no text stay as they are, for a parser to refuse.
func Decode(raw []byte) []byte {
	text := bytes.ReplaceAll(toUTF8(raw), []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// Text is Decode with a final newline.
func Text(raw []byte) []byte {
	text := Decode(raw)
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return append(text, '\n')
}

// IsUTF16 reports whether raw starts with that encoding's byte order mark, as what Windows PowerShell writes does.
func IsUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("\xff\xfe")) || bytes.HasPrefix(raw, []byte("\xfe\xff"))
}

func toUTF8(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // None of these decoders fails.
	return text
}

// LineEnding returns the ending that a line added to a file should have.
func LineEnding(raw []byte) string {
	if bytes.Contains(raw, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// SavedLike gives text the line endings of the file raw, and UTF-8's byte order mark if raw has it, so that only the
// lines that changed differ. The unchanged lines at either end keep their own endings, since a file may mix them.
// The result is always UTF-8.
func SavedLike(raw, text []byte) []byte {
	saved := toUTF8(raw)
	old, lines := strings.SplitAfter(string(saved), "\n"), strings.SplitAfter(string(text), "\n")
	same := func(i, j int) bool { return strings.Replace(old[i], "\r\n", "\n", 1) == lines[j] }
	head, tail, shorter := 0, 0, min(len(old), len(lines))
	for head < shorter && same(head, head) {
		head++
	}
	for head+tail < shorter && same(len(old)-1-tail, len(lines)-1-tail) {
		tail++
	}
	changed := strings.ReplaceAll(strings.Join(lines[head:len(lines)-tail], ""), "\n", LineEnding(saved))
	whole := strings.Join(old[:head], "") + changed + strings.Join(old[len(old)-tail:], "")
	if mark := "\ufeff"; bytes.HasPrefix(raw, []byte(mark)) {
		whole = mark + whole
	}
	return []byte(whole)
}
