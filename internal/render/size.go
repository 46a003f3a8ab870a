package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A release must fit into 1 MiB when it is compressed, so no real one comes near these.
const (
	maxOutputBytes = 32 << 20
	maxLines       = 1_000_000
	maxDocuments   = 20_000
)

// oversized returns a finding if parsing and checking the outputs would take more than the render itself may.
func oversized(outputs []manifest.Output) *finding.Finding {
	count := func(text string) (n int) {
		for _, output := range outputs {
			n += strings.Count(output.Text, text)
		}
		return n
	}
	bytes := 0
	for _, output := range outputs {
		bytes += len(output.Text)
	}
	var excess string
	switch lines := count("\n"); {
	case bytes > maxOutputBytes:
		excess = fmt.Sprintf("%d MiB", maxOutputBytes>>20)
	case lines > maxLines:
		excess = fmt.Sprintf("%d lines", maxLines)
	case lines > 2*maxDocuments && count("\n---") > maxDocuments:
		excess = fmt.Sprintf("%d documents", maxDocuments)
	default:
		return nil
	}
	largest := slices.MaxFunc(outputs, func(a, b manifest.Output) int { return len(a.Text) - len(b.Text) })
	return &finding.Finding{Severity: finding.Error, Check: finding.TemplateLimit, File: largest.Template,
		Message: "the templates print more than " + excess}
}
