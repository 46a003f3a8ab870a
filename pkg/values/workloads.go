package values

import corev1 "k8s.io/api/core/v1"

// Probes are the three probes of a container.
type Probes struct {
	// Holds the other probes back until it passes.
	StartupProbe *Probe `json:"startupProbe,omitempty"`
	// Restarts the container when it fails.
	LivenessProbe *Probe `json:"livenessProbe,omitempty"`
	// Keeps traffic away, and holds a rollout up, while it fails.
	ReadinessProbe *Probe `json:"readinessProbe,omitempty"`
}

// Probe is written as Kubernetes' probes are, and has at most one action.
type Probe struct {
	// Whether the container has the probe.
	Enabled *bool `json:"enabled,omitempty" jsonschema:"default=true"`
	// Requests a path.
	HTTPGet *corev1.HTTPGetAction `json:"httpGet,omitempty" jsonschema:"literal,excludes=tcpSocket;grpc;exec"`
	// Opens a connection.
	TCPSocket *corev1.TCPSocketAction `json:"tcpSocket,omitempty" jsonschema:"literal,excludes=grpc;exec"`
	// Calls gRPC's health service.
	GRPC *corev1.GRPCAction `json:"grpc,omitempty" jsonschema:"literal,excludes=exec"`
	// Runs a command in the container.
	Exec *Exec `json:"exec,omitempty"`
	Interval
	// Passes in a row after which the probe has passed. Only a readiness probe may ask for more than one.
	SuccessThreshold int32 `json:"successThreshold,omitempty" jsonschema:"minimum=1"`
}

// Exec is a probe's command, which passes if its status is 0.
type Exec struct {
	// The program and its arguments. No shell reads them.
	Command []string `json:"command" jsonschema:"required,minItems=1,literal"`
}

// Storage is the volumes of a pod, and where its container sees them.
type Storage struct {
	// Volumes of the pods.
	Volumes []corev1.Volume `json:"volumes,omitempty" jsonschema:"literal"`
	// Where the container mounts the volumes.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty" jsonschema:"literal"`
}

// Process is how the pods of a worker or a cron job differ from the application's. They keep its image, account,
// security settings and properties. The application's command and arguments are not kept.
type Process struct {
	// Command that replaces the image's entry point.
	Command []string `json:"command,omitempty" jsonschema:"literal"`
	// Arguments of the container.
	Args []string `json:"args,omitempty" jsonschema:"literal"`
	// Environment variables that are added to the application's, and replace those of the same name.
	Env []corev1.EnvVar `json:"env,omitempty" jsonschema:"literal"`
	// ConfigMaps and Secrets that are added to the application's.
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty" jsonschema:"literal"`
	// Requests and limits that replace the application's.
	Resources corev1.ResourceRequirements `json:"resources,omitzero" jsonschema:"literal"`
	Storage
	// Annotations that are laid over those of the application's pods.
	PodAnnotations map[string]string `json:"podAnnotations,omitempty" jsonschema:"keys=qualifiedName,literal"`
	// Labels that a node must have, laid over the application's.
	NodeSelector map[string]string `json:"nodeSelector,omitempty" jsonschema:"keys=qualifiedName,is=labelValue"`
	// Tolerations that replace the application's, even when the list is empty.
	Tolerations []corev1.Toleration `json:"tolerations,omitzero" jsonschema:"literal"`
	// Affinity that replaces the application's.
	Affinity *corev1.Affinity `json:"affinity,omitempty" jsonschema:"literal"`
	// Seconds that a pod has to finish its work when it is stopped.
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty" jsonschema:"minimum=0"`
}

// Worker is a Deployment that runs beside the application. It has no port, and only the probes that it names.
type Worker struct {
	// Whether to create the Deployment.
	Enabled *bool `json:"enabled,omitempty" jsonschema:"default=true"`
	// Number of pods, unless an autoscaler decides.
	ReplicaCount *int32 `json:"replicaCount,omitempty" jsonschema:"minimum=0,default=1"`
	Process
	Probes
	// Scaling by CPU and memory.
	Autoscaling Autoscaling `json:"autoscaling,omitzero"`
	// Scaling by events, in place of autoscaling.
	KEDA KEDA `json:"keda,omitzero" jsonschema:"switch=enabled,excludes=autoscaling.enabled"`
}

// CronJob is a job that runs on a schedule.
type CronJob struct {
	// Whether to create the CronJob.
	Enabled *bool `json:"enabled,omitempty" jsonschema:"default=true"`
	// When the job runs.
	Schedule string `json:"schedule,omitempty" jsonschema:"is=schedule,requiredIf=enabled:true,example=30 2 * * *"`
	// Time zone of the schedule. The default is the cluster's.
	TimeZone string `json:"timeZone,omitempty" jsonschema:"is=timeZone,example=Europe/Berlin"`
	// Whether to start no new runs.
	Suspend *bool `json:"suspend,omitempty"`
	// What happens when a run is due and the last has not ended.
	ConcurrencyPolicy string `json:"concurrencyPolicy,omitempty" jsonschema:"enum=Allow,enum=Forbid,enum=Replace,default=Forbid"`
	// Seconds by which a run may start late.
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty" jsonschema:"minimum=0"`
	// Number of jobs to keep that succeeded.
	SuccessfulJobsHistoryLimit *int32 `json:"successfulJobsHistoryLimit,omitempty" jsonschema:"minimum=0"`
	// Number of jobs to keep that failed.
	FailedJobsHistoryLimit *int32 `json:"failedJobsHistoryLimit,omitempty" jsonschema:"minimum=0"`
	// Retries after which a run has failed.
	BackoffLimit *int32 `json:"backoffLimit,omitempty" jsonschema:"minimum=0"`
	// Seconds after which a run is stopped.
	ActiveDeadlineSeconds int64 `json:"activeDeadlineSeconds,omitempty" jsonschema:"minimum=1"`
	// Seconds after which a job that has ended is deleted.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty" jsonschema:"minimum=0"`
	// Whether a retry takes a new pod (Never) or the same one (OnFailure).
	RestartPolicy corev1.RestartPolicy `json:"restartPolicy,omitempty" jsonschema:"enum=Never,enum=OnFailure,default=Never"`
	Process
}
