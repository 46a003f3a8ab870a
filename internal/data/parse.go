package data

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ParsePath reads a path as String spells it. It also takes [*] for [].
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != "" || path == nil; {
		var step Step
		var err error
		switch {
		case strings.HasPrefix(rest, "["):
			step, rest, err = cutBracket(rest[1:])
		case path == nil:
			step, rest, err = cutKey(rest)
		case strings.HasPrefix(rest, "."):
			step, rest, err = cutKey(rest[1:])
		default:
			err = fmt.Errorf("want . or [ before %q", rest)
		}
		if err != nil {
			return nil, fmt.Errorf("field path %q: %w", text, err)
		}
		path = append(path, step)
	}
	return path, nil
}

func cutKey(text string) (step Step, rest string, err error) {
	end := strings.IndexAny(text, `.[]"`)
	if end < 0 {
		end = len(text)
	}
	if end == 0 {
		return step, "", errors.New("a field name is missing")
	}
	return Step{Name: text[:end]}, text[end:], nil
}

// cutBracket reads a step from just after its opening bracket.
func cutBracket(text string) (step Step, rest string, err error) {
	if after, ok := strings.CutPrefix(text, "name="); ok {
		step.Kind, text = ByName, after
	} else if after, ok := strings.CutPrefix(text, "value="); ok {
		step.Kind, text = ByValue, after
	}
	if strings.HasPrefix(text, `"`) {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return step, "", errors.New("a quoted name is malformed")
		}
		rest, closed := strings.CutPrefix(text[len(quoted):], "]")
		if !closed {
			return step, "", errors.New("a ] is missing")
		}
		step.Name, err = strconv.Unquote(quoted)
		return step, rest, err
	}
	inside, rest, closed := strings.Cut(text, "]")
	switch {
	case !closed:
		return step, "", errors.New("a ] is missing")
	case step.Kind != Field:
		step.Name = inside
		return step, rest, nil
	case inside == "*" || inside == "":
		return Step{Kind: Each}, rest, nil
	}
	index, err := strconv.Atoi(inside)
	if err != nil || index < 0 {
		return step, "", fmt.Errorf(`got [%s], want [name=NAME], [value=TEXT], ["KEY"], [*] or a position`, inside)
	}
	return Step{Kind: Item, Name: strconv.Itoa(index)}, rest, nil
}
