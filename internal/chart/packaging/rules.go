package packaging

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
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

// covers reports whether a rule of ours, which is always anchored, hides a file.
func covers(rule, name string) bool {
	if folder, isFolder := strings.CutSuffix(rule, "/"); isFolder {
		parent := path.Dir(name)
		return parent != "." && (covers(folder, parent) || covers(rule, parent))
	}
	matches, _ := path.Match(rule, "/"+name)
	return matches
}

// add appends the rules that the .helmignore in dir lacks, and returns them. It keeps the file's line endings.
func add(dir string, rules ...string) (added []string, err error) {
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
	return added, textfile.Write(path, append(content, strings.Join(added, newline)+newline...))
}
