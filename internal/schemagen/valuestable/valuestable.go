// Package valuestable writes the table of a chart's values, and keeps it between markers in a README.
package valuestable

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/jsonschema"
)

// Table returns the Markdown table for a schema, with a row for each key in the
// schema's order. The defaults are the chart's values.yaml.
func Table(schemaJSON []byte, defaults map[string]any) (string, error) {
	root, err := jsonschema.Parse("the schema", schemaJSON)
	if err != nil {
		return "", err
	}
	var l lister
	l.below(nil, root.Described(), defaults, nil)
	if len(l.rows) > maxRows {
		return "", fmt.Errorf("the table would have more than %d rows", maxRows)
	}

	var table strings.Builder
	table.WriteString("| Key | Type | Default | Constraints | Description |\n|---|---|---|---|---|\n")
	for _, r := range l.rows {
		fmt.Fprintf(&table, "| %s | %s | %s | %s | %s |\n", code(r.key), text(r.kind), code(r.fallback), strings.Join(r.constraints, "; "), prose(r.description))
	}
	return table.String(), nil
}

var escaper = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "", "\n\n", "<br>", "\n", "<br>"}
	for _, special := range "\\|`*_[]~$" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...)
})

// text makes a cell that shows s as it is.
func text(s string) string { return escaper().Replace(s) }

// address matches a web address in a sentence, without the punctuation after it.
var address = sync.OnceValue(func() *regexp.Regexp {
	const part = "[^\\s<>\"`|\\\\()\\[\\]]"
	return regexp.MustCompile(`\b(?:https?://|www\.)(?:` + part + `|\(` + part + `*\)|\[` + part + `*\])+`)
})

// prose is text for a description, in which an address stays a link to that address. GitHub keeps the escapes in a
// bare address, so one that needs any goes into angle brackets.
func prose(s string) string {
	var cell strings.Builder
	done := 0
	for _, span := range address().FindAllStringIndex(s, -1) {
		found := strings.TrimRight(s[span[0]:span[1]], ".,:;!?'*")
		end := span[0] + len(found)
		cell.WriteString(text(s[done:span[0]]))
		next, _, _ := strings.Cut(s[end:], " ")
		switch {
		case text(found) == found && strings.Trim(next, ".,:!?)") == "":
			cell.WriteString(found)
		case strings.HasPrefix(found, "www."):
			cell.WriteString("[" + text(found) + "](<http://" + found + ">)")
		default:
			cell.WriteString("<" + found + ">")
		}
		done = end
	}
	return cell.String() + text(s[done:])
}

var backticks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`+") })

// code makes a code span that shows s as it is within a table.
func code(s string) string {
	if s == "" {
		return ""
	}
	// Renderers disagree on a backslash before a pipe in a code span, but not in HTML.
	if strings.Contains(s, `\|`) || strings.ContainsAny(s, "\r\n") {
		return "<code>" + text(s) + "</code>"
	}
	fence := "`"
	for _, run := range backticks().FindAllString(s, -1) {
		fence = max(fence, run+"`")
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + strings.ReplaceAll(s, "|", `\|`) + fence
}

// literal spells a value as JSON, which is YAML too.
func literal(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // The value came from JSON or from a values file.
	return strings.TrimSpace(out.String())
}
