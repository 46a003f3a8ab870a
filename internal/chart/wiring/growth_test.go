package wiring_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/wiring"
)

func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ name, values, template string }{
		{"keys", "a#: x\n", "a#: {{ .Values.a# }}\n"},
		{"blocks", "a#: {b: x}\n", "a#: {{ .Values.a#.b }}\n"},
		{"branches", "a#: x\n", "{{ if .Values.a# }}\na#: {{ .Values.a# }}\n{{ end }}\n"},
		{"unused", "a#: x\nb#: x\n", "a#: {{ .Values.a# }}\n"},
		{"misread", "a#: {replicas: 1}\n", "a#: {{ .Values.a#.replica }}\n"},
	} {
		testchart.Grow(b, shape.name, 200, func(b *testing.B, size int) {
			chart := testchart.Load(b, map[string]string{
				"values.yaml":      testchart.Repeat(shape.values, size),
				"templates/a.yaml": testchart.Repeat(shape.template, size),
			})
			analysis := usage.Analyze(chart)
			for b.Loop() {
				wiring.Read(chart, analysis).Faults()
			}
		})
	}
}
