package change

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const hunkStart = "@@"

// Patch returns the lines that differ between two strings, as a unified diff
// without line numbers, which would change whenever other lines did. Each hunk
// starts with "@@" and has at least context unchanged lines before it, if there
// are that many, and more where it takes more to say which place is meant.
func Patch(before, after string, context int) string {
	was, is := strings.Split(before, "\n"), strings.Split(after, "\n")
	var b strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			if mark != " " || line != "" { // Editors strip a line that is only a space.
				b.WriteString(mark + line)
			}
			b.WriteByte('\n')
		}
	}
	cursor := 0
	for _, run := range lcs.DiffLines(was, is) {
		start := max(cursor, run.Start-context)
		for extra := 1; indexLines(was, cursor, was[start:run.End]) != start; extra *= 2 {
			start = max(cursor, start-extra)
		}
		b.WriteString(hunkStart + "\n")
		write(" ", was[start:run.Start])
		write("-", was[run.Start:run.End])
		write("+", is[run.ReplStart:run.ReplEnd])
		cursor = run.End
	}
	return b.String()
}

// indexLines returns where want first occurs in lines from a position on, or -1.
func indexLines(lines []string, from int, want []string) int {
	for i := from; i+len(want) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(want)], want) {
			return i
		}
	}
	return -1
}

type hunk struct{ before, after []string }

func parsePatch(patch string) ([]hunk, error) {
	body, ok := strings.CutPrefix(patch, hunkStart+"\n")
	if !ok {
		return nil, errors.New("changed lines must start with " + hunkStart)
	}
	hunks := []hunk{{}}
	for line := range strings.Lines(body) {
		line = strings.TrimSuffix(line, "\n")
		h := &hunks[len(hunks)-1]
		switch {
		case line == hunkStart:
			hunks = append(hunks, hunk{})
		case line == "" || line[0] == ' ':
			line = strings.TrimPrefix(line, " ")
			h.before, h.after = append(h.before, line), append(h.after, line)
		case line[0] == '-':
			h.before = append(h.before, line[1:])
		case line[0] == '+':
			h.after = append(h.after, line[1:])
		default:
			return nil, errors.New("a changed line starts with neither +, - nor a space")
		}
	}
	return hunks, nil
}

// applyPatch puts each hunk at the first place that fits after the one before.
func applyPatch(text, patch string) (string, error) {
	hunks, err := parsePatch(patch)
	if err != nil {
		return "", err
	}
	lines := strings.Split(text, "\n")
	var result []string
	cursor := 0
	for i, h := range hunks {
		at := indexLines(lines, cursor, h.before)
		if at < 0 {
			return "", fmt.Errorf("the lines of hunk %d are not there", i+1)
		}
		result = append(append(result, lines[cursor:at]...), h.after...)
		cursor = at + len(h.before)
	}
	return strings.Join(append(result, lines[cursor:]...), "\n"), nil
}
