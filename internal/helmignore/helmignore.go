// Package helmignore reads and adds rules of a chart's .helmignore.
package helmignore

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/ignore"

	"github.com/chartest/chartest/internal/atomicfile"
)

// Name is the file's name in a chart.
const Name = ".helmignore"

// GoRules hides the Go files that describe a chart's values. They are anchored, so Go files that the chart ships stay.
func GoRules() []string { return []string{"/*.go", "/values/*.go", "/go.mod", "/go.sum"} }

// Hides reports whether the .helmignore in dir hides a file at the top of the chart. The file need not exist.
func Hides(dir, name string) bool {
	path := filepath.Join(dir, Name)
	rules, err := ignore.ParseFile(path)
	// Helm asks of a file only whether it is a folder, so any other file can stand in.
	plainFile, statErr := os.Stat(path)
	return err == nil && statErr == nil && rules.Ignore(name, plainFile)
}

// Add appends the rules that the .helmignore in dir lacks, and returns them. It keeps the file's line endings.
func Add(dir string, rules ...string) (added []string, err error) {
	path := filepath.Join(dir, Name)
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
	return added, atomicfile.WriteThrough(path, append(content, strings.Join(added, newline)+newline...))
}
