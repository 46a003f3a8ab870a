package data

import "testing"

func TestHasPlaceholder(t *testing.T) {
	for _, action := range []string{
		`{{ .Values.heap.xms }}`, `{{.Values.a}}`, `{{- $.Values.a | quote -}}`, `{{ default "a" .Values.Heap }}`,
		`{{ (.Values).a }}`, `{{ index .Values "a-b" }}`, `{{ printf "{%s}" .Values.a }}`, "{{\n.Values.a\n}}",
		`{{ .Release.Name }}`, `{{ .Release.Namespace }}`, `{{ .Chart.AppVersion }}`, `{{ .Files.Get "a" }}`,
		`{{ .Capabilities.KubeVersion }}`, `{{ .Template.Name }}`, `{{ .Subcharts.db.Values.a }}`,
	} {
		if !HasPlaceholder(action) || !HasPlaceholder("{{ other }}-$"+action+"{{ other }}") {
			t.Errorf("%s: got no placeholder, want one", action)
		}
	}
	for _, text := range []string{
		`.Values.a`, `{{ $labels.pod }} .Values.a {{ $value }}`, `{{ .Value }}`, `{{ $values.B }}`, `{{ .values.a }}`,
		`{{ .Values.B }}`, `{{ .Values.A0.Value }}`, `{{ index .Values "A" }}`, `{{ range $k, $v := .Values }}`,
		`{{ .CommonLabels.Values | join " " }}`, `{{ .Data.Values.key }}`, `{{ .Release }}`, `${{ github.sha }}`,
		`{{ with secret "db" }}{{ .Data.password }}{{ end }}`, `{{workflow.name}}`,
	} {
		if HasPlaceholder(text) {
			t.Errorf("%s: got a placeholder, want none", text)
		}
	}
}
