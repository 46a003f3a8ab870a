package customkind

import (
	"reflect"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

func fieldOf(t *testing.T, kind, text string) *Schema {
	t.Helper()
	path, err := data.ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	field := Lookup(PreferredVersion(kind), kind).Schema().At(path...)
	if field == nil {
		t.Fatalf("%s has no field %s", kind, text)
	}
	return field
}

func TestEveryKindHasASpec(t *testing.T) {
	for _, k := range All() {
		if spec := k.Schema().Fields["spec"]; spec == nil || !kubetypes.IsCustom(spec.GoType()) {
			t.Errorf("%s %s has the spec %+v", k.APIVersion, k.Name, spec)
		}
	}
}

func TestGoType(t *testing.T) {
	for _, test := range []struct {
		kind, path string
		want       reflect.Type
	}{
		{"ServiceMonitor", "spec.selector", reflect.TypeFor[metav1.LabelSelector]()},
		{"ServiceMonitor", "spec.endpoints[0].params", reflect.TypeFor[map[string][]string]()},
		{"ServiceMonitor", "spec.endpoints[0].scheme", reflect.TypeFor[string]()},
		{"Prometheus", "spec.tolerations", reflect.TypeFor[[]corev1.Toleration]()},
		{"Certificate", "spec.duration", reflect.TypeFor[string]()},
		{"Certificate", "spec.secretTemplate.labels.any", reflect.TypeFor[string]()},
		{"HTTPRoute", "spec.rules[0].backendRefs[0].port", reflect.TypeFor[int32]()},
	} {
		if got := fieldOf(t, test.kind, test.path).GoType(); got != test.want {
			t.Errorf("%s %s: got %v, want %v", test.kind, test.path, got, test.want)
		}
	}
	got := kubetypes.Required(fieldOf(t, "Certificate", "spec").GoType())
	if want := []string{"issuerRef", "secretName"}; !slices.Equal(got, want) {
		t.Errorf("a Certificate requires %v, want %v", got, want)
	}
}

func TestZeroMatters(t *testing.T) {
	for _, test := range []struct {
		kind, path string
		want       bool
	}{
		{"ServiceMonitor", "spec.endpoints[0].enableHttp2", true},
		{"ServiceMonitor", "spec.endpoints[0].honorLabels", false},
		{"ServiceMonitor", "spec.sampleLimit", false},
		{"HTTPRoute", "spec.rules[0].backendRefs[0].weight", true},
		{"HTTPRoute", "spec.rules[0].filters[0].requestRedirect.statusCode", false},
		{"ScaledObject", "spec.idleReplicaCount", true},
	} {
		if got := fieldOf(t, test.kind, test.path).ZeroMatters; got != test.want {
			t.Errorf("%s %s: got %v, want %v", test.kind, test.path, got, test.want)
		}
	}
}
