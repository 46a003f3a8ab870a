package kubeupdate

import (
	"sync"

	"github.com/chartest/chartest/internal/kube"
)

// What to do about a refusal. Each names the way that keeps the most.
const (
	recreate = "Keep the old value, or delete the object just before the upgrade, so that Helm creates it anew."
	reselect = "Keep the old selector, or delete the object just before the upgrade, which stops its pods."
	orphan   = "Keep the old value, or delete the StatefulSet with --cascade=orphan just before the upgrade, " +
		"which leaves its pods and claims as they are."
	rerun     = "Delete the Job before the upgrade. A chart avoids this by making it a hook, or naming it after the revision."
	readdress = "Keep the old value, or delete the Service just before the upgrade, which interrupts its traffic."
	migrate   = "Keep the old value, or copy the data to a claim of another name. Deleting the claim may delete its data."
	redefine  = "Keep the old value. Deleting the definition would delete every object of its kind."
)

type groupKind struct{ group, kind string }

// table holds the fields that may not change. The pairs of chartdiff/difftest hold each row to a real server.
var table = sync.OnceValue(func() map[groupKind][]rule {
	const rbac, storage = "rbac.authorization.k8s.io", "storage.k8s.io"
	return map[groupKind][]rule{
		{"apps", "Deployment"}: {fixed("spec.selector", reselect), toRecreate},
		{"apps", "DaemonSet"}:  {fixed("spec.selector", reselect)},
		{"apps", "ReplicaSet"}: {fixed("spec.selector", reselect)},
		{"apps", "StatefulSet"}: {
			fixed("spec.selector", "Keep the old selector, or delete the StatefulSet just before the upgrade, "+
				"which stops its pods and leaves its claims."),
			fixed("spec.serviceName", orphan), fixed("spec.podManagementPolicy", orphan),
			fixed("spec.volumeClaimTemplates", orphan), until(33, fixed("spec.revisionHistoryLimit", orphan)), toOnDelete,
		},
		{"batch", "Job"}: {
			whileItLasts(jobTemplate), whileItLasts(jobCompletions), whileItLasts(fixed("spec.completionMode", rerun)),
			whileItLasts(fixed("spec.podFailurePolicy", rerun)), whileItLasts(fixed("spec.successPolicy", rerun)),
			whileItLasts(fixed("spec.backoffLimitPerIndex", rerun)), whileItLasts(fixed("spec.managedBy", rerun)),
		},
		{"", "Pod"}:     {podSpec},
		{"", "Service"}: {clusterIP, loadBalancerClass, firstIPFamily, healthCheckNodePort},
		{"", "PersistentVolumeClaim"}: {
			// Who names the class usually names the one that the claim has, while a volume's name is generated.
			fixedOnceSet("spec.storageClassName", MayBeRefused), fixedOnceSet("spec.volumeName", LikelyRefused),
			fixed("spec.accessModes", migrate), fixed("spec.volumeMode", migrate), fixed("spec.selector", migrate),
			fixed("spec.dataSource", migrate), claimSize,
		},
		{"", "PersistentVolume"}: {volumeSource, volumeAffinity, fixed("spec.volumeMode", recreate)},
		{"", "Secret"}:           {fixed("type", recreate), frozen("data"), frozen("immutable")},
		{"", "ConfigMap"}:        {frozen("data"), frozen("binaryData"), frozen("immutable")},
		{"", "ResourceQuota"}:    {quotaScopes},

		{rbac, "RoleBinding"}:        {fixed("roleRef", recreate)},
		{rbac, "ClusterRoleBinding"}: {fixed("roleRef", recreate)},
		{storage, "StorageClass"}: {
			fixed("provisioner", recreate), fixed("parameters", recreate), fixed("reclaimPolicy", recreate),
			fixed("volumeBindingMode", recreate),
		},
		{storage, "CSIDriver"}: {
			fixed("spec.attachRequired", recreate), fixed("spec.volumeLifecycleModes", recreate),
			until(30, fixed("spec.podInfoOnMount", recreate)), until(30, fixed("spec.fsGroupPolicy", recreate)),
			until(23, fixed("spec.storageCapacity", recreate)),
		},
		{"apiextensions.k8s.io", "CustomResourceDefinition"}: {
			fixed("spec.scope", redefine), fixed("spec.names.kind", redefine), storedVersions,
		},
		{"scheduling.k8s.io", "PriorityClass"}: {fixed("value", recreate), fixed("preemptionPolicy", recreate)},
		{"networking.k8s.io", "IngressClass"}:  {fixed("spec.controller", recreate)},
		{"node.k8s.io", "RuntimeClass"}:        {fixed("handler", recreate)},
		{"discovery.k8s.io", "EndpointSlice"}:  {fixed("addressType", recreate)},
	}
})

// fixed is the rule of a field that may never change.
func fixed(field, hint string) rule {
	return func(u update) *Verdict { return u.refusal(field, hint) }
}

// until applies a rule to the versions before the one that dropped it.
func until(dropped kube.Version, applied rule) rule {
	return func(u update) *Verdict {
		if u.Version >= dropped {
			return nil
		}
		return applied(u)
	}
}

// fixedOnceSet is the rule of a claim's field that may be set once, which a cluster may have done by itself.
func fixedOnceSet(field string, odds Outcome) rule {
	return func(u update) *Verdict {
		if was, _ := u.values(field); was == nil {
			return u.refusal(field, migrate).onlyIf(odds, "the cluster has filled in another value")
		}
		return u.refusal(field, migrate)
	}
}

// frozen is the rule of a field that immutable: true fixes.
func frozen(field string) rule {
	return func(u update) *Verdict {
		if was, _ := u.values("immutable"); was != true {
			return nil
		}
		return u.refusal(field, "The object is marked immutable. Give it a new name, or delete it just before the upgrade.")
	}
}
