package kubeupdate

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// toRecreate refuses what is left of a defaulted rollingUpdate. Helm 3's patch clears a strategy's other keys, but
// server-side apply removes the block only if the release wrote it.
func toRecreate(u update) *Verdict {
	was, is := u.values("spec.strategy.type")
	written := data.At[map[string]any](u.was, "spec", "strategy", "rollingUpdate")
	if !u.ServerSide || is != "Recreate" || was == "Recreate" || len(written) > 0 {
		return nil
	}
	return verdictAt("spec.strategy.type", Refused,
		willFail+": server-side apply leaves the rollingUpdate that the server filled in, and Recreate allows none",
		`Before the upgrade, run kubectl patch on the Deployment with -p '{"spec":{"strategy":{"type":"Recreate",`+
			`"rollingUpdate":null}}}'.`)
}

// toOnDelete refuses what is left of a defaulted rollingUpdate, which a server fills in only along with the type.
func toOnDelete(u update) *Verdict {
	was, is := u.values("spec.updateStrategy.type")
	written, isWritten := data.Get(u.after.Fields, "spec", "updateStrategy", "rollingUpdate")
	isCleared := isWritten && written == nil && !u.ServerSide
	before, _ := u.values("spec.updateStrategy.rollingUpdate")
	if was != nil || is != "OnDelete" || isCleared || before != nil {
		return nil
	}
	return verdictAt("spec.updateStrategy.type", Refused,
		willFail+": the rollingUpdate that the server filled in stays, and OnDelete allows none",
		`Before the upgrade, run kubectl patch on the StatefulSet with -p '{"spec":{"updateStrategy":{"type":"OnDelete",`+
			`"rollingUpdate":null}}}'.`)
}

// whileItLasts weakens a rule for a Job that deletes itself. Helm creates one that has gone anew.
func whileItLasts(applied rule) rule {
	return func(u update) *Verdict {
		const anHour, condition = 3600, "the Job has not yet deleted itself"
		lifetime, _ := u.values("spec.ttlSecondsAfterFinished")
		switch seconds, isLimited := lifetime.(int64); {
		case !isLimited:
			return applied(u)
		case seconds > anHour:
			return applied(u).onlyIf(LikelyRefused, condition)
		}
		return applied(u).onlyIf(MayBeRefused, condition)
	}
}

// jobTemplate lets a Job that is suspended, and so has not started, change where its pods will run.
func jobTemplate(u update) *Verdict {
	// Taking out the metadata, even if it is empty, takes with it the labels that the server added.
	const metadata = "spec.template.metadata"
	keys := strings.Split(metadata, ".")
	if data.At[any](u.before.Fields, keys...) != nil && data.At[any](u.after.Fields, keys...) == nil {
		return verdictAt(metadata, Refused, willFail+": spec.template may not change, and this is removed", rerun)
	}
	if suspended, _ := u.values("spec.suspend"); suspended == true {
		u = u.without("spec", "template", "metadata")
		for _, field := range []string{"nodeSelector", "tolerations", "schedulingGates"} {
			u = u.without("spec", "template", "spec", field)
		}
		u = u.without("spec", "template", "spec", "affinity", "nodeAffinity")
	}
	return u.refusal("spec.template", rerun)
}

func jobCompletions(u update) *Verdict {
	was, is := u.values("spec.completions")
	wasParallel, isParallel := u.values("spec.parallelism")
	mode, _ := u.values("spec.completionMode")
	isDefault := was == nil && wasParallel == nil && is == int64(1)
	isElastic := u.Version >= 27 && mode == "Indexed" && is == isParallel
	if isDefault || isElastic {
		return nil
	}
	return u.refusal("spec.completions", rerun)
}

// podSpec allows new images, a deadline, more tolerations and fewer scheduling gates.
func podSpec(u update) *Verdict {
	u = u.without("spec", "containers", "*", "image").without("spec", "initContainers", "*", "image")
	u = u.without("spec", "activeDeadlineSeconds").without("spec", "schedulingGates")
	u = u.without("spec", "tolerations", "*", "tolerationSeconds")
	tolerated := data.At[[]any](u.is, "spec", "tolerations")
	isLost := func(toleration any) bool {
		return !slices.ContainsFunc(tolerated, func(other any) bool { return equal(toleration, other) })
	}
	if !slices.ContainsFunc(data.At[[]any](u.was, "spec", "tolerations"), isLost) {
		u = u.without("spec", "tolerations")
	}
	return u.refusal("spec", "Delete the Pod just before the upgrade. Little but its images may change.")
}

func equal(was, is any) bool {
	_, differs := firstDifference(nil, was, is)
	return !differs
}

// without returns the update with a field that may change left out on both sides. A key of * is every item.
func (u update) without(keys ...string) update {
	u.was, _ = omit(u.was, keys).(map[string]any)
	u.is, _ = omit(u.is, keys).(map[string]any)
	return u
}

func omit(value any, keys []string) any {
	if keys[0] == "*" {
		items, _ := data.EditChildren(value, func(_ data.Step, item any) (any, bool) { return omit(item, keys[1:]), true })
		return items
	}
	fields, _ := value.(map[string]any)
	if fields[keys[0]] == nil {
		return value
	}
	fields = maps.Clone(fields)
	if len(keys) > 1 {
		fields[keys[0]] = omit(fields[keys[0]], keys[1:])
	}
	if len(keys) == 1 || isEmpty(fields[keys[0]]) {
		delete(fields, keys[0])
	}
	return fields
}
