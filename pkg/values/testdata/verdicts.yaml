# Model-written values to lay over fixtures/application. With `refused`, the schema must reject them
# with a message that contains that word; without, they must render.
- name: "a whole service"
  values: {application: {name: orders, type: java, port: 10490, replicaCount: 1, namespace: platform, args: [-Xms256m, -Xmx512m], nodeSelector: {example.com/pool: amd}, healthcheck: {path: /health, interval: {initialDelaySeconds: 50}}, autoscaling: {enabled: true, minReplicas: 1, maxReplicas: 2, metrics: {cpu: 50, memory: 250}}, ingress: {enabled: true, hosts: [{host: orders.example.com, paths: [{path: /, pathType: Prefix}]}]}, resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {cpu: 1, memory: 1Gi}}, properties: {enabled: true}}}
- name: "utilization above 100"
  values: {application: {autoscaling: {enabled: true, minReplicas: 1, maxReplicas: 2, metrics: {memory: 250}}}}
- name: "equal bounds"
  values: {application: {autoscaling: {enabled: true, minReplicas: 4, maxReplicas: 4}}}
- name: "zero replicas"
  values: {application: {replicaCount: 0}}
- name: "cpu as a fraction"
  values: {application: {resources: {requests: {cpu: 0.25}, limits: {cpu: '1.5'}}}}
- name: "wildcard host"
  values: {application: {ingress: {enabled: true, hosts: [{host: '*.example.com', paths: [{path: /, pathType: Prefix}]}]}}}
- name: "used as a subchart"
  values: {enabled: true, global: {anything: {at: all}}}
- name: "placeholder in maxReplicas"
  refused: maxReplicas
  values: {application: {autoscaling: {enabled: true, maxReplicas: '${{ .Values.tiers.small.max }}'}}}
- name: "placeholder in enabled"
  refused: enabled
  values: {application: {autoscaling: {enabled: '${{ .Values.scale }}'}}}
- name: "placeholder in the cpu target"
  refused: cpu
  values: {application: {autoscaling: {enabled: true, metrics: {cpu: '${{ .Values.cpu }}'}}}}
- name: "placeholder in a quantity"
  refused: cpu
  values: {application: {resources: {requests: {cpu: '{{ .Values.cpu }}'}}}}
- name: "placeholder in a host"
  refused: host
  values: {application: {ingress: {enabled: true, hosts: [{host: 'orders.{{ .Values.domain }}', paths: [{path: /, pathType: Prefix}]}]}}}
- name: "quoted number"
  refused: maxReplicas
  values: {application: {autoscaling: {enabled: true, maxReplicas: '5'}}}
- name: "fractional replicas"
  refused: replicaCount
  values: {application: {replicaCount: 1.5}}
- name: "beyond int32"
  refused: maxReplicas
  values: {application: {autoscaling: {enabled: true, maxReplicas: 3000000000}}}
- name: "min above max"
  refused: Replicas
  values: {application: {autoscaling: {enabled: true, minReplicas: 5, maxReplicas: 3}}}
- name: "misspelt key"
  refused: maxReplica
  values: {application: {autoscaling: {enabled: true, maxReplica: 5}}}
- name: "port out of range"
  refused: port
  values: {application: {port: 70000}}
- name: "bad memory unit"
  refused: memory
  values: {application: {resources: {limits: {memory: 1GB}}}}
- name: "args as a string"
  refused: args
  values: {application: {args: -Xmx1g}}
- name: "hpa: every metric kind"
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}, {type: ContainerResource, containerResource: {name: memory, container: orders, target: {type: Utilization, averageUtilization: 70}}}, {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: 100m}}}, {type: Object, object: {metric: {name: rps}, describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: front}, target: {type: Value, value: 10k}}}, {type: External, external: {metric: {name: queue}, target: {type: Value, value: 10k}}}]}}, application: {name: orders}}
- name: "hpa: average values"
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 500Mi}}}]}}}
- name: "hpa: selector"
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: External, external: {metric: {name: queue, selector: {matchLabels: {queue: jobs}}}, target: {type: Value, value: 10k}}}]}}}
- name: "hpa: behavior"
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleUp: {selectPolicy: Max, stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 4, periodSeconds: 60}, {type: Percent, value: 200, periodSeconds: 1800}]}, scaleDown: {selectPolicy: Disabled}}}}}
- name: "hpa: bounds left out"
  values: {hpa: {main: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]}}}
- name: "hpa: minReplicas a string"
  refused: minReplicas
  values: {hpa: {main: {minReplicas: '1', maxReplicas: 3}}}
- name: "hpa: min above max"
  refused: Replicas
  values: {hpa: {main: {minReplicas: 4, maxReplicas: 3}}}
- name: "hpa: bad selectPolicy"
  refused: selectPolicy
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleUp: {selectPolicy: Fastest}}}}}
- name: "hpa: window a string"
  refused: stabilizationWindowSeconds
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleDown: {stabilizationWindowSeconds: 5m}}}}}
- name: "hpa: policies a map"
  refused: policies
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleUp: {policies: {type: Pods, value: 4, periodSeconds: 60}}}}}}
- name: "hpa: bad policy type"
  refused: type
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleUp: {policies: [{type: Nodes, value: 4, periodSeconds: 60}]}}}}}
- name: "hpa: policy value zero"
  refused: value
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleUp: {policies: [{type: Pods, value: 0, periodSeconds: 60}]}}}}}
- name: "hpa: period too long"
  refused: periodSeconds
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, behavior: {scaleDown: {policies: [{type: Pods, value: 4, periodSeconds: 1801}]}}}}}
- name: "hpa: metrics a map"
  refused: metrics
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}}}}
- name: "hpa: bad metric type"
  refused: type
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: CPU, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]}}}
- name: "hpa: type without its block"
  refused: resource
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Resource}]}}}
- name: "hpa: bad resource name"
  refused: name
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Resource, resource: {name: disk, target: {type: Utilization, averageUtilization: 70}}}]}}}
- name: "hpa: resource target by Value"
  refused: type
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, value: 10k}}}]}}}
- name: "hpa: Utilization without its number"
  refused: averageUtilization
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization}}}]}}}
- name: "hpa: container left out"
  refused: container
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: ContainerResource, containerResource: {name: memory, target: {type: Utilization, averageUtilization: 70}}}]}}}
- name: "hpa: pods metric unnamed"
  refused: name
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Pods, pods: {metric: {name: ''}, target: {type: AverageValue, averageValue: 100m}}}]}}}
- name: "hpa: selector label a number"
  refused: shard
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: External, external: {metric: {name: queue, selector: {matchLabels: {shard: 1}}}, target: {type: Value, value: 10k}}}]}}}
- name: "hpa: object target by Utilization"
  refused: type
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Object, object: {metric: {name: rps}, describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: front}, target: {type: Utilization, averageUtilization: 70}}}]}}}
- name: "hpa: describedObject left out"
  refused: describedObject
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Object, object: {metric: {name: rps}, target: {type: Value, value: 10k}}}]}}}
- name: "hpa: describedObject without apiVersion"
  refused: apiVersion
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: Object, object: {metric: {name: rps}, describedObject: {kind: Ingress, name: front}, target: {type: Value, value: 10k}}}]}}}
- name: "hpa: external AverageValue a boolean"
  refused: averageValue
  values: {hpa: {main: {minReplicas: 1, maxReplicas: 3, metrics: [{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: true}}}]}}}
- name: "hpa: min above the default max"
  refused: Replicas
  values: {hpa: {other: {minReplicas: 5}}}
- name: "null drops any block"
  values: {application: {healthcheck: null, autoscaling: null, ingress: null, resources: {requests: {cpu: null}}}, hpa: {gone: null}, tolerations: null}
- name: "ingress without hosts"
  refused: hosts
  values: {application: {ingress: {enabled: true}}}
- name: "both limits of a disruption budget"
  refused: minAvailable
  values: {application: {podDisruptionBudget: {enabled: true, minAvailable: 1, maxUnavailable: 25%}}}
- name: "hpa: two blocks in one metric"
  refused: resource
  values: {hpa: {main: {metrics: [{type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: 1}}, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]}}}
- name: "empty names that mean the default"
  values: {application: {serviceAccountName: '', ingress: {enabled: true, className: '', hosts: [{host: example.com}]}}}
- name: "a negative request"
  refused: cpu
  values: {application: {resources: {requests: {cpu: -100m}}}}
- name: "hpa: a negative tolerance"
  refused: tolerance
  values: {hpa: {main: {behavior: {scaleUp: {tolerance: -0.1}}}}}

- name: "placeholder in an argument"
  refused: free of Helm placeholders
  values: {application: {args: ["{{ .Values.heap.xms }}"]}}
- name: "placeholder deep in a Kubernetes type"
  refused: secretName
  values: {application: {workers: {a: {volumes: [{name: a, secret: {secretName: "{{ .Release.Name }}-tls"}}]}}}}
- name: "other programs' templates"
  values: {application: {args: ["{{ $labels.pod }}", "{{ .Values.B }}"], podAnnotations: {vault: "{{ .Data.password }}"}}}
- name: "keda: typed and open metadata"
  values: {application: {keda: {enabled: true, minReplicaCount: 0, triggers: [{type: kafka, metadata: {bootstrapServersFromEnv: BROKERS, consumerGroup: a}}, {type: etcd, metadata: {watchKey: a}}]}}}
- name: "keda: switched off beside autoscaling"
  values: {application: {autoscaling: {enabled: true}, keda: {enabled: false, maxReplicaCount: 5}}}
- name: "keda: beside autoscaling"
  refused: left out when autoscaling.enabled is set
  values: {application: {autoscaling: {enabled: true}, keda: {enabled: true, triggers: [{type: etcd, metadata: {}}]}}}
- name: "keda: beside a worker's autoscaling"
  refused: left out when autoscaling.enabled is set
  values: {application: {workers: {a: {autoscaling: {enabled: true}, keda: {enabled: true, triggers: [{type: etcd, metadata: {}}]}}}}}
- name: "keda: on a worker, with autoscaling on the application"
  values: {application: {autoscaling: {enabled: true}, workers: {a: {keda: {enabled: true, triggers: [{type: etcd, metadata: {}}]}}}}}
- name: "keda: no trigger"
  refused: triggers
  values: {application: {keda: {enabled: true}}}
- name: "keda: min above max"
  refused: at most maxReplicaCount
  values: {application: {keda: {minReplicaCount: 5, maxReplicaCount: 4}}}
- name: "keda: fallback without replicas"
  refused: replicas
  values: {application: {keda: {fallback: {failureThreshold: 3}}}}
- name: "keda: a misspelt key of typed metadata"
  refused: lagTreshold
  values: {application: {keda: {triggers: [{type: kafka, metadata: {bootstrapServers: "a:1", consumerGroup: a, lagTreshold: "5"}}]}}}
- name: "keda: kafka without a consumer group"
  refused: consumerGroup
  values: {application: {keda: {triggers: [{type: kafka, metadata: {bootstrapServers: "a:1"}}]}}}
- name: "keda: a threshold that is no number"
  refused: threshold
  values: {application: {keda: {triggers: [{type: prometheus, metadata: {serverAddress: "http://a", query: up, threshold: many}}]}}}
- name: "keda: a bare number in open metadata"
  refused: value
  values: {application: {keda: {triggers: [{type: etcd, metadata: {value: 5}}]}}}
- name: "keda: cpu without a metric type"
  refused: metricType
  values: {application: {keda: {triggers: [{type: cpu, metadata: {value: "70"}}]}}}
- name: "cron job: schedules"
  values: {application: {cronJobs: {a: {schedule: "*/5 0-6,22 1 JAN-jun mon"}, b: {schedule: "@every 90m"}, c: {enabled: false}}}}
- name: "cron job: no schedule"
  refused: schedule
  values: {application: {cronJobs: {a: {args: [a]}}}}
- name: "cron job: the hour 24"
  refused: schedule
  values: {application: {cronJobs: {a: {schedule: "0 24 * * *"}}}}
- name: "a probe with two actions"
  refused: httpGet
  values: {application: {startupProbe: {httpGet: {port: http}, tcpSocket: {port: http}}}}
