package layout

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var (
	word     = regexp.MustCompile(`<[\pL_][\pL\pN_-]*>`)
	wildcard = regexp.MustCompile(word.String() + `|\*`)
)

// A pattern is the files of a Discovery.
type pattern struct {
	// base is the folder before the first wildcard. It is absolute, or starts from the tests folder.
	base  string
	steps []string
}

func parsePattern(text string) pattern {
	p := pattern{base: filepath.Dir(text), steps: []string{filepath.Base(text)}}
	for wildcard.MatchString(p.base) {
		p.base, p.steps = filepath.Dir(p.base), slices.Insert(p.steps, 0, filepath.Base(p.base))
	}
	return p
}

// A reading is one way in which a path fits a pattern.
type reading struct {
	// words holds what each <word> matched, and parts what each wildcard did, in order and without repeats.
	words map[string]string
	parts []string
}

// fit returns the ways in which a name fits a step, given the readings of the steps before it.
func (p pattern) fit(step int, name string, before []reading) []reading {
	text, name := norm.NFC.String(p.steps[step]), norm.NFC.String(name)
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(text, ".") {
		return nil
	}
	// A file that is saved with the other extension must not go untested.
	if step == len(p.steps)-1 && isYAML(text) && isYAML(name) {
		text, name = strings.TrimSuffix(text, filepath.Ext(text)), strings.TrimSuffix(name, filepath.Ext(name))
	}
	var readings []reading
	for _, r := range before {
		readings = append(readings, r.continued(text, name)...)
	}
	return readings
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// continued returns the readings in which name fits text. Those that give an earlier wildcard more come first.
func (r reading) continued(text, name string) []reading {
	at := wildcard.FindStringIndex(text)
	if at == nil {
		if text != name {
			return nil
		}
		return []reading{r}
	}
	name, fits := strings.CutPrefix(name, text[:at[0]])
	if !fits {
		return nil
	}
	mark, text := text[at[0]:at[1]], text[at[1]:]
	if known, found := r.words[mark]; found {
		if name, fits = strings.CutPrefix(name, known); !fits {
			return nil
		}
		return r.continued(text, name)
	}
	shortest := 1
	if mark == "*" {
		shortest = 0
	}
	var readings []reading
	for end := len(name); end >= shortest; end-- {
		if end == len(name) || utf8.RuneStart(name[end]) {
			readings = append(readings, r.with(mark, name[:end]).continued(text, name[end:])...)
		}
	}
	return readings
}

func (r reading) with(mark, part string) reading {
	if part != "" {
		r.parts = append(slices.Clip(r.parts), part)
	}
	if mark != "*" {
		words := map[string]string{mark: part}
		maps.Copy(words, r.words)
		r.words = words
	}
	return r
}

// fill replaces the words of the pattern in a text. Any other <word> stays, since CEL and XML have such text.
func (r reading) fill(text string) string {
	return word.ReplaceAllStringFunc(text, func(mark string) string {
		if part, found := r.words[mark]; found {
			return part
		}
		return mark
	})
}

// fillAll does so in all the keys and strings of a copy of data.
func (r reading) fillAll(value any) any {
	switch value := value.(type) {
	case string:
		return r.fill(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.fillAll(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			entries[r.fill(key)] = r.fillAll(value[key])
		}
		return entries
	}
	return value
}

// matches reports whether a path from the base fits the pattern or, for a folder, its start. It need not exist.
func (p pattern) matches(path string, isFolder bool) bool {
	names := strings.Split(path, string(filepath.Separator))
	if len(names) > len(p.steps) {
		return false
	}
	if len(names) < len(p.steps) && !isFolder {
		return false
	}
	readings := []reading{{}}
	for step, name := range names {
		readings = p.fit(step, name, readings)
	}
	return len(readings) > 0
}
