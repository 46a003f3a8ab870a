package kubehistory

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

func TestLives(t *testing.T) {
	pod, claim := reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.PodResourceClaim]()
	for _, c := range []struct {
		owner         reflect.Type
		name          string
		version       kube.Version
		exists, works bool
	}{
		{pod, "containers", 10, true, true},
		{pod, "hostUsers", 24, false, false},
		{pod, "hostUsers", 32, true, false},
		{pod, "hostUsers", 33, true, true},
		{pod, "evictionResponders", 99, true, false},
		{claim, "source", 30, true, true},
		{claim, "source", 31, false, false},
		// An inlined struct's field, one of a struct that was renamed, and an enum's value.
		{reflect.TypeFor[corev1.Volume](), "image", 30, false, false},
		{reflect.TypeFor[corev1.TypedObjectReference](), "name", 22, true, true},
		{reflect.TypeFor[corev1.PersistentVolumeAccessMode](), "ReadWriteOncePod", 21, false, false},
	} {
		life := Of(c.owner, c.name)
		if exists, works := life.ExistsIn(c.version), life.WorksIn(c.version); exists != c.exists || works != c.works {
			t.Errorf("%s.%s in %s: got exists %t and works %t, want %t and %t", c.owner, c.name, c.version, exists, works, c.exists, c.works)
		}
	}
}

func TestGatesNameWhatExistsAndOpenAfterItCame(t *testing.T) {
	for m, life := range lives() {
		if life.Gate.Name == "" || life.Shape != nil || !strings.HasPrefix(m.pkg, "api/") {
			continue
		}
		owner, found := kubetypes.Lookup("k8s.io/"+m.pkg, m.owner)
		if found && owner.Kind() == reflect.Struct {
			_, found = jsonfield.Of(owner)[m.name]
		} else if found {
			found = slices.Contains(kubetypes.Enum(owner), m.name)
		}
		if !found {
			t.Errorf("%v is no field and no value", m)
		}
		if life.Gate.On != 0 && life.Gate.On <= life.Introduced {
			t.Errorf("%v came in %s, so its gate never kept it off", m, life.Introduced)
		}
	}
}
