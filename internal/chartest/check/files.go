package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/embedded"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// fileFault is a flaw of a file that a ConfigMap or a Secret holds.
type fileFault struct {
	fault.Fault
	// line counts from 0 in the file, and lineText is that line without its indentation.
	line     int
	lineText string
	// linesSinceFirst is how far above that line a repeated key came first, or 0.
	linesSinceFirst int
}

// fileFaults returns the first flaw of each file in an object, unless the server refuses that entry.
func (c *Checker) fileFaults(o *manifest.Object, f *facts) (faults []fileFault) {
	if !f.builtIn {
		return nil
	}
	for _, field := range []string{"data", "stringData"} {
		for _, key := range slices.Sorted(maps.Keys(data.At[map[string]any](o.Fields, field))) {
			path := data.PathOf(field, key)
			file, isFile := embedded.FileAt(o.Fields, path)
			if !isFile || f.isRefusedAt(path) {
				continue
			}
			// A dashboard stays the same while the labels of its ConfigMap change.
			flaws := c.files.Get(file, len(file.Text), file.Flaws)
			if len(flaws) == 0 {
				continue
			}
			lines := strings.Split(file.Text, "\n")
			line := min(max(flaws[0].Line, 1), len(lines)) - 1
			found := fileFault{Fault: describeFlaw(file.Format, flaws[0], o.Kind == "Secret")}
			found.Path, found.line, found.lineText = path, line, strings.TrimSpace(lines[line])
			if flaws[0].FirstLine > 0 {
				found.linesSinceFirst = flaws[0].Line - flaws[0].FirstLine
			}
			faults = append(faults, found)
		}
	}
	return faults
}

// describeFlaw gives away nothing of a secret file but the numbers of lines.
func describeFlaw(format embedded.Format, flaw embedded.Flaw, isSecret bool) fault.Fault {
	if flaw.Cause != "" {
		message := fmt.Sprintf("the file is not valid %s", format)
		if flaw.Line > 0 {
			message += fmt.Sprintf(" on its line %d", flaw.Line)
		}
		if !isSecret {
			message += ": " + flaw.Cause
		}
		return fault.Fault{Check: EmbeddedSyntax, Message: message}
	}
	key, where := "the key "+fault.Quote(flaw.Key), fmt.Sprintf("again on its line %d", flaw.Line)
	if isSecret {
		key = "a key"
	}
	if flaw.FirstLine > 0 {
		where = fmt.Sprintf("on its lines %d and %d", flaw.FirstLine, flaw.Line)
	}
	return fault.Fault{Check: EmbeddedDuplicateKey, Message: fmt.Sprintf("the %s file has %s twice, %s", format, key, where)}
}

func (r *release) embeddedFiles(m *member) {
	for _, f := range m.files {
		r.report(m, f.Fault)
		found := &r.Findings[len(r.Findings)-1]
		keyLine := found.RenderedLine
		suspect{text: f.lineText, line: f.line}.pointIntoBlock(found, m.source)
		if found.RenderedLine > keyLine && f.linesSinceFirst > 0 {
			r.relate(m, found.RenderedLine-f.linesSinceFirst, "first at")
		}
	}
}
