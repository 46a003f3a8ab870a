package valuestable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"
)

// The table stands between two lines that hold only these markers.
const (
	startMarker = "<!-- schemagen:start -->"
	endMarker   = "<!-- schemagen:end -->"
)

// Update returns a README with table between its markers. Without markers, it
// adds a section at the end. A table that a formatter has only aligned stays. An error starts with name.
func Update(name, readme, table string) (string, error) {
	starts, ends := findMarkers(readme)
	switch markers := slices.Concat(starts, ends); {
	case markers == nil:
		for readme != "" && !strings.HasSuffix(readme, "\n\n") {
			readme += "\n"
		}
		readme += "## Values\n\n" + startMarker + "\n" + table + endMarker + "\n"
		if starts, _ := findMarkers(readme); starts == nil {
			return "", fmt.Errorf("%s: a code block is never closed, so the table cannot be added after it", name)
		}
		return readme, nil
	case len(starts) != 1 || len(ends) != 1 || ends[0] < starts[0]:
		return "", fmt.Errorf("%s:%d: want one line %s, and after it one line %s", name, slices.Max(markers)+1, startMarker, endMarker)
	}
	lines := strings.SplitAfter(readme, "\n")
	if withoutPadding(strings.Join(lines[starts[0]+1:ends[0]], "")) == withoutPadding(table) {
		return readme, nil
	}
	return strings.Join(lines[:starts[0]+1], "") + table + strings.Join(lines[ends[0]:], ""), nil
}

// withoutPadding returns a table without the spaces, dashes and empty lines by which formatters align one.
func withoutPadding(table string) string {
	var rows []string
	for line := range strings.Lines(table) {
		if strings.Trim(line, "|-: \t\n") == "" {
			line = strings.NewReplacer("-", "", ":", "").Replace(line)
		}
		cells := strings.Split(line, "|")
		for i, cell := range cells {
			// What follows an escaped pipe is still the same cell.
			if i == 0 || !strings.HasSuffix(cells[i-1], `\`) {
				cell = strings.TrimLeft(cell, " \t")
			}
			cells[i] = strings.TrimRight(cell, " \t\n")
		}
		if row := strings.Join(cells, "|"); row != "" {
			rows = append(rows, row)
		}
	}
	return strings.Join(rows, "\n")
}

// findMarkers returns the indexes of the lines that are markers. A README may also show them in a code block.
func findMarkers(readme string) (starts, ends []int) {
	codeLineEnds := map[int]bool{}
	document := goldmark.DefaultParser().Parse(mdtext.NewReader([]byte(readme)))
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		html, isHTML := node.(*ast.HTMLBlock)
		isPre := isHTML && html.HTMLBlockType == ast.HTMLBlockType1
		if isPre || node.Kind() == ast.KindCodeBlock || node.Kind() == ast.KindFencedCodeBlock {
			for i := range node.Lines().Len() {
				codeLineEnds[node.Lines().At(i).Stop] = true
			}
		}
		return ast.WalkContinue, nil
	})
	end := 0
	for i, line := range strings.SplitAfter(readme, "\n") {
		end += len(line)
		switch line = strings.TrimSpace(line); {
		case codeLineEnds[end]:
		case line == startMarker:
			starts = append(starts, i)
		case line == endMarker:
			ends = append(ends, i)
		}
	}
	return starts, ends
}
