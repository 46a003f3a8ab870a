package lint_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/lint"
)

// run lints a chart given as a txtar archive, whose comment is templates/t.yaml.
// A file called "fields" holds those of the type Values, from line 4 of values.go.
func run(t *testing.T, archive string) lint.Result {
	t.Helper()
	parsed := txtar.Parse([]byte(archive))
	files := []txtar.File{{Name: "templates/t.yaml", Data: parsed.Comment}}
	if !strings.Contains(archive, "-- Chart.yaml --") {
		files = append(files, txtar.File{Name: "Chart.yaml", Data: []byte("{apiVersion: v2, name: app, version: 1.0.0}")})
	}
	for _, file := range parsed.Files {
		if file.Name == "fields" {
			source := "package values\nimport corev1 \"k8s.io/api/core/v1\"\ntype Values struct {\n" + strings.ReplaceAll(string(file.Data), "'", "`") + "}"
			file = txtar.File{Name: "values.go", Data: []byte(source)}
		}
		files = append(files, file)
	}
	dir := t.TempDir()
	fsys, err := txtar.FS(&txtar.Archive{Files: files})
	must(t, err)
	must(t, os.CopyFS(dir, fsys))
	loaded, err := chart.Load(dir)
	must(t, err)

	var types *lint.Types
	if root, err := (chartschema.Source{}).Load(loaded); !errors.Is(err, chartschema.ErrNoSource) {
		must(t, err)
		schema, err := chartschema.Generate(loaded, root)
		must(t, err)
		types = &lint.Types{Root: root, Schema: schema}
	}
	result, err := lint.Run(loaded, types)
	must(t, err)
	return result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	values = "\n-- values.yaml --\n"
	fields = "\n-- fields --\n"
	pod    = "apiVersion: v1\nkind: Pod\nspec:\n  "
)

func TestFindings(t *testing.T) {
	// want is the start of the one finding, and says is part of its message.
	tests := []struct{ name, chart, want, says string }{
		{"unused key", "{{ .Values.a.b }}" + values + "a:\n  b: 1\n  c: {d: 1}", "warning unused-value values.yaml:3 a.c", ""},
		{"unused key of an item", "{{ range .Values.a }}{{ .b }}{{ end }}" + values + "a:\n- {b: 1}\n- {c: 1}\n- {c: 2}", "warning unused-value values.yaml:3 a[].c", ""},
		{"key that YAML takes for true", "{{ .Values.a.x }}" + values + "a:\n  on: push\n  x: 1", "warning unused-value values.yaml:2 a.true", ""},
		{"read only in dead code", `{{ define "x" }}{{ .Values.a }}{{ end }}` + values + "a: 1", "warning unused-value values.yaml:1 a", ""},
		{"beside a path that a helper walks", `{{ $v := .Values }}{{ range split "." "a.b" }}{{ $v = index $v . }}{{ end }}{{ $v }}` + values + "a: {b: 1, c: 1}", "warning unused-value values.yaml:1 a.c", ""},
		{"beside one of several paths", `{{ $v := .Values }}{{ range splitList "." (ternary "a.b" "d.e" .Values.f) }}{{ $v = index $v . }}{{ end }}{{ $v }}` + values + "{a: {b: 1, c: 1}, d: {e: 1}, f: true}", "warning unused-value values.yaml:1 a.c", ""},
		{"beside a key that a helper picks", `{{ define "h" }}{{ $k := "" }}{{ range . }}{{ $k = . }}{{ end }}{{ $k }}{{ end }}{{ index .Values (include "h" (list "a")) }}` + values + "{a: 1, b: 1}", "warning unused-value values.yaml:1 b", ""},
		{"beside a key in another case", `{{ index .Values ("my_app" | camelcase | untitle) }}` + values + "{myApp: 1, b: 1}", "warning unused-value values.yaml:1 b", ""},
		{"beside a helper that a default runs again", `{{ define "h" }}{{ tpl .v .top }}{{ end }}{{ include "h" (dict "v" .Values.a "top" $) }}` + values + `{a: '{{ include "h" (dict "v" .Values.b "top" $) }}', b: x, c: 1}`, "warning unused-value values.yaml:1 c", ""},
		{"beside a helper that recurs", `{{ define "h" }}{{ .top.Values.b }}{{ range .v }}{{ include "h" (dict "v" . "top" $.top) }}{{ end }}{{ end }}{{ include "h" (dict "v" .Values.a "top" $) }}` + values + "{a: {x: {z: {}}}, b: 1, c: 1}", "warning unused-value values.yaml:1 c", ""},
		{"left by a subchart", "{{ .Values.db.enabled }}" + values + "db: {enabled: true, a: 1, b: 1, c: 1, d: 1, e: 1}", "warning unused-value values.yaml:1 db", "a, b, c, d, e"},
		{"unused field", "{{ .Values.a }}" + fields + "A int 'json:\"a\"'\nB int 'json:\"b\"'", "warning unused-value values.go:5 b", ""},
		{"misspelt key", "{{ .Values.image.tag }}\n{{ .Values.image.tags }}" + values + "image: {tag: a}", "warning undeclared-value templates/t.yaml:2 image.tags", `did you mean "tag"?`},
		{"misspelt beside the right name", "{{ .Values.image.name }}:{{ .Values.imgae.tag | default 1 }}" + values + "image: {name: a}", "warning undeclared-value templates/t.yaml:1 imgae", `did you mean "image"?`},
		{"short for a key that is read too", pod + "hostname: {{ .Values.a.name }}\n  subdomain: {{ .Values.a.hostName }}" + values + "a:\n  hostName: b\n  # subName: c", "warning undeclared-value templates/t.yaml:4 a.name", `nothing into Pod spec.hostname; did you mean "hostName"?`},
		{"from the wrong block", "{{ .Values.a.x }}{{ .Values.a.w }}{{ .Values.a.z }}{{ .Values.b.x }}{{ .Values.b.name }}" + values + "{a: {x: 1, w: 1, z: 1, name: c}, b: {x: 1}}\n-- templates/u.yaml --\n{{ .Values.a.name }}", "warning undeclared-value templates/t.yaml:1 b.name", `did you mean "a.name"?`},
		{"miswired", "{{ if .Values.a }}x{{ end }}" + values + "a: []", "warning dead-value templates/t.yaml:1 a", "only test"},
		{"key that the types refuse", "{{ .Values.port }}\n{{ .Values.prt }}" + fields + "Port int 'json:\"port\"'", "error undeclared-value templates/t.yaml:2 prt", `did you mean "port"?`},
		{"key of an item", "{{ range .Values.a }}{{ .name }}{{ .z }}{{ end }}" + fields + "A []struct{ Name string 'json:\"name\"' } 'json:\"a\"'", "error undeclared-value templates/t.yaml:1 a[].z", ""},
		{"string for an integer", pod + "priority: {{ .Values.a }}" + fields + "A string 'json:\"a\"'", "error type-mismatch values.go:4 a", "templates/t.yaml:4 writes it to Pod spec.priority, which takes an integer"},
		{"integer for a string", pod + "hostname: {{ .Values.a }}" + fields + "A int 'json:\"a\"'", "error type-mismatch values.go:4 a", ""},
		{"items", pod + "imagePullSecrets: {{ toJson .Values.a }}" + fields + "A []string 'json:\"a\"'", "error type-mismatch values.go:4 a[]", "takes a map"},
		{"entries", pod + "nodeSelector: {{ toJson .Values.a }}" + fields + "A map[string]bool 'json:\"a\"'", "error type-mismatch values.go:4 a[]", ""},
		{"another Kubernetes type", pod + "securityContext: {{ toJson .Values.a }}" + fields + "A corev1.SecurityContext 'json:\"a\"'", "error type-mismatch values.go:4 a.allowPrivilegeEscalation", "no such field"},
		{"enum", pod + "dnsPolicy: {{ .Values.a }}" + fields + "A string 'json:\"a\" jsonschema:\"enum=None,enum=Auto\"'", "error type-mismatch values.go:4 a", `allows "Auto"`},
		{"default", pod + "tolerations: {{ toJson .Values.a }}" + values + "a: {}", "warning type-mismatch values.yaml:1 a", "takes a list"},
		{"default in a tidied helper", `{{ define "h" }}tolerations: {{ toJson .Values.a }}{{ end }}` + pod + `{{- include "h" . | fromYaml | toYaml | nindent 2 }}` + values + "a: {}", "warning type-mismatch values.yaml:1 a", "takes a list"},
		{"default in a shared helper", pod + `tolerations: {{ include "h" .Values.a }}` + values + "a: {}\n-- templates/_h.tpl --\n" + `{{ define "h" }}{{ toJson . }}{{ end }}`, "warning type-mismatch values.yaml:1 a", "templates/t.yaml, through templates/_h.tpl:1, writes"},
		{"hidden schema", "\n-- values.schema.json --\n{}\n-- .helmignore --\n*.md\n*.json", "error ignored-schema .helmignore:2 ", `"*.json"`},
		{"syntax", "\n{{ if }}" + values + "a: 1", "error template-error templates/t.yaml:2 ", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			found := run(t, test.chart).Findings
			if len(found) != 1 {
				t.Fatalf("got %v, want one finding", found)
			}
			f := found[0]
			if got := fmt.Sprint(f.Severity, " ", f.Check, " ", f.Position(), " ", f.Path); got != test.want || !strings.Contains(f.Message, test.says) {
				t.Errorf("got %s: %s\nwant %s: …%s", got, f.Message, test.want, test.says)
			}
		})
	}
}

func TestReadPointsToTheUnusedKey(t *testing.T) {
	for want, chart := range map[string]string{
		"a.port":       "{{ .Values.a.x }}{{ .Values.port }}" + values + "a: {x: 1, port: 80}",
		"replicaCount": "{{ .Values.replicas }}" + values + "replicaCount: 1",
		"b.name":       "{{ .Values.a.x }}{{ .Values.b.x }}{{ .Values.b.z }}{{ .Values.b.w }}{{ .Values.a.name }}" + values + "{a: {x: 1}, b: {x: 1, z: 1, w: 1, name: n}}",
		"a[].pathType": "{{ range .Values.a }}{{ .pathTyp }}{{ end }}" + values + "a: [{pathType: Exact}]",
	} {
		found := run(t, chart).Findings
		says := fmt.Sprintf("did you mean %q, which no template reads?", want)
		if len(found) != 1 || !strings.HasSuffix(found[0].Message, says) || found[0].Related[0].File != "values.yaml" {
			t.Errorf("got %v, want one finding, in which the read points to the unused %s", found, want)
		}
	}
}

func TestEachTemplateMeansItsOwnBlock(t *testing.T) {
	found := run(t, "{{ .Values.a.x }}{{ .Values.size }}"+values+"a: {x: 1, size: 1}\nb: {x: 1, size: 1}"+
		"\n-- templates/u.yaml --\n{{ .Values.b.x }}{{ .Values.size }}").Findings
	if len(found) != 2 || !strings.Contains(found[0].Message, `"a.size"`) || !strings.Contains(found[1].Message, `"b.size"`) {
		t.Errorf("got %v, want t.yaml to point to a.size and u.yaml to b.size", found)
	}
}

func TestCorrectCharts(t *testing.T) {
	for name, chart := range map[string]string{
		"passed on whole":             "{{ toYaml .Values.a }}{{ .Values.a.z }}" + values + "a: {b: {c: 1}}",
		"computed key":                "{{ index .Values.a .Release.Name }}" + values + "a: {b: 1}",
		"handed to tpl":               "{{ tpl .Values.text .Values.data }}" + values + "{text: '', data: {b: 1}}",
		"read by a default":           "{{ tpl .Values.a . }}" + values + "{a: '{{ .Values.b }}', b: 1}",
		"anchors":                     "{{ .Values.b.x }}{{ .Values.c.z }}" + values + "a: &a {x: 1, z: 2}\nb: *a\nc: {<<: *a}",
		"for other charts":            "{{ .Values.global.z }}{{ .Values.nameOverride }}" + values + "{global: {a: 1}, enabled: true, exports: {a: 1}}",
		"marked":                      values + "# schemagen:ignore\na: 1",
		"commented-out key":           "{{ .Values.a.b }}{{ .Values.a.c }}" + values + "a:\n  b: 1\n  # c: 2",
		"in the schema":               "{{ .Values.a }}\n-- values.schema.json --\n{\"properties\": {\"a\": {}}}",
		"the user's to fill":          "{{ .Values.a.b }}{{ range .Values.c }}{{ .d }}{{ end }}" + values + "{a: {}, c: []}",
		"removed key":                 `{{ if .Values.old }}{{ fail "old is gone" }}{{ end }}`,
		"renamed key":                 "{{ .Values.certPath | default .Values.cert_path }}" + values + "certPath: a",
		"renamed key, with or":        "{{ or .Values.cert_path .Values.certPath }}" + values + "certPath: a",
		"renamed key, with coalesce":  "{{ coalesce .Values.cert_path .Values.certPath }}" + values + "certPath: a",
		"moved key, with coalesce":    "{{ coalesce .Values.port .Values.ports.http }}" + values + "ports: {http: 80}",
		"a name or a map":             pod + `hostname: {{ if typeIs "string" .Values.a }}{{ .Values.a }}{{ else }}{{ .Values.a.b }}{{ end }}` + values + "a: {}",
		"a key written in two ways":   pod + "containers:\n  - name: a\n{{- if .Values.a }}\n    args: {{- toYaml .Values.a | nindent 6 }}\n{{- else }}\n    args: [b]\n{{- end }}" + values + "a: []",
		"key computed in a recursion": `{{ define "h" }}{{ index .top.Values .k }}{{ if eq .k "a" }}{{ include "h" (dict "k" "b" "top" .top) }}{{ end }}{{ end }}{{ include "h" (dict "k" "a" "top" $) }}` + values + "{a: 1, b: 1}",
		"set by the template":         `{{ $_ := set .Values "a" 1 }}{{ .Values.a }}`,
		"helper for several":          `{{ define "h" }}{{ .x }}{{ .z }}{{ end }}{{ include "h" .Values.a }}{{ include "h" .Values.b }}` + values + "{a: {x: 1, z: 1}, b: {x: 1}}",
		"library":                     "\n-- Chart.yaml --\n{apiVersion: v2, name: app, version: 1.0.0, type: library}" + values + "a: 1",
		"subchart":                    values + "db: {a: 1}\n-- charts/db/Chart.yaml --\n{apiVersion: v2, name: db, version: 1.0.0}\n-- charts/db/templates/t.yaml --\n{{ .Values.z }}",
		"quoted integer":              pod + "hostname: {{ .Values.a | quote }}" + fields + "A int 'json:\"a\"'",
		"converted string":            pod + "priority: {{ int .Values.a }}" + fields + "A string 'json:\"a\"'",
		"same Kubernetes type":        pod + "containers: {{ toJson .Values.a }}" + fields + "A []corev1.Container 'json:\"a\" jsonschema:\"or=string,tpl\"'",
		"omitted key":                 pod + `securityContext: {{ omit .Values.a "on" | toJson }}` + fields + "A struct{ corev1.PodSecurityContext; On bool 'json:\"on\"' } 'json:\"a\"'",
		"a map or a name":             pod + `hostname: {{ if kindIs "map" .Values.a }}{{ .Values.a.b }}{{ else }}{{ .Values.a }}{{ end }}` + fields + "A struct{ B string 'json:\"b\"' } 'json:\"a\"'",
		"a default of two shapes":     pod + `hostname: {{ if kindIs "slice" .Values.a }}{{ first .Values.a }}{{ else }}{{ .Values.a }}{{ end }}` + values + "a: [b]",
		"open type":                   pod + "priority: {{ .Values.a.b }}" + fields + "A map[string]any 'json:\"a\"'",
		"field used in one use":       "{{ .Values.a.x }}{{ .Values.b.z }}" + fields + "A T 'json:\"a\"'\nB T 'json:\"b\"'\n}\ntype T struct {\nX int 'json:\"x\"'\nZ int 'json:\"z\"'",
	} {
		t.Run(name, func(t *testing.T) {
			if found := run(t, chart).Findings; len(found) > 0 {
				t.Errorf("got %v, want nothing", found)
			}
		})
	}
}

func TestSaysWhenItIsBlind(t *testing.T) {
	if got, want := run(t, "\n{{ toYaml .Values }}"+values+"a: 1").Blind, "templates/t.yaml:2 may read any value"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
