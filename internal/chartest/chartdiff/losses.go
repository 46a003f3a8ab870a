package chartdiff

import (
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
)

const (
	keepAnnotation = "helm.sh/resource-policy"
	keepByHand     = "annotate it in the cluster with " + keepAnnotation + "=keep before the upgrade"
)

// costOf says what goes with an object that Helm deletes, and what to do. Both are empty if it is as good when made anew.
func costOf(id identity) (cost, hint string) {
	switch id.group + "/" + id.kind {
	case "/PersistentVolumeClaim":
		return "the claim, and most likely its data", "Keep the claim in the release, or " + keepByHand + "."
	case "/Namespace":
		return "the namespace, and all that is in it", "Keep the namespace in the release, or " + keepByHand + "."
	case "apiextensions.k8s.io/CustomResourceDefinition":
		return "the definition, and every object of its kind in the cluster",
			"Keep the definition among the templates, or " + keepByHand + "."
	case "apps/StatefulSet":
		return "the StatefulSet and its pods, whose claims no other name will use",
			"Keep the StatefulSet under its name, or back up its data and restore it after the upgrade."
	}
	return "", ""
}

// losses reports the objects that hold something or are still needed, and that go or are renamed.
func (u upgrade) losses() []finding.Finding {
	var findings []finding.Finding
	for _, was := range u.was.members {
		if u.was.byID[was.id] != was || u.refused[was.label] || !kubeupdate.Remains(was.Object) {
			continue
		}
		cause := u.whyItGoes(was)
		if cause == "" {
			continue
		}
		cost, hint := costOf(was.id)
		// An upgrade takes only this very spelling, though an uninstall takes any. A hook is deleted regardless.
		policy, _ := was.Annotation(keepAnnotation)
		isKept := policy == "keep" && !u.isRecreatedAsHook(was)
		if cost != "" && u.isRecreatedAsHook(was) {
			hint = "Take the upgrade out of the hook's events. No resource policy keeps a hook."
		}
		switch {
		case cost != "" && isKept:
			findings = append(findings, was.about(finding.ObjectKept, cause+", and Helm will leave the old object as it is",
				"Move over what you need from it, and delete it once nothing uses it."))
		case cost != "":
			findings = append(findings, breaking(was.about(finding.ObjectLost, cause+", so the upgrade will delete "+cost, hint)))
		case !isKept && u.is.byID[was.id] == nil:
			if user := u.stillNeeds(was); user != nil {
				findings = append(findings, breaking(was.about(finding.ObjectLost,
					cause+", so the upgrade will delete it, though "+user.Label().String()+" still needs it",
					"Keep it in the release, or "+keepByHand+".")))
			}
		}
	}
	return findings
}

// stillNeeds returns a new object whose pods cannot start without one that goes, or nil.
func (u upgrade) stillNeeds(gone *member) *graph.Node {
	for _, ref := range u.links.References {
		isMeant := ref.Kind == gone.Kind && ref.Name == gone.Name && ref.Namespace == gone.id.namespace
		if isMeant && ref.Use == graph.Needs && kubeupdate.IsApplied(ref.From.Object) && !u.mayBeProvided(gone) {
			return ref.From
		}
	}
	return nil
}

// mayBeProvided reports whether a controller may make an object again: a custom resource that is new holds its name.
func (u upgrade) mayBeProvided(gone *member) bool {
	for _, m := range u.is.members {
		if _, isBuiltIn := kube.TypeOf(m.APIVersion, m.Kind); isBuiltIn || u.was.byID[m.id] != nil {
			continue
		}
		for _, value := range data.Leaves(m.Fields) {
			if value == gone.Name {
				return true
			}
		}
	}
	return false
}

// isRecreatedAsHook reports whether a hook of the upgrade deletes an object, which none does to a CRD.
func (u upgrade) isRecreatedAsHook(was *member) bool {
	is := u.is.byID[was.id]
	if is == nil || was.Kind == "CustomResourceDefinition" {
		return false
	}
	return kubeupdate.IsApplied(is.Object) && is.Hook().DeletedOn("before-hook-creation")
}

// whyItGoes returns "" for an object that the upgrade does not take out of the release.
func (u upgrade) whyItGoes(was *member) string {
	is, successor := u.is.byID[was.id], u.successors[was]
	if was.Hook() != nil {
		// Helm deletes no hook that has gone.
		if u.isRecreatedAsHook(was) {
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
func successors(was, is release) map[*member]*member {
	found, taken := map[*member]*member{}, map[*member]bool{}
	for _, keyOf := range []func(*member) string{
		func(m *member) string { return m.Name },
		func(m *member) string { return m.template },
		func(*member) string { return "" },
	} {
		gone, come := map[[2]string][]*member{}, map[[2]string][]*member{}
		for _, m := range was.members {
			if key := [2]string{m.Kind, keyOf(m)}; is.byID[m.id] == nil && found[m] == nil {
				gone[key] = append(gone[key], m)
			}
		}
		for _, m := range is.members {
			// A CRD's name is that of its kind, so another name is another thing.
			if key := [2]string{m.Kind, keyOf(m)}; was.byID[m.id] == nil && !taken[m] && m.Kind != "CustomResourceDefinition" {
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
