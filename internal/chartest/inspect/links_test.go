package inspect

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

func reportOn(t *testing.T, files map[string]string, values map[string]any) []finding.Finding {
	t.Helper()
	inspector, err := New(testchart.Load(t, files), render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer inspector.Renderer.Close()
	_, findings, err := inspector.Report(t.Context(), Request{Request: render.Request{Values: valueset.Of(values)}})
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestAccountThatIsSwitchedOffExistsElsewhere(t *testing.T) {
	const template = `{{ if .Values.account }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ .Release.Name }}-web}
{{ end }}
---
{{ if .Values.disk }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-web}
{{ end }}
---
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  serviceAccountName: {{ .Release.Name }}-USED
  containers: [{name: app, image: app, envFrom: [{configMapRef: {name: {{ .Release.Name }}-web}}]}]
`
	for _, test := range []struct {
		used   string
		values map[string]any
		want   []string
	}{
		{"web", map[string]any{"account": false}, nil},
		{"typo", map[string]any{"account": false}, []string{"ServiceAccount"}},
		{"web", map[string]any{"account": false, "disk": false}, []string{"ConfigMap"}},
	} {
		found := reportOn(t, map[string]string{
			"values.yaml": "{account: true, disk: true}", "templates/a.yaml": strings.Replace(template, "USED", test.used, 1),
		}, test.values)
		names := func(f finding.Finding, kind string) bool { return strings.Contains(f.Message, "names a "+kind) }
		if !slices.EqualFunc(found, test.want, names) {
			t.Errorf("%s with %v: got %v, want %v missing", test.used, test.values, found, test.want)
		}
	}
}

func TestWrongValueNamesItsHelper(t *testing.T) {
	const helpers = `{{ define "outer" }}{{ include "inner" . }}{{ end }}
{{ define "inner" -}}
{{ .Values.from }}/
{{- include "name" . }}
{{- end }}
{{ define "name" }}app{{ end }}
{{ define "nothing" }}{{ if .Values.from }}app{{ end }}{{ end }}`
	for image, want := range map[string][]string{
		`{{ include "inner" . }}`:         {"templates/_h.tpl:3"},
		`{{ include "outer" . | quote }}`: {"templates/_h.tpl:3"},
		`{{ include "nothing" . }}`:       {"templates/_h.tpl:7"},
		`"{{ .Values.from }}/app"`:        nil,
	} {
		found := reportOn(t, map[string]string{
			"values.yaml": `from: ""`, "templates/_h.tpl": helpers,
			"templates/a.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: " + image,
		}, nil)
		isAt := func(place finding.Place, position string) bool { return place.Position() == position }
		if len(found) != 1 || !slices.EqualFunc(found[0].Related, want, isAt) {
			t.Errorf("%s: got %#v, want it related to %v", image, found, want)
		}
	}
}
