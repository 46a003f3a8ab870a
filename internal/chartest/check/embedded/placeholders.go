package embedded

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// marked are the placeholders that templating programs set off with marks: those of Go and Jinja, ERB, shells, Ruby,
// Puppet, Concourse, Nomad, Maven and Symfony, and the <name> that people replace with sed.
const marked = `\{\{(?s:.*?)\}\}\}?|\{%(?s:.*?)%\}|\{#.*?#\}|<%(?s:.*?)%>|\$\{\{.*?\}\}|` +
	`[$#%]\w*\{(?:[^{}\n]|\{[^{}\n]*\})*\}|\$\([^\n)]*\)|\$[A-Za-z_]\w*|\(\([^\n)]*\)\)|\[\[-? +[.$a-z].*? -?\]\]|` +
	`@+[\w.-]+@+|%+[\w.():-]+%+|<+[\w.:/#-]+>+`

var (
	markedPlaceholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(marked) })
	// anyPlaceholder also takes a word in capitals or between underscores, which in YAML is a string like any other.
	anyPlaceholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(marked + `|\b__\w+__\b|\b_*[A-Z][A-Z0-9_]{2,}\b`)
	})
	logic = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + logicStart + `)`) })
	// commentedLogic is how a template is kept valid in its format, with both sides of a branch in it.
	commentedLogic = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:#|//)\s*(?:` + logicStart + `|@ *(?:if|for)\b)`)
	})
)

const logicStart = `\{%|<%[^=]|(?:\{\{|\[\[|%\{)[-~]?\s*(?:[#^/]|(?:if|else|end|range|with|for|define)\b)`

func branchesInComments(text string) bool { return commentedLogic().MatchString(text) }

// filledText is a file with a plain scalar in place of each placeholder, and with its lines where they were.
type filledText struct {
	text string
	// hasLogic says that a placeholder branches, loops or makes whole lines, so that the file's shape is unknown.
	hasLogic bool
	// bareLines have a placeholder outside quotes, which may stand for more than a scalar.
	bareLines []int
}

func fillPlaceholders(f File) filledText {
	pattern := anyPlaceholder()
	if f.Format == YAML {
		pattern = markedPlaceholder()
	}
	var filled filledText
	var out strings.Builder
	done, line := 0, 1
	for _, match := range pattern.FindAllStringIndex(f.Text, -1) {
		plain, placeholder := f.Text[done:match[0]], f.Text[match[0]:match[1]]
		out.WriteString(plain)
		done, line = match[1], line+strings.Count(plain, "\n")

		before := out.String()[strings.LastIndexByte(out.String(), '\n')+1:]
		after, _, _ := strings.Cut(f.Text[done:], "\n")
		breaks := strings.Count(placeholder, "\n")
		if isQuoted := (strings.Count(before, `"`)-strings.Count(before, `\"`))%2 == 1; !isQuoted {
			isAlone := strings.TrimSpace(before) == "" && strings.TrimSpace(after) == ""
			filled.hasLogic = filled.hasLogic || isAlone || breaks > 0 || logic().MatchString(placeholder)
			filled.bareLines = append(filled.bareLines, line)
		}
		out.WriteString("1" + strings.Repeat("\n", breaks))
		line += breaks
	}
	filled.text = out.String() + f.Text[done:]
	return filled
}

// mayExplain reports whether a placeholder may be why a parser stops on a line. It often stops a line late.
func (f filledText) mayExplain(line int) bool {
	if line == 0 {
		return len(f.bareLines) > 0
	}
	lines := strings.Split(f.text, "\n")
	previous := min(line-1, len(lines))
	for previous > 0 && strings.TrimSpace(lines[previous-1]) == "" {
		previous--
	}
	return slices.Contains(f.bareLines, line) || slices.Contains(f.bareLines, previous)
}
