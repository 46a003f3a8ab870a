package explore_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore"
	"github.com/chartest/chartest/internal/finding"
)

// An edit replaces text in a file of a chart, or adds the file if old is empty.
type edit struct{ file, old, new string }

func exploreEdited(t *testing.T, edits ...edit) []finding.Finding {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/sound-release.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := archive.Files
	for _, e := range edits {
		if e.old == "" {
			files = append(files, txtar.File{Name: e.file, Data: []byte(e.new)})
			continue
		}
		at := slices.IndexFunc(files, func(f txtar.File) bool { return strings.HasSuffix(f.Name, e.file) })
		if at < 0 || !strings.Contains(string(files[at].Data), e.old) {
			t.Fatalf("%s lacks %s", e.file, e.old)
		}
		files[at].Data = []byte(strings.Replace(string(files[at].Data), e.old, e.new, 1))
	}
	// The last two see some of the same faults in single renders, and a fault must be reported by only one.
	own := []string{check.StaleReference, check.StalePort, check.LeftBehind, check.UpgradeRefused,
		check.RegeneratedSecret, check.MissedRestart, check.ReleaseCollision, check.SharedSelector,
		check.WrongNamespace, "service-port"}
	return slices.DeleteFunc(run(t, load(t, files...), explore.Options{Budget: 1000}).Findings,
		func(f finding.Finding) bool { return !slices.Contains(own, f.Check) })
}

func job(metadata string) edit {
	return edit{file: "templates/job.yaml", new: `apiVersion: batch/v1
kind: Job
metadata: {namespace: {{ include "namespace" . }}, name: {{ include "name" . }}` + metadata + `}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: job, image: "job:{{ .Chart.AppVersion }}"}]}`}
}

func policy(port string) edit {
	return edit{file: "templates/policy.yaml", new: `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {namespace: {{ include "namespace" . }}, name: {{ include "name" . }}}
spec:
  podSelector: {matchLabels: {app: web, release: {{ .Release.Name }}}}
  ingress:
    - ports: [{port: {{ ` + port + ` }}}]`}
}

// webhook gives a chart a generated certificate, in a Secret with some annotations, and a webhook that trusts it.
func webhook(annotations string) edit {
	return edit{file: "templates/webhook.yaml", new: `{{- $key := genPrivateKey "ecdsa" }}
{{- $ca := genCAWithKey "ca" 9 $key }}{{ $cert := genSignedCertWithKey "web" nil nil 9 $ca (genPrivateKey "ecdsa") }}
apiVersion: v1
kind: Secret
metadata: {name: {{ include "name" . }}-tls, namespace: {{ include "namespace" . }}, annotations: {` + annotations + `}}
data: {tls.crt: {{ b64enc $cert.Cert }}, tls.key: {{ b64enc $cert.Key }}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: {{ include "name" . }}-{{ .Release.Namespace }}}
webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1],
     clientConfig: {url: "https://example.com", caBundle: {{ b64enc $ca.Cert }}}}`}
}

func TestExperiments(t *testing.T) {
	const (
		name      = `{{ include "name" . }}`
		namespace = `{{ include "namespace" . }}`
		checksum  = `checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}`
		password  = `$old.password | default (randAlphaNum 20 | b64enc)`
		readRole  = name + `-{{ .Release.Namespace }}-read`
		crd       = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.com}}`
	)
	bothChecksums := checksum + "\n        " + strings.ReplaceAll(checksum, "config", "secret")
	guarded := func(condition string) string {
		return "{{- if " + condition + " }}\n        " + checksum + "\n        {{- end }}"
	}
	ownConfig := edit{file: "templates/own.yaml", new: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name +
		"-own\n  namespace: " + namespace + "\ndata:\n  queue: {{ .Values.queue | quote }}\n"}
	for _, test := range []struct {
		name  string
		edits []edit
		want  string
	}{
		{"a sound chart", nil, ""},

		{"an address in an argument", []edit{{"worker.yaml", "//" + name, "//{{ .Release.Name }}-shop"}},
			"warning stale-reference templates/worker.yaml:20 fullnameOverride worker"},
		{"a name alone in a variable", []edit{{"worker.yaml", "value: " + name, "value: {{ .Release.Name }}-shop"}},
			"warning stale-reference templates/worker.yaml:22 fullnameOverride worker"},
		{"an address in a Secret", []edit{{"secret.yaml", `/" (include "name" .)`, `/" (print .Release.Name "-shop")`}},
			"warning stale-reference templates/secret.yaml:9 fullnameOverride"},
		{"a name that only the release's name moves", []edit{{"worker.yaml", "//" + name,
			`//{{ .Values.fullnameOverride | default (print .Release.Name "-shop") }}`}},
			"warning stale-reference templates/worker.yaml:20 worker (settings)"},
		{"a host of the same name outside the cluster",
			[]edit{{"config.yaml", "data:", "data:\n  site: http://{{ .Release.Name }}-shop-web.example.com"}}, ""},
		{"an address that the user gives", []edit{
			{"values.yaml", "colour:", "web: http://{{ .Release.Name }}-shop-web\ncolour:"},
			{"config.yaml", "\ndata:", "\ndata:\n  web: {{ tpl .Values.web . }}"}}, ""},
		{"a variable that moves down its list", []edit{{"worker.yaml", "env:", `env:
            {{- with .Values.fullnameOverride }}
            - {name: ALIAS, value: other}
            {{- end }}`}}, ""},
		{"the namespace in an address", []edit{{"worker.yaml", "-web." + namespace, "-web.{{ .Release.Namespace }}"}},
			"warning stale-reference templates/worker.yaml:20 namespaceOverride worker"},
		{"a monitor that moves alone", []edit{{"monitor.yaml", "namespaceSelector:", "# "}},
			"warning wrong-namespace templates/monitor.yaml:8 monitor"},
		{"a Service that stays", []edit{{"service.yaml", namespace, "{{ .Release.Namespace }}"}},
			"warning left-behind templates/service.yaml:5 namespaceOverride"},
		{"a ConfigMap that stays", []edit{{"config.yaml", namespace, "{{ .Release.Namespace }}"}},
			"warning left-behind templates/config.yaml:5 namespaceOverride"},
		{"a ConfigMap that may stay", []edit{{"templates/dashboard.yaml", "",
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "-dashboard}}"}}, ""},

		{"a constant port in a command", []edit{{"web.yaml", "localhost:{{ .Values.listenPort }}", "localhost:8080"}},
			"warning stale-port templates/web.yaml:29 listenPort"},
		{"the Service's port for the pods'", []edit{{"service.yaml", "targetPort: {{ .Values.listenPort }}", ""}},
			"warning service-port templates/service.yaml:10 servicePort"},
		{"the Service's port in a policy", []edit{policy(".Values.servicePort")},
			"warning stale-port templates/policy.yaml:7 servicePort"},
		{"the pods' port in a policy", []edit{policy(".Values.listenPort")}, ""},
		{"both ports in a policy", []edit{policy(".Values.servicePort }}}, {port: {{ .Values.listenPort")}, ""},
		{"the pods' port in an address", []edit{{"secret.yaml", ".Values.servicePort", ".Values.listenPort"}},
			"warning stale-port templates/secret.yaml:9 servicePort"},
		{"a port with a value of its own", []edit{{"values.yaml", "colour:", "target: 8080\ncolour:"},
			{"service.yaml", ".Values.listenPort", ".Values.target"}}, ""},

		{"a version in a selector", []edit{{"web.yaml", "matchLabels: {", "matchLabels: {version: {{ .Chart.Version }}, "}},
			"error upgrade-refused templates/web.yaml:7"},
		{"a Job", []edit{job("")}, "error upgrade-refused templates/job.yaml:5"},
		{"a Job for each revision", []edit{job("-{{ .Release.Revision }}")}, ""},
		{"a Job for each day", []edit{job(`-{{ now | date "20060102" }}`)}, ""},
		{"a hook", []edit{job(`, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}`)}, ""},
		{"a hook that is never deleted",
			[]edit{job(`, annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-delete-policy: hook-failed}`)},
			"error upgrade-refused templates/job.yaml:3"},

		{"a password", []edit{{"secret.yaml", password, "randAlphaNum 20 | b64enc"}},
			"warning regenerated-secret templates/secret.yaml:8"},
		{"a password that is looked up in the wrong Secret", []edit{{"secret.yaml", `(include "name" .)).data`, `"shop").data`}},
			"warning regenerated-secret templates/secret.yaml:8"},
		{"a token that restarts all who share it", []edit{{"secret.yaml", password, "randAlphaNum 20 | b64enc"},
			{"worker.yaml", "if .Values.worker.enabled", "if true"},
			{"worker.yaml", "envFrom:", "envFrom:\n            - secretRef: {name: " + name + "}"},
			{"web.yaml", checksum, bothChecksums}, {"worker.yaml", checksum, bothChecksums}}, ""},
		{"another salt", []edit{{"secret.yaml", password, `htpasswd "a" "b" | b64enc`}}, ""},
		{"a version in a Secret", []edit{{"secret.yaml", password, `b64enc .Chart.Version`}}, ""},
		{"a restart at each upgrade", []edit{{"web.yaml", checksum, checksum + "\n        roll: a{{ randAlpha 5 }}"}}, ""},
		{"a certificate with all that trusts it", []edit{webhook("")}, ""},
		{"a certificate without", []edit{webhook("helm.sh/hook: pre-install")},
			"warning regenerated-secret templates/webhook.yaml:13"},

		{"a checksum behind another value", []edit{{"web.yaml", checksum, guarded(".Values.podAnnotations")}},
			"warning missed-restart templates/web.yaml:12 colour"},
		{"a checksum behind its switch", []edit{{"worker.yaml", checksum, guarded(".Values.rollPods")}}, ""},
		{"a reader without the checksum", []edit{{"worker.yaml", checksum, "a: b"}},
			"warning missed-restart templates/worker.yaml:13 colour worker"},
		{"a checksum of a part", []edit{{"web.yaml", checksum, "sum: {{ sha256sum .Values.colour }}"},
			{"worker.yaml", checksum, "sum: {{ sha256sum .Values.colour }}"}},
			"warning missed-restart templates/web.yaml:12 greeting"},
		{"a checksum of another's ConfigMap", []edit{{"worker.yaml", name + "-config", name + "-own"}, ownConfig},
			"warning missed-restart templates/worker.yaml:13 queue worker"},
		{"a checksum of its own", []edit{{"worker.yaml", name + "-config", name + "-own"}, ownConfig,
			{"worker.yaml", "/config.yaml", "/own.yaml"}}, ""},
		{"no checksum at all", []edit{{"web.yaml", checksum, "a: b"}, {"worker.yaml", checksum, "a: b"}}, ""},

		{"a constant name", []edit{{"roles.yaml", readRole, "reader"}}, "warning release-collision templates/roles.yaml:4"},
		{"a name without the namespace", []edit{{"roles.yaml", readRole, name + "-read"}},
			"warning release-collision templates/roles.yaml:4"},
		{"a name that the user gives", []edit{{"values.yaml", "colour:", "role: reader\ncolour:"},
			{"roles.yaml", readRole, "{{ .Values.role }}"}}, ""},
		{"a chart with a CRD", []edit{{"roles.yaml", readRole, "reader"}, {"crds/a.yaml", "", crd}}, ""},
		{"all names constant", []edit{{"values.yaml", `fullnameOverride: ""`, "fullnameOverride: store"},
			{"service.yaml", "app: web, release: {{ .Release.Name }}", "app: web"}}, ""},
		{"a selector without the release", []edit{{"service.yaml", "app: web, release: {{ .Release.Name }}", "app: web"}},
			"warning shared-selector templates/service.yaml:8"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			findings := exploreEdited(t, test.edits...)
			if got := strings.TrimSpace(describe(findings)); got != test.want {
				t.Errorf("got %q, want %q\n%v", got, test.want, findings)
			}
		})
	}
}

func TestExperimentsCanBeAccepted(t *testing.T) {
	fault := edit{"roles.yaml", `{{ include "name" . }}-{{ .Release.Namespace }}-read`, "reader"}
	for file, text := range map[string]string{
		"tests/known.yaml":    "known: [{check: %s, file: templates/roles.yaml}]",
		"tests/chartest.yaml": "checks: {disable: [%s]}",
	} {
		if left := exploreEdited(t, fault, edit{file, "", fmt.Sprintf(text, check.ReleaseCollision)}); len(left) > 0 {
			t.Errorf("with %s: got %v", file, left)
		}
	}
}

func TestChartForTheWholeClusterIsNotInstalledTwice(t *testing.T) {
	fixed := edit{"roles.yaml", `{{ include "name" . }}-{{ .Release.Namespace }}-read`, "reader"}
	for _, object := range []string{
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}}`,
		`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`,
	} {
		for _, f := range exploreEdited(t, fixed, edit{"templates/more.yaml", "", object}) {
			if f.Check == check.ReleaseCollision {
				t.Errorf("beside %s: got %v", object, f)
			}
		}
	}
}

func TestCollisionSaysInWhichNamespaces(t *testing.T) {
	for name, want := range map[string]string{
		"reader":                          "in any namespace",
		"default-reader":                  "in any namespace",
		"{{ .Release.Namespace }}-reader": "in the same namespace",
	} {
		found := exploreEdited(t, edit{"roles.yaml", `{{ include "name" . }}-{{ .Release.Namespace }}-read`, name})
		if len(found) != 1 || !strings.HasSuffix(found[0].Message, want) {
			t.Errorf("%s: got %v, want a collision %s", name, found, want)
		}
	}
}
