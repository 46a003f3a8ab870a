package values

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Metric is one thing to scale by. Its type demands the block of the same name, and no other.
type Metric struct {
	// Which block is used.
	Type autoscalingv2.MetricSourceType `json:"type" jsonschema:"required"`
	// CPU or memory of whole pods.
	Resource *ResourceMetric `json:"resource,omitempty" jsonschema:"requiredIf=type:Resource,excludes=containerResource;pods;object;external"`
	// CPU or memory of one container in each pod.
	ContainerResource *ContainerResourceMetric `json:"containerResource,omitempty" jsonschema:"requiredIf=type:ContainerResource,excludes=pods;object;external"`
	// A custom metric of the pods.
	Pods *PodsMetric `json:"pods,omitempty" jsonschema:"requiredIf=type:Pods,excludes=object;external"`
	// A custom metric of another object.
	Object *ObjectMetric `json:"object,omitempty" jsonschema:"requiredIf=type:Object,excludes=external"`
	// A metric from outside the cluster.
	External *ExternalMetric `json:"external,omitempty" jsonschema:"requiredIf=type:External"`
}

// ResourceMetric is the CPU or memory that pods use.
type ResourceMetric struct {
	// Which resource.
	Name corev1.ResourceName `json:"name" jsonschema:"required,enum=cpu,enum=memory"`
	// What to aim for.
	Target ResourceTarget `json:"target" jsonschema:"required"`
}

// ContainerResourceMetric is the CPU or memory that one container of each pod uses.
type ContainerResourceMetric struct {
	ResourceMetric
	// Name of the container. The main one is named after the application.
	Container string `json:"container" jsonschema:"required,is=dnsLabel"`
}

// PodsMetric is a custom metric that is averaged over the pods.
type PodsMetric struct {
	// Which metric.
	Metric MetricIdentifier `json:"metric" jsonschema:"required"`
	// What to aim for.
	Target AverageTarget `json:"target" jsonschema:"required"`
}

// ObjectMetric is a custom metric of one object, such as an Ingress.
type ObjectMetric struct {
	// The object that is measured.
	DescribedObject DescribedObject `json:"describedObject" jsonschema:"required"`
	// Which metric.
	Metric MetricIdentifier `json:"metric" jsonschema:"required"`
	// What to aim for.
	Target ValueTarget `json:"target" jsonschema:"required"`
}

// ExternalMetric is a metric from outside the cluster, such as the length of a queue.
type ExternalMetric struct {
	// Which metric.
	Metric MetricIdentifier `json:"metric" jsonschema:"required"`
	// What to aim for.
	Target ValueTarget `json:"target" jsonschema:"required"`
}

// DescribedObject names an object in the same namespace.
type DescribedObject struct {
	// API group and version of the object.
	APIVersion string `json:"apiVersion" jsonschema:"required,is=apiVersion"`
	// Kind of the object.
	Kind string `json:"kind" jsonschema:"required,is=kind"`
	// Name of the object.
	Name string `json:"name" jsonschema:"required,is=pathSegment"`
}

// MetricIdentifier names a metric.
type MetricIdentifier struct {
	// Name of the metric.
	Name string `json:"name" jsonschema:"required,is=pathSegment"`
	// Labels that narrow the metric down.
	Selector *metav1.LabelSelector `json:"selector,omitempty" jsonschema:"literal"`
}

// ResourceTarget is what to aim for with CPU or memory.
type ResourceTarget struct {
	// Which of the numbers is used.
	Type autoscalingv2.MetricTargetType `json:"type" jsonschema:"required,enum=Utilization,enum=AverageValue"`
	// Percentage of the requests. It may exceed 100.
	AverageUtilization int32 `json:"averageUtilization,omitempty" jsonschema:"minimum=1,requiredIf=type:Utilization,excludes=averageValue"`
	// Amount for each pod.
	AverageValue *resource.Quantity `json:"averageValue,omitempty" jsonschema:"is=positiveQuantity,requiredIf=type:AverageValue"`
}

// AverageTarget is what to aim for with a metric of the pods.
type AverageTarget struct {
	// Always AverageValue.
	Type autoscalingv2.MetricTargetType `json:"type" jsonschema:"required,enum=AverageValue"`
	// Amount for each pod.
	AverageValue resource.Quantity `json:"averageValue" jsonschema:"required,is=positiveQuantity"`
}

// ValueTarget is what to aim for with an object's metric or an external one.
type ValueTarget struct {
	// Which of the numbers is used.
	Type autoscalingv2.MetricTargetType `json:"type" jsonschema:"required,enum=Value,enum=AverageValue"`
	// Amount in all.
	Value *resource.Quantity `json:"value,omitempty" jsonschema:"is=positiveQuantity,requiredIf=type:Value,excludes=averageValue"`
	// Amount divided by the number of pods.
	AverageValue *resource.Quantity `json:"averageValue,omitempty" jsonschema:"is=positiveQuantity,requiredIf=type:AverageValue"`
}
