package packaging

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/textfile"
)

// literal returns the rule for just one file or, if the name ends in a slash, one folder.
func literal(name string) string {
	return "/" + strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(name)
}

// add appends the rules that the .helmignore in dir lacks, and returns them. It keeps the file's line endings.
func add(dir string, rules ...string) (added []string, err error) {
	path := filepath.Join(dir, helmignore.Name)
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := helmignore.CheckText(content); err != nil && len(rules) > 0 {
		return nil, fmt.Errorf("%s: %w; save it as UTF-8, with LF or CRLF", path, err)
	}
	var present []string
	for line := range strings.Lines(string(content)) {
		present = append(present, strings.TrimSpace(line))
	}
	added = slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return slices.Contains(present, rule) })
	if len(added) == 0 {
		return nil, nil
	}
	newline := textfile.LineEnding(content)
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		content = append(content, newline...)
	}
	// Charts in one repository often share the file through a link.
	return added, Write(path, append(content, strings.Join(added, newline)+newline...))
}
