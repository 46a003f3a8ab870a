// Package embedded judges the JSON, YAML and TOML files that ConfigMaps and Secrets hold for other programs.
//
// Nothing says which program reads a file, or what it does to the text first. So a file is flawed only if neither a
// common dialect of its format nor another program's template syntax explains it.
package embedded

import (
	"encoding/base64"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data"
)

// Format names the language of a file.
type Format string

// The formats.
const (
	JSON Format = "JSON"
	YAML Format = "YAML"
	TOML Format = "TOML"
)

// A File is an entry of a ConfigMap or a Secret that is written in a known format.
type File struct {
	Format Format
	Text   string
}

// A Flaw is a syntax error, or a key that a map holds twice.
type Flaw struct {
	// Line counts from 1 in the file. It is 0 if the parser names none.
	Line int
	// Cause describes a syntax error, and is empty for a key. It quotes at most one character of the file.
	Cause string
	// Key is the key that is written twice, and FirstLine where it was first. That is 0 if it is not known.
	Key       string
	FirstLine int
}

var startsLikeJSON = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`)
})

// FileAt returns the file in a field of a ConfigMap or a Secret, such as data["app.json"]. The key's extension tells
// its format. A key without one holds JSON if its text starts and ends like that.
func FileAt(object map[string]any, field data.Path) (File, bool) {
	kind := data.At[string](object, "kind")
	holdsFiles := kind == "ConfigMap" || kind == "Secret"
	if !holdsFiles || len(field) != 2 || !slices.Contains([]string{"data", "stringData"}, field[0].Name) {
		return File{}, false
	}
	text := data.At[string](object, field.Names()...)
	if kind == "Secret" && field[0].Name == "data" {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return File{}, false
		}
		text = string(decoded)
	}
	text = strings.TrimPrefix(text, "\ufeff")
	switch strings.ToLower(path.Ext(field[1].Name)) {
	case ".json":
		return File{JSON, text}, true
	case ".yaml", ".yml":
		return File{YAML, text}, true
	case ".toml":
		return File{TOML, text}, true
	case "":
		trimmed := strings.TrimSpace(text)
		isClosed := strings.HasSuffix(trimmed, "}") || strings.HasSuffix(trimmed, "]")
		return File{JSON, text}, isClosed && startsLikeJSON().MatchString(text)
	}
	return File{}, false
}

// Flaws returns the first syntax error of a file or, if it has none, the keys that it holds twice.
func (f File) Flaws() []Flaw {
	// One word stands in for content that is yet to come, or is encrypted.
	if !strings.ContainsAny(strings.TrimSpace(f.Text), " \n{[\"") {
		return nil
	}
	flaws := f.parse()
	switch {
	case len(flaws) == 0:
		return nil
	case flaws[0].Cause == "":
		if branchesInComments(f.Text) {
			return nil
		}
		return flaws
	}
	filled := fillPlaceholders(f)
	if filled.hasLogic {
		return nil
	}
	flaws = File{f.Format, filled.text}.parse()
	if len(flaws) == 0 || flaws[0].Cause == "" || filled.mayExplain(flaws[0].Line) {
		return nil
	}
	return flaws
}

func (f File) parse() []Flaw {
	switch {
	case f.Format == TOML:
		return parseTOML(f.Text)
	case json.Valid([]byte(f.Text)):
		// JSON is YAML too, though the YAML parser refuses some of its escapes.
		return repeatedInJSON(f.Text)
	case f.Format == YAML:
		return parseYAML(f.Text)
	}
	return parseLooseJSON(f.Text)
}

// lineAt returns the line of a byte.
func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}
