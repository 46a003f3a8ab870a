package inspect

import (
	"fmt"
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/render"
)

func TestFindingsAreAtTheLineThatWroteTheText(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n" // Four lines.
	const helpers = `{{ define "outer" -}}
a: b
{{ include "inner" . }}
{{- end }}
{{ define "inner" -}}
c: d
{{ . }}
{{- end }}
{{ define "number" }}5{{ end }}`
	for _, test := range []struct{ name, body, want string }{
		{"plain text after skipped lines", "{{- if false }}\n\n{{- end }}\ndata: a: b", "yaml-syntax templates/a.yaml:8"},
		{"in a later document", "---\n{{/* a\nb */}}\n" + head + "data: [", "yaml-syntax templates/a.yaml:12"},
		{"glued to the line before", "data:\n  a: b\n  {{- toYaml .Values.map }}\n  z: z", "yaml-syntax templates/a.yaml:7"},
		{"a chomped line break", "data:\n  a: b\n  {{- if true -}}\n  c: d\n  {{- end }}", "yaml-syntax templates/a.yaml:8"},
		{"a block that the parser only notices later", "data:\n  {{- toYaml .Values.map | nindent 4 }}\n  # z\n  z: z", "yaml-syntax templates/a.yaml:6"},
		{"a sound helper in the wrong place", "data:\n  z: z\n  {{- include \"outer\" \"e: f\" | nindent 4 }}", "yaml-syntax templates/a.yaml:7"},
		{"a broken helper, two includes deep", "data:\n  {{- include \"outer\" \"e: f: g\" | nindent 2 }}", "yaml-syntax templates/_h.tpl:7"},
		{"a field in a helper", "data:\n  {{- include \"outer\" \"e: 1\" | nindent 2 }}", "wrong-type templates/_h.tpl:7"},
		{"a value from a helper", "data:\n  e: {{ include \"number\" . }}", "wrong-type templates/a.yaml:6"},
		{"in a loop", "data:\n{{- range list \"x\" 1 }}\n  k{{ . }}: {{ . }}\n{{- end }}", "wrong-type templates/a.yaml:7"},
		{"through tpl", "data:\n\n  {{ tpl \"e: {{ 1 }}\" . }}", "wrong-type templates/a.yaml:7"},
	} {
		chart := testchart.Load(t, map[string]string{"templates/a.yaml": head + test.body, "templates/_h.tpl": helpers, "values.yaml": "map: {k: v, l: w}"})
		inspector, err := New(chart, render.Options{})
		if err != nil {
			t.Fatal(err)
		}
		// Later rounds reuse the output and the trace of earlier ones.
		for range 3 {
			_, findings, err := inspector.Report(t.Context(), Request{})
			if err != nil || len(findings) != 1 {
				t.Fatalf("%s: got %v, %v", test.name, findings, err)
			}
			if got := fmt.Sprint(findings[0].Check, " ", findings[0].Position()); got != test.want || len(findings[0].Excerpt) == 0 {
				t.Errorf("%s: got %s with the excerpt %v, want %s", test.name, got, findings[0].Excerpt, test.want)
			}
		}
		inspector.Renderer.Close()
	}
}
