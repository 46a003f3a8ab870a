package manifest

import (
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data"
)

// A blockCache parses a document block by block, and each distinct block once. A changed label then does not parse
// the containers again. A block is one key or one item, with all lines that belong to it.
//
// The library parses each block that is not cut further. A block that does not stand alone, because of an alias, an
// open quote or a repeated key, fails there, and so does all that holds it: the caller then parses the text whole.
type blockCache struct {
	data.Cache[string, func() any]
}

// smallBlock is parsed sooner than it is cut.
const smallBlock = 400

// document returns the fields of a document, or nil.
func (c *blockCache) document(text string) map[string]any {
	if len(text) < smallBlock || hasOddLineBreaks(text) {
		return nil
	}
	fields, _ := c.collection(text).(map[string]any)
	return fields
}

func hasOddLineBreaks(text string) bool {
	returns := strings.Count(text, "\r")
	return returns > 0 && returns != strings.Count(text, "\r\n") ||
		strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

// collection returns the map or the list that the blocks of a text make up, or nil.
func (c *blockCache) collection(text string) any {
	blocks, isList := cutBlocks(text)
	if len(blocks) == 0 {
		return nil
	}
	if isList {
		items := make([]any, len(blocks))
		for i, block := range blocks {
			one, _ := c.block(block).([]any)
			if len(one) != 1 {
				return nil
			}
			items[i] = one[0]
		}
		return items
	}
	fields := make(map[string]any, len(blocks))
	for i, block := range blocks {
		one, _ := c.block(block).(map[string]any)
		for key, value := range one {
			fields[key] = value
		}
		if len(one) != 1 || len(fields) != i+1 {
			return nil
		}
	}
	return fields
}

// block returns a map of one key, a list of one item, or nil.
func (c *blockCache) block(text string) any {
	value, found := c.Load(text)
	if !found {
		// The text is part of a document, which the cache must not keep alive.
		own := strings.Clone(text)
		value = c.Get(own, weight(len(own)), func() func() any { return sync.OnceValue(func() any { return c.parse(own) }) })
	}
	return value()
}

func (c *blockCache) parse(text string) any {
	// To cut a large block at every depth would keep its text many times.
	if len(text) >= smallBlock && len(text) < largeText {
		if value := c.parseInside(text); value != nil {
			return value
		}
	}
	value, repeats, err := decode(text)
	if repeats || err != nil {
		return nil
	}
	return value
}

func (c *blockCache) parseInside(text string) any {
	if strings.HasPrefix(strings.TrimLeft(text, " "), "- ") {
		if item, isMap := c.collection(strings.Replace(text, "-", " ", 1)).(map[string]any); isMap {
			return []any{item}
		}
		return nil
	}
	head, below, _ := strings.Cut(text, "\n")
	name, isBare := strings.CutSuffix(strings.TrimLeft(head, " "), ":")
	if !isBare || strings.IndexFunc(name, func(r rune) bool { return !isLetter(r) }) >= 0 {
		return nil
	}
	// YAML reads some words, such as on, as other keys.
	parsed, _ := c.block(head).(map[string]any)
	if _, isText := parsed[name]; !isText {
		return nil
	}
	if value := c.collection(below); value != nil {
		return map[string]any{name: value}
	}
	return nil
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// cutBlocks cuts text before each key, or each item, that is indented as the first, and drops the newline there.
// It returns nothing if a line is indented less, or as much but is neither of those nor a comment.
func cutBlocks(text string) (blocks []string, isList bool) {
	start, end, indent := 0, 0, -1
	for line := range strings.Lines(text) {
		offset, content := end, strings.TrimLeft(line, " ")
		end += len(line)
		depth := len(line) - len(content)
		if content == "" || content[0] == '#' || content[0] == '\n' || content[0] == '\r' || 0 <= indent && indent < depth {
			continue
		}
		isItem, isKey := strings.HasPrefix(content, "- "), isLetter(rune(content[0]))
		switch {
		case depth < indent, !isItem && !isKey, isList && isKey:
			return nil, false
		case indent < 0:
			indent, isList = depth, isItem
		case isItem == isList:
			blocks, start = append(blocks, text[start:offset-1]), offset
		}
	}
	if indent < 0 {
		return nil, false
	}
	return append(blocks, text[start:]), isList
}
