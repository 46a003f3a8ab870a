package lint

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/helmignore"
	"github.com/chartest/chartest/internal/render"
)

// findHiddenSchemas reports each schema that is in the folder, and that Helm did not load.
func (l *linter) findHiddenSchemas(chart *render.Chart) {
	if l.chart.Dir == "" {
		return
	}
	name := chart.Prefix + schemaFile
	if _, err := os.Stat(filepath.Join(l.chart.Dir, name)); err == nil && chart.Schema() == nil {
		f := finding.Finding{Severity: finding.Error, Check: finding.IgnoredSchema, File: helmignore.Name,
			Message: name + " is hidden, so Helm validates nothing and the package has no schema",
			Hint:    "Narrow the rule or remove it. One without a leading / matches at every depth."}
		rules, _ := os.ReadFile(filepath.Join(l.chart.Dir, helmignore.Name))
		for i, rule := range strings.Split(strings.TrimPrefix(string(rules), "\ufeff"), "\n") {
			if rule = strings.TrimSpace(rule); f.Line == 0 && hides(rule, name) {
				f.Line, f.Message = i+1, fmt.Sprintf("the rule %q hides %s, so Helm validates nothing and the package has no schema", rule, name)
			}
		}
		l.report(f)
	}
	seen := map[string]bool{}
	for _, sub := range chart.Subcharts() {
		if !seen[sub.Prefix] {
			seen[sub.Prefix] = true
			l.findHiddenSchemas(sub)
		}
	}
}

// hides reports whether a rule of .helmignore hides a file. In Helm, "!x" hides all but x.
func hides(rule, name string) bool {
	pattern, negated := strings.CutPrefix(rule, "!")
	if !strings.Contains(pattern, "/") {
		name = path.Base(name)
	}
	matches, _ := path.Match(strings.TrimPrefix(pattern, "/"), name)
	return matches != negated
}
