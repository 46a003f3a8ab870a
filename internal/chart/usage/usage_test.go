package usage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// analyze takes a chart as a txtar archive, whose comment is templates/t.yaml.
func analyze(t testing.TB, archive string) *usage.Analysis {
	t.Helper()
	parsed := txtar.Parse([]byte(archive))
	files := map[string]string{"templates/t.yaml": string(parsed.Comment)}
	for _, file := range parsed.Files {
		files[file.Name] = string(file.Data)
	}
	return usage.Analyze(testchart.Load(t, files))
}

func describe(a *usage.Analysis, line func(*usage.Value, usage.Use) string) []string {
	var lines []string
	for v := range a.Values.All() {
		for _, use := range v.Uses {
			if text := line(v, use); text != "" && !slices.Contains(lines, text) {
				lines = append(lines, text)
			}
		}
	}
	return lines
}

func TestFollowsValues(t *testing.T) {
	tests := []struct{ name, chart, want string }{
		{"with", `{{ with .Values.a }}{{ .b }}{{ end }}`, "a.b if a"},
		{"range", `{{ range $k, $v := .Values.a }}{{ $k }}{{ $v.b }}{{ $.Values.c }}{{ end }}`, "a[].b if a; a{} if a; c if a"},
		{"else if", `{{ if .Values.a }}{{ else if eq .Values.b "x" }}{{ .Values.c }}{{ end }}`, `c if not a and b = "x"`},
		{"assignment", `{{ $x := .Values.a }}{{ if .Values.on }}{{ $x = .Values.b }}{{ end }}{{ $x }}`, "a if not on; b if on"},
		{"default", `{{ .Values.a | default .Values.b }}`, "a if a; b if not a"},
		{"dict argument", `{{ define "h" }}{{ .v.x }}{{ .ctx.Values.y }}{{ end }}{{ include "h" (dict "v" .Values.a "ctx" $) }}`, "a.x; y"},
		{"list argument", `{{ define "h" }}{{ (index . 1).x }}{{ end }}{{ template "h" list $ .Values.a }}`, "a.x"},
		{"index, get and dig", `{{ index .Values "a-b" "c" }}{{ get .Values.d "e" }}{{ dig "f" "g" dict .Values.h }}`, "a-b.c; d.e; h.f.g"},
		{"computed key", `{{ range list "a" "b" }}{{ index $.Values (printf "%sPort" .) }}{{ end }}`, "aPort; bPort"},
		{"merge", `{{ (merge dict .Values.a .Values.b).x }}`, "a.x if a.x; b.x if not a.x"},
		{"append", `{{ $l := list }}{{ if .Values.on }}{{ $l = append $l .Values.a }}{{ end }}{{ toYaml $l }}`, "a if on"},
		{"helper as a test", `{{ define "h" }}{{ if .Values.on }}true{{ end }}{{ end }}{{ if eq (include "h" .) "true" }}{{ .Values.a }}{{ end }}`, "a if on"},
		{"helper returning data", `{{ define "h" }}{{ toYaml .Values.a }}{{ end }}{{ (include "h" . | fromYaml).b }}`, "a.b"},
		{"has", `{{ if has .Values.t (list "A" "B") }}{{ .Values.a }}{{ end }}`, `a if t = "A" or t = "B"`},
		{"kind", `{{ if kindIs "string" .Values.a }}{{ .Values.a }}{{ end }}`, "a if a is a string"},
		{"release", `{{ if and .Release.IsInstall (.Capabilities.APIVersions.Has "x/v1") }}{{ .Values.a }}{{ end }}`, "a if not upgrading and the cluster has x/v1"},
		{"dead code", `{{ if false }}{{ .Values.a }}{{ end }}{{ .Values.b }}`, "b"},
		{"tpl of a default", "{{ tpl .Values.a . }}\n-- values.yaml --\na: '{{ .Values.b }}'", "a; b"},
		{"tpl of a file", "{{ tpl (.Files.Get \"f.conf\") . }}\n-- f.conf --\n{{ .Values.a }}", "a"},
		{"subchart", `
-- Chart.yaml --
{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: db, version: 1.0.0, alias: store, condition: store.enabled}]}
-- values.yaml --
store: {enabled: false}
-- charts/db/Chart.yaml --
{apiVersion: v2, name: db, version: 1.0.0}
-- charts/db/templates/t.yaml --
{{ .Values.a }}{{ .Values.global.b }}`, "global.b if store.enabled; store.a if store.enabled"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := describe(analyze(t, test.chart), func(v *usage.Value, use usage.Use) string {
				if use.How != usage.Printed {
					return ""
				}
				return strings.TrimSuffix(fmt.Sprintf("%s if %s", v, use.Guard), " if always")
			})
			if got := strings.Join(got, "; "); got != test.want {
				t.Errorf("printed values:\n got %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestLandings(t *testing.T) {
	a := analyze(t, `apiVersion: apps/v1
kind: {{ if .Values.stateful }}StatefulSet{{ else }}Deployment{{ end }}
metadata:
  labels:
    app: web
    {{- toYaml .Values.labels | nindent 4 }}
    {{- range $k, $v := .Values.more }}
    {{ $k }}: {{ $v | quote }}
    {{- end }}
spec:
  strategy: {{- toYaml .Values.strategy | nindent 4 }}
  template:
    spec:
      {{- include "pod" . | nindent 6 }}
---
apiVersion: v1
kind: ConfigMap
data:
  app.yaml: |
    level: {{ .Values.level }}
  secret: {{ .Values.secret | b64enc }} # {{ .Values.remark }}
-- templates/_pod.tpl --
{{- define "pod" -}}
containers:
- image: "{{ .Values.repository }}:1"
  ports:
    - containerPort: {{ .Values.port }}
  securityContext:
    {{- omit .Values.security "enabled" | toYaml | nindent 4 }}
{{ toYaml .Values.sidecars }}
{{ toYaml .Values.podSpec }}
volumes: {{ toJson (list (dict "name" .Values.volume)) }}
{{- end }}
-- values.yaml --
podSpec: {}
`)
	got := describe(a, func(v *usage.Value, use usage.Use) string {
		l := use.Landing
		if l == nil {
			return ""
		}
		return fmt.Sprint(v, ": ", l.Kind, " ", l.Path.String(), " ", l.Form, " ", l.Type, " partial=", l.Partial, " verbatim=", l.Verbatim())
	})
	want := []string{
		"labels: StatefulSet metadata.labels structure map[string]string partial=true verbatim=true",
		`level: ConfigMap data["app.yaml"] fragment string partial=false verbatim=false`,
		"more[]: StatefulSet metadata.labels.* scalar string partial=false verbatim=true",
		"more{}: StatefulSet metadata.labels.* name string partial=false verbatim=false",
		"podSpec: StatefulSet spec.template.spec structure v1.PodSpec partial=true verbatim=true",
		"port: StatefulSet spec.template.spec.containers[].ports[].containerPort scalar int32 partial=false verbatim=true",
		"repository: StatefulSet spec.template.spec.containers[].image fragment string partial=false verbatim=false",
		"secret: ConfigMap data.secret scalar string partial=false verbatim=false",
		"security: StatefulSet spec.template.spec.containers[].securityContext structure *v1.SecurityContext partial=false verbatim=true",
		"sidecars: StatefulSet spec.template.spec.containers structure []v1.Container partial=true verbatim=true",
		"strategy: Deployment spec.strategy structure v1.DeploymentStrategy partial=false verbatim=true",
		"volume: StatefulSet spec.template.spec.volumes[].name structure string partial=false verbatim=true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("landings (-want +got):\n%s", diff)
	}
	if at := a.Values.Fields["port"].Uses[0].At.String(); at != "templates/_pod.tpl:5" {
		t.Errorf("port is read at %s, want templates/_pod.tpl:5", at)
	}
}

func TestReads(t *testing.T) {
	tests := []struct {
		template string
		want     bool // whether a.b.c may be read
	}{
		{`{{ .Values.a.b.c }}`, true},
		{`{{ .Values.a.b.d }}`, false},
		{`{{ if .Values.a }}{{ end }}`, false},
		{`{{ $a := .Values.a }}`, false},
		{`{{ toYaml .Values.a }}`, true},
		{`{{ toYaml . }}`, true},
		{`{{ range .Values.a }}{{ .c }}{{ end }}`, true},
		{`{{ range .Values.a }}{{ .d }}{{ end }}`, false},
		{`{{ index .Values.a .Release.Name }}`, true},
		{`{{ toToml .Values.a }}`, true},
		{`{{ include .Release.Name . }}`, true},
		{`{{ define "r" }}{{ include "r" .x }}{{ end }}{{ include "r" .Values.a }}`, false},
		{`{{ define "r" }}{{ include "r" . }}{{ end }}{{ include "r" .Values.a }}`, true},
		{`{{ broken`, true},
	}
	for _, test := range tests {
		if got := analyze(t, test.template).Values.Reads("a", "b", "c"); got != test.want {
			t.Errorf("%s: Reads(a.b.c) = %v, want %v", test.template, got, test.want)
		}
	}
}

func TestShape(t *testing.T) {
	for template, want := range map[string]data.Shape{
		"{{ range $k, $v := .Values.a }}\n{{ $k }}: 1{{ end }}":         data.Object,
		"{{ range $i, $v := .Values.a }}\nname: port-{{ $i }}{{ end }}": data.Array,
		`{{ join "," .Values.a }}`:                                      data.Array,
		`{{ .Values.a | trunc 63 }}`:                                    data.String,
		`{{ .Values.a | default 3 }}`:                                   data.Number,
		`{{ ternary 1 2 .Values.a }}`:                                   data.Boolean,
		`{{ .Values.a }}`:                                               data.Unknown,
	} {
		if got := analyze(t, template).Values.Fields["a"].Implied(); got != want {
			t.Errorf("%s: shape %s, want %s", template, got, want)
		}
	}
}

func TestBranches(t *testing.T) {
	a := analyze(t, "{{ with .Values.a }}\n{{ range .b }}{{ else }}{{ fail \"no\" }}{{ end }}{{ end }}")
	var got []string
	for _, b := range a.Branches {
		got = append(got, fmt.Sprint(b.At, "+", b.At.Offset, " ", b.Else, " ", b.Guards))
	}
	got = append(got, a.Refusals[0].Guard.String())
	want := []string{
		"templates/t.yaml:1+8 false [a]",
		"templates/t.yaml:2+30 false [a and a.b]",
		"templates/t.yaml:2+30 true [a and not a.b]",
		"templates/t.yaml:1+8 true [not a]",
		"a and not a.b",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("branches (-want +got):\n%s", diff)
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add(`{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $_ := merge $d $d }}{{ toYaml $d }}{{ range $d }}{{ .x.y }}{{ end }}`)
	f.Add("a:\n- {{ .Values.a }}: {{ toYaml .Values.b | indent 2 }}\n  c: |\n    {{ printf \"%s-%d\" .Values.c 1 }}")
	f.Add(`{{ if and (eq (len .Values.a) 0) (hasKey .Values "b") }}{{ tpl "{{ tpl .x . }}" . | quote }}{{ end }}`)
	f.Fuzz(func(t *testing.T, template string) {
		if strings.Contains(template, "-- ") {
			t.Skip("would be read as several files")
		}
		for v := range analyze(t, template).Values.All() {
			for _, use := range v.Uses {
				if use.Guard.String() == "" {
					t.Errorf("%s has a guard without words", v)
				}
			}
		}
	})
}

func TestParenthesesGuardARead(t *testing.T) {
	for _, use := range analyze(t, `{{ if (.Values.a).b }}{{ end }}`).Values.Fields["a"].Fields["b"].Uses {
		if use.How == usage.Read && use.Guard.String() != "a" {
			t.Errorf("a.b is read if %s, want only if a", use.Guard)
		}
	}
}
