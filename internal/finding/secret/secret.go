// Package secret finds known secrets in text, however they are spelt there, and hides them.
// Package chartsecret tells it what the secrets of a release are.
package secret

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// Hidden stands where a secret was.
const Hidden = "(hidden)"

const (
	// minLength is the length under which a word or a number turns up by chance.
	minLength = 6
	// headLength is how much of a secret's start tells it, when a message has cut the rest off.
	headLength = 4
)

// A Source knows some secrets. Finding them is work, so it is asked only when there is something to print.
// Sources are compared, to ask each one once.
type Source interface{ AddTo(*Set) }

// A Value is a secret, with what is known of its origin.
type Value struct {
	Text string
	// Path is its place in the values. It may be empty.
	Path data.Path
	// Given says that it is the user's, and not the chart's own.
	Given bool
	// Confirm, if set, is asked before a short text is hidden: it may be in a Secret only by chance.
	Confirm func() bool
}

// A Set holds secrets. The zero Set is empty. It is not safe for concurrent use.
type Set struct {
	// byHead holds the spellings of the secrets that are hidden wherever they stand, by their first bytes.
	byHead map[string][]spelling
	known  map[spelling]bool
	// short are hidden only where they are known to be meant.
	short  []Value
	public [][]byte
	common map[string]bool
	memo   map[any]any
}

// A spelling is one way to write a secret, or a part of one.
type spelling struct {
	text string
	// ordinary is the text that, if it is public, shows this to be no secret. It is empty for one that always is.
	ordinary string
	given    bool
}

// Memo returns what compute returned for the key before, or calls it. Sources share work through it.
func Memo[V any](s *Set, key any, compute func() V) V {
	if _, found := s.memo[key]; !found {
		value := compute()
		if s.memo == nil {
			s.memo = map[any]any{}
		}
		s.memo[key] = value
	}
	value, _ := s.memo[key].(V)
	return value
}

// AddPublic adds text that is no secret, such as a template or an object's name. A plain word that stands in it is
// not hidden, though a Secret holds it too: a user named postgres must not blot out the chart of that name.
func (s *Set) AddPublic(text []byte) { s.public = append(s.public, text) }

var (
	words = regexp.MustCompile(`^[A-Za-z]+(?:[-_./ ][A-Za-z]+)*$`)
	// commonplace matches the short texts that are all over manifests: admin, /data, utf8, 5432, v1.2 and 100Mi.
	commonplace = regexp.MustCompile(`^(?:[A-Za-z_./ -]+\d?|[-v:]?[\d.]+[A-Za-z%]{0,2}|[^A-Za-z0-9]+)$`)
	// setting matches a line of a configuration file.
	setting = regexp.MustCompile(`^(?:- |export )?["']?[\w.-]+["']?\s*[:=]\s*(.*)$`)
	// inLine matches the password of an address, and a value in JSON, a query or a connection string.
	inLine = regexp.MustCompile(`://[^\s:/@]*:([^\s@]+)@|": ?"([^"]+)"|\w=([^\s"',;&]+)`)
)

// Add adds a secret, with what it holds in base64, on its lines and in its addresses.
func (s *Set) Add(v Value) {
	text := strings.TrimSpace(v.Text)
	switch {
	case text == "":
		return
	case len(text) < headLength || len(text) < minLength && commonplace.MatchString(text):
		s.addShort(v)
		return
	}
	whole := spelling{text: v.Text, given: v.Given}
	if words.MatchString(text) {
		whole.ordinary = text
		s.addShort(v)
	}
	s.addSpellings(whole)
	if decoded, isText := decodeText(text); isText {
		s.Add(Value{Text: decoded, Given: v.Given})
	}
	for _, part := range parts(text) {
		if part != text && len(part) >= minLength {
			s.addSpellings(spelling{text: part, ordinary: part, given: v.Given})
		}
	}
}

func (s *Set) addShort(v Value) {
	type shortKey struct {
		text, path string
		given      bool
	}
	v.Text = strings.TrimSpace(v.Text)
	Memo(s, shortKey{v.Text, v.Path.String(), v.Given}, func() bool { s.short = append(s.short, v); return true })
}

// parts returns the pieces of a text that may be printed without the rest.
func parts(text string) []string {
	var found []string
	for _, match := range inLine.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1:]...)
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		match := setting.FindStringSubmatch(line)
		if match != nil {
			found = append(found, strings.Trim(match[1], `"',;`))
		}
		if match == nil || match[1] != "" && !strings.Contains(line, " ") || strings.HasSuffix(line, "=") {
			// YAML takes these marks for its own, and its errors quote the rest.
			found = append(found, strings.TrimLeft(line, "*&!- "))
		}
	}
	return found
}

func (s *Set) addSpellings(plain spelling) {
	if s.known[plain] {
		return
	}
	if s.known == nil {
		s.known, s.byHead, s.common = map[spelling]bool{}, map[string][]spelling{}, map[string]bool{}
	}
	s.known[plain] = true
	for _, text := range Spellings(plain.text) {
		plain.text = text
		s.byHead[text[:headLength]] = append(s.byHead[text[:headLength]], plain)
	}
}

func (s *Set) isPublic(text string) bool {
	if _, asked := s.common[text]; !asked {
		s.common[text] = slices.ContainsFunc(s.public, func(public []byte) bool { return bytes.Contains(public, []byte(text)) })
	}
	return s.common[text]
}
