package values

import "encoding/json"

// Metadata returns the settings of one scaler as a Trigger holds them.
func Metadata[M ResourceMetadata | CronMetadata | PrometheusMetadata | KafkaMetadata | RabbitMQMetadata |
	RedisMetadata | SQSMetadata](settings M) map[string]string {
	// Each of the types holds only strings, so neither step can fail.
	text, _ := json.Marshal(settings)
	var metadata map[string]string
	_ = json.Unmarshal(text, &metadata)
	return metadata
}

// Count is a whole number in quotes, such as "10".
//
// +kubebuilder:validation:Pattern=`^[0-9]+$`
type Count string

// Decimal is a number in quotes, such as "10" or "0.5".
//
// +kubebuilder:validation:Pattern=`^-?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?$`
type Decimal string

// Flag is "true" or "false", in quotes.
type Flag string

// The values of a Flag.
const (
	True  Flag = "true"
	False Flag = "false"
)

// ResourceMetadata is the settings of the scalers cpu and memory.
type ResourceMetadata struct {
	// Percentage of the requests, or amount for each pod, as metricType says.
	Value string `json:"value" jsonschema:"required,is=positiveQuantity"`
	// The one container to measure. The default is the whole pod.
	ContainerName string `json:"containerName,omitempty" jsonschema:"empty,is=dnsLabel"`
}

// CronMetadata is the settings of the scaler cron, which runs a number of pods during a period.
type CronMetadata struct {
	// Time zone of start and end.
	Timezone string `json:"timezone" jsonschema:"required,is=timeZone"`
	// When the period starts.
	Start string `json:"start" jsonschema:"required,is=schedule"`
	// When the period ends.
	End string `json:"end" jsonschema:"required,is=schedule"`
	// Pods to run during the period.
	DesiredReplicas Count `json:"desiredReplicas" jsonschema:"required"`
}

// PrometheusMetadata is the settings of the scaler prometheus.
type PrometheusMetadata struct {
	// URL of the server.
	ServerAddress string `json:"serverAddress" jsonschema:"required,minLength=1"`
	// A query that gives one number.
	Query string `json:"query" jsonschema:"required,minLength=1"`
	// Result to aim for.
	Threshold Decimal `json:"threshold" jsonschema:"required"`
	// Result above which the workload is scaled up from zero.
	ActivationThreshold Decimal `json:"activationThreshold,omitempty"`
	// Namespace to add to the query, for servers such as Thanos.
	Namespace string `json:"namespace,omitempty"`
	// More parameters of the request, as in a=1,b=2.
	QueryParameters string `json:"queryParameters,omitempty"`
	// More headers of the request, as in a=1,b=2.
	CustomHeaders string `json:"customHeaders,omitempty"`
	// Whether an empty result counts as 0, and not as a failure.
	IgnoreNullValues Flag `json:"ignoreNullValues,omitempty"`
	// Time to wait for an answer, in milliseconds or as in 30s.
	Timeout string `json:"timeout,omitempty"`
	// Ways to authenticate, with commas between them, such as tls,basic.
	AuthModes string `json:"authModes,omitempty"`
	// Whether to accept any certificate.
	UnsafeSSL Flag `json:"unsafeSsl,omitempty"`
	// Azure's cloud, for its managed Prometheus.
	Cloud string `json:"cloud,omitempty"`
	// Resource URL of that service in a private cloud.
	AzureManagedPrometheusResourceURL string `json:"azureManagedPrometheusResourceURL,omitempty"`
	// Environment variable of the main container that holds Google's credentials.
	CredentialsFromEnv string `json:"credentialsFromEnv,omitempty"`
	// Environment variable that names a file with those credentials.
	CredentialsFromEnvFile string `json:"credentialsFromEnvFile,omitempty"`
	// Region of Amazon's managed Prometheus.
	AWSRegion string `json:"awsRegion,omitempty"`
	// Whose AWS permissions are used. KEDA prefers an authenticationRef.
	IdentityOwner string `json:"identityOwner,omitempty" jsonschema:"enum=pod,enum=operator"`
	// ID of the AWS access key.
	AWSAccessKeyID string `json:"awsAccessKeyID,omitempty"`
	// Environment variable of the main container that holds that ID.
	AWSAccessKeyIDFromEnv string `json:"awsAccessKeyIDFromEnv,omitempty"`
	// Environment variable of the main container that holds the secret key.
	AWSSecretAccessKeyFromEnv string `json:"awsSecretAccessKeyFromEnv,omitempty"`
}

// KafkaMetadata is the settings of the scaler kafka, which goes by a consumer group's lag.
type KafkaMetadata struct {
	// Brokers as host:port, with commas between them.
	BootstrapServers string `json:"bootstrapServers,omitempty" jsonschema:"anyof_required=bootstrapServers"`
	// Environment variable of the main container that holds them.
	BootstrapServersFromEnv string `json:"bootstrapServersFromEnv,omitempty" jsonschema:"anyof_required=bootstrapServersFromEnv"`
	// The consumer group. Give either this or consumerGroupFromEnv.
	ConsumerGroup string `json:"consumerGroup,omitempty" jsonschema:"oneof_required=consumerGroup"`
	// Environment variable of the main container that holds it.
	ConsumerGroupFromEnv string `json:"consumerGroupFromEnv,omitempty" jsonschema:"oneof_required=consumerGroupFromEnv"`
	// The topic. The default is all that the group reads.
	Topic string `json:"topic,omitempty"`
	// Environment variable of the main container that holds it.
	TopicFromEnv string `json:"topicFromEnv,omitempty"`
	// Lag to aim for.
	LagThreshold Count `json:"lagThreshold,omitempty"`
	// Lag above which the workload is scaled up from zero.
	ActivationLagThreshold Count `json:"activationLagThreshold,omitempty"`
	// Where a new consumer starts.
	OffsetResetPolicy string `json:"offsetResetPolicy,omitempty" jsonschema:"enum=latest,enum=earliest"`
	// The partitions that count, as in 1,2,10-20.
	PartitionLimitation string `json:"partitionLimitation,omitempty"`
	// Whether there may be more pods than partitions.
	AllowIdleConsumers Flag `json:"allowIdleConsumers,omitempty"`
	// Whether to run no more pods than there are partitions with lag.
	LimitToPartitionsWithLag Flag `json:"limitToPartitionsWithLag,omitempty"`
	// Whether to keep to numbers of pods that share the partitions evenly.
	EnsureEvenDistributionOfPartitions Flag `json:"ensureEvenDistributionOfPartitions,omitempty"`
	// Whether to leave out partitions whose offset does not move.
	ExcludePersistentLag Flag `json:"excludePersistentLag,omitempty"`
	// Whether a partition without a valid offset needs no pod.
	ScaleToZeroOnInvalidOffset Flag `json:"scaleToZeroOnInvalidOffset,omitempty"`
	// Whether to fetch the metadata of all topics.
	FullMetadata Flag `json:"fullMetadata,omitempty"`
	// Version of the brokers.
	Version string `json:"version,omitempty"`
	// How to authenticate.
	SASL string `json:"sasl,omitempty" jsonschema:"enum=none,enum=plaintext,enum=scram_sha256,enum=scram_sha512,enum=oauthbearer,enum=gssapi"`
	// Where the token for oauthbearer comes from.
	SASLTokenProvider string `json:"saslTokenProvider,omitempty" jsonschema:"enum=bearer,enum=aws_msk_iam"`
	// Whether to use TLS.
	TLS string `json:"tls,omitempty" jsonschema:"enum=enable,enum=disable"`
	// Whether to accept any certificate.
	UnsafeSSL Flag `json:"unsafeSsl,omitempty"`
	// Region of Amazon's managed Kafka.
	AWSRegion string `json:"awsRegion,omitempty"`
	// Whose AWS permissions are used. KEDA prefers an authenticationRef.
	IdentityOwner string `json:"identityOwner,omitempty" jsonschema:"enum=pod,enum=operator"`
	// ID of the AWS access key.
	AWSAccessKeyID string `json:"awsAccessKeyID,omitempty"`
	// Environment variable of the main container that holds that ID.
	AWSAccessKeyIDFromEnv string `json:"awsAccessKeyIDFromEnv,omitempty"`
	// Environment variable of the main container that holds the secret key.
	AWSSecretAccessKeyFromEnv string `json:"awsSecretAccessKeyFromEnv,omitempty"`
}

// RabbitMQMetadata is the settings of the scaler rabbitmq.
type RabbitMQMetadata struct {
	// The queue, or with useRegex a pattern of queues.
	QueueName string `json:"queueName" jsonschema:"required,minLength=1"`
	// What to measure.
	Mode RabbitMQMode `json:"mode,omitempty"`
	// Figure to aim for.
	Value Decimal `json:"value,omitempty" jsonschema:"requiredIf=mode"`
	// Figure above which the workload is scaled up from zero.
	ActivationValue Decimal `json:"activationValue,omitempty"`
	// Deprecated: use mode and value.
	QueueLength Count `json:"queueLength,omitempty" jsonschema:"excludes=mode;value"`
	// URL of the server. It may come from the authenticationRef.
	Host string `json:"host,omitempty"`
	// Environment variable of the main container that holds that URL.
	HostFromEnv string `json:"hostFromEnv,omitempty"`
	// Environment variable of the main container that holds the user's name.
	UsernameFromEnv string `json:"usernameFromEnv,omitempty"`
	// Environment variable of the main container that holds the password.
	PasswordFromEnv string `json:"passwordFromEnv,omitempty"`
	// How to reach the server.
	Protocol string `json:"protocol,omitempty" jsonschema:"enum=auto,enum=http,enum=amqp"`
	// Virtual host, in place of the one in the URL.
	VHostName string `json:"vhostName,omitempty"`
	// Whether queueName is a regular expression.
	UseRegex Flag `json:"useRegex,omitempty"`
	// How the queues that match are combined.
	Operation string `json:"operation,omitempty" jsonschema:"enum=sum,enum=max,enum=avg"`
	// Queues to fetch at a time.
	PageSize Count `json:"pageSize,omitempty"`
	// Whether to count only the messages that are ready.
	ExcludeUnacknowledged Flag `json:"excludeUnacknowledged,omitempty"`
	// Time to wait for an answer, in milliseconds.
	Timeout string `json:"timeout,omitempty"`
	// Whether to accept any certificate.
	UnsafeSSL Flag `json:"unsafeSsl,omitempty"`
}

// RabbitMQMode is what the scaler rabbitmq measures.
type RabbitMQMode string

// The modes of the scaler rabbitmq.
const (
	RabbitMQQueueLength                  RabbitMQMode = "QueueLength"
	RabbitMQMessageRate                  RabbitMQMode = "MessageRate"
	RabbitMQDeliverGetRate               RabbitMQMode = "DeliverGetRate"
	RabbitMQPublishedToDeliveredRatio    RabbitMQMode = "PublishedToDeliveredRatio"
	RabbitMQExpectedQueueConsumptionTime RabbitMQMode = "ExpectedQueueConsumptionTime"
)

// RedisMetadata is the settings of the scaler redis, which goes by the length of a list.
type RedisMetadata struct {
	// The list.
	ListName string `json:"listName" jsonschema:"required,minLength=1"`
	// Length to aim for.
	ListLength Count `json:"listLength,omitempty"`
	// Length above which the workload is scaled up from zero.
	ActivationListLength Count `json:"activationListLength,omitempty"`
	// The server as host:port. It may come from the authenticationRef.
	Address string `json:"address,omitempty"`
	// Environment variable of the main container that holds that address.
	AddressFromEnv string `json:"addressFromEnv,omitempty"`
	// Host of the server, in place of address.
	Host string `json:"host,omitempty"`
	// Environment variable of the main container that holds the host.
	HostFromEnv string `json:"hostFromEnv,omitempty"`
	// Port of the server, which goes with host.
	Port Count `json:"port,omitempty"`
	// Environment variable of the main container that holds the port.
	PortFromEnv string `json:"portFromEnv,omitempty"`
	// Name of the user.
	Username string `json:"username,omitempty"`
	// Environment variable of the main container that holds that name.
	UsernameFromEnv string `json:"usernameFromEnv,omitempty"`
	// Environment variable of the main container that holds the password.
	PasswordFromEnv string `json:"passwordFromEnv,omitempty"`
	// Number of the database.
	DatabaseIndex Count `json:"databaseIndex,omitempty"`
	// Whether to use TLS.
	EnableTLS Flag `json:"enableTLS,omitempty"`
	// Whether to accept any certificate.
	UnsafeSSL Flag `json:"unsafeSsl,omitempty"`
}

// SQSMetadata is the settings of the scaler aws-sqs-queue.
type SQSMetadata struct {
	// URL or name of the queue.
	QueueURL string `json:"queueURL,omitempty" jsonschema:"anyof_required=queueURL"`
	// Environment variable of the main container that holds it.
	QueueURLFromEnv string `json:"queueURLFromEnv,omitempty" jsonschema:"anyof_required=queueURLFromEnv"`
	// Number of messages to aim for.
	QueueLength Count `json:"queueLength,omitempty"`
	// Number of messages above which the workload is scaled up from zero.
	ActivationQueueLength Count `json:"activationQueueLength,omitempty"`
	// Whether messages that are being handled count.
	ScaleOnInFlight Flag `json:"scaleOnInFlight,omitempty"`
	// Whether delayed messages count.
	ScaleOnDelayed Flag `json:"scaleOnDelayed,omitempty"`
	// Region of the queue. It may come from the authenticationRef.
	AWSRegion string `json:"awsRegion,omitempty"`
	// URL to use in place of Amazon's.
	AWSEndpoint string `json:"awsEndpoint,omitempty"`
	// Whose AWS permissions are used. KEDA prefers an authenticationRef.
	IdentityOwner string `json:"identityOwner,omitempty" jsonschema:"enum=pod,enum=operator"`
	// ID of the AWS access key.
	AWSAccessKeyID string `json:"awsAccessKeyID,omitempty"`
	// Environment variable of the main container that holds that ID.
	AWSAccessKeyIDFromEnv string `json:"awsAccessKeyIDFromEnv,omitempty"`
	// Environment variable of the main container that holds the secret key.
	AWSSecretAccessKeyFromEnv string `json:"awsSecretAccessKeyFromEnv,omitempty"`
}
