package suite

import (
	"testing"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

func TestOnlyTheFaultItselfMeetsAnExpectedError(t *testing.T) {
	fault := func(check, path, message string) finding.Finding {
		keys, _ := data.ParsePath(path) // No text is no path.
		return finding.Finding{Severity: finding.Error, Check: check, File: "templates/a.yaml", Line: 12, Path: keys, Message: message}
	}
	slip := fault(finding.ValuesSchema, "hpa.maxReplica", `unknown key; did you mean "maxReplicas"?`)
	longSlip := fault(finding.ValuesSchema, "hpa.maxReplicass", `unknown key; did you mean "maxReplicas"?`)
	misplaced := fault("unknown-field", "spec.image", `unknown field "image"; it belongs under containers`)
	refusal := fault(finding.ChartRefusal, "", `no such tier; did you mean "small"?`)
	dotted := fault(finding.ValuesSchema, `notes["a.b/c"].size`, "got string, want integer")
	for _, test := range []struct {
		finding  finding.Finding
		expected string
		want     bool
	}{
		{slip, "maxReplicas", false},
		{slip, "did you mean", false},
		{slip, "hpa.maxReplica", true},
		{slip, "unknown key", true},
		{longSlip, "maxReplicas", false},
		{longSlip, "hpa.maxReplicas", false},
		{longSlip, "maxReplicass", true},
		{misplaced, "containers", false},
		{misplaced, "unknown-field", true},
		{misplaced, "12", false},
		{misplaced, "a.yaml:12", true},
		{refusal, "small", true},
		{dotted, `notes["a.b/c"].size: got`, true},
		{dotted, "notes.a.b/c.size: got", true},
		{dotted, "notes.a.b/d", false},
	} {
		if got := meets(test.finding, test.expected); got != test.want {
			t.Errorf("%q in %s: got %t, want %t", test.expected, test.finding, got, test.want)
		}
	}
}
