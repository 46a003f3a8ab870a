package chartdiff

import (
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
)

const keepAnnotation = "helm.sh/resource-policy"

// costOf says what goes with an object that Helm deletes, and what to do. Both are empty if it is as good when made anew.
func costOf(id identity) (cost, hint string) {
	const keep = "annotate it with " + keepAnnotation + "=keep before the upgrade"
	switch id.group + "/" + id.kind {
	case "/PersistentVolumeClaim":
		return "the claim, and most likely its data", "Keep the claim in the release, or " + keep + "."
	case "/Namespace":
		return "the namespace, and all that is in it", "Keep the namespace in the release, or " + keep + "."
	case "apiextensions.k8s.io/CustomResourceDefinition":
		return "the definition, and every object of its kind in the cluster",
			"Keep the definition among the templates, or " + keep + "."
	case "apps/StatefulSet":
		return "the StatefulSet and its pods, whose claims no other name will use",
			"Keep the StatefulSet under its name, or back up its data and restore it after the upgrade."
	}
	return "", ""
}

// losses reports the objects that hold something, and that go or are renamed.
func (u upgrade) losses() []finding.Finding {
	var findings []finding.Finding
	successors := u.successors()
	for _, was := range u.was.members {
		cost, hint := costOf(was.id)
		if cost == "" || u.was.byID[was.id] != was || u.refused[was.label] || !kubeupdate.Remains(was.Object) {
			continue
		}
		cause := u.whyItGoes(was, successors[was])
		policy, _ := was.Annotation(keepAnnotation)
		switch {
		case cause == "":
		case strings.EqualFold(strings.TrimSpace(policy), "keep") && was.Hook() == nil:
			findings = append(findings, was.about(finding.ObjectKept, cause+", and Helm will leave the old object as it is",
				"Move over what you need from it, and delete it once nothing uses it."))
		default:
			findings = append(findings, breaking(was.about(finding.ObjectLost, cause+", so the upgrade will delete "+cost, hint)))
		}
	}
	return findings
}

// whyItGoes returns "" for an object that the upgrade does not take out of the release.
func (u upgrade) whyItGoes(was, successor *member) string {
	is := u.is.byID[was.id]
	if was.Hook() != nil {
		// Helm deletes no hook that has gone, and never one that is a CRD.
		isRerun := is != nil && kubeupdate.IsApplied(is.Object) && is.Hook().DeletedOn("before-hook-creation")
		if isRerun && was.Kind != "CustomResourceDefinition" {
			return "it is a hook that Helm creates anew"
		}
		return ""
	}
	switch {
	case is != nil && is.Hook() == nil:
		return ""
	case is != nil:
		return "it becomes a hook"
	case u.isCRDs.byID[was.id] != nil:
		return "it moves to crds/"
	case successor == nil:
		return "it is no longer rendered"
	case successor.Name == was.Name:
		return "it moves to the namespace " + successor.id.namespace
	}
	return "it is renamed to " + successor.Name
}

// successors pairs objects that go with the new ones that take their place: the only one of their kind to come and go
// with the same name, from the same template, or in the whole release.
func (u upgrade) successors() map[*member]*member {
	found, taken := map[*member]*member{}, map[*member]bool{}
	for _, keyOf := range []func(*member) string{
		func(m *member) string { return m.Name },
		func(m *member) string { return m.template },
		func(*member) string { return "" },
	} {
		gone, come := map[[2]string][]*member{}, map[[2]string][]*member{}
		for _, m := range u.was.members {
			if key := [2]string{m.Kind, keyOf(m)}; u.is.byID[m.id] == nil && found[m] == nil {
				gone[key] = append(gone[key], m)
			}
		}
		for _, m := range u.is.members {
			// A CRD's name is that of its kind, so another name is another thing.
			if key := [2]string{m.Kind, keyOf(m)}; u.was.byID[m.id] == nil && !taken[m] && m.Kind != "CustomResourceDefinition" {
				come[key] = append(come[key], m)
			}
		}
		for key, members := range gone {
			if len(members) == 1 && len(come[key]) == 1 {
				found[members[0]], taken[come[key][0]] = come[key][0], true
			}
		}
	}
	return found
}
