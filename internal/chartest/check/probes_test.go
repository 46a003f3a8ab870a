package check

import (
	"slices"
	"testing"

	"github.com/chartest/chartest/internal/data"
)

func TestAProbesNumberIsAFaultOnlyOnceTheProgramHasMoved(t *testing.T) {
	const pod = `
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: web
    image: web:1
    ports: [{name: http, containerPort: 8081}]
    livenessProbe: {tcpSocket: {port: 3000}}
`
	const told = "    args: [--listen=:8081]\n"
	const config = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {a.conf: listen 8081"
	for _, c := range []struct {
		name, rest, byDefault string
		isFault               bool
	}{
		{"told by an argument", told, "3000", true},
		{"told by a file", config + "}}", "3000", true},
		{"found by another probe", "    readinessProbe: {httpGet: {port: http}}", "3000", true},
		{"only the declaration has moved", "", "3000", false},
		{"the number never was the value's", told, "8081", false},
		{"an argument still has the number", "    args: [--listen=:8081, --health=:3000]", "3000", false},
		{"a file still has the number", config + " and 3000}}", "3000", false},
		{"a sidecar has the port", told + "  - {name: side, image: side, ports: [{containerPort: 3000}]}", "3000", false},
	} {
		defaults := map[string][]data.Path{c.byDefault: {data.PathOf("listen")}}
		opts := Options{Values: map[string]any{"listen": 8081.0}, DefaultsOf: func(digits string) []data.Path { return defaults[digits] }}
		if got := checksOf(checkText(pod+c.rest, opts).Findings); slices.Contains(got, ProbePort) != c.isFault {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
