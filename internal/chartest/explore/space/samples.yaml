# What people put into Kubernetes fields, by the name of the field's Go type.
# $name, $NAME and $port are replaced so that no two values collide.
types:
  Affinity:
    nodeAffinity: &nodeAffinity
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - &term
          matchExpressions:
          - &requirement {key: kubernetes.io/os, operator: In, values: [linux]}
  NodeAffinity: *nodeAffinity
  NodeSelectorTerm: *term
  NodeSelectorRequirement: *requirement
  LabelSelectorRequirement: *requirement
  PodAffinity: &podAffinity
    requiredDuringSchedulingIgnoredDuringExecution:
    - &podTerm {topologyKey: kubernetes.io/hostname, labelSelector: &selector {matchLabels: {example.com/$name: web}}}
  PodAntiAffinity: *podAffinity
  PodAffinityTerm: *podTerm
  LabelSelector: *selector
  Toleration: {key: $name, operator: Exists}
  TopologySpreadConstraint: {maxSkew: 1, topologyKey: example.com/$name, whenUnsatisfiable: ScheduleAnyway}
  HostAlias: {ip: 10.0.0.10, hostnames: [$name.example.com]}
  PodDNSConfig: {nameservers: [10.0.0.10], searches: [example.com]}
  PodDNSConfigOption: {name: ndots, value: "2"}
  PodSecurityContext: {runAsNonRoot: true, fsGroup: 2000}
  SecurityContext: {runAsNonRoot: true, runAsUser: 2000}
  SeccompProfile: {type: RuntimeDefault}
  Sysctl: {name: net.ipv4.tcp_syncookies, value: "1"}
  LocalObjectReference: {name: $name}
  ObjectReference: {name: $name}
  Container: {name: $name, image: "registry.example.com/$name:1.2.3"}
  ContainerPort: {name: port-$port, containerPort: $port}
  ContainerResizePolicy: {resourceName: cpu, restartPolicy: NotRequired}
  EnvVar: {name: $NAME, value: text}
  EnvVarSource: {secretKeyRef: {name: $name, key: token}}
  EnvFromSource: {configMapRef: {name: $name}}
  SecretKeySelector: {name: $name, key: token}
  ConfigMapKeySelector: {name: $name, key: token}
  ResourceRequirements: {limits: {cpu: "8", memory: 16Gi}}
  VolumeResourceRequirements: {requests: {storage: 1Gi}}
  ResourceList: {cpu: 500m, memory: 512Mi}
  Probe: {tcpSocket: {port: 8080}, periodSeconds: 20}
  HTTPGetAction: {path: /healthz, port: 8080}
  HTTPHeader: {name: X-$name, value: text}
  ExecAction: {command: [sleep, "5"]}
  Lifecycle: {preStop: &handler {exec: {command: [sleep, "5"]}}}
  LifecycleHandler: *handler
  Volume: {name: $name, emptyDir: {}}
  VolumeMount: {name: $name, mountPath: /mnt/$port}
  EmptyDirVolumeSource: {medium: Memory, sizeLimit: 64Mi}
  KeyToPath: {key: $name, path: $name}
  PersistentVolumeClaim:
    metadata: {name: $name}
    spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  PersistentVolumeClaimSpec: *claim
  EphemeralVolumeSource: {volumeClaimTemplate: {spec: *claim}}
  TypedLocalObjectReference: {kind: PersistentVolumeClaim, name: $name}
  ServicePort: {name: port-$port, port: $port}
  SessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  IngressTLS: {secretName: $name, hosts: [$name.example.com]}
  IngressBackend: &backend {service: {name: $name, port: {number: 8080}}}
  HTTPIngressPath: &path {path: /$name, pathType: Prefix, backend: *backend}
  IngressRule: {host: $name.example.com, http: {paths: [*path]}}
  NetworkPolicyPeer: &peer {namespaceSelector: *selector}
  NetworkPolicyPort: {port: $port, protocol: TCP}
  NetworkPolicyIngressRule: {from: [*peer]}
  NetworkPolicyEgressRule: {to: [*peer]}
  PolicyRule: {apiGroups: [""], resources: [configmaps], verbs: [get]}
  Subject: {kind: ServiceAccount, name: $name, namespace: default}
  DeploymentStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  DaemonSetUpdateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  StatefulSetUpdateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  RollingUpdateDeployment: {maxSurge: 1, maxUnavailable: 1}
  RollingUpdateDaemonSet: {maxUnavailable: 1}
  StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  PodDisruptionBudgetSpec: {maxUnavailable: 1}
  MetricSpec: {type: Resource, resource: {name: cpu, target: &target {type: Utilization, averageUtilization: 80}}}
  MetricTarget: *target
  HorizontalPodAutoscalerBehavior: {scaleDown: &rules {stabilizationWindowSeconds: 120, selectPolicy: Min}}
  HPAScalingRules: *rules
  HPAScalingPolicy: {type: Pods, value: 1, periodSeconds: 60}

# Keys that go with anything, for an object that the chart or its defaults have begun.
additions:
  PodSpec: {enableServiceLinks: false, setHostnameAsFQDN: false}
  Container: {workingDir: /tmp, terminationMessagePath: /tmp/ended}
  Probe: {timeoutSeconds: 4, periodSeconds: 20}
  PodSecurityContext: {fsGroupChangePolicy: OnRootMismatch, supplementalGroups: [2000]}
  SecurityContext: {runAsGroup: 2000, runAsUser: 2000}
  ResourceRequirements: {limits: {cpu: "8", memory: 16Gi}}
  ServiceSpec: {publishNotReadyAddresses: true, internalTrafficPolicy: Cluster}
  ServicePort: {appProtocol: http}
  DeploymentSpec: {minReadySeconds: 5, progressDeadlineSeconds: 900}
  StatefulSetSpec: {minReadySeconds: 5, revisionHistoryLimit: 5}
  DaemonSetSpec: {minReadySeconds: 5, revisionHistoryLimit: 5}
  JobSpec: {activeDeadlineSeconds: 900, ttlSecondsAfterFinished: 900}
  ObjectMeta: {annotations: {example.com/$name: text}}
  TopologySpreadConstraint: {maxSkew: 1, topologyKey: example.com/$name, whenUnsatisfiable: ScheduleAnyway}

# A whole document.
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: $name}}

# The last words of the fields of Kubernetes in which two items of one list differ.
identity: [name, key, host, hostname, path, ip, regex, port]

# Scalars of which the first that fits is given to a custom resource's field that refuses the usual one.
forms: [$name, 30s, /$name, $name.example.com, "https://$name.example.com", "1", 1GB, 1, 2, 30, 100, 1000]
