package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/customkind"
	"github.com/chartest/chartest/internal/kube/manifest"
)

func resourceText(apiVersion, kind, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a}, spec: {%s}}", apiVersion, kind, spec)
}

func monitorWith(endpoint string) string {
	return resourceText("monitoring.coreos.com/v1", "ServiceMonitor", "selector: {}, endpoints: [{"+endpoint+"}]")
}

func routeWith(rule string) string {
	return resourceText("gateway.networking.k8s.io/v1", "HTTPRoute", "rules: [{"+rule+"}]")
}

func certificateWith(more string) string {
	return resourceText("cert-manager.io/v1", "Certificate", "secretName: a, issuerRef: {name: a}, "+more)
}

// byTable returns the findings that name a release of a CRD, and so leaves out those about other objects.
func byTable(result Result) []finding.Finding {
	return slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		return !strings.Contains(f.Message, "(by the CRD of ")
	})
}

func TestKnownCustomResources(t *testing.T) {
	scaled := func(more string) string {
		return resourceText("keda.sh/v1alpha1", "ScaledObject", "scaleTargetRef: {name: a}, triggers: [{type: cpu, "+more+"}]")
	}
	for _, test := range []struct{ wrong, right, want string }{
		{monitorWith("port: 80"), monitorWith("targetPort: 80"), "error wrong-type spec.endpoints[0].port"},
		{monitorWith("intervall: 1m"), monitorWith("interval: 1m"), "warning unknown-field spec.endpoints[0].intervall"},
		{monitorWith("interval: 1min"), monitorWith(`interval: ""`), "warning invalid-value spec.endpoints[0].interval"},
		{monitorWith("scheme: tcp"), monitorWith("scheme: https"), "warning unsupported-value spec.endpoints[0].scheme"},
		{monitorWith("bearerTokenSecret: {name: a}"), monitorWith("bearerTokenSecret: {name: null, key: a}"),
			"warning required-field spec.endpoints[0].bearerTokenSecret.key"},
		{certificateWith("secretTemplate: null"), certificateWith("secretTemplate: {}"),
			"warning helm4-refusal spec.secretTemplate"},
		{routeWith("backendRefs: [{name: a, port: 70000}]"), routeWith("backendRefs: [{name: a, port: 80}]"),
			"warning out-of-range spec.rules[0].backendRefs[0].port"},
		{routeWith("backendRefs: [{name: a}]"), routeWith("backendRefs: [{name: a, group: example.com, kind: Bucket}]"),
			"warning crd-rule spec.rules[0].backendRefs[0]"},
		{routeWith("retry: {tries: 2}"), routeWith("retry: {attempts: 2}"),
			"warning unknown-field spec.rules[0].retry.tries"},
		{scaled("metadata: {value: 50}"), scaled(`metadata: {value: "50"}`),
			"warning wrong-type spec.triggers[0].metadata.value"},
	} {
		if result := checkText(test.right, Options{}); len(result.Unchecked) > 0 || len(byTable(result)) > 0 {
			t.Errorf("%s: got %+v", test.right, result)
		}
		var got []string
		for _, f := range byTable(checkText(test.wrong, Options{})) {
			got = append(got, fmt.Sprint(f.Severity, " ", f.Check, " ", f.Path))
		}
		if !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: got %q, want %s", test.wrong, got, test.want)
		}
	}
}

func TestSeverityOfAKnownResourceCanRise(t *testing.T) {
	strict := Rules{Levels: layout.Levels{Error: []string{"unknown-field"}}}
	for text, opts := range map[string]Options{
		certificateWith("secretTemplate: null"): {Engine: chart.Helm4},
		certificateWith("dnsName: a"):           {Rules: strict},
	} {
		release := customkind.Lookup("cert-manager.io/v1", "Certificate").Release
		found := byTable(checkText(text, opts))
		if len(found) != 1 || found[0].Severity != finding.Error || !strings.Contains(found[0].Message, release) {
			t.Errorf("%s: got %v, want one error that names %s", text, found, release)
		}
	}
}

func TestVersionThatTheTableLacksIsUnchecked(t *testing.T) {
	result := checkText(resourceText("cert-manager.io/v1alpha2", "Certificate", "keySize: 2048"), Options{})
	if len(result.Findings) > 0 || result.Unchecked["cert-manager.io/v1alpha2/Certificate"] != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestGivenCRDWinsForItsWholeKind(t *testing.T) {
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {
  group: gateway.networking.k8s.io, scope: Namespaced, names: {kind: HTTPRoute}, versions: [{name: v1, served: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {own: {type: string}}}}}}}]}}`
	opts := Options{CRDs: manifest.Objects(manifest.Split("crd.yaml", definition))}
	for text, want := range map[string][]string{
		resourceText("gateway.networking.k8s.io/v1", "HTTPRoute", "own: a"):         nil,
		resourceText("gateway.networking.k8s.io/v1", "HTTPRoute", "hostnames: [a]"): {"unknown-field"},
		resourceText("gateway.networking.k8s.io/v1beta1", "HTTPRoute", ""):          {UnservedAPI},
	} {
		found := checkText(text, opts).Findings
		if !slices.Equal(checksOf(found), want) || finding.HasError(found) != (want != nil) {
			t.Errorf("%s: got %v, want the errors %v", text, found, want)
		}
	}
}
