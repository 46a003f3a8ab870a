package generate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// lineWidth is the most that a schema may take to stay on one line.
const lineWidth = 110

// keywordOrder is the order of reading. Other keywords come before the last, by name.
const keywordOrder = " $schema title description $comment deprecated type $ref enum const default examples" +
	" minimum exclusiveMinimum maximum exclusiveMaximum multipleOf minLength maxLength pattern format" +
	" minItems maxItems uniqueItems items minProperties maxProperties required propertyNames" +
	" additionalProperties patternProperties properties not if then else oneOf anyOf allOf definitions "

// An entry is a member of a JSON object or, without a key, of an array.
type entry struct {
	key   string
	value any
}

// format prints a schema so that a change to one field changes few lines.
func format(document node) []byte {
	var out bytes.Buffer
	write(&out, document, "", 0)
	out.WriteByte('\n')
	return out.Bytes()
}

func write(out *bytes.Buffer, value any, indent string, column int) {
	entries, brackets := entriesOf(value)
	line, fits := oneLine(value, lineWidth-column)
	if fits || len(entries) == 0 {
		out.WriteString(line)
		return
	}
	out.WriteByte(brackets[0])
	for i, e := range entries {
		if i > 0 {
			out.WriteByte(',')
		}
		start := indent + "  " + e.key
		out.WriteString("\n" + start)
		write(out, e.value, indent+"  ", len(start))
	}
	out.WriteString("\n" + indent + brackets[1:])
}

// oneLine spells value, unless that takes more than room. A described schema is never put on one line.
func oneLine(value any, room int) (line string, fits bool) {
	entries, brackets := entriesOf(value)
	if brackets == "" {
		line = scalar(value)
		return line, len(line) <= room
	}
	if n, ok := value.(node); ok && n["description"] != nil {
		return "", false
	}
	line = brackets[:1]
	for i, e := range entries {
		if i > 0 {
			line += ", "
		}
		line += e.key
		text, fits := oneLine(e.value, room-len(line))
		if !fits {
			return "", false
		}
		line += text
	}
	return line + brackets[1:], len(line) < room
}

// entriesOf returns what an object or array holds. It returns no brackets for anything else.
func entriesOf(value any) (entries []entry, brackets string) {
	switch value := value.(type) {
	case node:
		keywords := sortedKeys(value)
		slices.SortStableFunc(keywords, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
		for _, keyword := range keywords {
			entries = append(entries, entry{scalar(keyword) + ": ", value[keyword]})
		}
		return entries, "{}"
	case properties:
		for _, p := range value {
			entries = append(entries, entry{scalar(p.name) + ": ", p.schema})
		}
		return entries, "{}"
	case []node:
		return items(value), "[]"
	case []any:
		return items(value), "[]"
	case []string:
		return items(value), "[]"
	case types:
		if len(value) > 1 {
			return items(value), "[]"
		}
	}
	return nil, ""
}

func items[T any](list []T) []entry {
	entries := make([]entry, len(list))
	for i, item := range list {
		entries[i].value = item
	}
	return entries
}

func rank(keyword string) int {
	if position := strings.Index(keywordOrder, " "+keyword+" "); position >= 0 {
		return position
	}
	return strings.Index(keywordOrder, " definitions ") - 1
}

func scalar(value any) string {
	if single, ok := value.(types); ok {
		value = single[0]
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value in a node came from JSON or is a string, an int or a bool.
	return strings.TrimSuffix(text.String(), "\n")
}
