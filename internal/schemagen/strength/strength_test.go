package strength

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

const deployment = "apiVersion: apps/v1\nkind: Deployment\nspec:\n"

func TestMeasure(t *testing.T) {
	tests := []struct{ name, template, values, schema, want string }{
		{"no schema", `a: {{ .Values.a }}`, `a: 1`, ``, `a takes {"a":["wrong"]}`},
		{"typed", `a: {{ .Values.a }}`, `a: 1`, `{"properties": {"a": {"type": "integer"}}}`, `a`},
		{"an enum is a type", `a: {{ .Values.a }}`, `a: x`, `{"properties": {"a": {"enum": ["x"]}}}`, `a`},
		{"a second type that is meant", `a: {{ toYaml .Values.a }}`, `a: [1]`,
			`{"properties": {"a": {"type": ["array", "string"]}}}`, `a`},
		{"every type is no type", `a: {{ .Values.a }}`, `a: 1`,
			`{"properties": {"a": {"type": ["array", "string", "object", "number", "boolean"]}}}`, `a takes {"a":["wrong"]}`},
		{"a second type that the field refuses", deployment + `  replicas: {{ .Values.a }}`, `a: 1`,
			`{"properties": {"a": {"type": ["integer", "string"]}}}`, `a takes {"a":"wrong"}`},
		{"a switch that takes a string", `{{ if .Values.a }}x{{ end }}`, `a: false`,
			`{"properties": {"a": {"type": ["boolean", "string"]}}}`, `a takes {"a":"wrong"}`},
		{"properties without a type", `a: {{ .Values.a.b }}`, `a: {b: 1}`,
			`{"properties": {"a": {"properties": {"b": {"type": "integer"}}}}}`, `a takes {"a":"wrong"}; a.b`},
		{"typed only while it is read", `{{ if .Values.use }}a: {{ .Values.a }}{{ end }}`, `{use: false, a: 1}`,
			`{"properties": {"use": {"type": "boolean"}}, "if": {"properties": {"use": {"const": true}}},
			  "then": {"properties": {"a": {"type": "integer"}}}}`, `a; use`},
		{"a missing neighbour is no refusal", `{{ range .Values.l }}a: {{ .port }}{{ end }}`, `l: []`,
			`{"required": ["id"], "properties": {"id": {"const": 3}, "l": {"type": "array",
			  "items": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}}}}`,
			`l; l[]; l[].port takes {"id":3,"l":[{"name":"example","port":["wrong"]}]}`},
		{"entries of a map", `{{ range $k, $v := .Values.m }}{{ $k }}: {{ $v }}{{ end }}`, `m: {}`,
			`{"properties": {"m": {"type": "object"}}}`, `m; m[] takes {"m":{"example":["wrong"]}}`},
		{"within a Kubernetes struct", deployment + `  strategy: {{- toYaml .Values.s | nindent 4 }}`, `s: {type: Recreate}`,
			`{"properties": {"s": {"type": "object"}}}`, `s; s.type takes {"s":{"type":7}}`},
		{"within a custom resource", "apiVersion: cert-manager.io/v1\nkind: Certificate\nspec:\n" +
			`  privateKey: {{- toYaml .Values.k | nindent 4 }}`, `k: {size: 2048}`,
			`{"properties": {"k": {"type": "object"}}}`, `k; k.size takes {"k":{"size":"wrong"}}`},
		{"any type may be right", `a: {{ toYaml .Values.a }}`, ``, `{}`, `untyped a`},
		{"a retired key", `{{ if .Values.old }}{{ fail "gone" }}{{ end }}`, ``, `{}`, ``},
		{"a schema elsewhere", `a: {{ .Values.a }}`, `a: 1`,
			`{"properties": {"a": {"$ref": "https://example.com/a.json"}}}`, `unseen a`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := map[string]string{"templates/t.yaml": test.template, "values.yaml": test.values}
			if test.schema != "" {
				files["values.schema.json"] = test.schema
			}
			c := testchart.Load(t, files)
			result, err := Measure(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, verdict := range result.Tried {
				if verdict.Taken == nil {
					got = append(got, verdict.Path.String())
					continue
				}
				got = append(got, fmt.Sprint(verdict.Path, " takes ", trial.Spell(verdict.Taken)))
				merged, err := chartutil.CoalesceValues(c.Tree(), verdict.Taken)
				if err := cmp.Or(err, chartutil.ValidateAgainstSchema(c.Tree(), merged)); err != nil {
					t.Errorf("%s: Helm refuses the values: %v", verdict.Path, err)
				}
			}
			for _, path := range result.Untyped {
				got = append(got, "untyped "+path.String())
			}
			for _, path := range result.Unseen {
				got = append(got, "unseen "+path.String())
			}
			if got := strings.Join(got, "; "); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}
