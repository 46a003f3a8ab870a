# Updates, and what becomes of them. Each pair lays `from` and `to` over the base of its group, where null removes a key.
#
#   want       refused, accepted, ignored (accepted to no effect) or at-risk (accepted, though a rare cluster refuses)
#   helm4      what Helm 4 gets instead
#   until      the minor version of Kubernetes before which the update is refused
#   since      the first minor version that has the fields
#   expired    deletes the old object before the upgrade, as a controller would
#   unbound    leaves a claim unbound
#   alone      takes a release of its own, because Helm stops at it
#
# $NAME stands for the pair's name, $RUN for a digit that keeps installs apart, and $NULL for a null that is written out.

deployment:
  base:
    apiVersion: apps/v1
    kind: Deployment
    spec: &workload
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a, tier: b}}
        spec: {containers: [{name: a, image: "a:1"}]}
  pairs:
    selector-added: {want: refused, to: &longer {spec: {selector: {matchLabels: {tier: b}}}}}
    selector-removed: {want: refused, from: *longer}
    selector-empty-list: {want: accepted, to: {spec: {selector: {matchExpressions: []}}}}
    image: {want: accepted, to: &image {spec: {template: {spec: {containers: [{name: a, image: "a:2"}]}}}}}
    recreate: {want: accepted, helm4: refused, to: &recreate {spec: {strategy: {type: Recreate}}}}
    recreate-null: {want: accepted, helm4: refused, to: {spec: {strategy: {type: Recreate, rollingUpdate: $NULL}}}}
    recreate-from-type: {want: accepted, helm4: refused, from: {spec: {strategy: {type: RollingUpdate}}}, to: *recreate}
    recreate-from-half: {want: accepted, from: {spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}, to: *recreate}
    recreate-from-whole:
      want: accepted
      from: {spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
      to: *recreate
    from-recreate: {want: accepted, from: *recreate}

daemonset:
  base: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
  pairs:
    selector: {want: refused, to: *longer}
    on-delete: {want: accepted, to: &onDelete {spec: {updateStrategy: {type: OnDelete}}}}

replicaset:
  base: {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}
  pairs:
    selector: {want: refused, to: *longer}

statefulset:
  base:
    apiVersion: apps/v1
    kind: StatefulSet
    spec:
      <<: *workload
      serviceName: a
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  pairs:
    selector: {want: refused, to: *longer}
    service: {want: refused, to: {spec: {serviceName: b}}}
    parallel: {want: refused, to: &parallel {spec: {podManagementPolicy: Parallel}}}
    parallel-removed: {want: refused, from: *parallel}
    default-written: {want: accepted, to: &ordered {spec: {podManagementPolicy: OrderedReady, revisionHistoryLimit: 10}}}
    default-removed: {want: accepted, from: *ordered}
    claim-added: {want: refused, from: {spec: {volumeClaimTemplates: null}}}
    claim-resized:
      want: refused
      to: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {<<: *claim, resources: {requests: {storage: 2Gi}}}}]}}
    claim-relabelled:
      want: refused
      to: {spec: {volumeClaimTemplates: [{metadata: {name: data, labels: {chart: a-2}}, spec: *claim}]}}
    claim-empty-class:
      want: refused
      to: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {<<: *claim, storageClassName: ""}}]}}
    claim-other-unit:
      want: accepted
      to: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {<<: *claim, resources: {requests: {storage: 1024Mi}}}}]}}
    claim-spelt-out:
      want: accepted
      to:
        spec:
          volumeClaimTemplates:
            - apiVersion: v1
              kind: PersistentVolumeClaim
              metadata: {name: data, annotations: {}, labels: $NULL}
              spec: {<<: *claim, volumeMode: Filesystem, storageClassName: $NULL}
    on-delete: {want: refused, to: *onDelete}
    on-delete-null: {want: accepted, helm4: refused, to: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: $NULL}}}}
    on-delete-from-type: {want: accepted, from: {spec: {updateStrategy: {type: RollingUpdate}}}, to: *onDelete}
    on-delete-from-partition: {want: accepted, from: {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}, to: *onDelete}
    history: {want: accepted, until: 33, to: {spec: {revisionHistoryLimit: 3}}}
    ready: {want: accepted, to: {spec: {minReadySeconds: 3, replicas: 2}}}
    ordinals: {want: accepted, since: 27, to: {spec: {ordinals: {start: 1}}}}
    retention: {want: accepted, since: 27, to: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}}
    image: {want: accepted, to: *image}

job:
  base:
    apiVersion: batch/v1
    kind: Job
    spec: &job {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}
  pairs:
    image: {want: refused, to: *image}
    label: {want: refused, to: {spec: {template: {metadata: {labels: {chart: a-2}}}}}}
    defaults-written:
      want: accepted
      to: &defaults
        spec:
          completionMode: NonIndexed
          template:
            spec:
              dnsPolicy: ClusterFirst
              securityContext: {}
              terminationGracePeriodSeconds: 30
              hostNetwork: false
              containers: [{name: a, image: "a:1", imagePullPolicy: IfNotPresent, resources: {}, env: []}]
    defaults-removed: {want: accepted, from: *defaults}
    metadata-written: {want: accepted, to: &empty {spec: {template: {metadata: {annotations: {}}}}}}
    metadata-removed: {want: refused, from: *empty}
    completions: {want: refused, to: {spec: {completions: 2}}}
    completions-written: {want: accepted, to: {spec: {completions: 1}}}
    completions-removed: {want: refused, from: {spec: {completions: 1}}}
    elastic:
      want: accepted
      until: 27
      from: {spec: {completionMode: Indexed, completions: 2, parallelism: 2}}
      to: {spec: {completionMode: Indexed, completions: 3, parallelism: 3}}
    mode: {want: refused, from: {spec: {completions: 1}}, to: {spec: {completions: 1, completionMode: Indexed}}}
    failure-policy:
      want: refused
      since: 26
      to: {spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}}}
    success-policy:
      want: refused
      since: 31
      from: &indexed {spec: {completionMode: Indexed, completions: 2}}
      to: {spec: {completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededCount: 1}]}}}
    limit-per-index: {want: refused, since: 29, from: *indexed, to: {spec: {completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1}}}
    manager: {want: refused, since: 32, to: {spec: {managedBy: example.com/a}}}
    limits: {want: accepted, to: {spec: {parallelism: 2, backoffLimit: 1, activeDeadlineSeconds: 9, ttlSecondsAfterFinished: 9}}}
    suspended: {want: accepted, from: {spec: {suspend: true}}, to: {spec: {suspend: true, template: {spec: {nodeSelector: {a: b}}}}}}
    short-lived: {want: at-risk, expired: true, from: {spec: {ttlSecondsAfterFinished: 9}}, to: *image}
    long-lived: {want: refused, from: {spec: {ttlSecondsAfterFinished: 86400}}, to: *image}

cronjob:
  base: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
  pairs:
    image: {want: accepted, to: {spec: {jobTemplate: *image}}}

pod:
  base: {apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: "a:1"}]}}
  pairs:
    env: {want: refused, to: {spec: {containers: [{name: a, image: "a:1", env: [{name: A, value: b}]}]}}}
    image: {want: accepted, to: {spec: {containers: [{name: a, image: "a:2"}]}}}
    deadline: {want: accepted, to: {spec: {activeDeadlineSeconds: 9}}}
    toleration-added: {want: accepted, from: &tolerant {spec: {tolerations: [{operator: Exists}]}}, to: {spec: {tolerations: [{operator: Exists}, {key: a, operator: Exists}]}}}
    toleration-removed: {want: refused, from: *tolerant}

service:
  base: {apiVersion: v1, kind: Service, spec: {selector: {app: a}, ports: [{port: 80}]}}
  pairs:
    address: {want: refused, from: {spec: {clusterIP: 10.96.0.$RUN1}}, to: {spec: {clusterIP: 10.96.0.$RUN2}}}
    address-set: {want: refused, to: {spec: {clusterIP: 10.96.0.$RUN3}}}
    address-removed: {want: accepted, from: {spec: {clusterIP: 10.96.0.$RUN4}}}
    address-empty: {want: accepted, to: {spec: {clusterIP: ""}}}
    to-headless: {want: refused, to: &headless {spec: {clusterIP: None}}}
    from-headless: {want: ignored, from: *headless}
    headless-to-node-port: {want: refused, from: *headless, to: &nodePort {spec: {type: NodePort}}}
    headless-to-external: {want: accepted, from: *headless, to: &external {spec: {type: ExternalName, externalName: a.example.com}}}
    external-to-headless: {want: accepted, from: *external, to: *headless}
    to-external: {want: accepted, to: *external}
    from-node-port: {want: accepted, from: *nodePort}
    from-balancer: {want: accepted, from: &balancer {spec: {type: LoadBalancer}}}
    class-added: {want: refused, from: *balancer, to: &classed {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}}
    class-removed: {want: refused, from: *classed, to: *balancer}
    class-with-type: {want: accepted, to: *classed}
    family: {want: refused, from: {spec: {ipFamilies: [IPv4]}}, to: {spec: {ipFamilies: [IPv6]}}}
    family-set: {want: refused, to: {spec: {ipFamilies: [IPv6]}}}
    family-written: {want: at-risk, to: {spec: {ipFamilies: [IPv4]}}}
    family-policy: {want: accepted, to: {spec: {ipFamilyPolicy: PreferDualStack}}}
    health-port:
      want: refused
      from: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 300$RUN1}}
      to: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 300$RUN2}}
    selector: {want: accepted, to: {spec: {selector: {app: b}}}}

claim:
  base: {apiVersion: v1, kind: PersistentVolumeClaim, spec: *claim}
  pairs:
    class: {want: refused, from: &classA {spec: {storageClassName: a}}, to: {spec: {storageClassName: b}}}
    class-removed: {want: refused, from: *classA}
    class-set: {want: at-risk, since: 26, unbound: true, to: *classA}
    access: {want: refused, to: {spec: {accessModes: [ReadWriteMany]}}}
    mode: {want: refused, to: &block {spec: {volumeMode: Block}}}
    mode-written: {want: accepted, to: {spec: {volumeMode: Filesystem}}}
    volume: {want: refused, from: {spec: {volumeName: a}}, to: {spec: {volumeName: b}}}
    selector: {want: refused, to: {spec: {selector: {matchLabels: {a: b}}}}}
    source: {want: refused, to: {spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}}}
    shrunk: {want: refused, to: {spec: {resources: {requests: {storage: 512Mi}}}}}
    other-unit: {want: accepted, to: {spec: {resources: {requests: {storage: 1024Mi}}}}}
    grown:
      want: accepted
      from: {spec: {storageClassName: class-expands-$RUN}}
      to: {spec: {storageClassName: class-expands-$RUN, resources: &larger {requests: {storage: 2Gi}}}}
    grown-fixed-class:
      want: refused
      from: {spec: {storageClassName: class-mounts-$RUN}}
      to: {spec: {storageClassName: class-mounts-$RUN, resources: *larger}}
    grown-no-class: {want: refused, from: {spec: {storageClassName: ""}}, to: {spec: {storageClassName: "", resources: *larger}}}
    grown-unknown-class: {want: refused, from: *classA, to: {spec: {storageClassName: a, resources: *larger}}}
    grown-unbound: {want: refused, unbound: true, to: {spec: {resources: *larger}}}

volume:
  base:
    apiVersion: v1
    kind: PersistentVolume
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}
  pairs:
    source: {want: refused, to: {spec: {hostPath: {path: /b}}}}
    affinity-set:
      want: accepted
      to: &nodeA {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}
    affinity:
      want: refused
      from: *nodeA
      to: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: b, operator: Exists}]}]}}}}
    mode: {want: refused, to: *block}
    capacity: {want: accepted, to: {spec: {capacity: {storage: 2Gi}}}}

secret:
  base: {apiVersion: v1, kind: Secret, data: {a: Yg==}}
  pairs:
    type: {want: refused, to: {type: example.com/a}}
    type-written: {want: accepted, to: {type: Opaque}}
    data: {want: accepted, to: {data: {a: Yw==}}}
    frozen: {want: refused, from: &frozen {immutable: true}, to: {immutable: true, data: {a: Yw==}}}
    frozen-as-text: {want: accepted, from: *frozen, to: {immutable: true, data: null, stringData: {a: b}}}

configmap:
  base: {apiVersion: v1, kind: ConfigMap, data: {a: b}}
  pairs:
    frozen: {want: refused, from: *frozen, to: {immutable: true, data: {a: c}}}
    frozen-binary: {want: refused, from: *frozen, to: {immutable: true, binaryData: {c: Yg==}}}
    thawed: {want: refused, from: *frozen}
    freezing: {want: accepted, to: {immutable: true, data: {a: c}}}

hook:
  base: {apiVersion: v1, kind: Secret}
  pairs:
    deleted-first:
      want: accepted
      from: &hook {metadata: {annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}}
      to: {<<: *hook, type: example.com/a}
    never-deleted:
      want: refused
      helm4: accepted
      alone: true
      from: &stays {metadata: {annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-delete-policy: hook-failed}}}
      to: *stays
    never-deleted-changed: {want: refused, alone: true, from: *stays, to: {<<: *stays, type: example.com/a}}
    taken-over: {want: refused, alone: true, from: *hook}

rolebinding:
  base: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: &role {kind: ClusterRole, name: a}}
  pairs:
    role: {want: refused, to: {roleRef: {kind: Role}}}
    group-written: {want: accepted, to: {roleRef: {apiGroup: rbac.authorization.k8s.io}}}
    subject: {want: accepted, to: {subjects: [{kind: ServiceAccount, name: a}]}}

clusterrolebinding:
  base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: *role}
  pairs:
    role: {want: refused, to: {roleRef: {name: b}}}

class:
  base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a}
  pairs:
    provisioner: {want: refused, to: {provisioner: example.com/b}}
    parameters: {want: refused, to: {parameters: {a: b}}}
    reclaim: {want: refused, to: {reclaimPolicy: Retain}}
    binding: {want: refused, to: {volumeBindingMode: WaitForFirstConsumer}}
    defaults: {want: accepted, to: {reclaimPolicy: Delete, volumeBindingMode: Immediate}}
    expansion: {want: accepted, to: &expands {allowVolumeExpansion: true}}
    expands: {want: accepted, from: *expands, to: *expands}
    mounts: {want: accepted, to: {mountOptions: [ro]}}

driver:
  base: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {requiresRepublish: false}}
  pairs:
    attach: {want: refused, to: {spec: {attachRequired: false}}}
    modes: {want: refused, to: {spec: {volumeLifecycleModes: [Ephemeral]}}}
    defaults: {want: accepted, to: {spec: {attachRequired: true, volumeLifecycleModes: [Persistent], podInfoOnMount: false}}}
    pod-info: {want: accepted, until: 30, to: {spec: {podInfoOnMount: true}}}
    fs-group: {want: accepted, until: 30, to: {spec: {fsGroupPolicy: File}}}
    capacity: {want: accepted, until: 23, to: {spec: {storageCapacity: true}}}

crd:
  base:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: things.$NAME.example.com}
    spec:
      group: $NAME.example.com
      scope: Namespaced
      names: {kind: Thing, plural: things}
      versions:
        - &v1 {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  pairs:
    scope: {want: refused, to: {spec: {scope: Cluster}}}
    kind: {want: refused, to: {spec: {names: {kind: Other}}}}
    stored-dropped: {want: refused, to: {spec: {versions: [{<<: *v1, name: v2}]}}}
    version-added: {want: accepted, to: &two {spec: {versions: [*v1, {<<: *v1, name: v2, storage: false}]}}}
    served-dropped: {want: at-risk, from: *two}

priority:
  base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
  pairs:
    value: {want: refused, to: {value: 2}}
    preemption: {want: refused, to: {preemptionPolicy: Never}}
    default: {want: accepted, to: {preemptionPolicy: PreemptLowerPriority, description: a}}

ingressclass:
  base: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a}}
  pairs:
    controller: {want: refused, to: {spec: {controller: example.com/b}}}

runtime:
  base: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
  pairs:
    handler: {want: refused, to: {handler: b}}

quota:
  base: {apiVersion: v1, kind: ResourceQuota, spec: {scopes: [Terminating, BestEffort]}}
  pairs:
    scopes: {want: refused, to: {spec: {scopes: [Terminating]}}}
    order: {want: accepted, to: {spec: {scopes: [BestEffort, Terminating]}}}

slice:
  base: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: []}
  pairs:
    type: {want: refused, to: {addressType: IPv6}}

budget:
  base: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {maxUnavailable: 1, selector: {matchLabels: {app: a}}}}
  pairs:
    selector: {want: accepted, to: *longer}
