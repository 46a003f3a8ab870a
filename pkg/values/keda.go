package values

import autoscalingv2 "k8s.io/api/autoscaling/v2"

// KEDA scales a workload by events, through a ScaledObject. Its keys are those of that object's spec.
type KEDA struct {
	// Whether to create the ScaledObject. The cluster must run KEDA.
	Enabled *bool `json:"enabled,omitempty"`
	// Annotations of the ScaledObject, such as autoscaling.keda.sh/paused.
	Annotations map[string]string `json:"annotations,omitempty" jsonschema:"keys=qualifiedName,literal"`

	// Fewest pods. With 0, none runs while no trigger is active.
	MinReplicaCount *int32 `json:"minReplicaCount,omitempty" jsonschema:"minimum=0,default=0,atMost=maxReplicaCount"`
	// Most pods.
	MaxReplicaCount int32 `json:"maxReplicaCount,omitempty" jsonschema:"minimum=1,default=100"`
	// Pods while no trigger is active, if fewer than minReplicaCount. KEDA supports only 0.
	IdleReplicaCount *int32 `json:"idleReplicaCount,omitempty" jsonschema:"const=0"`

	// Seconds between two looks at each trigger.
	PollingInterval int32 `json:"pollingInterval,omitempty" jsonschema:"minimum=1,default=30"`
	// Seconds from the last active trigger to scaling to zero.
	CooldownPeriod *int32 `json:"cooldownPeriod,omitempty" jsonschema:"minimum=0,default=300"`
	// Seconds from the ScaledObject's creation to the start of the first cooldown.
	InitialCooldownPeriod *int32 `json:"initialCooldownPeriod,omitempty" jsonschema:"minimum=0,default=0"`

	// What to do while a trigger cannot be read.
	Fallback *Fallback `json:"fallback,omitempty"`
	// Settings of the autoscaler that KEDA creates.
	Advanced KEDAAdvanced `json:"advanced,omitzero"`
	// What to scale by.
	Triggers []Trigger `json:"triggers,omitempty" jsonschema:"requiredIf=enabled:true"`
}

// Fallback is the number of pods to run while a trigger cannot be read. It does not apply to cpu and memory.
type Fallback struct {
	// Failures in a row after which the fallback applies.
	FailureThreshold int32 `json:"failureThreshold" jsonschema:"required,minimum=0"`
	// Number of pods.
	Replicas int32 `json:"replicas" jsonschema:"required,minimum=0"`
	// How replicas is weighed against the pods that are running.
	Behavior FallbackBehavior `json:"behavior,omitempty" jsonschema:"default=static"`
}

// FallbackBehavior is how a Fallback arrives at its number of pods.
type FallbackBehavior string

// The behaviors of a Fallback.
const (
	FallbackStatic                  FallbackBehavior = "static"
	FallbackCurrentReplicas         FallbackBehavior = "currentReplicas"
	FallbackCurrentReplicasIfHigher FallbackBehavior = "currentReplicasIfHigher"
	FallbackCurrentReplicasIfLower  FallbackBehavior = "currentReplicasIfLower"
	FallbackScalingModifiers        FallbackBehavior = "scalingModifiers"
)

// KEDAAdvanced holds the settings of a ScaledObject that few need.
type KEDAAdvanced struct {
	// Whether the workload returns to its first number of pods when the ScaledObject is deleted.
	RestoreToOriginalReplicaCount *bool `json:"restoreToOriginalReplicaCount,omitempty"`
	// The HorizontalPodAutoscaler that KEDA creates.
	HorizontalPodAutoscalerConfig KEDAAutoscaler `json:"horizontalPodAutoscalerConfig,omitzero"`
	// One metric that is computed from the triggers, and replaces theirs.
	ScalingModifiers *ScalingModifiers `json:"scalingModifiers,omitempty"`
}

// KEDAAutoscaler is the HorizontalPodAutoscaler that KEDA creates.
type KEDAAutoscaler struct {
	// Its name. The default is keda-hpa- and the ScaledObject's name.
	Name string `json:"name,omitempty" jsonschema:"is=dnsSubdomain,maxLength=63"`
	// How fast to scale.
	Behavior Behavior `json:"behavior,omitzero"`
}

// ScalingModifiers computes one metric from several triggers.
type ScalingModifiers struct {
	// An expression over the triggers' names.
	Formula string `json:"formula" jsonschema:"required,minLength=1,literal"`
	// Result to aim for.
	Target Decimal `json:"target" jsonschema:"required"`
	// Result above which the workload is scaled up from zero.
	ActivationTarget Decimal `json:"activationTarget,omitempty"`
	// Whether the target is for each pod or for all.
	MetricType autoscalingv2.MetricTargetType `json:"metricType,omitempty" jsonschema:"enum=AverageValue,enum=Value"`
}

// Trigger is one source of events, written as KEDA's documentation shows it.
type Trigger struct {
	// Name of the scaler. The metadata of cpu, memory, cron, prometheus, kafka, rabbitmq, redis and aws-sqs-queue
	// is checked key by key.
	Type string `json:"type" jsonschema:"required,is=dnsLabel,example=external"`
	// Name of the trigger in KEDA's metrics, and in a formula.
	Name string `json:"name,omitempty" jsonschema:"literal"`
	// Settings of the scaler. KEDA takes only strings, so quote numbers and booleans.
	Metadata map[string]string `json:"metadata" jsonschema:"required,literal"`
	// What the scaler's target means. Utilization is for cpu and memory only, and Value for all others.
	MetricType autoscalingv2.MetricTargetType `json:"metricType,omitempty" jsonschema:"requiredIf=type:cpu;memory"`
	// Whether to ask the scaler only once in each pollingInterval. Not for cpu, memory and cron.
	UseCachedMetrics *bool `json:"useCachedMetrics,omitempty"`
	// Where the scaler's credentials come from.
	AuthenticationRef *AuthenticationRef `json:"authenticationRef,omitempty"`

	_ *ResourceMetadata   `jsonschema:"narrows=metadata,when=type:cpu;memory"`
	_ *CronMetadata       `jsonschema:"narrows=metadata,when=type:cron"`
	_ *PrometheusMetadata `jsonschema:"narrows=metadata,when=type:prometheus"`
	_ *KafkaMetadata      `jsonschema:"narrows=metadata,when=type:kafka"`
	_ *RabbitMQMetadata   `jsonschema:"narrows=metadata,when=type:rabbitmq"`
	_ *RedisMetadata      `jsonschema:"narrows=metadata,when=type:redis"`
	_ *SQSMetadata        `jsonschema:"narrows=metadata,when=type:aws-sqs-queue"`
}

// AuthenticationRef names an existing object of KEDA that holds credentials.
type AuthenticationRef struct {
	// Name of the object.
	Name string `json:"name" jsonschema:"required,is=dnsSubdomain"`
	// Kind of the object. The default is TriggerAuthentication.
	Kind string `json:"kind,omitempty" jsonschema:"enum=TriggerAuthentication,enum=ClusterTriggerAuthentication"`
}
