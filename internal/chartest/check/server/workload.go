package server

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8slabels "k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func deployment(p at, spec *appsv1.DeploymentSpec) {
	p.inRange(spec)
	if deadline := ptr.Deref(spec.ProgressDeadlineSeconds, 600); deadline <= spec.MinReadySeconds {
		p.key("progressDeadlineSeconds").fail(fault.MinOverMax, "got %d, want more than minReadySeconds (%d)", deadline, spec.MinReadySeconds)
	}
	longRunning(p, spec.Selector, &spec.Template, nil)

	p = p.key("strategy")
	emptyOr(p.key("type"), spec.Strategy.Type)
	if rolling, p := spec.Strategy.RollingUpdate, p.key("rollingUpdate"); rolling != nil {
		p.forbid(spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType, "when type is Recreate")
		ifSet(p.key("maxUnavailable"), rolling.MaxUnavailable, countOrShare)
		ifSet(p.key("maxSurge"), rolling.MaxSurge, countOrPercent)
		p.key("maxUnavailable").forbid(amount(rolling.MaxUnavailable, 25) == 0 && amount(rolling.MaxSurge, 25) == 0, "to 0 when maxSurge is 0")
	}
}

func daemonSet(p at, spec *appsv1.DaemonSetSpec) {
	p.inRange(spec)
	longRunning(p, spec.Selector, &spec.Template, nil)

	strategy, p := spec.UpdateStrategy, p.key("updateStrategy")
	emptyOr(p.key("type"), strategy.Type)
	if rolling, p := strategy.RollingUpdate, p.key("rollingUpdate"); rolling != nil && strategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
		ifSet(p.key("maxUnavailable"), rolling.MaxUnavailable, countOrShare)
		ifSet(p.key("maxSurge"), rolling.MaxSurge, countOrShare)
		unavailable, surge := amount(rolling.MaxUnavailable, 1), amount(rolling.MaxSurge, 0)
		p.key("maxUnavailable").forbid(unavailable == 0 && surge == 0, "to 0 when maxSurge is 0")
		p.key("maxSurge").forbid(unavailable > 0 && surge > 0, "unless maxUnavailable is 0")
	}
}

func statefulSet(p at, spec *appsv1.StatefulSetSpec) {
	p.inRange(spec)
	p.key("serviceName").name(spec.ServiceName, dnsLabel)
	emptyOr(p.key("podManagementPolicy"), spec.PodManagementPolicy)
	if spec.Ordinals != nil {
		p.key("ordinals").inRange(spec.Ordinals)
	}
	if policy, p := spec.PersistentVolumeClaimRetentionPolicy, p.key("persistentVolumeClaimRetentionPolicy"); policy != nil {
		emptyOr(p.key("whenDeleted"), policy.WhenDeleted)
		emptyOr(p.key("whenScaled"), policy.WhenScaled)
	}
	each(p.key("volumeClaimTemplates"), spec.VolumeClaimTemplates, func(p at, claim *corev1.PersistentVolumeClaim) {
		p.key("metadata", "name").needName(claim.Name, dnsLabel)
		claimSpec(p.key("spec"), &claim.Spec)
	})
	// The controller gives each pod a hostname and subdomain of its own.
	template := spec.Template
	template.Spec.Hostname, template.Spec.Subdomain = "", ""
	longRunning(p, spec.Selector, &template, spec.VolumeClaimTemplates)

	strategy, p := spec.UpdateStrategy, p.key("updateStrategy")
	if p.version < 37 || strategy.Type != "Recreate" {
		emptyOr(p.key("type"), strategy.Type, "RollingUpdate", "OnDelete")
	}
	if rolling, p := strategy.RollingUpdate, p.key("rollingUpdate"); rolling != nil {
		p.forbid(strategy.Type == appsv1.OnDeleteStatefulSetStrategyType, "when type is OnDelete")
		p.inRange(rolling)
	}
}

func replicaSet(p at, spec *appsv1.ReplicaSetSpec) {
	p.inRange(spec)
	longRunning(p, spec.Selector, &spec.Template, nil)
}

func replicationController(p at, spec *corev1.ReplicationControllerSpec) {
	p.inRange(spec)
	if !p.key("template").need(spec.Template != nil) {
		return
	}
	selector := &metav1.LabelSelector{MatchLabels: spec.Template.Labels}
	if len(spec.Selector) > 0 {
		selector.MatchLabels = spec.Selector
	}
	longRunning(p, selector, spec.Template, nil)
}

// longRunning judges the selector and the template of a workload whose pods are never meant to finish.
func longRunning(p at, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	if p.key("selector").need(selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0) {
		selectsTemplate(p, selector, template)
	}
	podTemplate(p.key("template"), template, claims)
	p = p.key("template", "spec")
	if policy := template.Spec.RestartPolicy; policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure {
		oneOf(p.key("restartPolicy"), policy, "Always")
	}
	p.key("activeDeadlineSeconds").forbid(template.Spec.ActiveDeadlineSeconds != nil, "except in a Pod or a Job")
}

func selectsTemplate(p at, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	before := len(p.faults)
	labelSelector(p.key("selector"), selector)
	if len(p.faults) > before {
		return
	}
	p = p.key("template", "metadata", "labels")
	for _, key := range sortedKeys(selector.MatchLabels) {
		want := selector.MatchLabels[key]
		if got, ok := template.Labels[key]; !ok {
			p.fail(fault.SelectorMismatch, "the selector wants %s=%s, but the pods have no such label", key, want)
			return
		} else if got != want {
			p.key(key).fail(fault.SelectorMismatch, "got %q, but the selector wants %q", got, want)
			return
		}
	}
	expressions, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions})
	if err == nil && !expressions.Matches(k8slabels.Set(template.Labels)) {
		p.fail(fault.SelectorMismatch, "the pods' labels do not match the selector %s", expressions)
	}
}
