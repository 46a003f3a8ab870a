package kubeupdate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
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

// MadeElsewhere returns, sorted, the new keys of a Secret that an upgrade fills with random data while it drops a key
// whose data was generated. It takes the Secret from two renders of the install, and two of the upgrade.
func MadeElsewhere(installed, installedAgain, upgraded, again *manifest.Object) []string {
	generated := MadeAnew(installed, installed, installedAgain)
	was, first, second := secretData(installed), secretData(upgraded), secretData(again)
	kept := slices.Collect(maps.Values(first))
	isLost := func(key string) bool { return first[key] == nil && !slices.Contains(kept, was[key]) }
	if !IsApplied(upgraded) || !slices.ContainsFunc(generated, isLost) {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(first)), func(key string) bool {
		return was[key] != nil || first[key] == second[key]
	})
}

// Replaced returns, sorted, the keys of a Secret that held one generated word, and lose it to data that the user did not
// give, as when a chart encodes what it looked up twice. It takes the Secret from two renders of the install.
func Replaced(installed, installedAgain, upgraded *manifest.Object, given map[string]any) []string {
	if !IsApplied(upgraded) {
		return nil
	}
	was, is := secretData(installed), secretData(upgraded)
	return slices.DeleteFunc(MadeAnew(installed, installed, installedAgain), func(key string) bool {
		old, _ := was[key].(string)
		text, stays := is[key].(string)
		// A file or an address may keep its password while the text around that changes.
		if !stays || strings.ContainsAny(old, " \n:") || strings.Contains(text, old) {
			return true
		}
		for _, value := range data.Leaves(given) {
			if word := fmt.Sprint(value); word == text || word == data.At[string](upgraded.Fields, "data", key) {
				return true
			}
		}
		return false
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
