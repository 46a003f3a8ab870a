package kubeupdate

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/kube/manifest"
)

func isSecret(o *manifest.Object) bool { return o.APIVersion == "v1" && o.Kind == "Secret" }

// MadeAnew returns, sorted, the keys of an installed Secret that an upgrade overwrites with random data. It takes the
// Secret from two renders of that upgrade, which differ only in what their random functions give.
func MadeAnew(installed, upgraded, again *manifest.Object) []string {
	if !isSecret(installed) || !Remains(installed) || !IsApplied(upgraded) {
		return nil
	}
	was, first, second := secretData(installed), secretData(upgraded), secretData(again)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(was)), func(key string) bool {
		return was[key] == "" || first[key] == second[key]
	})
}

// AreRenewable reports whether nothing is lost when these keys of a Secret are made anew: they hold a certificate
// with its key, or the hash of a password, whose salt differs each time.
func AreRenewable(secret *manifest.Object, keys []string) bool {
	values := secretData(secret)
	holds := func(key string, marks ...string) bool {
		text, _ := values[key].(string)
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
	}
	const certificate = "-----BEGIN CERTIFICATE-----"
	hasCertificate := slices.ContainsFunc(keys, func(key string) bool { return holds(key, certificate) })
	return !slices.ContainsFunc(keys, func(key string) bool {
		if hasCertificate && holds(key, "PRIVATE KEY-----") {
			return false
		}
		return !holds(key, certificate, "$2a$", "$2y$")
	})
}
