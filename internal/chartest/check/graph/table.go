package graph

// A Use says what an object wants of the one that it names.
type Use uint8

const (
	// Needs means that a pod does not start without the other.
	Needs Use = iota + 1
	// Points means that the field does nothing without the other.
	Points
	// Prefers means that charts often leave the other out, or to somebody else.
	Prefers
	// Optional means that the field itself says that the other may be missing.
	Optional
	// Calls means that a text holds the address of a Service.
	Calls
	// Writes means that a controller makes the other.
	Writes
	// Scales means that a controller sets the other's replicas.
	Scales
)

// A Purpose says why an object selects others.
type Purpose uint8

const (
	// Serves is the purpose of a Service's selector.
	Serves Purpose = iota + 1
	// Scrapes is that of a ServiceMonitor's or a PodMonitor's.
	Scrapes
	// Protects is that of a budget's.
	Protects
	// Isolates is that of a network policy's own selector, and Admits that of its peers.
	Isolates
	Admits
	// Joins is that of an affinity, and Avoids that of an anti-affinity.
	Joins
	Avoids
	// Spreads is that of a topology spread constraint.
	Spreads
)

// A row says that a field refers to other objects: by name if it has a use, or by labels if it has a purpose.
// Its lists are separated by spaces.
type row struct {
	// from lists kinds, custom ones after their group, or is inPod or inContainer.
	from string
	// at lists the paths at which field and parts start.
	at string
	// field holds the name or the selector. Kubernetes spells the fields beside it alike everywhere, so the table
	// leaves them out: kind, namespace and optional, and for a selector namespaces and namespaceSelector.
	field string
	// to is the kind that is meant unless one stands beside the field. For a selector it is empty for pods.
	to      string
	use     Use
	purpose Purpose
	// parts lists the fields that name a part of the other: a key of a Secret or a ConfigMap, a port of a Service or
	// of selected pods, or a container of a workload.
	parts string
}

const (
	inPod       = "(pod)"
	inContainer = "(container)"
)

func table() []row {
	const (
		bindings = "RoleBinding ClusterRoleBinding"
		webhooks = "MutatingWebhookConfiguration ValidatingWebhookConfiguration"
		gateway  = "gateway.networking.k8s.io/"
		routes   = gateway + "HTTPRoute " + gateway + "GRPCRoute " + gateway + "TCPRoute " + gateway + "TLSRoute " +
			gateway + "UDPRoute"
		// The second is the group of cert-manager's early versions.
		certificates = "cert-manager.io/Certificate certmanager.k8s.io/Certificate"
		monitoring   = "monitoring.coreos.com/"
		monitors     = monitoring + "ServiceMonitor " + monitoring + "PodMonitor"
		endpoints    = "spec.endpoints[] spec.podMetricsEndpoints[]"
		backends     = "spec.defaultBackend spec.rules[].http.paths[].backend"
		required     = "requiredDuringSchedulingIgnoredDuringExecution[].labelSelector"
		preferred    = "preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm.labelSelector"
	)
	return []row{
		// Pods.
		{from: inContainer, at: "env[].valueFrom.secretKeyRef", field: "name", to: "Secret", use: Needs, parts: "key"},
		{from: inContainer, at: "env[].valueFrom.configMapKeyRef", field: "name", to: "ConfigMap", use: Needs,
			parts: "key"},
		{from: inContainer, field: "envFrom[].secretRef.name", to: "Secret", use: Needs},
		{from: inContainer, field: "envFrom[].configMapRef.name", to: "ConfigMap", use: Needs},
		{from: inPod, at: "volumes[].secret", field: "secretName", to: "Secret", use: Needs, parts: "items[].key"},
		{from: inPod, at: "volumes[].projected.sources[].secret", field: "name", to: "Secret", use: Needs,
			parts: "items[].key"},
		{from: inPod, at: "volumes[].configMap volumes[].projected.sources[].configMap", field: "name",
			to: "ConfigMap", use: Needs, parts: "items[].key"},
		{from: inPod, field: "volumes[].csi.nodePublishSecretRef.name", to: "Secret", use: Needs},
		{from: inPod, field: "volumes[].persistentVolumeClaim.claimName", to: "PersistentVolumeClaim", use: Needs},
		{from: inPod, field: "serviceAccountName", to: "ServiceAccount", use: Needs},
		{from: inPod, field: "priorityClassName", to: "PriorityClass", use: Needs},
		{from: inPod, field: "imagePullSecrets[].name", to: "Secret", use: Points},
		{from: inPod, at: "affinity.podAffinity", field: required + " " + preferred, purpose: Joins},
		{from: inPod, at: "affinity.podAntiAffinity", field: required + " " + preferred, purpose: Avoids},
		{from: inPod, field: "topologySpreadConstraints[].labelSelector", purpose: Spreads},

		// Workloads.
		{from: "StatefulSet", field: "spec.serviceName", to: "Service", use: Prefers},
		{from: "PodDisruptionBudget", field: "spec.selector", purpose: Protects},
		{from: "HorizontalPodAutoscaler", at: "spec", field: "scaleTargetRef.name", use: Scales,
			parts: "metrics[].containerResource.container"},
		{from: "keda.sh/ScaledObject", field: "spec.scaleTargetRef.name", to: "Deployment", use: Scales},
		{from: "keda.sh/ScaledObject", field: "spec.triggers[].authenticationRef.name", to: "TriggerAuthentication",
			use: Points},
		{from: "keda.sh/TriggerAuthentication", at: "spec.secretTargetRef[]", field: "name", to: "Secret", use: Points,
			parts: "key"},
		{from: "autoscaling.k8s.io/VerticalPodAutoscaler", field: "spec.targetRef.name", use: Points},

		// Access.
		{from: bindings, field: "roleRef.name subjects[].name", use: Points},
		{from: "ServiceAccount", field: "imagePullSecrets[].name", to: "Secret", use: Points},

		// The network.
		{from: "Service", at: "spec", field: "selector", purpose: Serves},
		{from: "Ingress", at: backends, field: "service.name", to: "Service", use: Points,
			parts: "service.port.name service.port.number"},
		{from: "Ingress", at: "spec.backend " + backends, field: "serviceName", to: "Service", use: Points,
			parts: "servicePort"},
		{from: "Ingress", field: "spec.tls[].secretName", to: "Secret", use: Prefers},
		{from: routes, at: "spec.rules[].backendRefs[] spec.rules[].filters[].requestMirror.backendRef", field: "name",
			to: "Service", use: Points, parts: "port"},
		{from: routes, field: "spec.parentRefs[].name", to: "Gateway", use: Prefers},
		{from: gateway + "Gateway", field: "spec.listeners[].tls.certificateRefs[].name", to: "Secret", use: Prefers},
		{from: "route.openshift.io/Route", field: "spec.to.name", to: "Service", use: Points},
		{from: "NetworkPolicy", field: "spec.podSelector", purpose: Isolates},
		{from: "NetworkPolicy", at: "spec.ingress[].from[] spec.egress[].to[]", field: "podSelector", purpose: Admits},

		// Extensions of the API server.
		{from: webhooks, at: "webhooks[].clientConfig.service", field: "name", to: "Service", use: Points, parts: "port"},
		{from: "APIService", at: "spec.service", field: "name", to: "Service", use: Points, parts: "port"},
		{from: "CustomResourceDefinition", at: "spec.conversion.webhook.clientConfig.service", field: "name",
			to: "Service", use: Points, parts: "port"},

		// Certificates and secrets from elsewhere.
		{from: certificates, field: "spec.secretName", to: "Secret", use: Writes},
		{from: certificates, field: "spec.issuerRef.name", to: "Issuer", use: Points},
		{from: "cert-manager.io/Issuer", field: "spec.ca.secretName", to: "Secret", use: Points},
		{from: "external-secrets.io/ExternalSecret", field: "spec.target.name", to: "Secret", use: Writes},
		{from: "external-secrets.io/ExternalSecret", field: "spec.secretStoreRef.name", to: "SecretStore", use: Points},

		// prometheus-operator. The kinds that it runs pods for have the rows of a pod too.
		{from: monitoring + "ServiceMonitor", at: "spec", field: "selector", to: "Service", purpose: Scrapes,
			parts: "endpoints[].port"},
		{from: monitoring + "PodMonitor", at: "spec", field: "selector", purpose: Scrapes,
			parts: "podMetricsEndpoints[].port"},
		{from: monitors, at: within(endpoints, "bearerTokenSecret basicAuth.username basicAuth.password "+
			"authorization.credentials tlsConfig.ca.secret tlsConfig.cert.secret tlsConfig.keySecret"),
			field: "name", to: "Secret", use: Points, parts: "key"},
		{from: monitors, at: within(endpoints, "tlsConfig.ca.configMap tlsConfig.cert.configMap"),
			field: "name", to: "ConfigMap", use: Points, parts: "key"},
		{from: monitoring + "Prometheus", at: "spec.alerting.alertmanagers[]", field: "name", to: "Service", use: Points},
		{from: monitoring + "Prometheus", at: within("spec", "additionalScrapeConfigs additionalAlertManagerConfigs "+
			"additionalAlertRelabelConfigs thanos.objectStorageConfig"),
			field: "name", to: "Secret", use: Points, parts: "key"},
		{from: monitoring + "ThanosRuler", at: within("spec", "objectStorageConfig alertmanagersConfig queryConfig"),
			field: "name", to: "Secret", use: Points, parts: "key"},
		{from: monitoring + "Prometheus " + monitoring + "Alertmanager", field: "spec.secrets[]", to: "Secret", use: Needs},
		{from: monitoring + "Prometheus " + monitoring + "Alertmanager", field: "spec.configMaps[]", to: "ConfigMap",
			use: Needs},
	}
}
