package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// object returns one document. Meta is its name and whatever else its metadata holds.
func object(kind, meta, rest string) string {
	apiVersions := map[string]string{
		"Deployment StatefulSet":               "apps/v1",
		"Job":                                  "batch/v1",
		"Role RoleBinding":                     "rbac.authorization.k8s.io/v1",
		"Ingress NetworkPolicy":                "networking.k8s.io/v1",
		"PodDisruptionBudget":                  "policy/v1",
		"HorizontalPodAutoscaler":              "autoscaling/v2",
		"ScaledObject":                         "keda.sh/v1alpha1",
		"Certificate Issuer":                   "cert-manager.io/v1",
		"ExternalSecret":                       "external-secrets.io/v1",
		"HTTPRoute":                            "gateway.networking.k8s.io/v1",
		"Alertmanager ServiceMonitor":          "monitoring.coreos.com/v1",
		"PodMonitor":                           "monitoring.coreos.com/v1",
		"Database":                             "example.com/v1",
		"ValidatingWebhookConfiguration":       "admissionregistration.k8s.io/v1",
		"Secret ConfigMap Service Pod":         "v1",
		"ServiceAccount PersistentVolumeClaim": "v1",
	}
	for kinds, apiVersion := range apiVersions {
		if slices.Contains(strings.Fields(kinds), kind) {
			return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n---\n", apiVersion, kind, meta, rest)
		}
	}
	panic("no apiVersion for " + kind)
}

func workload(kind, meta, labels, pod, container string) string {
	return object(kind, meta, fmt.Sprintf("spec: {serviceName: demo-peers, selector: {matchLabels: {%s}}, "+
		"template: {metadata: {labels: {%[1]s}}, spec: {containers: [{name: a, image: a, %s}], %s}}}", labels, container, pod))
}

// tiesIn returns the findings between objects. The objects need not be valid.
func tiesIn(text string, opts Options) []finding.Finding {
	opts.ReleaseName = "demo"
	opts.Spells = func(text string) bool {
		if kind, isKind := strings.CutPrefix(text, "kind: "); isKind {
			return !strings.HasPrefix(kind, "PriorityClass")
		}
		return strings.Contains("secretName: demo-constant\n", text)
	}
	return slices.DeleteFunc(checkText(text, opts).Findings, func(f finding.Finding) bool { return !Is(f, finding.Link) })
}

func TestTies(t *testing.T) {
	web := func(pod, container string) string {
		return workload("Deployment", "demo-web", "app: web", pod, container)
	}
	hook := func(name, annotations string) string {
		return name + ", annotations: {helm.sh/hook: " + annotations + "}"
	}
	job := func(annotations string) string {
		return workload("Job", hook("demo-job", annotations), "app: job", "serviceAccountName: demo-job", "")
	}
	account := func(meta string) string { return object("ServiceAccount", meta, "") }
	rights := func(meta, verb string) string {
		return object("Role", meta, "rules: [{resources: [secrets], verbs: ["+verb+"]}]") + object("RoleBinding", meta,
			"roleRef: {kind: Role, name: demo-job}, subjects: [{kind: ServiceAccount, name: demo-job}]")
	}
	service := func(meta, rest string) string {
		return object("Service", meta+", labels: {app: web}", "spec: {selector: {app: web}, "+rest+"}")
	}
	selecting := func(kind, field, labels, rest string) string {
		return object(kind, "demo-web", "spec: {"+field+": {matchLabels: {"+labels+"}}, "+rest+"}")
	}
	const (
		http  = "ports: [{name: http, containerPort: 8080}]"
		toWeb = "ports: [{name: http, port: 80, targetPort: http}]"
		scale = "spec: {scaleTargetRef: {kind: Deployment, name: demo-web}}"
	)
	reader := web("", "envFrom: [{secretRef: {name: demo-auth}}]")
	keyReader := web("", "env: [{name: A, valueFrom: {secretKeyRef: {name: demo-auth, key: b}}}]")
	ingress := func(meta string) string { return object("Ingress", meta, "spec: {tls: [{secretName: demo-tls}]}") }
	spareTLS := object("Secret", "demo-cert", "type: kubernetes.io/tls")
	two := workload("Deployment", "demo-web", "app: web, part: web", "", http) +
		workload("Deployment", "demo-worker", "app: «web¦worker», part: worker", "", "ports: [{name: http, containerPort: 9}]")

	// With each «wrong¦right» read as wrong the release raises the check once, and read as right it raises none.
	for _, test := range []struct{ check, name, text, values string }{
		{"missing-object", "given", reader, "«¦{a: demo-auth}»"},
		{"missing-object", "given in a text", reader, `{a: "name: demo-auth«or¦»\n"}`},
		{"missing-object", "given as a template", reader, `{a: "{{ .Release.Name }}-«db¦auth»"}`},
		{"missing-object", "given by printf", reader, `{a: '{{ printf "%s-«db¦auth»" .Release.Name }}'}`},
		{"missing-object", "not the chart's own", web("serviceAccountName: «demo-web¦default»", ""), ""},
		{"missing-object", "a kind that it never renders", web("«serviceAccount¦priorityClass»Name: demo-a", ""), ""},
		{"missing-object", "a given address", web("", "args: [demo.default.svc]"), `«¦{a: "{{ .A }}.{{ .B }}.svc"}»`},
		{"missing-object", "a constant", web("imagePullSecrets: [{name: demo-«pull¦constant»}]", ""), ""},
		{"missing-object", "under another stem", workload("Deployment", "shop", "a: b", "serviceAccountName: shop«-¦»a", ""), ""},
		{"missing-object", "optional", web("", "envFrom: [{secretRef: {name: demo-a, optional: «false¦true»}}]"), ""},
		{"missing-object", "unmounted", web("volumes: [{name: a, secret: {secretName: demo-a}}]", "«volumeMounts: [{name: a}]¦»"), ""},
		{"missing-object", "projected", web("volumes: [{name: a, projected: {sources: [{configMap: {name: demo-«b¦a»}}]}}]",
			"volumeMounts: [{name: a}]") + object("ConfigMap", "demo-a", ""), ""},
		{"missing-object", "a claim", web("volumes: [{name: a, persistentVolumeClaim: {claimName: demo-«b¦a»}}]", "") +
			object("PersistentVolumeClaim", "demo-a", ""), ""},
		{"missing-object", "a Certificate's", reader + object("Certificate", "a", "spec: {secretName: demo-«tls¦auth»}"), ""},
		{"missing-object", "an ExternalSecret's", reader + object("ExternalSecret", "demo-«db¦auth»", "spec: {}"), ""},
		{"missing-object", "an operator's", reader + object("Database", "«other¦demo»", "spec: {}"), ""},
		{"missing-object", "a Job's", reader + job("post-install") + account("demo-job") + rights("demo-job", "«get¦create»"), ""},
		{"missing-object", "an issuer", object("Certificate", "a", "spec: {issuerRef: {name: demo-«b¦a»}}") + object("Issuer", "demo-a", ""), ""},
		{"missing-object", "a role", object("RoleBinding", "a", "roleRef: {kind: «Cluster¦»Role, name: demo-a}") + object("Role", "demo-a", ""), ""},
		{"missing-object", "TLS beside a spare Secret", ingress("a") + "«" + spareTLS + "¦»", ""},
		{"missing-object", "TLS by cert-manager", ingress("a«¦, annotations: {cert-manager.io/issuer: a}»") + spareTLS, ""},
		{"missing-object", "a StatefulSet's Service", workload("StatefulSet", "a", "app: web", "", "") +
			service("demo-«headless¦peers»", "clusterIP: None"), ""},
		{"missing-object", "an address", web("", "args: [demo-«db¦web».default.svc]") + service("demo-web", ""), ""},
		{"missing-key", "optional", web("", "env: [{name: A, valueFrom: {configMapKeyRef: {name: a, key: b«¦, optional: true»}}}]") +
			object("ConfigMap", "a", "data: {a: a}"), ""},
		{"missing-key", "a subPath", web("volumes: [{name: a, configMap: {name: a}}]", "volumeMounts: [{name: a, subPath: «b¦a»}]") +
			object("ConfigMap", "a", "data: {a: a}"), ""},
		{"missing-key", "generated", keyReader + object("Secret", "demo-auth«¦, annotations: {example.com/generate: b}»", "data: {a: a}"), ""},
		{"missing-key", "patched by a Job", keyReader + object("Secret", "demo-auth", "") + job("post-install") +
			account("demo-job") + rights("demo-job", "«get¦patch»"), ""},
		{"wrong-namespace", "a subject", account("a") +
			object("RoleBinding", "a", "subjects: [{kind: ServiceAccount, name: a, namespace: «other¦default»}]"), ""},
		{"wrong-namespace", "the account that every namespace has", web("serviceAccountName: «a¦default»", "") +
			account("«a¦default», namespace: other"), ""},
		{"wrong-namespace", "a monitor", service("a", toWeb) + object("ServiceMonitor", "a, namespace: other",
			"spec: {selector: {matchLabels: {app: web}}«¦, namespaceSelector: {matchNames: [default]}»}"), ""},
		{"backend-port", "a route", service("a", toWeb) +
			object("HTTPRoute", "a", "spec: {rules: [{backendRefs: [{name: a, port: «8080¦80»}]}]}"), ""},
		{"backend-port", "a webhook", service("a", toWeb) + object("ValidatingWebhookConfiguration", "a",
			"webhooks: [{clientConfig: {service: {name: a, namespace: default«¦, port: 80»}}}]"), ""},
		{"service-port", "a number", web("", http) + service("a", "ports: [{port: 80«¦, targetPort: 8080»}]"), ""},
		{"service-port", "a number that it is told", web("", http+"«¦, args: [--port=80]»") + service("a", "ports: [{port: 80}]"), ""},
		{"service-port", "a number beside the served", web("", http) + service("a", "ports: [{port: 9}«¦, {port: 8080}»]"), ""},
		{"monitor-port", "of pods", web("", http) +
			selecting("PodMonitor", "selector", "app: web", "podMetricsEndpoints: [{port: «metrics¦http»}]"), ""},
		{"unmatched-selector", "a monitor", service("a", toWeb) + selecting("ServiceMonitor", "selector", "app: «demo¦dns»", ""), ""},
		{"unmatched-selector", "given", web("", "") + selecting("PodDisruptionBudget", "selector", "app: db", ""), "«¦{a: {app: db}}»"},
		{"unmatched-selector", "a peer", web("", "") + object("NetworkPolicy", "a",
			"spec: {ingress: [{from: [{podSelector: {matchLabels: {app: «Web¦client»}}}]}]}"), ""},
		{"unmatched-selector", "a spread", web("topologySpreadConstraints: [{labelSelector: {matchLabels: {app: «db¦web»}}}]", "") +
			workload("Deployment", "db", "app: db", "", ""), ""},
		{"unmatched-selector", "an operator's pods", object("Alertmanager", "demo", "spec: {affinity: {podAntiAffinity: "+
			"{requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {«prometheus¦alertmanager»: demo}}}]}}}"), ""},
		{"selector-overlap", "a Service", two + service("demo-web", toWeb), ""},
		{"selector-overlap", "a budget", two + selecting("PodDisruptionBudget", "selector", "app: web", ""), ""},
		{"selector-overlap", "a policy", two + selecting("NetworkPolicy", "podSelector", "app: web", "ingress: [{ports: [{port: 8080}]}]"), ""},
		{"selector-overlap", "a canary", web("", http) + service("demo-web", toWeb) +
			workload("Deployment", "demo-canary", "app: web", "", "ports: [{name: http, containerPort: «9¦8080»}]"), ""},
		{"selector-overlap", "a monitor", web("", http) + service("a", toWeb) + "«" + service("b", toWeb) + "¦»" +
			selecting("ServiceMonitor", "selector", "app: web", "endpoints: [{port: http}]"), ""},
		{"selector-overlap", "a Service that opts out", web("", http) + service("a", toWeb) +
			object("Service", `b, labels: {app: web, scrape: "«true¦false»"}`, "spec: {selector: {app: web}, "+toWeb+"}") +
			selecting("ServiceMonitor", "selector", "app: web", "endpoints: [{port: http}]"), ""},
		{"hook-order", "a test by its old name", job("test-success") + account(hook("demo-job", "«pre-delete¦test»")), ""},
		{"autoscaled-replicas", "held at one number", object("Deployment", "demo-web", "spec: {replicas: 1}") +
			object("HorizontalPodAutoscaler", "a", strings.Replace(scale, "{", "{minReplicas: 1, maxReplicas: «2¦1», ", 1)), ""},
		{"unmatched-selector", "away from another program", workload("Deployment", "demo-web", "app: my-web, release: demo",
			"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
				"[{labelSelector: {matchLabels: {app: «myWeb¦db», release: demo}}}]}}", ""), ""},
		{"selector-overlap", "a hook of the release's end", web("", http) + service("demo-web", "ports: [{port: 8080}]") +
			workload("Job", hook("demo-job", "«post-install¦pre-delete»"), "app: web", "", "command: [clean]"), ""},
		{"missing-object", "a controller's, by its ConfigMap", reader + account("demo-job") + rights("demo-job", "create") +
			workload("Deployment", "demo-maker", "app: maker", "serviceAccountName: demo-job", "envFrom: [{configMapRef: {name: a}}]") +
			object("ConfigMap", "a", "data: {secret: demo-«db¦auth»}"), ""},
		{"hook-order", "weights", job("pre-install") + account(hook("demo-job", `pre-install, helm.sh/hook-weight: "«¦-»1"`)), ""},
		{"hook-order", "deleted", job("post-install") +
			account(hook("demo-job", "pre-install«, helm.sh/hook-delete-policy: hook-succeeded¦»")), ""},
		{"hook-order", "uninstalled", job("«post¦pre»-delete") + account("demo-job"), ""},
		{"hook-order", "upgrade", job("pre-«install¦upgrade»") + account("demo-job"), ""},
		{"hook-order", "rights", job("pre-install") + account(hook("demo-job", "pre-install")) +
			rights("«demo-job¦"+hook("demo-job", "pre-install")+"»", "get"), ""},
		{"hook-order", "lasting pods", reader +
			object("Secret", hook("demo-auth", "pre-install«, helm.sh/hook-delete-policy: hook-succeeded¦»"), ""), ""},
		{"two-owners", "autoscalers", web("", "") + object("HorizontalPodAutoscaler", "a", scale) + "«" + object("ScaledObject", "a", scale) + "¦»", ""},
		{"two-owners", "merging", object("Secret", "a", "") +
			object("ExternalSecret", "a", "spec: {target: {name: a, creationPolicy: «Owner¦Merge»}}"), ""},
		{"two-owners", "a placeholder", object("Secret", "a", "type: «Opaque¦kubernetes.io/tls»") + object("Certificate", "a", "spec: {secretName: a}"), ""},
	} {
		t.Run(test.check+"/"+test.name, func(t *testing.T) {
			run := func(text, values string) []finding.Finding {
				var opts Options
				if err := yaml.Unmarshal([]byte(values), &opts.Values); err != nil {
					t.Fatal(err)
				}
				for _, m := range manifest.Split("", text) {
					if m.Err != nil {
						t.Fatalf("%s: %s", m.Text, m.Err.Message)
					}
				}
				return tiesIn(text, opts)
			}
			wrong, right := checktest.Variants(test.text)
			wrongValues, rightValues := checktest.Variants(test.values)
			if found := run(wrong, wrongValues); !slices.Equal(checksOf(found), []string{test.check}) {
				t.Errorf("wrong: got %v %v", checksOf(found), found)
			}
			if found := run(right, rightValues); len(found) > 0 {
				t.Errorf("right: got %v", found)
			}
		})
	}
}

func TestOneMistakeIsOneFindingAmongTheObjectsThatAreChecked(t *testing.T) {
	var text string
	for _, name := range []string{"a", "b", "c"} {
		text += workload("Deployment", name, "app: "+name, "serviceAccountName: demo-web", "")
	}
	found := tiesIn(text, Options{Rules: Rules{Objects: []layout.ObjectRules{
		{Select: layout.Selector{Name: "a"}, Levels: layout.Levels{Disable: []string{MissingObject}}},
	}}})
	want := []finding.Place{{File: "templates/all.yaml", RenderedLine: 5, Role: "also at"}}
	if len(found) != 1 || found[0].Object.Name != "b" || !slices.Equal(found[0].Related, want) {
		t.Errorf("got %#v", found)
	}
}

func TestObjectThatTheClusterMayHoldIsNotMissing(t *testing.T) {
	text := workload("Deployment", "a", "app: a", "serviceAccountName: demo-web", "")
	existing := manifest.Objects(manifest.Split("", object("ServiceAccount", "demo-web", "")))
	for install, want := range map[*Install]int{{}: 1, {Upgrade: true}: 0, {Existing: existing}: 0} {
		if found := tiesIn(text, Options{Install: install}); len(found) != want {
			t.Errorf("%+v: got %v, want %d findings", install, found, want)
		}
	}
}

func TestManifestsMayBeAppliedToAnyNamespace(t *testing.T) {
	binding := object("RoleBinding", "a, namespace: shop",
		"roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: a, namespace: shop}]")
	for meta, want := range map[string]bool{"a": false, "a, namespace: other": true} {
		found := checkText(binding+object("ServiceAccount", meta, ""), Options{}).Findings
		if slices.Contains(checksOf(found), WrongNamespace) != want {
			t.Errorf("%s: got %v, want a warning: %t", meta, found, want)
		}
	}
}

// BenchmarkTies measures what the graph adds to a case of `run`, whose objects have mostly been seen before.
func BenchmarkTies(b *testing.B) {
	for _, components := range []int{5, 500} {
		var text strings.Builder
		for i := range components {
			name := fmt.Sprint("demo-", i)
			text.WriteString(workload("Deployment", name, "app: "+name, "serviceAccountName: "+name,
				"ports: [{containerPort: 80}], env: [{name: A, valueFrom: {secretKeyRef: {name: "+name+", key: a}}}]"))
			text.WriteString(object("ServiceAccount", name, "") + object("Secret", name, "stringData: {a: a}"))
			text.WriteString(object("Service", name, "spec: {selector: {app: "+name+"}, ports: [{port: 80}]}"))
		}
		manifests := manifest.Split("", text.String())
		b.Run(fmt.Sprint(4*components, "-objects"), func(b *testing.B) {
			for b.Loop() {
				r := release{Options: Options{Namespace: "default"}}
				if r.ties(manifests); len(r.Findings) > 0 {
					b.Fatal(r.Findings)
				}
			}
		})
	}
}
