package explore

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestStepsOf(t *testing.T) {
	want := []any{"spec", "ports", 10, "labels", "a.b/c]", "d"}
	if diff := cmp.Diff(want, stepsOf(`spec.ports[10].labels["a.b/c]"].d`)); diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}
}

func FuzzStepsOf(f *testing.F) {
	f.Add(`a[0]["b"].c[`)
	f.Fuzz(func(t *testing.T, path string) {
		if steps := stepsOf(path); len(steps) > len(path) {
			t.Errorf("%q gives %d steps", path, len(steps))
		}
	})
}
