package jsonschema

import (
	"encoding/json"
	"testing"

	"github.com/chartest/chartest/internal/jsonschema/verdicttest"
)

func TestVerdictsAreHelms(t *testing.T) {
	for _, verdict := range verdicttest.All(t) {
		var values map[string]any
		if err := json.Unmarshal([]byte(verdict.Values), &values); err != nil {
			t.Fatal(err)
		}
		var violations []Violation
		schema, err := Compile("schema", []byte(verdict.Schema))
		if err == nil {
			violations = schema.Check(values)
		}
		if isRefused := err != nil || violations != nil; isRefused != verdict.IsRefused {
			t.Errorf("%s on %s: got %v %q, want a refusal: %v", verdict.Schema, verdict.Values, err, violations, verdict.IsRefused)
		}
	}
}
