package usage_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/usage"
)

// Each round hangs a choice of values on all the tests before it, in a helper that is run for each option.
func TestChoicesWithinChoicesAreGivenUp(t *testing.T) {
	const round = `{{ if index $v "a#" }}{{ $v = index $v "b#" | default $v }}{{ end }}`
	walk := `{{ $v := . }}` + testchart.Repeat(round, 12)
	analysis := usage.Analyze(testchart.Load(t, map[string]string{
		"templates/_h.tpl": `{{ define "inner" }}` + walk + `{{ end }}` +
			`{{ define "outer" }}` + walk + testchart.Repeat(`{{ include "inner" $v }}`, 40) + `{{ end }}`,
		"templates/a.yaml": `{{ include "outer" .Values }}`,
	}))
	if !analysis.Values.Has(usage.Lost) {
		t.Error("the values count as followed, though that takes more than the limit of work")
	}
}
