package chartdiff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/textfile"
)

// changedFiles says which files differ and by how much, but not how: any file may hold a secret.
func changedFiles(before, after []*chart.File) []finding.Finding {
	var findings []finding.Finding
	add := func(name, message string) {
		findings = append(findings, finding.Finding{Severity: finding.Error, Check: finding.FileChanged, File: name, Message: message})
	}
	was := make(map[string][]byte, len(before))
	for _, file := range before {
		was[file.Name] = file.Data
	}
	for _, file := range after {
		if data, found := was[file.Name]; !found {
			add(file.Name, "only in the new chart")
		} else if !bytes.Equal(data, file.Data) {
			add(file.Name, extent(string(data), string(file.Data)))
		}
		delete(was, file.Name)
	}
	for name := range was {
		add(name, "only in the old chart")
	}
	slices.SortFunc(findings, func(a, b finding.Finding) int { return strings.Compare(a.File, b.File) })
	return findings
}

func extent(before, after string) string {
	if bytes.Equal(textfile.Decode([]byte(before)), textfile.Decode([]byte(after))) {
		return "only the line endings or the encoding differ"
	}
	if strings.Contains(before, "\x00") || strings.Contains(after, "\x00") {
		return "the binary content differs"
	}
	lines := func(text string) []string {
		return slices.Collect(strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")))
	}
	added, removed := 0, 0
	for _, run := range lcs.DiffLines(lines(before), lines(after)) {
		added, removed = added+run.ReplEnd-run.ReplStart, removed+run.End-run.Start
	}
	return fmt.Sprintf("lines: %d added, %d removed", added, removed)
}
