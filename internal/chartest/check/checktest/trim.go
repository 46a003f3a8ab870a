package checktest

import (
	"reflect"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check/decode"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/server"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// SoundIn returns the objects of Sound without the kinds and fields that the checks say a version refuses. The
// conformance tests demand that the server takes all that is left.
func SoundIn(t testing.TB, v kube.Version) []*manifest.Object {
	t.Helper()
	var objects []*manifest.Object
	for _, o := range manifest.Objects(Sound(t)) {
		api, builtIn := kube.Lookup(o.APIVersion, o.Kind)
		if !builtIn {
			objects = append(objects, o)
		} else if api.ServedIn(v) {
			fields := data.Clone(o.Fields)
			for path := refusedPath(fields, api, v); path != nil; path = refusedPath(fields, api, v) {
				if !deleteNearest(fields, path) {
					t.Fatalf("%s cannot be made fit for %s at %s", o, v, path)
				}
			}
			objects = append(objects, manifest.NewObject(fields))
		}
	}
	return objects
}

func refusedPath(fields map[string]any, api kube.API, v kube.Version) data.Path {
	typed := reflect.New(api.Type).Interface().(metav1.ObjectMetaAccessor)
	faults := decode.Into(typed, fields, v).Faults
	for _, f := range append(faults, server.Validate(typed, api, v)...) {
		if !slices.Contains([]string{fault.DisabledField, fault.RefusedPods}, f.Check) {
			return f.Path
		}
	}
	return nil
}

// deleteNearest deletes the deepest key on a path that is there, and reports whether there was one.
func deleteNearest(value any, path data.Path) bool {
	if len(path) == 0 {
		return false
	}
	for step, child := range data.Children(value) {
		if step.Name != path[0].Name {
			continue
		}
		if deleteNearest(child, path[1:]) {
			return true
		}
		fields, isMap := value.(map[string]any)
		delete(fields, step.Name)
		return isMap
	}
	return false
}
