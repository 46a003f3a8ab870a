package embedded

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
)

var (
	stringOrComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|(?m:^|[\s,{\[])(?://|#).*|/\*(?s:.*?)\*/`)
	})
	lastComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`,(\s*[\]}])`) })
)

// parseLooseJSON takes several values in a row, as in JSON Lines, and comments. A reader that takes comments also
// takes a comma after the last item.
func parseLooseJSON(text string) []Flaw {
	bare := stringOrComment().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		kept := match[:strings.IndexAny(match, "/#")]
		return kept + strings.Repeat("\n", strings.Count(match[len(kept):], "\n"))
	})
	if bare != text {
		bare = lastComma().ReplaceAllString(bare, "$1")
	}
	decoder := json.NewDecoder(strings.NewReader(bare))
	for {
		start := int(decoder.InputOffset())
		err := decoder.Decode(new(json.RawMessage))
		if errors.Is(err, io.EOF) {
			return repeatedInJSON(bare)
		}
		if err != nil {
			return []Flaw{syntaxFlaw(bare, start)}
		}
	}
}

// syntaxFlaw describes the error of the value at an offset. Only Unmarshal tells exactly where that lies.
func syntaxFlaw(text string, start int) Flaw {
	rest := strings.TrimRight(text[start:], " \t\r\n")
	syntax := new(json.SyntaxError)
	errors.As(json.Unmarshal([]byte(rest), new(json.RawMessage)), &syntax)
	at := start + max(int(syntax.Offset)-1, 0)
	flaw := Flaw{Line: lineAt(text, at), Cause: syntax.Error()}
	before := strings.TrimRight(text[:at], " \t\r\n")
	switch {
	case !strings.HasPrefix(flaw.Cause, "invalid character"):
	case strings.HasSuffix(before, ",") && strings.ContainsRune("]}", rune(text[at])):
		flaw.Line, flaw.Cause = lineAt(text, len(before)-1), "a comma follows the last item"
	case strings.Contains(flaw.Cause, " after ") && len(before) < at && strings.ContainsRune(`{["`, rune(text[at])):
		flaw.Cause += ", as when a comma is missing"
	}
	return flaw
}

// A member is a key of a JSON object, with the offsets of that key and of its value.
type member struct {
	key          string
	start, value int
}

// repeatedInJSON returns the keys of valid JSON that come twice with different values. Readers of JSON do not mind the
// others. It scans by hand, since dashboards are large and the tokens of encoding/json are slow.
func repeatedInJSON(text string) (flaws []Flaw) {
	// members holds those of all open objects, and opened where each object's begin.
	var members []member
	var opened []int
	var stringStart, stringEnd int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for stringStart, i = i, i+1; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			stringEnd = i
		case ':':
			members = append(members, member{text[stringStart+1 : stringEnd], stringStart, i + 1})
		case '{':
			opened = append(opened, len(members))
		case '}':
			first := opened[len(opened)-1]
			flaws = append(flaws, repeatedMembers(text, members[first:])...)
			members, opened = members[:first], opened[:len(opened)-1]
		}
	}
	return flaws
}

func repeatedMembers(text string, members []member) (flaws []Flaw) {
	earlier := make(map[string]member, len(members))
	for _, m := range members {
		first, isRepeated := earlier[m.key]
		earlier[m.key] = m
		if isRepeated && !isRemark(m.key) && valueAt(text, first.value) != valueAt(text, m.value) {
			flaws = append(flaws, Flaw{Line: lineAt(text, m.start), Key: m.key, FirstLine: lineAt(text, first.start)})
		}
	}
	return flaws
}

// isRemark reports whether a key is one by which people write comments into JSON.
func isRemark(key string) bool {
	word := strings.Trim(key, "/#_$ ")
	return word == "" || strings.EqualFold(word, "comment")
}

// valueAt returns the valid value at an offset, in one spelling.
func valueAt(text string, offset int) string {
	var value any
	_ = json.NewDecoder(strings.NewReader(text[offset:])).Decode(&value)
	spelt, _ := json.Marshal(value)
	return string(spelt)
}
