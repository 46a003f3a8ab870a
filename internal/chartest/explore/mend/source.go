package mend

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A source is a template as lines. Package parse would not do: it keeps neither trim marks nor the place of an end.
type source struct {
	lines []line
}

// A line has no line ending.
type line struct {
	text string
	// actions are those that start and end on the line.
	actions []action
	// split says that an action or a comment runs into or out of the line. Such a line is never edited.
	split bool
	// arm is the innermost one that is open where the line starts, or nil.
	arm *arm
}

type action struct {
	// start and end include the braces, and from and to hold just the code.
	start, from, to, end int
	code                 string
}

// An arm is the body of a define, or one of those of an if, with or range.
type arm struct {
	keyword, pipeline string
	// open and close are the lines of the actions around it.
	open, close int
	parent      *arm
	// before and after are the other arms of its chain of else.
	before, after *arm
}

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	anAction = pattern(`(?s)\{\{(?:-\s)?\s*(/\*.*?\*/|(?:"(?:\\.|[^"\\])*"|` + "`[^`]*`" + `|.)*?)\s*(?:\s-)?\}\}`)
	aKeyword = pattern(`(?s)^(else\s+)?(if|with|range|define|block|else|end)\b\s*(.*)`)
	isSilent = pattern(`^(/\*|\$\w*\s*:?=|(break|continue)$)`)
	// anIndent ends a pipeline.
	anIndent = pattern(`\s*\|\s*(n?indent)\s+(\d+)$`)
	// aKey is all that a line has before its value.
	aKey = pattern(`^( *(?:- +)?)([\w./-]+):\s*$`)
)

func parse(text string) *source {
	s := &source{}
	var starts []int
	offset := 0
	for content := range strings.SplitSeq(text, "\n") {
		s.lines, starts = append(s.lines, line{text: strings.TrimSuffix(content, "\r")}), append(starts, offset)
		offset += len(content) + 1
	}
	lineOf := func(offset int) int {
		next, _ := slices.BinarySearch(starts, offset+1)
		return next - 1
	}
	var open *arm
	placed := 0
	for _, m := range anAction().FindAllStringSubmatchIndex(text, -1) {
		first, last, code := lineOf(m[0]), lineOf(m[1]-1), text[m[2]:m[3]]
		for ; placed <= last; placed++ {
			s.lines[placed].arm = open
		}
		if at := starts[first]; first == last {
			s.lines[first].actions = append(s.lines[first].actions, action{m[0] - at, m[2] - at, m[3] - at, m[1] - at, code})
		} else {
			for n := first; n <= last; n++ {
				s.lines[n].split = true
			}
		}
		open = armAfter(open, code, first, last)
	}
	return s
}

// armAfter returns the arm that is open after an action.
func armAfter(open *arm, code string, first, last int) *arm {
	m := aKeyword().FindStringSubmatch(code)
	if m == nil {
		return open
	}
	next := &arm{keyword: m[2], pipeline: m[3], open: last, close: last, parent: open}
	continues := m[1] != "" || m[2] == "else"
	if open == nil || (!continues && m[2] != "end") {
		return next
	}
	open.close = first
	if !continues {
		return open.parent
	}
	next.parent, next.before, open.after = open.parent, open, next
	return next
}

func (a action) prints() bool {
	return !aKeyword().MatchString(a.code) && !isSilent().MatchString(a.code)
}

// indented splits the code at a last indent or nindent. The function is empty if there is none.
func (a action) indented() (pipeline, function string, width int) {
	m := anIndent().FindStringSubmatch(a.code)
	if m == nil {
		return a.code, "", 0
	}
	width, _ = strconv.Atoi(m[2])
	return strings.TrimSuffix(a.code, m[0]), m[1], width
}

func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " ")) }

func (l line) withCode(a action, code string) string { return l.text[:a.from] + code + l.text[a.to:] }

func (l line) trimsBefore(a action) bool { return strings.HasPrefix(l.text[a.start:], "{{- ") }
func (l line) trimsAfter(a action) bool  { return strings.HasSuffix(l.text[:a.end], " -}}") }

// isText reports whether the line writes YAML of its own.
func (l line) isText() bool {
	rest := l.text
	for _, a := range slices.Backward(l.actions) {
		rest = rest[:a.start] + rest[a.end:]
	}
	rest = strings.TrimSpace(rest)
	return !l.split && rest != "" && rest[0] != '#'
}

func (l line) isItem() bool { return strings.HasPrefix(strings.TrimSpace(l.text)+" ", "- ") }

// key returns the key and its column, if the line is a key whose value is on the lines below.
func (l line) key() (name string, column int, found bool) {
	m := aKey().FindStringSubmatch(l.text)
	if m == nil || l.split {
		return "", 0, false
	}
	return m[2], len(m[1]), true
}

// block returns the action that is all that a line holds, if it prints.
func (l line) block() (action, bool) {
	if len(l.actions) != 1 || l.split || !l.actions[0].prints() {
		return action{}, false
	}
	a := l.actions[0]
	return a, strings.TrimSpace(l.text) == l.text[a.start:a.end]
}

// column returns where the line's output starts, if it has any.
func (l line) column() (int, bool) {
	a, isBlock := l.block()
	if !isBlock {
		return l.indent(), l.isText()
	}
	if _, function, width := a.indented(); function != "" {
		return width, true
	}
	return l.indent(), true
}
