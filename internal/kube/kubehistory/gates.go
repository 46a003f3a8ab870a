package kubehistory

// gateTable lists, by package, the fields and values that a gate keeps off in some known version, as Struct.field or
// Enum.value. It is written out because k8s.io/api names only some gates, and tells no gate's default.
func gateTable() map[string]map[string]Gate {
	return map[string]map[string]Gate{
		"core/v1": coreGates(),
		"apps/v1": {
			"RollingUpdateDaemonSet.maxSurge":                      {"DaemonSetUpdateSurge", 22, "0"},
			"StatefulSetSpec.minReadySeconds":                      {"StatefulSetMinReadySeconds", 23, "0"},
			"StatefulSetSpec.ordinals":                             {"StatefulSetStartOrdinal", 27, "0"},
			"StatefulSetSpec.persistentVolumeClaimRetentionPolicy": {"StatefulSetAutoDeletePVC", 27, "Retain"},
			"RollingUpdateStatefulSetStrategy.maxUnavailable":      {"MaxUnavailableStatefulSet", 37, "1"},
			"StatefulSetUpdateStrategyType.Recreate":               {Name: "StatefulSetRecreateStrategy"},
		},
		"batch/v1": {
			"JobSpec.ttlSecondsAfterFinished":                       {"TTLAfterFinished", 21, ""},
			"JobSpec.completionMode":                                {"IndexedJob", 22, "NonIndexed"},
			"JobSpec.suspend":                                       {"SuspendJob", 22, "false"},
			"CronJobSpec.timeZone":                                  {"CronJobTimeZone", 25, ""},
			"JobSpec.podFailurePolicy":                              {"JobPodFailurePolicy", 26, ""},
			"JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes": {"JobBackoffLimitPerIndex", 29, ""},
			"JobSpec.podReplacementPolicy":                          {"JobPodReplacementPolicy", 29, "TerminatingOrFailed"},
			"JobSpec.successPolicy":                                 {"JobSuccessPolicy", 31, ""},
			"JobSpec.managedBy":                                     {"JobManagedBy", 32, ""},
			"JobSpec.scheduling":                                    {Name: "WorkloadWithJob"},
		},
		"autoscaling/v2": {
			"MetricSpec.containerResource": {"HPAContainerMetrics", 27, ""},
			"HPAScalingRules.tolerance":    {"HPAConfigurableTolerance", 35, ""},
		},
		"policy/v1": {
			"PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy": {"PDBUnhealthyPodEvictionPolicy", 27, "IfHealthyBudget"},
		},
		"networking/v1":   {"NetworkPolicyPort.endPort": {"NetworkPolicyEndPort", 22, ""}},
		"discovery/v1":    {"EndpointHints.forNodes": {"PreferSameTrafficDistribution", 34, ""}},
		"coordination/v1": {"LeaseSpec.strategy LeaseSpec.preferredHolder": {Name: "CoordinatedLeaderElection"}},
		"admissionregistration/v1": {
			"ValidatingWebhook.matchConditions MutatingWebhook.matchConditions": {"AdmissionWebhookMatchConditions", 28, ""},
		},
		"storage/v1": {
			"CSIDriverSpec.tokenRequests CSIDriverSpec.requiresRepublish": {"CSIServiceAccountToken", 21, "false"},
			"CSIDriverSpec.seLinuxMount":                                  {"SELinuxMountReadWriteOncePod", 28, "false"},
			"CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds":            {"MutableCSINodeAllocatableCount", 35, ""},
			"CSIDriverSpec.preventPodSchedulingIfMissing":                 {"VolumeLimitScaling", 37, "false"},
		},
	}
}

func coreGates() map[string]Gate {
	return map[string]Gate{
		// Pods.
		"PodSpec.os":              {"IdentifyPodOS", 24, ""},
		"PodSpec.schedulingGates": {"PodSchedulingReadiness", 27, ""},
		"PodSpec.hostUsers":       {"UserNamespacesSupport", 33, "true"},
		"PodSpec.resources":       {"PodLevelResources", 34, ""},
		"PodSpec.resourceClaims ResourceRequirements.claims": {"DynamicResourceAllocation", 34, ""},
		"PodSpec.hostnameOverride":                           {"HostnameOverride", 35, ""},
		"PodSpec.workloadRef PodSpec.schedulingGroup":        {Name: "GenericWorkload"},
		"PodSpec.evictionResponders":                         {Name: "EvictionRequestAPI"},

		// Scheduling.
		"PodAffinityTerm.namespaceSelector":                                {"PodAffinityNamespaceSelector", 22, ""},
		"PodAffinityTerm.matchLabelKeys PodAffinityTerm.mismatchLabelKeys": {"MatchLabelKeysInPodAffinity", 31, ""},
		"TopologySpreadConstraint.nodeAffinityPolicy":                      {"NodeInclusionPolicyInPodTopologySpread", 26, "Honor"},
		"TopologySpreadConstraint.nodeTaintsPolicy":                        {"NodeInclusionPolicyInPodTopologySpread", 26, "Ignore"},
		"TopologySpreadConstraint.minDomains":                              {"MinDomainsInPodTopologySpread", 27, "1"},
		"TopologySpreadConstraint.matchLabelKeys":                          {"MatchLabelKeysInPodTopologySpread", 27, ""},
		"TolerationOperator.Lt TolerationOperator.Gt":                      {Name: "TaintTolerationComparisonOperators"},

		// Containers.
		"Probe.grpc":                          {"GRPCContainerProbe", 24, ""},
		"Probe.terminationGracePeriodSeconds": {"ProbeTerminationGracePeriod", 25, ""},
		"Container.restartPolicy":             {"SidecarContainers", 29, ""},
		"LifecycleHandler.sleep":              {"PodLifecycleSleepAction", 30, ""},
		"Container.resizePolicy":              {"InPlacePodVerticalScaling", 33, ""},
		"Container.restartPolicyRules":        {"ContainerRestartRules", 35, ""},
		"EnvVarSource.fileKeyRef":             {"EnvFiles", 35, ""},
		"Lifecycle.stopSignal":                {Name: "ContainerStopSignals"},
		"HTTPGetAction.protocol":              {Name: "H2CContainerProbe"},
		"GRPCAction.mode":                     {Name: "GRPCContainerProbeTLS"},

		// Security.
		"WindowsSecurityContextOptions.hostProcess":   {"WindowsHostProcessContainers", 23, "false"},
		"SecurityContext.procMount":                   {"ProcMountType", 33, "Default"},
		"PodSecurityContext.supplementalGroupsPolicy": {"SupplementalGroupsPolicy", 33, "Merge"},
		"PodSecurityContext.seLinuxChangePolicy":      {"SELinuxChangePolicy", 33, "Recursive"},
		"PodSELinuxChangePolicy.MountOption":          {"SELinuxMount", 37, ""},

		// Volumes.
		"Volume.ephemeral":                    {"GenericEphemeralVolume", 21, ""},
		"VolumeMount.recursiveReadOnly":       {"RecursiveReadOnlyMounts", 31, "Disabled"},
		"Volume.image":                        {"ImageVolume", 35, ""},
		"VolumeProjection.clusterTrustBundle": {"ClusterTrustBundleProjection", 37, ""},
		"VolumeProjection.podCertificate":     {"PodCertificateRequest", 37, ""},
		"VolumeMount.bindMountOptions":        {Name: "VolumeBindMountOptions"},
		"EmptyDirVolumeSource.mode":           {Name: "EmptyDirVolumeMode"},
		"SecretVolumeSource.defaultUser ConfigMapVolumeSource.defaultUser ProjectedVolumeSource.defaultUser " +
			"DownwardAPIVolumeSource.defaultUser DownwardAPIVolumeFile.user KeyToPath.user " +
			"ServiceAccountTokenProjection.user": {Name: "AtomicWriteVolumeUserFields"},

		// Claims and persistent volumes.
		"PersistentVolumeClaimSpec.dataSourceRef":             {"AnyVolumeDataSource", 24, ""},
		"PersistentVolumeAccessMode.ReadWriteOncePod":         {"ReadWriteOncePod", 27, ""},
		"CSIPersistentVolumeSource.nodeExpandSecretRef":       {"CSINodeExpandSecret", 27, ""},
		"PersistentVolumeClaimSpec.volumeAttributesClassName": {"VolumeAttributesClass", 34, ""},
		"PersistentVolumeSpec.volumeAttributesClassName":      {"VolumeAttributesClass", 34, ""},
		"TypedObjectReference.namespace":                      {Name: "CrossNamespaceVolumeDataSource"},

		// Services.
		"ServiceSpec.allocateLoadBalancerNodePorts": {"ServiceLBNodePortControl", 22, "true"},
		"ServiceSpec.loadBalancerClass":             {"ServiceLoadBalancerClass", 22, ""},
		"ServiceSpec.internalTrafficPolicy":         {"ServiceInternalTrafficPolicy", 22, "Cluster"},
		"ServiceSpec.trafficDistribution":           {"ServiceTrafficDistribution", 31, ""},
	}
}
