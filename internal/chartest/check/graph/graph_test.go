package graph

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/kube/manifest"
)

func TestReferencesAreResolvedByKindNameAndNamespace(t *testing.T) {
	g := New(manifest.Split("all.yaml", `
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  serviceAccountName: web
  volumes: [{name: a, configMap: {name: web}}, {name: unmounted, secret: {secretName: web}}]
  containers:
    - volumeMounts: [{name: a, subPath: app.conf}]
      args: ["--db=db-0.$(DB).$(HERE).svc.cluster.local:5432"]
      env:
        - {name: HERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: DB, value: db}
        - {name: A, valueFrom: {secretKeyRef: {name: web, key: a, optional: true}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: web, namespace: shop}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: other}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: db}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web}
roleRef: {kind: ClusterRole, name: web}
subjects: [{kind: User, name: web}, {kind: ServiceAccount, name: web, namespace: other}]`), "shop")
	var got []string
	for _, ref := range g.References {
		got = append(got, fmt.Sprintf("%s %s/%s%v optional=%t found=%t",
			ref.Path, ref.Kind, ref.Name, texts(ref.Parts), ref.Use == Optional, ref.To != nil))
	}
	want := []string{
		"spec.volumes[1].secret.secretName Secret/web[] optional=true found=false",
		"spec.volumes[0].configMap.name ConfigMap/web[app.conf] optional=false found=true",
		"spec.serviceAccountName ServiceAccount/web[] optional=false found=false",
		"spec.containers[0].env[2].valueFrom.secretKeyRef.name Secret/web[a] optional=true found=false",
		"spec.containers[0].args[0] Service/db[5432] optional=false found=false",
		"roleRef.name ClusterRole/web[] optional=false found=true",
		"subjects[1].name ServiceAccount/web[] optional=false found=true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSelectorsMatchAsKubernetesDoes(t *testing.T) {
	var pods strings.Builder
	for i, labels := range []string{"app: a", "app: a, tier: web", "app: b, tier: web", "app: c", "", "app: d"} {
		fmt.Fprintf(&pods, "{apiVersion: v1, kind: Pod, metadata: {name: p%d, labels: {%s}}, spec: {containers: []}}\n---\n",
			i, labels)
	}
	const monitor = "{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: m}, spec: {%s}}"
	for spec, want := range map[string]string{
		"selector: {matchLabels: {app: a}}":                                           "p0p1",
		"selector: {matchLabels: {app: a, tier: web}}":                                "p1",
		"selector: {matchLabels: {app: c, job-name: c}}":                              "p3",
		"selector: {matchExpressions: [{key: app, operator: In, values: [b, c]}]}":    "p2p3",
		"selector: {matchExpressions: [{key: app, operator: NotIn, values: [a, b]}]}": "p3p4p5",
		"selector: {matchExpressions: [{key: tier, operator: Exists}]}":               "p1p2",
		"selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}":          "p4",
		"selector: {matchLabels: {app: c}}, namespaceSelector: {matchNames: [other]}": "",
		"selector: {matchLabels: {app: c}}, namespaceSelector: {any: true}":           "p3",
	} {
		got := ""
		for _, n := range New(manifest.Split("", pods.String()+fmt.Sprintf(monitor, spec)), "shop").Selections[0].Matches {
			got += n.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
