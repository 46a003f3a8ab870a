package finding

import "slices"

// The checks of what an upgrade does. An error of theirs is Breaking only where its Doc says so.
var (
	effects = &Section{Title: "What an upgrade does"}

	ObjectLost = effects.Add(Check{Name: "object-lost", Severity: Error,
		Doc: "Breaking: a claim, CRD, namespace or StatefulSet goes or is renamed, so that Helm deletes it. " +
			"Or it deletes another object that the new pods still need.",
		Remedy: "Keep it under its name, or annotate it with helm.sh/resource-policy=keep before the upgrade."})
	UpdateRefused = effects.Add(Check{Name: "update-refused", Severity: Error,
		Doc:    "Breaking: the API server, Helm or the new chart refuses the update, as for a field that may not change.",
		Remedy: "Keep the old value, or delete the object just before the upgrade."})
	SecretRegenerated = effects.Add(Check{Name: "secret-regenerated", Severity: Error,
		Doc: "A Secret's generated data is made anew. It is breaking unless that is a certificate or a salted hash, " +
			"or only hooks read it, or workloads that restart together.",
		Remedy: "Give the present data in the values, or let the chart keep it with lookup."})
	ValueDropped = effects.Add(Check{Name: "value-dropped", Severity: Error,
		Doc:    "Only the old chart reads a key that you set. It is breaking if what the setting did is lost.",
		Remedy: "Move the setting to the key's new name."})
	UpdateAtRisk = effects.Add(Check{Name: "update-at-risk", Severity: Error,
		Doc:    "Whether the update is refused depends on the cluster. It is breaking if many refuse, as when a claim grows.",
		Remedy: "See to the condition that the message names."})
	UpdateIgnored = effects.Add(Check{Name: "update-ignored", Severity: Error,
		Doc:    "The server accepts an update and leaves the field as it was, so that a Service stays headless.",
		Remedy: "Delete the object just before the upgrade."})
	ObjectKept = effects.Add(Check{Name: "object-kept", Severity: Error,
		Doc:    "A claim, CRD, namespace or StatefulSet leaves the release, and its resource policy keeps it in the cluster.",
		Remedy: "Delete it once nothing uses it."})
	CRDNotApplied = effects.Add(Check{Name: "crd-not-applied", Severity: Error,
		Doc: "A CRD is new or changes in crds/, which an upgrade does not apply. " +
			"It is breaking if the release needs a new kind or field.",
		Remedy: "Apply crds/ with kubectl before the upgrade."})
	RBACWidened = effects.Add(Check{Name: "rbac-widened", Severity: Error,
		Doc:    "A role allows more than before, or a binding gives a role to someone new.",
		Remedy: "See that the release needs these rights."})
	ImageChanged = effects.Add(Check{Name: "image-changed", Severity: Error, Fixed: true,
		Doc:    "A container gets another image.",
		Remedy: "Read the release notes of the new image."})
	PodsRestart = effects.Add(Check{Name: "pods-restart", Severity: Error,
		Doc:    "The pod template of a workload changes, so that its pods are replaced.",
		Remedy: "Upgrade at a time when a restart does no harm."})
)

// IsEffect reports whether a finding tells what an upgrade does.
func (f Finding) IsEffect() bool {
	return slices.ContainsFunc(effects.Checks, func(c Check) bool { return c.Name == f.Check })
}
