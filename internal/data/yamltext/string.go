package yamltext

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (e *encoder) text(s string, indent int) {
	switch {
	case fitsLiteral(s):
		e.literal(s, indent)
	case !strings.Contains(strings.Trim(s, "\n"), "\n") || !utf8.ValidString(s):
		e.WriteString(inline(s))
	default:
		e.quotedLines(s, indent)
	}
}

// fitsLiteral reports whether s has a line break, and a | block would keep it whatever an editor trims.
func fitsLiteral(s string) bool {
	if s == "\n" || !strings.Contains(s, "\n") || strings.HasSuffix(s, "\n\n") {
		return false
	}
	for line := range strings.SplitSeq(s, "\n") {
		if strings.HasSuffix(line, " ") || strings.HasSuffix(line, "\t") || !printable(strings.ReplaceAll(line, "\t", " ")) {
			return false
		}
	}
	return true
}

func (e *encoder) literal(s string, indent int) {
	e.WriteByte('|')
	if s[0] == ' ' || s[0] == '\t' || s[0] == '\n' {
		e.WriteString(strconv.Itoa(indentStep))
	}
	body, endsLine := strings.CutSuffix(s, "\n")
	if !endsLine {
		e.WriteByte('-')
	}
	for line := range strings.SplitSeq(body, "\n") {
		e.WriteByte('\n')
		if line != "" {
			e.indent(indent)
			e.WriteString(line)
		}
	}
}

// quotedLines gives each line of s a line of its own inside double quotes, so that it still differs by line.
func (e *encoder) quotedLines(s string, indent int) {
	e.WriteByte('"')
	for line := range strings.Lines(s) {
		e.WriteString("\\\n")
		e.indent(indent)
		if line[0] == ' ' {
			e.WriteByte('\\')
		}
		quoted := strconv.Quote(line)
		e.WriteString(quoted[1 : len(quoted)-1])
	}
	e.WriteByte('"')
}

// inline spells s on one line. Go's escapes are all YAML's too.
func inline(s string) string {
	switch {
	case !utf8.ValidString(s):
		return "!!binary " + base64.StdEncoding.EncodeToString([]byte(s))
	case !printable(s):
		return strconv.Quote(s)
	case plain(s):
		return s
	case strings.ContainsAny(s, `"\`):
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return `"` + s + `"`
}

func printable(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' {
			return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) })
		}
	}
	return true
}

// plain reports whether printable text reads as itself without quotes, in YAML 1.1 and 1.2.
func plain(s string) bool {
	switch {
	case s == "",
		strings.IndexByte(" ?:,[]{}#&*!|>'\"%@`", s[0]) >= 0,
		s[len(s)-1] == ' ' || s[len(s)-1] == ':',
		strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "---") || strings.HasPrefix(s, "..."),
		strings.Contains(s, ": ") || strings.Contains(s, " #"):
		return false
	case strings.IndexByte("0123456789+-.", s[0]) >= 0:
		return !numberOrDate(s)
	case len(s) <= len("false"):
		switch strings.ToLower(s) {
		case "y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "<<", "=":
			return false
		}
	}
	return true
}

// numberOrDate errs towards yes.
func numberOrDate(s string) bool {
	s = strings.TrimLeft(strings.ToLower(strings.ReplaceAll(s, "_", "")), "+-")
	for _, prefix := range []string{"0x", "0o", "0b", ".inf", ".nan"} {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return strings.Trim(s, "0123456789.,:+-etz ") == ""
}
