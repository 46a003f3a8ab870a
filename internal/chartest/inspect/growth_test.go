package inspect

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/render"
)

func BenchmarkManyFindings(b *testing.B) {
	const configMap = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a#}\ndata:\n  a: "
	for _, shape := range []struct{ name, values, helper, template string }{
		{"objects", "", "", configMap + "1\n"},
		{"in-a-helper", "", configMap + "1\n", ""},
		{"copied-values", "a#: {b: c#}\n", "", configMap + "{{ toJson .Values.a# }}\n"},
	} {
		testchart.Grow(b, shape.name, 200, func(b *testing.B, size int) {
			inspector, err := New(testchart.Load(b, map[string]string{
				"values.yaml":      testchart.Repeat(shape.values, size),
				"templates/_h.tpl": `{{ define "h" }}` + testchart.Repeat(shape.helper, size) + "{{ end }}",
				"templates/a.yaml": `{{ include "h" . }}` + "\n" + testchart.Repeat(shape.template, size),
			}), render.Options{})
			if err != nil {
				b.Fatal(err)
			}
			defer inspector.Renderer.Close()
			for b.Loop() {
				if _, findings, err := inspector.Report(b.Context(), Request{}); err != nil || len(findings) != size {
					b.Fatalf("got %d findings and %v, want %d", len(findings), err, size)
				}
			}
		})
	}
}
