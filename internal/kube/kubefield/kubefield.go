// Package kubefield is the table of what Kubernetes' fields hold, where their Go types do not tell.
//
// It goes by the names of types, and so links none of Kubernetes. Package kubetypes has what can be generated from
// their source.
package kubefield

import (
	"math"
	"strings"
	"sync"
)

// A Field is what is known of one field. The zero value knows nothing.
type Field struct {
	Holds Content
	// Range is what a server demands of an integer that is set, in any version and whatever stands beside it.
	Range *Range
	// ZeroMatters says that 0 or false means something other than leaving the field out, and is fit for use.
	// A grace period of 0 is not: Kubernetes advises against it.
	ZeroMatters bool
	// Mode is the field beside this one without which it means nothing, or "".
	Mode string
	// InSchema says that a generated schema states Holds and Range. Setting it changes users' schemas.
	InSchema bool
}

// Content is what a field's value stands for.
type Content uint8

const (
	// Port is a number from 1 to MaxPort or, if the field takes a string, a port's name.
	Port Content = iota + 1
	// OptionalPort is a number up to MaxPort, where 0 is no port.
	OptionalPort
	// Count is a number of pods or revisions.
	Count
	// PositiveCount is a Count that is not 0.
	PositiveCount
	// Share is a number of pods, or a percentage up to 100%.
	Share
	// Surge is a number of pods, or any percentage.
	Surge
	// DNSLabel is a name of RFC 1123 without dots.
	DNSLabel
	// DNSSubdomain is a name of RFC 1123 that may have dots.
	DNSSubdomain
	// Host is a DNS name that may start with a wildcard.
	Host
	// URLPath starts with a slash.
	URLPath
	// Labels maps qualified names to the values of labels.
	Labels
	// Resources maps the names of resources to amounts that are not negative.
	Resources
	// EnumOrEmpty is an enum behind a pointer that takes the empty string too.
	EnumOrEmpty
)

// MaxPort is the highest port.
const MaxPort = 65535

// A Range includes both its ends. Max is Unbounded if there is no upper one.
type Range struct{ Min, Max int64 }

// Unbounded is the Max of a range without an upper end.
const Unbounded = math.MaxInt64

func from(least int64) *Range { return &Range{least, Unbounded} }

// Lookup returns what is known of a field, by the Go name of its struct and its own name in JSON.
func Lookup(owner, name string) Field {
	if field, ok := byName()[owner+"."+name]; ok {
		return field
	}
	return Named(name)
}

// Named returns what is known of the fields of a name, in whatever struct.
func Named(name string) Field {
	return byName()["*."+name]
}

var byName = sync.OnceValue(func() map[string]Field {
	fields := map[string]Field{}
	for names, field := range table() {
		for name := range strings.FieldsSeq(names) {
			fields[name] = field
		}
	}
	return fields
})

// table describes fields, which it names as Struct.field, or as *.field for each struct without a row of its own.
func table() map[string]Field {
	return map[string]Field{
		// Ports.
		"*.port *.containerPort *.targetPort *.number":            {Holds: Port},
		"ContainerPort.containerPort ServicePort.port":            {Holds: Port, InSchema: true},
		"GRPCAction.port HTTPGetAction.port TCPSocketAction.port": {Holds: Port, InSchema: true},
		"*.hostPort *.nodePort":                                   {Holds: OptionalPort},
		"ContainerPort.hostPort ServicePort.nodePort":             {Holds: OptionalPort, InSchema: true},
		"ServicePort.targetPort":                                  {Holds: OptionalPort},

		// Names.
		"ObjectMeta.namespace Container.name ServicePort.name Volume.name":              {Holds: DNSLabel},
		"PodSpec.serviceAccountName PodSpec.priorityClassName PodSpec.runtimeClassName": {Holds: DNSSubdomain},
		"IngressSpec.ingressClassName PersistentVolumeClaimSpec.storageClassName":       {Holds: DNSSubdomain},
		"IngressRule.host":     {Holds: Host},
		"HTTPIngressPath.path": {Holds: URLPath},
		"ObjectMeta.labels LabelSelector.matchLabels PodSpec.nodeSelector": {Holds: Labels},

		// Workloads.
		"*.replicas *.revisionHistoryLimit":           {Holds: Count, Range: from(0), ZeroMatters: true},
		"StatefulSetSpec.revisionHistoryLimit":        {Holds: Count, ZeroMatters: true},
		"*.minReadySeconds StatefulSetOrdinals.start": {Range: from(0)},
		"RollingUpdateStatefulSetStrategy.partition":  {Range: from(0)},
		"*.maxUnavailable":                            {Holds: Share, ZeroMatters: true},
		"*.minAvailable":                              {Holds: Share},
		"*.maxSurge":                                  {Holds: Surge, ZeroMatters: true},

		// Jobs.
		"*.backoffLimit *.ttlSecondsAfterFinished":                              {Range: from(0), ZeroMatters: true},
		"*.successfulJobsHistoryLimit *.failedJobsHistoryLimit":                 {Range: from(0), ZeroMatters: true},
		"JobSpec.parallelism JobSpec.completions JobSpec.activeDeadlineSeconds": {Range: from(0)},
		"JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes":                 {Range: from(0)},
		"CronJobSpec.startingDeadlineSeconds":                                   {Range: from(0)},

		// Pods and containers.
		"PodSpec.activeDeadlineSeconds":                                      {Range: &Range{1, math.MaxInt32}},
		"*.runAsUser *.hostUsers":                                            {ZeroMatters: true},
		"*.automountServiceAccountToken *.enableServiceLinks":                {ZeroMatters: true},
		"*.allowPrivilegeEscalation":                                         {ZeroMatters: true},
		"Probe.initialDelaySeconds Probe.timeoutSeconds Probe.periodSeconds": {Range: from(0)},
		"Probe.successThreshold Probe.failureThreshold SleepAction.seconds":  {Range: from(0)},
		"ResourceRequirements.limits ResourceRequirements.requests":          {Holds: Resources, InSchema: true},
		"HostPathVolumeSource.type":                                          {Holds: EnumOrEmpty, InSchema: true},
		"ServiceAccountTokenProjection.expirationSeconds":                    {Range: &Range{600, 1 << 32}},

		// Scheduling.
		"PreferredSchedulingTerm.weight WeightedPodAffinityTerm.weight": {Range: &Range{1, 100}, InSchema: true},
		"TopologySpreadConstraint.maxSkew":                              {Range: from(1), InSchema: true},
		"TopologySpreadConstraint.minDomains":                           {Range: from(1)},

		// Autoscaling.
		"*.minReplicas": {Holds: Count},
		"*.maxReplicas": {Holds: PositiveCount},
		"HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage": {Range: from(1)},
		"MetricTarget.averageUtilization HPAScalingPolicy.value":     {Range: from(1)},
		"HPAScalingPolicy.periodSeconds":                             {Range: &Range{1, 1800}},
		"HPAScalingRules.stabilizationWindowSeconds":                 {Range: &Range{0, 3600}},

		// Flow control.
		"LimitedPriorityLevelConfiguration.nominalConcurrencyShares": {Range: from(0)},
		"LimitedPriorityLevelConfiguration.borrowingLimitPercent":    {Range: from(0)},
		"LimitedPriorityLevelConfiguration.lendablePercent":          {Range: &Range{0, 100}},
		"QueuingConfiguration.queues QueuingConfiguration.handSize":  {Range: from(0)},
		"QueuingConfiguration.queueLengthLimit":                      {Range: from(0)},

		// The details of a mode.
		"ServiceSpec.sessionAffinityConfig":    {Mode: "sessionAffinity"},
		"ServiceSpec.loadBalancerSourceRanges": {Mode: "type"},

		// The rest.
		"*.allocateLoadBalancerNodePorts":     {ZeroMatters: true},
		"ClientIPConfig.timeoutSeconds":       {Range: &Range{1, 86400}},
		"TokenRequest.expirationSeconds":      {Range: &Range{600, 1 << 32}},
		"LeaseSpec.leaseDurationSeconds":      {Range: from(1)},
		"LeaseSpec.leaseTransitions":          {Range: from(0)},
		"ValidatingWebhook.timeoutSeconds":    {Range: &Range{1, 30}},
		"APIServiceSpec.groupPriorityMinimum": {Range: &Range{1, 20000}},
		"APIServiceSpec.versionPriority":      {Range: &Range{1, 1000}},
	}
}
