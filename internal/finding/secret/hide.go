package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// Hide returns text without the secrets in it. A short one is hidden only as the password of an address, or if
// about, which may be nil, says that the text tells of its place in the values.
func (s *Set) Hide(text string, about func(data.Path) bool) string {
	text = s.hideLong(text, false)
	for _, v := range s.short {
		if !strings.Contains(text, v.Text) && about == nil {
			continue
		}
		if inAddress := ":" + v.Text + "@"; strings.Contains(text, inAddress) && v.isConfirmed() {
			text = strings.ReplaceAll(text, inAddress, ":"+Hidden+"@")
		}
		if len(v.Path) > 0 && about != nil && about(v.Path) && v.isConfirmed() {
			text = hideAfter(text, `(?:^|[^\pL\pN])`, v.Text)
		}
	}
	return text
}

var quoted = regexp.MustCompile(`'[^'\s]+'|"[^"\s]+"|` + "`[^`\\s]+`")

// HidePieces returns a parser's message without the pieces of given secrets that it quotes. A parser cuts a secret
// wherever its own syntax says, as tpl does at {{.
func (s *Set) HidePieces(message string) string {
	return quoted.ReplaceAllStringFunc(message, func(match string) string {
		quote, piece := match[:1], match[1:len(match)-1]
		if len(piece) < headLength {
			return match
		}
		for known := range s.known {
			if known.given && strings.Contains(known.text, piece) && !s.isPublic(piece) {
				return quote + Hidden + quote
			}
		}
		return match
	})
}

// HideInCommand returns a command line without the given secrets. Its other values were made up, and it needs them.
func (s *Set) HideInCommand(command string) string {
	command = s.hideLong(command, true)
	for _, v := range s.short {
		key := lastWord(v.Path)
		if v.Given && key != "" && strings.Contains(command, key) && v.isConfirmed() {
			command = hideAfter(command, regexp.QuoteMeta(key)+`[\d\[\]"]*[=:][ \[{"]*`, v.Text)
		}
	}
	return command
}

// lastWord returns the end of a path's last key, after any dot, which a command may escape.
func lastWord(path data.Path) string {
	for _, step := range slices.Backward(path) {
		if step.Kind == data.Field {
			return step.Name[strings.LastIndex(step.Name, ".")+1:]
		}
	}
	return ""
}

// Replace returns a copy of values in which each string or number that holds a given secret is what with makes of it.
func (s *Set) Replace(values map[string]any, with func(secret any) any) map[string]any {
	if values == nil {
		return nil
	}
	replaced, _ := data.MapLeaves(nil, values, func(path data.Path, value any) any {
		if s.holdsGiven(path, value) {
			return with(value)
		}
		return value
	}).(map[string]any)
	return replaced
}

func (s *Set) holdsGiven(path data.Path, value any) bool {
	return slices.ContainsFunc(Texts(value), func(text string) bool {
		isShort := func(v Value) bool { return v.Given && slices.Equal(v.Path, path) && v.Text == text && v.isConfirmed() }
		return s.hideLong(text, true) != text || slices.ContainsFunc(s.short, isShort)
	})
}

func (v Value) isConfirmed() bool { return v.Confirm == nil || v.Confirm() }

// hideAfter hides a secret where it follows a match of a pattern and ends a word.
func hideAfter(text, pattern, secret string) string {
	for _, spelt := range Spellings(secret) {
		// A secret that is no UTF-8 makes no pattern, and is printed in another spelling.
		if match, err := regexp.Compile("(" + pattern + ")" + regexp.QuoteMeta(spelt) + `($|[^\pL\pN])`); err == nil {
			text = match.ReplaceAllString(text, "${1}"+Hidden+"${2}")
		}
	}
	return text
}

func (s *Set) hideLong(text string, onlyGiven bool) string {
	if len(s.byHead) == 0 {
		return text
	}
	// A secret in the midst of other text has a base64 of its own.
	text = base64Run.ReplaceAllStringFunc(text, func(run string) string {
		data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(run, "=")) // What a cut leaves is enough.
		if decoded := string(data) + "…"; s.hideSpellings(decoded, onlyGiven) != decoded {
			return Hidden
		}
		return run
	})
	return s.hideSpellings(text, onlyGiven)
}

func (s *Set) hideSpellings(text string, onlyGiven bool) string {
	var b strings.Builder
	// Secrets may overlap, so each place is tried, hidden or not.
	hiddenTo := 0
	for at := range len(text) {
		length := s.lengthAt(text, at, onlyGiven)
		if at >= hiddenTo && length > 0 {
			b.WriteString(Hidden)
		} else if at >= hiddenTo {
			b.WriteByte(text[at])
		}
		hiddenTo = max(hiddenTo, at+length)
	}
	return b.String()
}

// lengthAt returns the length of the longest secret that starts at a place, whole or cut short by an ellipsis.
func (s *Set) lengthAt(text string, at int, onlyGiven bool) (longest int) {
	rest := text[at:]
	for _, candidate := range s.byHead[rest[:min(headLength, len(rest))]] {
		n := 0
		for n < len(rest) && n < len(candidate.text) && rest[n] == candidate.text[n] {
			n++
		}
		isCut := strings.HasPrefix(rest[n:], "…") || strings.HasPrefix(rest[n:], "...")
		switch {
		case n <= longest, onlyGiven && !candidate.given, n < len(candidate.text) && !isCut:
		case mayBeInWord(candidate.text) && !standsAlone(text, at, at+n):
		case candidate.ordinary == "" || !s.isPublic(candidate.ordinary):
			longest = n
		}
	}
	return longest
}

var wordOrNumber = regexp.MustCompile(`^(?:[A-Za-z]{1,9}|[\d.]{1,9})$`)

// mayBeInWord reports whether a text could be part of a longer word or number by chance.
func mayBeInWord(text string) bool { return len(text) < minLength || wordOrNumber.MatchString(text) }

func standsAlone(text string, from, to int) bool {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] >= '0' && text[at] <= '9' || text[at]|' ' >= 'a' && text[at]|' ' <= 'z')
	}
	afterEscape := from >= 2 && text[from-2] == '\\'
	return (afterEscape || !inWord(from-1)) && !inWord(to)
}
