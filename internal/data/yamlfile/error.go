// Package yamlfile reads YAML files as people save them, and finds lines in them.
package yamlfile

import (
	"fmt"
)

// An Error says why a file cannot be used.
type Error struct {
	File    string
	Line    int // 0 when unknown
	Message string
	Hint    string
	// Lossy marks a pitfall at which every version of Helm loses data.
	Lossy bool
	// LossyInHelm3 marks one at which Helm 3 loses data, and Helm 4 does not.
	LossyInHelm3 bool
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
