// Package verdicttest holds Helm's verdicts on the schemas where validators differ.
package verdicttest

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

//go:embed verdicts.yaml
var table []byte

// A Verdict is what Helm makes of a schema file and a values file, which is JSON.
type Verdict struct {
	Schema, Values string
	IsRefused      bool
}

// All returns each row of the table in each draft.
func All(t *testing.T) []Verdict {
	t.Helper()
	var rows []struct{ Schema, Value, RefusedIn string }
	if err := yaml.UnmarshalStrict(table, &rows); err != nil || len(rows) == 0 {
		t.Fatalf("no verdicts: %v", err)
	}
	var verdicts []Verdict
	for _, draft := range []struct{ name, header string }{
		{"draft-04", `"$schema": "http://json-schema.org/draft-04/schema#", `},
		{"draft-07", `"$schema": "http://json-schema.org/draft-07/schema#", `},
		{"2020-12", `"$schema": "https://json-schema.org/draft/2020-12/schema", `},
		{"none", ""},
	} {
		for _, row := range rows {
			verdicts = append(verdicts, Verdict{
				Schema:    `{` + draft.header + `"definitions": {"any": {}}, "properties": {"v": ` + row.Schema + `}}`,
				Values:    `{"v": ` + row.Value + `}`,
				IsRefused: slices.Contains(strings.Fields(row.RefusedIn), draft.name),
			})
		}
	}
	return verdicts
}
