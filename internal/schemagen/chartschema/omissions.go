package chartschema

import (
	"path/filepath"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// Omissions returns a warning for each thing that the source of root says and its schema does not.
func Omissions(chartDir string, root *gotype.Type) []finding.Finding {
	var findings []finding.Finding
	for _, omission := range generate.Omissions(root) {
		f := finding.Finding{Severity: finding.Warning, Check: schemacheck.NotCarried, Message: omission.Message,
			File: omission.File, Line: omission.Line, Outside: true}
		if within, err := filepath.Rel(chartDir, f.File); err == nil && filepath.IsLocal(within) {
			f.File, f.Outside = filepath.ToSlash(within), false
		}
		findings = append(findings, f)
	}
	return findings
}
