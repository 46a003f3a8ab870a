package check

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// hookOrder warns of pods that need an object of the release at a time when Helm has not made it, or has deleted it.
func (r *release) hookOrder(ref *graph.Reference) []tie {
	if ref.Use != graph.Needs || ref.To == nil {
		return nil
	}
	user := ref.From
	if user.Hook != nil && !user.Is("Job") && !user.Is("Pod") {
		// Helm waits for no other hook, so its pods start once they can.
		return nil
	}
	events := []string{""}
	if user.Hook != nil {
		events = user.Hook.Events
	}
	for _, event := range events {
		needed, why := ref.To, r.absence(ref.To, user, event)
		if why == "" && ref.Kind == "ServiceAccount" && user.Hook != nil {
			needed, why = r.absentRights(user, event)
		}
		if why == "" || r.exists(ref) {
			continue
		}
		who := "the pods need"
		if event != "" {
			who = "the " + event + " hook needs"
		}
		return []tie{{path: ref.Path, other: needed, otherPath: namePath(), mistake: user.String(),
			message: fmt.Sprintf("%s %s, %s", who, called(needed), why)}}
	}
	return nil
}

// absentRights returns a binding or a role that a hook lacks, if its account has no rights at all without.
func (r *release) absentRights(hook *graph.Node, event string) (needed *graph.Node, why string) {
	for _, binding := range bindingsOf(hook) {
		needed, why = binding, r.absence(binding, hook, event)
		if role := roleOf(binding); why == "" && role != nil {
			needed, why = role, r.absence(role, hook, event)
		}
		if why == "" {
			return nil, ""
		}
	}
	return needed, why
}

// absence says why neither an object nor a namesake is there when another runs at an event, or returns "".
// The event of an object that is no hook is empty.
func (r *release) absence(needed, user *graph.Node, event string) (why string) {
	// An upgrade meets what the install made, which this render does not show.
	if event == "pre-install" && r.Install != nil && r.Install.Upgrade {
		return ""
	}
	for _, n := range r.graph.NamedIn(needed.Kind, needed.Name, needed.Namespace) {
		if why = absenceOf(n, user.Hook, event); why == "" {
			break
		}
	}
	return why
}

func absenceOf(n *graph.Node, user *manifest.Hook, event string) string {
	hook := n.Hook
	isKept := data.At[string](annotationsOf(n), "helm.sh/resource-policy") == "keep"
	switch {
	case hook == nil && event == "pre-install":
		return "which is no hook, so that Helm creates it only afterwards"
	case hook == nil && event == "post-delete" && !isKept:
		return "which is no hook, so that Helm has deleted it by then"
	case hook == nil:
		return ""
	case hook.RunsOn(event) && !user.Precedes(hook):
		return ""
	}
	ranBefore := slices.ContainsFunc(eventsBefore(event), hook.RunsOn)
	switch {
	case ranBefore && !hook.DeletedOn("hook-succeeded"):
		return ""
	case hook.RunsOn(event):
		return "which Helm creates only after it, by their weights and names"
	case ranBefore:
		return "a hook that Helm has deleted by then, by its policy hook-succeeded"
	}
	return "a hook that Helm has not run by then"
}

// eventsBefore returns the events that have passed by the time of another, in any release that gets that far.
func eventsBefore(event string) []string {
	switch event {
	case "pre-install":
		return nil
	case "post-install":
		return []string{"pre-install"}
	case "post-upgrade", "post-rollback", "post-delete":
		return []string{"pre-install", "post-install", "pre" + event[len("post"):]}
	}
	// Pods that are no hook wait for what comes after the install.
	return []string{"pre-install", "post-install"}
}
