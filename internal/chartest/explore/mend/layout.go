package mend

import (
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/finding"
)

// This file has the repairs of white space and keys.

var (
	// printsLines matches code whose output may have several lines.
	printsLines = pattern(`\b(toYaml|toYamlPretty|include|tpl|indent|nindent)\b`)
	aValue      = pattern(`(?:\$\w*)?(?:\.\w+)+|\$\w+`)
)

func spaces(count int) string { return strings.Repeat(" ", count) }

// onOwnLine returns the line of a block as it is best written, so that all its output starts at a column.
func onOwnLine(l line, a action, column int) string {
	pipeline, _, _ := a.indented()
	return fmt.Sprintf("%s{{- %s | nindent %d%s", l.text[:a.start], pipeline, column, l.text[a.to:])
}

// isAligned reports whether the first line of a block starts where its other lines do.
func isAligned(l line, a action) bool {
	_, function, _ := a.indented()
	return function == "nindent" || (function == "indent" && a.start == 0 && !l.trimsBefore(a))
}

func nindent(s site) (edits []edit) {
	l := s.line()
	if len(l.actions) != 1 || !l.actions[0].prints() || !printsLines().MatchString(l.actions[0].code) {
		return nil
	}
	a := l.actions[0]
	if isAligned(l, a) || strings.TrimSpace(l.text[a.end:]) != "" {
		return nil
	}
	if key := aKey().FindStringSubmatch(l.text[:a.start]); key != nil {
		return []edit{s.replace(onOwnLine(l, a, len(key[1])+2))}
	}
	if _, isBlock := l.block(); !isBlock {
		return nil
	}
	present, _ := l.column()
	for i, to := range s.levels(s.at, present) {
		e := s.replace(onOwnLine(l, a, to.column))
		e.guess, e.doubt = to.guess && to.column != present, i
		edits = append(edits, e)
	}
	return edits
}

func width(s site) (edits []edit) {
	l := s.line()
	if len(l.actions) != 1 || !isAligned(l, l.actions[0]) {
		return nil
	}
	a := l.actions[0]
	pipeline, function, present := a.indented()
	levels := s.levels(s.at, present)
	if key := aKey().FindStringSubmatch(strings.TrimRight(l.text[:a.start], "|>- ")); key != nil {
		levels = []level{{column: len(key[1]) + 2}}
	}
	for i, to := range levels {
		if to.column != present {
			e := s.replace(l.withCode(a, fmt.Sprintf("%s | %s %d", pipeline, function, to.column)))
			e.guess, e.doubt = to.guess, i
			edits = append(edits, e)
		}
	}
	return edits
}

func trim(s site) (edits []edit) {
	l := s.line()
	if len(l.actions) == 0 {
		return nil
	}
	first, last := l.actions[0], l.actions[len(l.actions)-1]
	if l.trimsAfter(last) && strings.TrimSpace(l.text[last.end:]) == "" {
		edits = append(edits, s.replace(l.text[:last.end-len("-}}")]+l.text[last.end-len("}}"):]))
	}
	// A block that is printed without its mark has only its first line in place, so that is left to nindent.
	_, isBlock := l.block()
	if isBlock && printsLines().MatchString(first.code) {
		return edits
	}
	if l.trimsBefore(first) && (l.isText() || first.prints()) {
		edits = append(edits, s.replace(l.text[:first.start+len("{{")]+l.text[first.start+len("{{-"):]))
	}
	return edits
}

func shift(s site) (edits []edit) {
	for a, depth := s.line().arm, 0; a != nil && a.keyword != "define" && depth < 2; a, depth = a.parent, depth+1 {
		first, found := s.neighbour(a.open, 1)
		if !found || first >= a.close || !s.lines[first].isText() {
			continue
		}
		// Labels and other free maps take any key with a scalar, so moving one there would only hide it.
		_, _, isKey := s.lines[first].key()
		if !isKey && !s.lines[first].isItem() && s.fault.Check != finding.YAMLSyntax {
			continue
		}
		present := s.lines[first].indent()
		last := s
		last.at = a.close
		for i, to := range last.levels(first, present) {
			e, fits := s.shifted(a, to.column-present)
			// Of two lists that disagree, the one that is not indented under its key is more often the stray.
			if e.guess, e.doubt = to.guess, i+depth; to.column < present {
				e.doubt += 8
			}
			if fits {
				edits = append(edits, e)
			}
		}
	}
	return edits
}

// shifted moves all that an arm writes.
func (s site) shifted(a *arm, by int) (e edit, fits bool) {
	e.lines = map[int]string{}
	for at := a.open + 1; at < a.close; at++ {
		l := s.lines[at]
		if column, writes := l.column(); l.split || (writes && column+by < 0) {
			return edit{}, false
		}
		text := l.text
		if len(l.actions) > 0 {
			last := l.actions[len(l.actions)-1]
			if pipeline, function, width := last.indented(); function != "" {
				text = l.withCode(last, fmt.Sprintf("%s | %s %d", pipeline, function, max(width+by, 0)))
			}
		}
		if l.isText() || (l.indent() > 0 && strings.TrimSpace(text) != "") {
			text = spaces(max(l.indent()+by, 0)) + text[l.indent():]
		}
		e.lines[at] = text
	}
	return e, by != 0
}

// printed returns the value that a line prints as YAML, as the template spells it.
func (l line) printed() (value string, found bool) {
	a, isBlock := l.block()
	if !isBlock || !strings.Contains(a.code, "toYaml") {
		return "", false
	}
	if value = aValue().FindString(a.code); value == "" && l.arm != nil {
		value = aValue().FindString(l.arm.pipeline)
	}
	return value, value != ""
}

func lastName(value string) string { return value[strings.LastIndexAny(value, ".$")+1:] }

func missingKey(s site) (edits []edit) {
	l := s.line()
	value, prints := l.printed()
	if _, hasKey := s.keyAbove(s.at); !prints || hasKey {
		return nil
	}
	a, _ := l.block()
	if l.arm != nil {
		for _, other := range []*arm{l.arm.before, l.arm.after} {
			if other == nil || other.open+1 >= other.close {
				continue
			}
			if _, column, isKey := s.lines[other.open+1].key(); isKey {
				e := s.replace(s.lines[other.open+1].text, onOwnLine(l, a, column+2))
				// Another arm that has a key is better evidence than any that the lines above give.
				e.doubt = -1
				edits = append(edits, e)
			}
		}
	}
	present, _ := l.column()
	for i, to := range s.levels(s.at, present-2) {
		e := s.replace(spaces(to.column)+lastName(value)+":", onOwnLine(l, a, to.column+2))
		e.guess, e.doubt = true, 3+i
		edits = append(edits, e)
	}
	return edits
}

func wrongKey(s site) []edit {
	name, column, isKey := s.line().key()
	below, found := s.neighbour(s.at, 1)
	if !isKey || !found {
		return nil
	}
	value, prints := s.lines[below].printed()
	if !prints || lastName(value) == name {
		return nil
	}
	e := s.replace(s.line().text[:column] + lastName(value) + ":")
	e.guess, e.doubt = true, 3
	return []edit{e}
}

func blockString(s site) []edit {
	name, _, isKey := s.line().key()
	path := s.fault.Path
	// Any text is sound in a string, so this must not be a way to hide other faults.
	isRefused := s.fault.Check == fault.WrongType && len(path) > 0 && path[len(path)-1].Name == name
	if !isKey || !isRefused {
		return nil
	}
	return []edit{s.replace(strings.TrimRight(s.line().text, " ") + " |")}
}
