package change

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// listHookKey is the field in which an item holds the hook annotations of its List. Goldens store it.
const listHookKey = "inHookList"

// WithListHooks returns manifests in which each item of a List that is a hook says so. Only the items are compared,
// yet the List decides when Helm creates them.
func WithListHooks(manifests []manifest.Manifest) []manifest.Manifest {
	marked := slices.Clone(manifests)
	for i, m := range manifests {
		if len(m.Objects) == 0 || m.Objects[0].Top() == m.Objects[0] {
			continue
		}
		hook := m.Objects[0].HookAnnotations()
		if hook == nil {
			continue
		}
		marked[i].Document = &manifest.Document{}
		for _, item := range m.Objects {
			fields := map[string]any{listHookKey: hook}
			maps.Copy(fields, item.Fields)
			marked[i].Objects = append(marked[i].Objects, manifest.NewObject(fields))
		}
	}
	return marked
}
