package kubeupdate

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// MadeAnew returns, sorted, the keys of an installed Secret that an upgrade overwrites with random data. It takes the
// Secret from two renders of that upgrade, which differ only in what their random functions give.
func MadeAnew(installed, upgraded, again *manifest.Object) []string {
	if installed.APIVersion != "v1" || installed.Kind != "Secret" {
		return nil
	}
	was, first, second := secretData(installed), secretData(upgraded), secretData(again)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(was)), func(key string) bool {
		return was[key] == "" || first[key] == second[key]
	})
}
