// Package yamlfile reads YAML files as people save them, and finds lines in them.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// MaxSize is the most that a values, case or settings file may hold. Helm allows a chart's own files 5 MiB.
const MaxSize = 16 << 20

// An Error says why a file cannot be used.
type Error struct {
	File    string
	Line    int // 0 when unknown
	Message string
	Hint    string
	// Lossy marks a pitfall at which every version of Helm loses data.
	Lossy bool
}

func (e *Error) Error() string {
	text := e.File
	if e.Line > 0 {
		text += fmt.Sprintf(":%d", e.Line)
	}
	text += ": " + e.Message
	if e.Hint != "" {
		text += "\n    " + e.Hint
	}
	return text
}

// ReadBytes returns the content of a file as it is, and refuses one of more than limit bytes.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutOperation(path, err)
	}
	defer file.Close()
	return ReadFrom(path, file, limit)
}

// ReadFrom is ReadBytes for an open file or standard input.
func ReadFrom(name string, r io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, withoutOperation(name, err)
	}
	if int64(len(raw)) > limit {
		return nil, &Error{File: name, Message: fmt.Sprintf("larger than the limit of %d MiB", limit>>20)}
	}
	return raw, nil
}

func withoutOperation(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Text returns raw as UTF-8 with no byte order mark, LF line endings and a final newline.
func Text(name string, raw []byte) ([]byte, error) {
	text, err := decode(name, raw)
	return withFinalNewline(text), err
}

func withFinalNewline(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return append(text[:len(text):len(text)], '\n')
}

// decode is Text without the final newline.
func decode(name string, raw []byte) ([]byte, error) {
	if bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || bytes.HasPrefix(raw, []byte{0xFE, 0xFF}) {
		decoded, err := unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder().Bytes(raw)
		if err != nil || len(raw)%2 != 0 {
			return nil, &Error{File: name, Message: "starts as UTF-16 but is cut short", Hint: "Save the file as UTF-8."}
		}
		raw = decoded
	}
	text := bytes.TrimPrefix(raw, []byte("\ufeff"))
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, &Error{File: name, Line: lineAt(text, at), Hint: "Save the file as UTF-8.",
			Message: "holds a NUL byte: it is binary, or UTF-16 without a byte order mark"}
	}
	if !utf8.Valid(text) {
		return nil, &Error{File: name, Line: lineAt(text, firstInvalid(text)), Hint: "Save the file as UTF-8.",
			Message: "not UTF-8: perhaps Latin-1 or Windows-1252"}
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, nil
}

func firstInvalid(text []byte) int {
	at := 0
	for at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return at
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
