package values

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Application is one service: a Deployment and what goes with it.
type Application struct {
	// Name of the objects and of the main container. The default is the release's name.
	Name string `json:"name,omitempty" jsonschema:"is=serviceName"`
	// Kind of application, such as java or node. It becomes a label.
	Type string `json:"type,omitempty" jsonschema:"is=labelValue"`
	// Namespace of the objects. The default is the release's.
	Namespace string `json:"namespace,omitempty" jsonschema:"is=dnsLabel"`
	// Port that the container listens on.
	Port int32 `json:"port,omitempty" jsonschema:"is=port,default=8080"`
	// Number of pods, unless an autoscaler decides.
	ReplicaCount *int32 `json:"replicaCount,omitempty" jsonschema:"minimum=0,default=1"`

	// Image of the main container.
	Image Image `json:"image,omitzero"`
	// Secrets that hold credentials for the image's registry.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty" jsonschema:"literal"`
	// Command that replaces the image's entry point.
	Command []string `json:"command,omitempty" jsonschema:"literal"`
	// Arguments of the main container.
	Args []string `json:"args,omitempty" jsonschema:"literal"`
	// Environment variables of the main container.
	Env []corev1.EnvVar `json:"env,omitempty" jsonschema:"literal"`
	// ConfigMaps and Secrets whose keys become environment variables.
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty" jsonschema:"literal"`
	// Requests and limits of the main container.
	Resources corev1.ResourceRequirements `json:"resources,omitzero" jsonschema:"literal"`
	// Security settings of the main container.
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty" jsonschema:"literal"`
	// The check that serves as readiness and liveness probe, and that fills in what the three probes leave out.
	Healthcheck Healthcheck `json:"healthcheck,omitzero"`
	Probes
	Storage
	// A properties file for the application.
	Properties Properties `json:"properties,omitzero"`

	// Existing service account that the pods run as.
	ServiceAccountName string `json:"serviceAccountName,omitempty" jsonschema:"empty,is=dnsSubdomain"`
	// Annotations of the pods.
	PodAnnotations map[string]string `json:"podAnnotations,omitempty" jsonschema:"keys=qualifiedName,literal"`
	// Labels that a node must have to run the pods.
	NodeSelector map[string]string `json:"nodeSelector,omitempty" jsonschema:"keys=qualifiedName,is=labelValue"`
	// Tolerations of the pods. They replace those at the top, even when the list is empty.
	Tolerations []corev1.Toleration `json:"tolerations,omitzero" jsonschema:"literal"`
	// Rules that draw the pods to some nodes and pods, or keep them away.
	Affinity *corev1.Affinity `json:"affinity,omitempty" jsonschema:"literal"`

	// The Service in front of the pods.
	Service Service `json:"service,omitzero"`
	// Access from outside the cluster.
	Ingress Ingress `json:"ingress,omitzero"`
	// Scaling by CPU and memory. For other metrics, use hpa.
	Autoscaling Autoscaling `json:"autoscaling,omitzero"`
	// Scaling by events, in place of autoscaling.
	KEDA KEDA `json:"keda,omitzero" jsonschema:"switch=enabled,excludes=autoscaling.enabled"`
	// How many pods a node drain may take away at once.
	PodDisruptionBudget PodDisruptionBudget `json:"podDisruptionBudget,omitzero"`

	// More Deployments of the same image, which the Service does not reach, by name.
	Workers map[string]Worker `json:"workers,omitempty" jsonschema:"keys=dnsLabel"`
	// Jobs of the same image that run on a schedule, by name.
	CronJobs map[string]CronJob `json:"cronJobs,omitempty" jsonschema:"keys=dnsLabel"`
}

// Image names a container image.
type Image struct {
	// Registry and repository, without a tag.
	Repository string `json:"repository,omitempty" jsonschema:"pattern=^[^\\s@{}]+$"`
	// Tag of the image. The default is the chart's appVersion.
	Tag string `json:"tag,omitempty" jsonschema:"empty,pattern=^\\w[\\w.-]*(@[a-z0-9]+:[0-9a-f]+)?$"`
	// When a node pulls the image.
	PullPolicy corev1.PullPolicy `json:"pullPolicy,omitempty"`
}

// Healthcheck is an HTTP probe of the application's port.
type Healthcheck struct {
	// Path to request. Without one, the probes only open a connection.
	Path string `json:"path,omitempty" jsonschema:"is=urlPath,literal"`
	// Timing of the probes.
	Interval Interval `json:"interval,omitzero"`
}

// Interval is the timing of a probe.
type Interval struct {
	// Seconds from the container's start to the first probe.
	InitialDelaySeconds *int32 `json:"initialDelaySeconds,omitempty" jsonschema:"minimum=0"`
	// Seconds between probes.
	PeriodSeconds int32 `json:"periodSeconds,omitempty" jsonschema:"minimum=1"`
	// Seconds to wait for an answer.
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty" jsonschema:"minimum=1"`
	// Failures in a row after which the probe has failed.
	FailureThreshold int32 `json:"failureThreshold,omitempty" jsonschema:"minimum=1"`
}

// Properties is a ConfigMap that is mounted as /config/application.properties.
type Properties struct {
	// Whether to create and mount the file.
	Enabled *bool `json:"enabled,omitempty"`
	// The lines of the file, by key.
	Data map[string]string `json:"data,omitempty" jsonschema:"literal"`
}

// Service is how the pods are reached inside the cluster.
type Service struct {
	// Type of the Service.
	Type corev1.ServiceType `json:"type,omitempty" jsonschema:"enum=ClusterIP,enum=NodePort,enum=LoadBalancer,default=ClusterIP"`
	// Port of the Service. The default is the application's port.
	Port int32 `json:"port,omitempty" jsonschema:"is=port"`
	// Annotations of the Service.
	Annotations map[string]string `json:"annotations,omitempty" jsonschema:"keys=qualifiedName,literal"`
}

// Ingress routes hosts and paths to the Service.
type Ingress struct {
	// Whether to create an Ingress.
	Enabled *bool `json:"enabled,omitempty"`
	// Name of the IngressClass. The default is the cluster's.
	ClassName string `json:"className,omitempty" jsonschema:"empty,is=dnsSubdomain"`
	// Annotations of the Ingress.
	Annotations map[string]string `json:"annotations,omitempty" jsonschema:"keys=qualifiedName,literal"`
	// Hosts to serve.
	Hosts []IngressHost `json:"hosts,omitempty" jsonschema:"requiredIf=enabled:true"`
	// Certificates for the hosts.
	TLS []networkingv1.IngressTLS `json:"tls,omitempty" jsonschema:"literal"`
}

// IngressHost is one host of an Ingress.
type IngressHost struct {
	// Host name, which may start with "*.".
	Host string `json:"host" jsonschema:"required,is=host"`
	// Paths to route. The default is all of them.
	Paths []IngressPath `json:"paths,omitempty"`
}

// IngressPath is one path of a host.
type IngressPath struct {
	// Path to match.
	Path string `json:"path,omitempty" jsonschema:"is=urlPath,default=/,literal"`
	// How the path is matched.
	PathType networkingv1.PathType `json:"pathType,omitempty" jsonschema:"default=Prefix"`
}

// PodDisruptionBudget limits voluntary evictions. With neither limit, one pod may be unavailable.
type PodDisruptionBudget struct {
	// Whether to create a PodDisruptionBudget.
	Enabled *bool `json:"enabled,omitempty"`
	// Number or percentage of pods that must stay.
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty" jsonschema:"is=countOrPercent,excludes=maxUnavailable"`
	// Number or percentage of pods that may go.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty" jsonschema:"is=countOrPercent"`
}
