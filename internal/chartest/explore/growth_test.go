package explore_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chartest/explore"
)

func BenchmarkManyWorkloads(b *testing.B) {
	const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: a#}
spec:
  paused: {{ .Values.a#.paused }}
  selector: {matchLabels: {app: a#}}
  template:
    metadata: {labels: {app: a#}}
    spec:
      nodeSelector: {{ toJson .Values.a#.nodeSelector }}
      containers: [{name: app, image: app}]
`
	testchart.Grow(b, "workloads", 20, func(b *testing.B, size int) {
		files := map[string]string{"values.yaml": testchart.Repeat("a#: {paused: false, nodeSelector: {}}\n", size)}
		for i := range size {
			files[testchart.Numbered("templates/a#.yaml", i)] = testchart.Numbered(deployment, i)
		}
		chart := testchart.Load(b, files)
		for b.Loop() {
			run(b, chart, explore.Options{Budget: 100})
		}
	})
}
