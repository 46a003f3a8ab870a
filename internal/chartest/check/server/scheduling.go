package server

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func scheduling(p at, spec *corev1.PodSpec) {
	labels(p.key("nodeSelector"), spec.NodeSelector)
	p.key("nodeName").name(spec.NodeName, subdomain)
	p.key("priorityClassName").name(spec.PriorityClassName, subdomain)
	nilOr(p.key("preemptionPolicy"), spec.PreemptionPolicy)
	each(p.key("tolerations"), spec.Tolerations, toleration)
	ifSet(p.key("affinity"), spec.Affinity, affinity)
	spreads, gates := seen{}, seen{}
	each(p.key("topologySpreadConstraints"), spec.TopologySpreadConstraints, func(p at, c *corev1.TopologySpreadConstraint) {
		spreadConstraint(p, c)
		spreads.once(p, c.TopologyKey+" with "+string(c.WhenUnsatisfiable))
	})
	each(p.key("schedulingGates"), spec.SchedulingGates, func(p at, gate *corev1.PodSchedulingGate) {
		p.key("name").needName(gate.Name, qualifiedName)
		gates.once(p.key("name"), gate.Name)
	})
}

func toleration(p at, t *corev1.Toleration) {
	if t.Key != "" {
		labelKey(p.key("key"), &t.Key)
	} else {
		p.key("key").needFor(t.Operator == corev1.TolerationOpExists, "unless operator is Exists")
	}
	if t.Operator == corev1.TolerationOpExists {
		p.key("value").forbid(t.Value != "", "when operator is Exists")
	} else {
		emptyOr(p.key("operator"), t.Operator)
		labelValue(p.key("value"), &t.Value)
	}
	emptyOr(p.key("effect"), t.Effect)
	p.key("tolerationSeconds").forbid(t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute, "unless effect is NoExecute")
}

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func affinity(p at, a *corev1.Affinity) {
	if node := a.NodeAffinity; node != nil {
		ifSet(p.key("nodeAffinity", requiredTerms), node.RequiredDuringSchedulingIgnoredDuringExecution, nodeSelector)
		each(p.key("nodeAffinity", preferredTerms), node.PreferredDuringSchedulingIgnoredDuringExecution,
			func(p at, term *corev1.PreferredSchedulingTerm) {
				p.inRange(term)
				nodeSelectorTerm(p.key("preference"), &term.Preference)
			})
	}
	ifSet(p.key("podAffinity"), a.PodAffinity, podAffinity)
	ifSet(p.key("podAntiAffinity"), (*corev1.PodAffinity)(a.PodAntiAffinity), podAffinity)
}

func nodeSelector(p at, selector *corev1.NodeSelector) {
	p = p.key("nodeSelectorTerms")
	p.need(len(selector.NodeSelectorTerms) > 0)
	each(p, selector.NodeSelectorTerms, func(p at, term *corev1.NodeSelectorTerm) {
		nodeSelectorTerm(p, term)
		// Only required terms have their values judged, and only since 1.33.
		if p.version >= 33 {
			each(p.key("matchExpressions"), term.MatchExpressions, func(p at, r *corev1.NodeSelectorRequirement) {
				each(p.key("values"), r.Values, labelValue)
			})
		}
	})
}

func nodeSelectorTerm(p at, term *corev1.NodeSelectorTerm) {
	each(p.key("matchExpressions"), term.MatchExpressions, func(p at, r *corev1.NodeSelectorRequirement) {
		labelKey(p.key("key"), &r.Key)
		operands(p, string(r.Operator), r.Values, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
	})
	each(p.key("matchFields"), term.MatchFields, func(p at, r *corev1.NodeSelectorRequirement) {
		oneOf(p.key("key"), r.Key, "metadata.name")
		operands(p, string(r.Operator), r.Values, "In", "NotIn")
		p.key("values").atMostItems(len(r.Values), 1)
		each(p.key("values"), r.Values, objectName)
	})
}

func podAffinity(p at, a *corev1.PodAffinity) {
	each(p.key(requiredTerms), a.RequiredDuringSchedulingIgnoredDuringExecution, podAffinityTerm)
	each(p.key(preferredTerms), a.PreferredDuringSchedulingIgnoredDuringExecution, func(p at, term *corev1.WeightedPodAffinityTerm) {
		p.inRange(term)
		podAffinityTerm(p.key("podAffinityTerm"), &term.PodAffinityTerm)
	})
}

func podAffinityTerm(p at, term *corev1.PodAffinityTerm) {
	labelKey(p.key("topologyKey"), &term.TopologyKey)
	ifSet(p.key("labelSelector"), term.LabelSelector, labelSelector)
	ifSet(p.key("namespaceSelector"), term.NamespaceSelector, labelSelector)
	each(p.key("namespaces"), term.Namespaces, func(p at, name *string) { p.needName(*name, dnsLabel) })
	selectorKeys(p.key("matchLabelKeys"), term.MatchLabelKeys, term.LabelSelector)
	selectorKeys(p.key("mismatchLabelKeys"), term.MismatchLabelKeys, term.LabelSelector)
	each(p.key("matchLabelKeys"), term.MatchLabelKeys, func(p at, key *string) {
		p.forbid(slices.Contains(term.MismatchLabelKeys, *key), "in mismatchLabelKeys too")
		p.forbid(timesSelected(term.LabelSelector, *key) > 1, "when labelSelector has two conditions on the key")
	})
}

// selectorKeys judges the keys of the pod's own labels that are to be added to a selector.
func selectorKeys(p at, keys []string, selector *metav1.LabelSelector) {
	p.forbid(len(keys) > 0 && selector == nil, "without labelSelector")
	each(p, keys, labelKey)
}

// timesSelected counts the conditions of a selector on a key.
func timesSelected(selector *metav1.LabelSelector, key string) int {
	if selector == nil {
		return 0
	}
	count := 0
	if _, ok := selector.MatchLabels[key]; ok {
		count++
	}
	for _, r := range selector.MatchExpressions {
		if r.Key == key {
			count++
		}
	}
	return count
}

func spreadConstraint(p at, c *corev1.TopologySpreadConstraint) {
	p.inRange(c)
	p.key("topologyKey").need(c.TopologyKey != "")
	oneOf(p.key("whenUnsatisfiable"), c.WhenUnsatisfiable)
	p.key("minDomains").forbid(c.MinDomains != nil && c.WhenUnsatisfiable == corev1.ScheduleAnyway, "when whenUnsatisfiable is ScheduleAnyway")
	nilOr(p.key("nodeAffinityPolicy"), c.NodeAffinityPolicy)
	nilOr(p.key("nodeTaintsPolicy"), c.NodeTaintsPolicy)
	if p.version >= 27 {
		ifSet(p.key("labelSelector"), c.LabelSelector, labelSelector)
	}
	selectorKeys(p.key("matchLabelKeys"), c.MatchLabelKeys, c.LabelSelector)
	each(p.key("matchLabelKeys"), c.MatchLabelKeys, func(p at, key *string) {
		p.forbid(p.version < 34 && timesSelected(c.LabelSelector, *key) > 0, "in labelSelector too, before Kubernetes 1.34")
		p.forbid(p.version >= 34 && timesSelected(c.LabelSelector, *key) > 1, "when labelSelector has two conditions on the key")
	})
}

func disruptionBudget(p at, spec *policyv1.PodDisruptionBudgetSpec) {
	p.atMostOne(choice{"minAvailable", spec.MinAvailable != nil}, choice{"maxUnavailable", spec.MaxUnavailable != nil})
	ifSet(p.key("minAvailable"), spec.MinAvailable, countOrShare)
	ifSet(p.key("maxUnavailable"), spec.MaxUnavailable, countOrShare)
	ifSet(p.key("selector"), spec.Selector, labelSelector)
	nilOr(p.key("unhealthyPodEvictionPolicy"), spec.UnhealthyPodEvictionPolicy)
}

func priorityClass(p at, o *schedulingv1.PriorityClass) {
	nilOr(p.key("preemptionPolicy"), o.PreemptionPolicy)
	switch fixed := map[string]int32{"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}[o.Name]; {
	case fixed != 0:
		p.key("value").forbid(o.Value != fixed, fmt.Sprintf("to anything but %d in this class", fixed))
	case strings.HasPrefix(o.Name, "system-"):
		p.key("metadata", "name").fail(fault.InvalidName, "got %s: the prefix system- is reserved", fault.Quote(o.Name))
	case o.Value > 1_000_000_000:
		p.key("value").fail(fault.OutOfRange, "got %d, want at most 1000000000", o.Value)
	}
}

func runtimeClass(p at, o *nodev1.RuntimeClass) {
	p.key("handler").needName(o.Handler, dnsLabel)
	if o.Overhead != nil {
		resourceList(p.key("overhead", "podFixed"), o.Overhead.PodFixed, containerResourceName)
	}
	if o.Scheduling != nil {
		labels(p.key("scheduling", "nodeSelector"), o.Scheduling.NodeSelector)
		tolerated := seen{}
		each(p.key("scheduling", "tolerations"), o.Scheduling.Tolerations, func(p at, t *corev1.Toleration) {
			toleration(p, t)
			tolerated.once(p, fmt.Sprintf("%s %s %s:%s", t.Key, t.Operator, t.Value, t.Effect))
		})
	}
}
