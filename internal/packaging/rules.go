// Package packaging keeps a chart's tests and Go types out of its package.
package packaging

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/atomicfile"
	"github.com/chartest/chartest/internal/helmignore"
)

// GoRules hides the Go files that describe a chart's values. They are anchored, so Go files that the chart ships stay.
func GoRules() []string { return []string{"/*.go", "/values/*.go", "/go.mod", "/go.sum"} }

// Add appends the rules that the .helmignore in dir lacks, and returns them. It keeps the file's line endings.
func Add(dir string, rules ...string) (added []string, err error) {
	path := filepath.Join(dir, helmignore.Name)
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var present []string
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		present = append(present, strings.TrimSpace(line))
	}
	added = slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return slices.Contains(present, rule) })
	if len(added) == 0 {
		return nil, nil
	}
	newline := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		content = append(content, newline...)
	}
	// Charts in one repository often share the file through a link.
	return added, atomicfile.Write(path, append(content, strings.Join(added, newline)+newline...))
}
