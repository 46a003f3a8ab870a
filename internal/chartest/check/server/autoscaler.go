package server

import (
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func autoscalerV1(p at, spec *autoscalingv1.HorizontalPodAutoscalerSpec) {
	scaleTarget(p.key("scaleTargetRef"), autoscalingv2.CrossVersionObjectReference(spec.ScaleTargetRef))
	replicaBounds(p, spec.MinReplicas, spec.MaxReplicas, 1)
	p.inRange(spec)
}

func autoscaler(p at, spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	scaleTarget(p.key("scaleTargetRef"), spec.ScaleTargetRef)
	// Scaling to zero takes a metric that exists without pods, and a feature that is off until 1.37.
	least := int64(1)
	if p.version >= 37 && slices.ContainsFunc(spec.Metrics, func(m autoscalingv2.MetricSpec) bool { return m.Object != nil || m.External != nil }) {
		least = 0
	}
	replicaBounds(p, spec.MinReplicas, spec.MaxReplicas, least)
	each(p.key("metrics"), spec.Metrics, metric)
	if b := spec.Behavior; b != nil {
		ifSet(p.key("behavior", "scaleUp"), b.ScaleUp, scalingRules)
		ifSet(p.key("behavior", "scaleDown"), b.ScaleDown, scalingRules)
	}
}

func replicaBounds(p at, minReplicas *int32, maxReplicas int32, least int64) {
	atLeast(p.key("minReplicas"), minReplicas, least)
	atLeast(p.key("maxReplicas"), &maxReplicas, 1)
	if lower := ptr.Deref(minReplicas, 1); maxReplicas >= 1 && maxReplicas < lower {
		p.key("maxReplicas").fail(fault.MinOverMax, "got %d, want at least minReplicas (%d)", maxReplicas, lower)
	}
}

func scaleTarget(p at, ref autoscalingv2.CrossVersionObjectReference) {
	objectReference(p, ref)
	if p.version >= 34 && ref.Kind != "ReplicationController" && (!strings.Contains(ref.APIVersion, "/") || ref.APIVersion[0] == '/') {
		p.key("apiVersion").fail(fault.InvalidValue, "got %s, want a group and version, such as apps/v1", fault.Quote(ref.APIVersion))
	}
}

func objectReference(p at, ref autoscalingv2.CrossVersionObjectReference) {
	p.key("kind").needName(ref.Kind, pathSegment)
	p.key("name").needName(ref.Name, pathSegment)
	if p.version >= 34 && strings.Count(ref.APIVersion, "/") > 1 {
		p.key("apiVersion").fail(fault.InvalidValue, "got %s, want at most one '/'", fault.Quote(ref.APIVersion))
	}
}

func metric(p at, m *autoscalingv2.MetricSpec) {
	types := []string{"Resource", "ContainerResource", "Pods", "Object", "External"}
	oneOf(p.key("type"), m.Type, types...)
	if !slices.Contains(types, string(m.Type)) {
		return
	}
	block := func(name string, set bool) (at, bool) {
		kind := strings.ToUpper(name[:1]) + name[1:]
		return p.key(name), p.key(name).onlyFor(set, string(m.Type) == kind, "type is "+kind)
	}
	if p, ok := block("resource", m.Resource != nil); ok {
		p.key("name").need(m.Resource.Name != "")
		resourceTarget(p.key("target"), &m.Resource.Target)
	}
	if p, ok := block("containerResource", m.ContainerResource != nil); ok {
		p.key("name").needName(string(m.ContainerResource.Name), containerResourceName)
		p.key("container").needName(m.ContainerResource.Container, dnsLabel)
		resourceTarget(p.key("target"), &m.ContainerResource.Target)
	}
	if p, ok := block("pods", m.Pods != nil); ok {
		namedMetric(p, m.Pods.Metric, &m.Pods.Target)
		p.key("target", "averageValue").need(m.Pods.Target.AverageValue != nil)
	}
	if p, ok := block("object", m.Object != nil); ok {
		objectReference(p.key("describedObject"), m.Object.DescribedObject)
		namedMetric(p, m.Object.Metric, &m.Object.Target)
		p.key("target").needFor(m.Object.Target.Value != nil || m.Object.Target.AverageValue != nil, "to set value or averageValue")
	}
	if p, ok := block("external", m.External != nil); ok {
		t := &m.External.Target
		namedMetric(p, m.External.Metric, t)
		p.key("target").exactlyOne(choice{"value", t.Value != nil}, choice{"averageValue", t.AverageValue != nil})
	}
}

func namedMetric(p at, id autoscalingv2.MetricIdentifier, target *autoscalingv2.MetricTarget) {
	p.key("metric", "name").needName(id.Name, pathSegment)
	metricTarget(p.key("target"), target)
}

func resourceTarget(p at, t *autoscalingv2.MetricTarget) {
	metricTarget(p, t)
	p.exactlyOne(choice{"averageUtilization", t.AverageUtilization != nil}, choice{"averageValue", t.AverageValue != nil})
}

func metricTarget(p at, t *autoscalingv2.MetricTarget) {
	oneOf(p.key("type"), t.Type)
	ifSet(p.key("value"), t.Value, positive)
	ifSet(p.key("averageValue"), t.AverageValue, positive)
	p.inRange(t)
}

func scalingRules(p at, rules *autoscalingv2.HPAScalingRules) {
	p.inRange(rules)
	nilOr(p.key("selectPolicy"), rules.SelectPolicy)
	ifSet(p.key("tolerance"), rules.Tolerance, nonNegative)
	// The server fills in policies that are absent, but not an empty list of them.
	p.key("policies").needFor(rules.Policies == nil || len(rules.Policies) > 0, "to hold a policy, or to be left out")
	each(p.key("policies"), rules.Policies, func(p at, policy *autoscalingv2.HPAScalingPolicy) {
		oneOf(p.key("type"), policy.Type)
		p.inRange(policy)
	})
}
