package kube

import (
	"reflect"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]Version{
		"1.34.0": 34, "v1.30": 30, "1.29.3-eks-db838b0": 29, "v1.31+": 31, "v1.28.2+k3s1": 28, "1.99.0": 99,
		"": 0, "1": 0, "34": 0, "2.0.0": 0, "1.x": 0, "1.30.x": 0, "1.30.0.1": 0, "1.-3": 0, "latest": 0, "1.0": 0,
	} {
		got, err := ParseVersion(text)
		if got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseVersion(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func FuzzParseVersion(f *testing.F) {
	f.Add("v1.29.3-eks-db838b0")
	f.Fuzz(func(t *testing.T, text string) {
		v, err := ParseVersion(text)
		if err != nil {
			return
		}
		if again, err := ParseVersion(v.String()); again != v {
			t.Errorf("%q gave %s, which reads back as %s, %v", text, v, again, err)
		}
	})
}

func TestAPIVersions(t *testing.T) {
	for _, test := range []struct {
		name    string
		version Version
		want    bool
	}{
		{"policy/v1beta1", 24, true},
		{"policy/v1beta1", 25, false},
		{"policy/v1/PodDisruptionBudget", 20, false},
		{"policy/v1/PodDisruptionBudget", 21, true},
		{"autoscaling/v2beta2/HorizontalPodAutoscaler", 25, true},
		{"autoscaling/v2beta2/HorizontalPodAutoscaler", 26, false},
		{"resource.k8s.io/v1beta1", 33, false},
		{"apps/v1/Deployment", 5, true},
		{"apps/v1/Deployment", 99, true},
	} {
		if got := slices.Contains(APIVersions(test.version), test.name); got != test.want {
			t.Errorf("%s serves %s: got %t, want %t", test.version, test.name, got, test.want)
		}
	}
}

func TestTypeOf(t *testing.T) {
	if got, _ := TypeOf("apps/v1", "Deployment"); got != reflect.TypeFor[appsv1.Deployment]() {
		t.Errorf("Deployment has type %v", got)
	}
	for _, kind := range [][2]string{{"v1", "Deployment"}, {"policy/v1beta1", "PodSecurityPolicy"}} {
		if got, ok := TypeOf(kind[0], kind[1]); ok {
			t.Errorf("%v has type %v, want none", kind, got)
		}
	}
}

func TestTableAgreesWithTheHistoryInK8sAPI(t *testing.T) {
	compared := 0
	for _, api := range table() {
		if _, ok := Lookup(api.Replacement, api.Kind); api.Replacement != "" && !ok {
			t.Errorf("%s %s: replacement %s has no such kind", api.APIVersion, api.Kind, api.Replacement)
		}
		object, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(api.APIVersion, api.Kind))
		if err != nil {
			continue
		}
		if o, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
			if _, minor := o.APILifecycleRemoved(); Version(minor) != api.Removed {
				t.Errorf("%s %s: removed in %s, want 1.%d", api.APIVersion, api.Kind, api.Removed, minor)
			}
		}
		if o, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
			compared++
			if _, minor := o.APILifecycleIntroduced(); Version(minor).NearestKnown() != api.Introduced.NearestKnown() {
				t.Errorf("%s %s: introduced in %s, want 1.%d", api.APIVersion, api.Kind, api.Introduced, minor)
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d APIs have a history to compare with", compared)
	}
}
