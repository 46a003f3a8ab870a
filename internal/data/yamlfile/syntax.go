package yamlfile

import (
	"strconv"
	"strings"
)

// SyntaxError splits a YAML parser's error into the line at fault, 0 if it names none, and the cause.
func SyntaxError(err error) (line int, cause string) {
	cause = err.Error()
	if _, rest, found := strings.Cut(cause, "yaml: "); found {
		cause = rest
	}
	if rest, found := strings.CutPrefix(cause, "line "); found {
		number, rest, _ := strings.Cut(rest, ": ")
		if n, err := strconv.Atoi(number); err == nil {
			line, cause = n, rest
		}
	}
	// The scanner leaves out the number of the first line.
	if countsFromZero(cause) || line == 0 && isScannerError(cause) {
		line++
	}
	return line, cause
}

func isScannerError(cause string) bool {
	return strings.HasPrefix(cause, "found ") || strings.HasPrefix(cause, "did not find ") || strings.HasSuffix(cause, " in this context")
}

// countsFromZero recognises the errors of the YAML parser proper. It numbers lines from 0, and its scanner from 1.
func countsFromZero(cause string) bool {
	switch cause {
	case "did not find expected key", "did not find expected '-' indicator", "did not find expected node content",
		"did not find expected ',' or ']'", "did not find expected ',' or '}'", "did not find expected <document start>":
		return true
	}
	return false
}

// UnquotedTemplateLine returns the first line on which a value starts with "{{", or 0. YAML reads that as a map
// whose key is a map, and the parser's error names no line.
func UnquotedTemplateLine(text string) int {
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimLeft(line, " -")
		if strings.HasPrefix(line, "#") {
			continue
		}
		if _, value, found := strings.Cut(line, ": "); found && !strings.HasPrefix(line, "{{") {
			line = strings.TrimLeft(value, " [")
		}
		if strings.HasPrefix(line, "{{") {
			return i + 1
		}
	}
	return 0
}
