package values

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Autoscaling scales the application by how much of its requests it uses.
type Autoscaling struct {
	// Whether to create the autoscaler.
	Enabled *bool `json:"enabled,omitempty"`
	Bounds
	// Targets, as percentages of the requests.
	Metrics Utilization `json:"metrics,omitzero"`
	// How fast to scale.
	Behavior Behavior `json:"behavior,omitzero"`
}

// Bounds is the range within which an autoscaler keeps the number of pods.
type Bounds struct {
	// Fewest pods.
	MinReplicas int32 `json:"minReplicas,omitempty" jsonschema:"minimum=1,default=1,atMost=maxReplicas"`
	// Most pods.
	MaxReplicas int32 `json:"maxReplicas,omitempty" jsonschema:"minimum=1,default=3"`
}

// Utilization holds targets as percentages of the requests. They may exceed 100.
type Utilization struct {
	// Average CPU use to aim for.
	CPU int32 `json:"cpu,omitempty" jsonschema:"minimum=1"`
	// Average memory use to aim for.
	Memory int32 `json:"memory,omitempty" jsonschema:"minimum=1"`
}

// HPA is a HorizontalPodAutoscaler in the full autoscaling/v2 form.
type HPA struct {
	// What to scale. The default is the application's Deployment.
	ScaleTargetRef *ScaleTarget `json:"scaleTargetRef,omitempty"`
	Bounds
	// What to scale by. Without any, the cluster aims for 80% of the CPU requests.
	Metrics []Metric `json:"metrics,omitempty"`
	// How fast to scale.
	Behavior Behavior `json:"behavior,omitzero"`
}

// ScaleTarget names a workload in the same namespace.
type ScaleTarget struct {
	// API group and version of the workload.
	APIVersion string `json:"apiVersion,omitempty" jsonschema:"is=apiVersion,default=apps/v1"`
	// Kind of the workload.
	Kind string `json:"kind,omitempty" jsonschema:"is=kind,default=Deployment"`
	// Name of the workload.
	Name string `json:"name" jsonschema:"required,is=dnsSubdomain"`
}

// Behavior limits scaling in each direction.
type Behavior struct {
	// Rules for adding pods.
	ScaleUp *ScalingRules `json:"scaleUp,omitempty"`
	// Rules for removing pods.
	ScaleDown *ScalingRules `json:"scaleDown,omitempty"`
}

// ScalingRules limits scaling in one direction.
type ScalingRules struct {
	// Which policy wins: the one that allows most, or least. Disabled stops scaling in this direction.
	SelectPolicy autoscalingv2.ScalingPolicySelect `json:"selectPolicy,omitempty"`
	// Seconds of past recommendations to take into account.
	StabilizationWindowSeconds *int32 `json:"stabilizationWindowSeconds,omitempty" jsonschema:"minimum=0,maximum=3600"`
	// Limits on the rate of change.
	Policies []ScalingPolicy `json:"policies,omitempty" jsonschema:"minItems=1"`
	// Share by which a metric may miss its target without causing a change, such as 0.05.
	Tolerance *resource.Quantity `json:"tolerance,omitempty" jsonschema:"is=unsignedQuantity"`
}

// ScalingPolicy is the largest change allowed within a period.
type ScalingPolicy struct {
	// Unit of the value.
	Type autoscalingv2.HPAScalingPolicyType `json:"type" jsonschema:"required"`
	// Largest change.
	Value int32 `json:"value" jsonschema:"required,minimum=1"`
	// Length of the period.
	PeriodSeconds int32 `json:"periodSeconds" jsonschema:"required,minimum=1,maximum=1800"`
}
