package kubeupdate

import "github.com/chartest/chartest/internal/kube/manifest"

// ownerAnnotation is among the marks by which Helm knows that an object is a release's own. A hook has none.
const ownerAnnotation = "meta.helm.sh/release-name"

// Adoption returns the verdict on a release that comes to hold an object which is in the cluster already, and which
// Helm did not mark as the release's: a hook, or a CRD from crds/. Was says which, in words. It returns nil if the
// chart wrote the marks itself.
func Adoption(before *manifest.Object, was string) *Verdict {
	if _, isMarked := before.Annotation(ownerAnnotation); isMarked {
		return nil
	}
	return &Verdict{Message: willFail + ": the object was " + was + ", and Helm does not take over what it does not own",
		Hint: "Upgrade with --take-ownership, which Helm has from 3.17 on."}
}

// updatesHook reports whether a hook is applied over the one that is there, as server-side apply does.
func updatesHook(before, after *manifest.Object, opts Options) bool {
	hook := after.Hook()
	return opts.ServerSide && hook != nil && Remains(before) && IsApplied(after) && !hook.DeletedOn("before-hook-creation")
}

// ofHook judges an object that is a hook on either side, and that Helm creates rather than updates.
func ofHook(u update) *Verdict {
	var verdict *Verdict
	hook := u.after.Hook()
	switch {
	case !Remains(u.before) || !IsApplied(u.after) || hook.DeletedOn("before-hook-creation"):
	case hook == nil:
		verdict = Adoption(u.before, "a hook")
	case u.before.Hook() == nil && !hook.RunsOn("pre-upgrade"):
		// The upgrade has deleted the object by the time of the hook.
	default:
		verdict = &Verdict{Message: willFail + ": the hook exists already, and its delete policy does not remove it first",
			Hint: "Add before-hook-creation to helm.sh/hook-delete-policy, or delete the object before the upgrade."}
	}
	return whileItLasts(func(update) *Verdict { return verdict })(u)
}
