package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commentWidth is where a long line of a comment is broken.
const commentWidth = 110

// writeComment writes lines of a user's text so that they stay a plain comment.
func writeComment(out *bytes.Buffer, indent string, lines []string) {
	for _, line := range joinBroken(lines) {
		line = strings.Map(func(r rune) rune {
			if unicode.IsGraphic(r) {
				return r
			}
			return ' '
		}, line)
		// The go command obeys "+build", and other tools drop lines like it.
		if strings.HasPrefix(strings.TrimSpace(line), "+") {
			line = strconv.Quote(line)
		}
		text := ""
		for word := range strings.FieldsSeq(line) {
			if text != "" && utf8.RuneCountInString(text+word) > commentWidth && !strings.ContainsAny(word[:1], "+-*") {
				fmt.Fprintf(out, "%s//%s\n", indent, text)
				text = ""
			}
			text += " " + word
		}
		fmt.Fprintf(out, "%s//%s\n", indent, text)
	}
}

// joinBroken joins a line that has to be broken anew with the rest of its sentence.
func joinBroken(lines []string) []string {
	var joined []string
	for _, line := range lines {
		first, _, _ := strings.Cut(line, " ")
		continues := strings.IndexFunc(line, unicode.IsLower) == 0 && !strings.Contains(first, ":")
		if utf8.RuneCountInString(last(joined)) > commentWidth && continues {
			joined[len(joined)-1] += " " + line
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}

// listPaths names the first few places that have a type.
func listPaths(users []*goType) string {
	const most = 3
	var paths []string
	for _, user := range users[:min(len(users), most)] {
		paths = append(paths, user.path.String())
	}
	switch more := len(users) - most; {
	case more == 1:
		paths = append(paths, users[most].path.String())
	case more > 1:
		paths = append(paths, fmt.Sprintf("%d more keys", more))
	case len(paths) == 1:
		return paths[0]
	}
	return strings.Join(paths[:len(paths)-1], ", ") + " and " + last(paths)
}

// sharedDoc returns the comment for a field of a shared type. Where the chart's
// comments differ from place to place, it lists each with its places.
func sharedDoc(users []*goType, key string) []string {
	var docs [][]string
	var texts []string
	var places [][]*goType
	for _, user := range users {
		doc := user.field(key).doc
		text := strings.Join(strings.Fields(strings.Join(doc, " ")), " ")
		if i := slices.Index(texts, text); i >= 0 {
			places[i] = append(places[i], user)
		} else if text != "" {
			docs, texts, places = append(docs, doc), append(texts, text), append(places, []*goType{user})
		}
	}
	if len(docs) < 2 {
		return slices.Concat(docs...)
	}
	// Lines that every comment ends in, such as a link, are said once.
	end := commonEnd(docs)
	if slices.ContainsFunc(docs, func(doc []string) bool { return len(doc) == len(end) }) {
		end = nil
	}
	var lines []string
	for i, doc := range docs {
		lines = append(lines, "- "+listPaths(places[i])+": "+strings.Join(doc[:len(doc)-len(end)], " "))
	}
	if len(end) > 0 {
		lines = append(lines, "")
	}
	return append(lines, end...)
}
