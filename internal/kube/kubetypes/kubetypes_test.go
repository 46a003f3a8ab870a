package kubetypes

import (
	"reflect"
	"slices"
	"testing"
)

func lookup(t *testing.T, group, name string) reflect.Type {
	t.Helper()
	found, ok := Lookup("k8s.io/"+group, name)
	if !ok {
		t.Fatalf("%s.%s is unknown", group, name)
	}
	return found
}

func TestEnum(t *testing.T) {
	for _, test := range []struct {
		group, name string
		want        []string
	}{
		{"api/core/v1", "PullPolicy", []string{"Always", "Never", "IfNotPresent"}},
		{"api/core/v1", "TaintEffect", []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}},
		{"api/core/v1", "ServiceExternalTrafficPolicyType", []string{"Cluster", "Local"}},
		{"api/core/v1", "IPFamily", []string{"IPv4", "IPv6"}},
		{"api/networking/v1", "PathType", []string{"Exact", "Prefix", "ImplementationSpecific"}},
		{"api/autoscaling/v2", "ScalingPolicySelect", []string{"Max", "Min", "Disabled"}},
		{"apimachinery/pkg/apis/meta/v1", "LabelSelectorOperator", []string{"In", "NotIn", "Exists", "DoesNotExist"}},
		{"api/discovery/v1", "AddressType", []string{"IPv4", "IPv6", "FQDN"}},
		{"api/core/v1", "ResourceName", nil},
		{"api/core/v1", "SecretType", nil},
		{"api/core/v1", "StorageMedium", nil},
	} {
		if got := Enum(lookup(t, test.group, test.name)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestRequired(t *testing.T) {
	for name, want := range map[string][]string{
		"VolumeMount":        {"name", "mountPath"},
		"EphemeralContainer": {"name"},
		"SecretKeySelector":  {"key"},
		"HTTPHeader":         {"name"},
		"Toleration":         nil,
		"PodList":            nil,
		"PullPolicy":         nil,
	} {
		if got := Required(lookup(t, "api/core/v1", name)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNamesAreWhatLookupKnows(t *testing.T) {
	const path = "k8s.io/apimachinery/pkg/util/intstr"
	if got := Names(path); !slices.Equal(got, []string{"IntOrString"}) {
		t.Errorf("got %q", got)
	}
	if found, ok := Lookup(path, "IntOrStr"); ok {
		t.Errorf("a misspelt name gave %v", found)
	}
}
