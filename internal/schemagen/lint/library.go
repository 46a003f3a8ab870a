package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// findUnusedLibraryRules suggests the rules of each library that reads top-level values, unless the chart has them:
// because it names the library, or says the same of those keys, as it does if it imports the library's Go types.
func (l *linter) findUnusedLibraryRules() {
	if l.chart.IsLibrary() {
		return
	}
	for _, use := range chartschema.LibraryUses(l.chart, l.analysis) {
		if l.types != nil && slices.Contains(generate.Libraries(l.types), use.Name) {
			continue
		}
		keys := slices.DeleteFunc(use.Read, func(key string) bool {
			if l.types == nil {
				// A schema that was written by hand cannot name a library, so it is enough that it has the key.
				return l.schema.Declares(key)
			}
			return l.schema.Key(key).Equal(use.Rules.Key(key))
		})
		if len(keys) == 0 {
			continue
		}
		f := finding.Finding{Severity: finding.Warning, Check: schemacheck.UnusedLibraryRules, File: "Chart.yaml",
			Message: fmt.Sprintf("the library %s reads %s from this chart's values, where Helm does not apply its schema",
				use.Name, strings.Join(keys, ", ")),
			Hint: "Run 'schemagen import', which writes a values.go that takes the library's rules."}
		if l.types != nil {
			f.Hint = fmt.Sprintf("Add this field to the type %s: _ struct{} `jsonschema:\"library=%s\"`",
				l.types.Name, use.Name)
		}
		l.report(f)
	}
}
