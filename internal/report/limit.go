package report

import (
	"fmt"
	"strings"
)

// GitHub's limits. It counts characters, of which a text never has more than it has bytes.
const (
	// maxComment leaves room, within 65,536, for a workflow to add a mark and a heading.
	maxComment    = 64_000
	maxAnnotation = 4096
	// MaxStepSummary is the size from which GitHub drops the whole summary of a step.
	MaxStepSummary = 1 << 20
)

// within returns as many lines of text as fit into limit bytes, and says how many it left out. It keeps the last
// line too, since totals and hints stand there. The limit must hold two clipped lines.
func within(limit int, text string) string {
	text = strings.TrimSuffix(text, "\n")
	if len(text) <= limit {
		return text
	}
	lines := strings.Split(text, "\n")
	last := clip(lines[len(lines)-1])
	const note = "… %d more lines are left out for length\n"
	room := limit - len(last) - len(fmt.Sprintf(note, len(lines)))
	var b strings.Builder
	for i, line := range lines[:len(lines)-1] {
		if line = clip(line) + "\n"; b.Len()+len(line) > room {
			fmt.Fprintf(&b, note, len(lines)-1-i)
			break
		}
		b.WriteString(line)
	}
	return b.String() + last
}
