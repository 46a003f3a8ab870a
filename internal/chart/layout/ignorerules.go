package layout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// mayBeIgnored reports whether a rule of the repository's own ignore files could match a file. It serves where git
// does not answer, and errs towards yes: it heeds no case, no rule that takes a file back, and no index.
func mayBeIgnored(top, file string) bool {
	steps := []string{filepath.Base(file)}
	dir := filepath.Dir(file)
	for ; dir != top; dir = filepath.Dir(dir) {
		if anyRuleFits(filepath.Join(dir, ".gitignore"), steps) {
			return true
		}
		steps = slices.Insert(steps, 0, filepath.Base(dir))
	}
	if anyRuleFits(filepath.Join(top, ".gitignore"), steps) {
		return true
	}
	// The .git of a submodule or a linked work tree is a file.
	info, err := os.Stat(filepath.Join(top, ".git"))
	return err == nil && info.IsDir() && anyRuleFits(filepath.Join(top, ".git", "info", "exclude"), steps)
}

func anyRuleFits(rulesFile string, steps []string) bool {
	text, err := os.ReadFile(rulesFile)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		rule := strings.TrimSuffix(strings.TrimRight(line, " \r\n"), "/")
		if rule == "" || rule[0] == '#' || rule[0] == '!' {
			continue
		}
		if !strings.Contains(rule, "/") {
			rule = "**/" + rule
		}
		if ruleFits(strings.Split(strings.TrimPrefix(rule, "/"), "/"), steps) {
			return true
		}
	}
	return false
}

// ruleFits reports whether the steps of a rule match those of a file, or of a folder above it.
func ruleFits(rule, steps []string) bool {
	switch {
	case len(rule) == 0:
		return true
	case len(steps) == 0:
		return false
	case rule[0] == "**":
		return ruleFits(rule[1:], steps) || ruleFits(rule, steps[1:])
	}
	pattern := strings.ReplaceAll(rule[0], "[!", "[^")
	exactly, err := path.Match(pattern, steps[0])
	folded, _ := path.Match(strings.ToLower(pattern), strings.ToLower(steps[0]))
	isUnreadable := err != nil || strings.Contains(pattern, "[:")
	if !exactly && !folded && !isUnreadable {
		return false
	}
	return ruleFits(rule[1:], steps[1:])
}
