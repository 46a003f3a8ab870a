package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spellings returns the ways in which templates, messages and commands write a text.
func Spellings(text string) []string {
	encoded := base64.StdEncoding.EncodeToString([]byte(text))
	text = strings.TrimSpace(text)
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(text) // A string always has one.
	all := []string{encoded, url.QueryEscape(text), url.PathEscape(text)}
	for _, once := range []string{text, inside(strconv.Quote(text)), inside(string(asJSON))} {
		all = append(all, once, inside(strconv.Quote(once)), strings.ReplaceAll(once, "'", "''"), strings.ReplaceAll(once, "'", `'\''`))
	}
	// A Markdown table escapes the mark that parts its cells.
	all = append(all, strings.ReplaceAll(inside(strconv.Quote(text)), "|", `\|`))
	slices.Sort(all)
	return slices.Compact(all)
}

// Texts returns the ways in which a string or a number of the values is printed. Nothing else can be a secret.
func Texts(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case float64:
		return slices.Compact([]string{strconv.FormatFloat(value, 'f', -1, 64), fmt.Sprint(value)})
	case int, int64, json.Number:
		return []string{fmt.Sprint(value)}
	}
	return nil
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{6,}={0,2}`)

// Decoded returns the texts that a text holds in base64, and those that they hold in turn.
func Decoded(text string) []string {
	var found []string
	for _, run := range base64Run.FindAllString(text, -1) {
		if decoded, isText := decodeText(run); isText {
			found = append(append(found, decoded), Decoded(decoded)...)
		}
	}
	return found
}

func decodeText(encoded string) (text string, isText bool) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	isBinary := func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) }
	return string(data), err == nil && utf8.Valid(data) && !strings.ContainsFunc(string(data), isBinary)
}
