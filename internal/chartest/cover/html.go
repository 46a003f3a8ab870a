package cover

import (
	"bytes"
	_ "embed"
	"html/template"
	"strings"
)

//go:embed page.html
var page string

// A sourceLine is one line of an annotated template.
type sourceLine struct {
	Number int
	Text   string
	// Class is "taken" or "missed" on a line that opens arms, and "skipped" within an arm that did not run.
	Class  string
	Missed []Branch
	Cases  int
}

// HTML returns a page of the annotated templates. It needs no other file and runs no script.
func (p *Profile) HTML() ([]byte, error) {
	parsed, err := template.New("page").Funcs(template.FuncMap{"annotate": annotate}).Parse(page)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, p)
	return out.Bytes(), err
}

func annotate(t Template) []sourceLine {
	var lines []sourceLine
	for text := range strings.Lines(t.Text) {
		lines = append(lines, sourceLine{Number: len(lines) + 1, Text: strings.TrimSuffix(text, "\n")})
	}
	for _, branch := range t.Branches {
		if branch.Line < 1 || branch.Line > len(lines) {
			continue
		}
		line := &lines[branch.Line-1]
		line.Cases = max(line.Cases, branch.Cases)
		if branch.Cases > 0 {
			if line.Missed == nil {
				line.Class = "taken"
			}
			continue
		}
		line.Class, line.Missed = "missed", append(line.Missed, branch)
		for inside := branch.Line; inside < min(branch.EndLine-1, len(lines)); inside++ {
			lines[inside].Class = "skipped"
		}
	}
	return lines
}
