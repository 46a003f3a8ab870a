package change

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Path leads from the top of an object to one of its fields:
//
//	spec.template.spec.containers[name=app].args[value=--verbose]
//	metadata.labels["app.kubernetes.io/name"]
//	rules[2].verbs
//
// A list item goes by its name or its text where that is unique, so that the
// path survives the arrival of other items.
type Path []step

type step struct {
	by    selector
	text  string
	index int
}

// A selector says how a step picks a child.
type selector int

const (
	byKey selector = iota
	byName
	byValue
	byIndex
	everyItem // only masks use it
)

func key(name string) step { return step{by: byKey, text: name} }

// child returns a longer path that shares no memory with its siblings.
func (p Path) child(s step) Path { return append(slices.Clip(p), s) }

// String spells the path as ParsePath reads it.
func (p Path) String() string {
	var b strings.Builder
	for i, s := range p {
		switch s.by {
		case byKey:
			if !bare(s.text, `.[]" `) {
				b.WriteString("[" + strconv.Quote(s.text) + "]")
				continue
			}
			if i > 0 {
				b.WriteByte('.')
			}
			b.WriteString(s.text)
		case byName:
			b.WriteString("[name=" + bracketed(s.text) + "]")
		case byValue:
			b.WriteString("[value=" + bracketed(s.text) + "]")
		case byIndex:
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		case everyItem:
			b.WriteString("[*]")
		}
	}
	return b.String()
}

func bracketed(text string) string {
	if bare(text, `]"`) {
		return text
	}
	return strconv.Quote(text)
}

// bare reports whether text can be written without quotes.
func bare(text, special string) bool {
	return text != "" && utf8.ValidString(text) && !strings.ContainsAny(text, special) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// ParsePath reads a path as String spells it.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != "" || path == nil; {
		var s step
		var err error
		switch {
		case strings.HasPrefix(rest, "["):
			s, rest, err = cutBracket(rest[1:])
		case path == nil:
			s, rest, err = cutKey(rest)
		case strings.HasPrefix(rest, "."):
			s, rest, err = cutKey(rest[1:])
		default:
			err = fmt.Errorf("want . or [ before %q", rest)
		}
		if err != nil {
			return nil, fmt.Errorf("field path %q: %w", text, err)
		}
		path = append(path, s)
	}
	return path, nil
}

func cutKey(text string) (s step, rest string, err error) {
	end := strings.IndexAny(text, `.[]"`)
	if end < 0 {
		end = len(text)
	}
	if end == 0 {
		return s, "", errors.New("a field name is missing")
	}
	return key(text[:end]), text[end:], nil
}

// cutBracket reads a step from just after its opening bracket.
func cutBracket(text string) (s step, rest string, err error) {
	if after, ok := strings.CutPrefix(text, "name="); ok {
		s.by, text = byName, after
	} else if after, ok := strings.CutPrefix(text, "value="); ok {
		s.by, text = byValue, after
	}
	if strings.HasPrefix(text, `"`) {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return s, "", errors.New("a quoted name is malformed")
		}
		rest, closed := strings.CutPrefix(text[len(quoted):], "]")
		if !closed {
			return s, "", errors.New("a ] is missing")
		}
		s.text, err = strconv.Unquote(quoted)
		return s, rest, err
	}
	inside, rest, closed := strings.Cut(text, "]")
	switch {
	case !closed:
		return s, "", errors.New("a ] is missing")
	case s.by != byKey:
		s.text = inside
		return s, rest, nil
	case inside == "*":
		return step{by: everyItem}, rest, nil
	}
	index, err := strconv.Atoi(inside)
	if err != nil || index < 0 {
		return s, "", fmt.Errorf(`got [%s], want [name=NAME], [value=TEXT], ["KEY"], [*] or a position`, inside)
	}
	return step{by: byIndex, index: index}, rest, nil
}

// nameOf returns the name of a list item that has one.
func nameOf(item any) (string, bool) {
	fields, _ := item.(map[string]any)
	name, ok := fields["name"].(string)
	return name, ok
}

// label returns the step that describes an item by its content, if any does.
func label(item any) (step, bool) {
	if name, ok := nameOf(item); ok {
		return step{by: byName, text: name}, true
	}
	if text, ok := item.(string); ok && !strings.Contains(text, "\n") {
		return step{by: byValue, text: text}, true
	}
	return step{}, false
}

// itemSteps returns, for each item, the steadiest step that picks it alone.
func itemSteps(list []any) []step {
	uses := make(map[step]int, len(list))
	for _, item := range list {
		if s, ok := label(item); ok {
			uses[s]++
		}
	}
	steps := make([]step, len(list))
	for i, item := range list {
		s, ok := label(item)
		if !ok || uses[s] > 1 {
			s = step{by: byIndex, index: i}
		}
		steps[i] = s
	}
	return steps
}

// find returns the position of the first item that s picks, or -1.
func (s step) find(list []any) int {
	if s.by == byIndex && s.index < len(list) {
		return s.index
	}
	return slices.IndexFunc(list, func(item any) bool {
		found, ok := label(item)
		return ok && found == s
	})
}
