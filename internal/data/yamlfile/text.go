// Package yamlfile reads YAML files as people save them, and finds lines in them.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
