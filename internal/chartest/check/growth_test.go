package check

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
)

func BenchmarkGrowth(b *testing.B) {
	const port = "ports: [{containerPort: 80}]"
	service := func(meta, app, port string) string {
		return object("Service", meta, "spec: {selector: {app: "+app+"}, ports: [{name: http, port: "+port+"}]}")
	}
	copies := func(text string) func(int) string {
		return func(size int) string { return testchart.Repeat(text, size) }
	}
	for _, shape := range []struct {
		name string
		text func(size int) string
	}{
		{"namesakes", copies(object("ConfigMap", "a, namespace: n#", "") + service("a, namespace: n#", "a", "80") +
			workload("Deployment", "a, namespace: n#", "app: a", "", port+", envFrom: [{configMapRef: {name: a}}]"))},
		{"missing-objects", copies(workload("Deployment", "a#", "app: a#", "", "envFrom: [{secretRef: {name: a#-x}}]"))},
		{"wrong-ports", copies(workload("Deployment", "a#", "app: a#", "", port) + service("a#", "a#", "81"))},
		{"monitors", copies(service("a#, labels: {app: a#}", "a#", "80") + service("b#, labels: {app: a#}", "a#", "80") +
			object("ServiceMonitor", "a#", "spec: {selector: {matchLabels: {app: a#}}, endpoints: [{port: http}]}"))},
		{"custom-resources", copies(object("Database", "a#", ""))},
		{"leftovers", copies(object("ConfigMap", "a#", "data: {a: 1, b: '%!s(int=1)'}"))},
		{"variables", func(size int) string {
			env := testchart.Repeat("{name: A#, value: a}, {name: B#, value: '$(A#).default.svc'}, ", size)
			return workload("Deployment", "a", "app: a", "", "env: ["+env+"]")
		}},
		{"volumes", func(size int) string {
			volumes := testchart.Repeat("{name: a#, secret: {secretName: a#}}, ", size)
			return workload("Deployment", "a", "app: a", "volumes: ["+volumes+"]", "")
		}},
	} {
		testchart.Grow(b, shape.name, 200, func(b *testing.B, size int) {
			text := shape.text(size)
			for b.Loop() {
				tiesIn(text, Options{Install: &Install{}})
			}
		})
	}
}
