package server

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8slabels "k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

func deployment(p at, spec *appsv1.DeploymentSpec) {
	p.inRange(spec)
	if deadline := ptr.Deref(spec.ProgressDeadlineSeconds, 600); deadline <= spec.MinReadySeconds {
		p.key("progressDeadlineSeconds").fail(fault.MinOverMax, "got %d, want more than minReadySeconds (%d)", deadline, spec.MinReadySeconds)
	}
	longRunning(p, spec.Selector, &spec.Template)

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
	longRunning(p, spec.Selector, &spec.Template)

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

// judgedSince applies rules that servers before a version leave until they create a StatefulSet's pods and claims.
// There a webhook may yet mend the pods, and the StatefulSet itself is installed.
func (p at) judgedSince(v kube.Version, rules func()) {
	before := len(p.faults)
	rules()
	for i := before; i < len(p.faults) && p.version < v; i++ {
		p.faults[i].Check = fault.RefusedPods
		p.faults[i].Message += fmt.Sprintf("; Kubernetes %s takes the StatefulSet, but not its pods", p.version)
	}
}

func statefulSet(root at, o *appsv1.StatefulSet) {
	spec, p := &o.Spec, root.key("spec")
	if p.version < 27 && subdomain(o.Name) == nil {
		p.judgedSince(27, func() { root.key("metadata", "name").name(o.Name, dnsLabel) })
	}
	p.inRange(spec)
	p.judgedSince(33, func() { p.key("serviceName").name(spec.ServiceName, dnsLabel) })
	emptyOr(p.key("podManagementPolicy"), spec.PodManagementPolicy)
	if spec.Ordinals != nil {
		p.key("ordinals").inRange(spec.Ordinals)
	}
	if policy, p := spec.PersistentVolumeClaimRetentionPolicy, p.key("persistentVolumeClaimRetentionPolicy"); policy != nil {
		emptyOr(p.key("whenDeleted"), policy.WhenDeleted)
		emptyOr(p.key("whenScaled"), policy.WhenScaled)
	}
	statefulPods(p, spec)

	strategy, p := spec.UpdateStrategy, p.key("updateStrategy")
	emptyOr(p.key("type"), strategy.Type)
	if rolling, p := strategy.RollingUpdate, p.key("rollingUpdate"); rolling != nil {
		p.forbid(strategy.Type == appsv1.OnDeleteStatefulSetStrategyType, "when type is OnDelete")
		p.inRange(rolling)
		ifSet(p.key("maxUnavailable"), rolling.MaxUnavailable, countOrShare)
		p.key("maxUnavailable").forbid(amount(rolling.MaxUnavailable, 1) == 0, "to 0")
	}
}

func statefulPods(p at, spec *appsv1.StatefulSetSpec) {
	// The controller gives each pod a hostname and subdomain of its own, and a volume for each claim.
	template := spec.Template
	template.Spec.Hostname, template.Spec.Subdomain = "", ""
	scope := podScope{spec: &template.Spec, volumes: map[string]bool{}}
	keptRunning(p, spec.Selector, &template)
	templateMetadata(p.key("template", "metadata"), &template)
	p.judgedSince(34, func() {
		each(p.key("volumeClaimTemplates"), spec.VolumeClaimTemplates, func(p at, claim *corev1.PersistentVolumeClaim) {
			p.key("metadata", "name").needName(claim.Name, dnsLabel)
			claimSpec(p.key("spec"), &claim.Spec)
			scope.volumes[claim.Name] = true
		})
		// keptRunning has judged it.
		template.Spec.RestartPolicy = ""
		podSpec(p.key("template", "spec"), scope)
		scope.profilesAgree(p.key("template", "metadata", "annotations"), template.Annotations)
	})
}

func replicaSet(p at, spec *appsv1.ReplicaSetSpec) {
	p.inRange(spec)
	longRunning(p, spec.Selector, &spec.Template)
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
	longRunning(p, selector, spec.Template)
}

// longRunning judges the selector and the template of a workload whose pods are never meant to finish.
func longRunning(p at, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	keptRunning(p, selector, template)
	judged := *template
	judged.Spec.RestartPolicy = ""
	podTemplate(p.key("template"), &judged)
}

// keptRunning judges what such a workload asks of its template beyond the rules for any pod, and its restartPolicy.
func keptRunning(p at, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	if p.key("selector").need(selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0) {
		selectsTemplate(p, selector, template)
	}
	p = p.key("template", "spec")
	emptyOr(p.key("restartPolicy"), template.Spec.RestartPolicy, "Always")
	p.key("activeDeadlineSeconds").forbid(template.Spec.ActiveDeadlineSeconds != nil, "except in a Pod or a Job")
}

func selectsTemplate(p at, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	before := len(p.faults)
	parsedSelector(p.key("selector"), selector)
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
