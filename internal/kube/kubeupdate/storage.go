package kubeupdate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// claimSize takes the claim to be bound, as that of a running release is.
func claimSize(u update) *Verdict {
	const field = "spec.resources.requests.storage"
	was, is := u.values(field)
	before, _ := was.(float64)
	after, _ := is.(float64)
	if before == after {
		return nil
	}
	verdict := verdictAt(field, Refused, "", migrate)
	if after < before {
		verdict.Message = willFail + ": a claim may not shrink, and " + u.describe(verdict.Path)
		return verdict
	}
	className, _ := u.values("spec.storageClassName")
	class := u.storageClass(className)
	isFixed := class != nil && !data.At[bool](class.Fields, "allowVolumeExpansion")
	if isFixed || className == "" {
		verdict.Message = willFail + ": the claim has no class that expands volumes, and " + u.describe(verdict.Path)
		return verdict
	}
	if class != nil {
		return nil
	}
	verdict.Message = willFail + ": " + u.describe(verdict.Path)
	verdict.Hint = "Keep the old size, unless the claim is bound and its storage class has allowVolumeExpansion."
	return verdict.onlyIf(LikelyRefused, "the volume cannot be expanded")
}

// storageClass returns the class of a claim, which is the default one if it names none, or nil if that is not known.
func (u update) storageClass(written any) *manifest.Object {
	if name, isNamed := written.(string); isNamed {
		return u.StorageClasses[name]
	}
	for _, name := range slices.Sorted(maps.Keys(u.StorageClasses)) {
		class := u.StorageClasses[name]
		if mark, _ := class.Annotation("storageclass.kubernetes.io/is-default-class"); mark == "true" {
			return class
		}
	}
	return nil
}

func volumeSource(u update) *Verdict {
	sources := func(volume map[string]any) map[string]any {
		return storedStruct(data.At[map[string]any](volume, "spec"), reflect.TypeFor[corev1.PersistentVolumeSource]())
	}
	for _, name := range slices.Sorted(maps.Keys(data.Merge(sources(u.before.Fields), sources(u.after.Fields)))) {
		verdict := u.refusal("spec."+name, "Keep the old source, or give the volume and its claim new names.")
		if verdict != nil {
			return verdict
		}
	}
	return nil
}

func volumeAffinity(u update) *Verdict {
	if was, _ := u.values("spec.nodeAffinity"); was == nil {
		return nil
	}
	return u.refusal("spec.nodeAffinity", "Keep the old affinity, or give the volume and its claim new names.")
}

// quotaScopes compares the scopes in any order.
func quotaScopes(u update) *Verdict {
	scopes := func(quota map[string]any) map[string]bool {
		set := map[string]bool{}
		for _, scope := range data.At[[]any](quota, "spec", "scopes") {
			set[fmt.Sprint(scope)] = true
		}
		return set
	}
	if maps.Equal(scopes(u.was), scopes(u.is)) {
		return nil
	}
	return u.refusal("spec.scopes", recreate)
}

// storedVersions refuses to drop a version of a CRD in which objects were ever stored.
func storedVersions(u update) *Verdict {
	stays := map[string]bool{}
	for _, version := range data.At[[]any](u.is, "spec", "versions") {
		stays[data.At[string](version, "name")] = true
	}
	var doubt *Verdict
	for _, version := range data.At[[]any](u.was, "spec", "versions") {
		name := data.At[string](version, "name")
		if stays[name] {
			continue
		}
		verdict := verdictAt("spec.versions", Refused,
			fmt.Sprintf("%s: version %s is dropped, and objects are stored in it", willFail, name),
			"Upgrade in two steps: store the objects in a version that stays and take the old one out of "+
				"status.storedVersions, and only then drop it.")
		if data.At[bool](version, "storage") {
			return verdict
		}
		verdict.Message = fmt.Sprintf("%s: version %s is dropped", willFail, name)
		doubt = verdict.onlyIf(MayBeRefused, "an earlier release stored objects in it")
	}
	return doubt
}
