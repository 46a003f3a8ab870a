# The files of this folder hold objects that a server accepts, and that use as many fields as they can.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app.kubernetes.io/name: web}
  annotations: {Example.com/Owner: shop}
  finalizers: [example.com/hold]
spec:
  replicas: 2
  minReadySeconds: 5
  revisionHistoryLimit: 3
  progressDeadlineSeconds: 60
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front]}]
  template:
    metadata:
      labels: {app: web, tier: front}
      annotations: {controller.kubernetes.io/pod-deletion-cost: "10"}
    spec:
      serviceAccountName: web
      restartPolicy: Always
      terminationGracePeriodSeconds: 20
      imagePullSecrets: [{name: registry}]
      initContainers:
        - {name: setup, image: "setup:1", command: [setup]}
        - name: proxy
          image: proxy:1
          restartPolicy: Always
          startupProbe: {grpc: {port: 9000, service: health}, terminationGracePeriodSeconds: 5}
      containers:
        - name: web
          image: web:1
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: File
          ports:
            - {name: http, containerPort: 8080, hostPort: 80, hostIP: 10.0.0.1, protocol: TCP}
            - {containerPort: 53, protocol: UDP}
          env:
            - {name: MODE, value: fast}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
            - {name: CPUS, valueFrom: {resourceFieldRef: {containerName: web, resource: limits.cpu, divisor: 1m}}}
            - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: COLOUR, valueFrom: {configMapKeyRef: {name: web, key: colour, optional: true}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token}}}
          envFrom:
            - {prefix: WEB_, configMapRef: {name: web}}
            - {secretRef: {name: web}}
          resources:
            limits: {cpu: 1, memory: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
            requests: {cpu: 500m, memory: 1Gi, example.com/gpu: 1, ephemeral-storage: 1G}
          resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
          livenessProbe:
            httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
            initialDelaySeconds: 1
            timeoutSeconds: 1
            periodSeconds: 5
            successThreshold: 1
            failureThreshold: 3
          readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
          startupProbe: {exec: {command: [ready]}}
          lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 20}}}
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
            runAsNonRoot: true
            privileged: false
            allowPrivilegeEscalation: false
            procMount: Default
            capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
            seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
            appArmorProfile: {type: Localhost, localhostProfile: web}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  minReadySeconds: 1
  revisionHistoryLimit: 1
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata:
      labels: {app: agent}
      annotations: {container.apparmor.security.beta.kubernetes.io/agent: runtime/default}
    spec:
      hostNetwork: true
      hostPID: true
      shareProcessNamespace: false
      hostUsers: true
      containers:
        - name: agent
          image: agent:1
          ports: [{containerPort: 9100, hostPort: 9100}]
          securityContext: {privileged: true}
          volumeMounts:
            - {name: host, mountPath: /host, mountPropagation: Bidirectional}
            - {name: config, mountPath: /etc/agent.yaml, subPath: agent.yaml}
            - {name: scratch, mountPath: /tmp, subPathExpr: $(POD), readOnly: true, recursiveReadOnly: Enabled}
          volumeDevices: [{name: disk, devicePath: /dev/disk}]
      volumes:
        - {name: host, hostPath: {path: /var/lib, type: Directory}}
        - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
        - {name: config, configMap: {name: agent, defaultMode: 420, items: [{key: a, path: agent.yaml, mode: 256}]}}
        - {name: tls, secret: {secretName: agent, defaultMode: 511, items: [{key: tls.crt, path: certs/tls.crt}]}}
        - {name: disk, persistentVolumeClaim: {claimName: disk}}
        - {name: share, nfs: {server: nfs.example.com, path: /share}}
        - {name: vault, csi: {driver: vault.example.com, nodePublishSecretRef: {name: vault}, volumeAttributes: {role: agent}}}
        - {name: ebs, awsElasticBlockStore: {volumeID: vol-1, fsType: ext4}}
        - {name: azure, azureFile: {secretName: azure, shareName: files}}
        - name: about
          downwardAPI:
            defaultMode: 420
            items:
              - {path: labels, fieldRef: {fieldPath: metadata.labels}, mode: 420}
              - {path: cpu, resourceFieldRef: {containerName: agent, resource: requests.cpu}}
        - name: all
          projected:
            defaultMode: 420
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 600, audience: api}
              - configMap: {name: ca, items: [{key: ca.crt, path: ca.crt}]}
              - secret: {name: key, items: [{key: key, path: key}]}
              - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
        - name: cache
          ephemeral:
            volumeClaimTemplate:
              metadata: {labels: {use: cache}}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: db
  minReadySeconds: 1
  revisionHistoryLimit: 2
  ordinals: {start: 1}
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, labels: {app: db}, annotations: {backup: daily}}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
    - metadata: {name: spare}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - name: db
          image: db:1
          volumeMounts: [{name: data, mountPath: /data}]
          resources: {claims: [{name: gpu, request: one}]}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}, {name: nic, resourceClaimName: nic}]
      resources: {limits: {cpu: 2}, requests: {cpu: 1}}
      os: {name: linux}
      hostname: db
      subdomain: cluster
      priorityClassName: high
      preemptionPolicy: Never
      runtimeClassName: sandbox
      schedulerName: packer
      nodeSelector: {kubernetes.io/os: linux}
      readinessGates: [{conditionType: example.com/ready}]
      schedulingGates: [{name: example.com/quota}]
      hostAliases: [{ip: 10.0.0.2, hostnames: [peer.local]}]
      dnsPolicy: None
      dnsConfig: {nameservers: [10.0.0.10], searches: [svc.local], options: [{name: ndots, value: "2"}]}
      securityContext:
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [4]
        supplementalGroupsPolicy: Strict
        seLinuxChangePolicy: Recursive
        seLinuxOptions: {level: s0}
        sysctls: [{name: net.core.somaxconn, value: "1024"}]
        seccompProfile: {type: RuntimeDefault}
        appArmorProfile: {type: Unconfined}
      tolerations:
        - {operator: Exists}
        - {key: dedicated, operator: Equal, value: db, effect: NoSchedule}
        - {key: example.com/gone, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 2
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          nodeAffinityPolicy: Honor
          nodeTaintsPolicy: Ignore
          labelSelector: {matchLabels: {app: db}}
          matchLabelKeys: [revision]
        - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: disk, operator: In, values: [ssd]}
                  - {key: cores, operator: Gt, values: ["4"]}
                matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: spot, operator: DoesNotExist}, {key: zone, operator: In, values: [a]}]}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: zone
              namespaces: [shop]
              namespaceSelector: {matchLabels: {team: shop}}
              labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [batch]}]}
              matchLabelKeys: [revision]
              mismatchLabelKeys: [tenant]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: test, labels: {app: test}}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 60
  nodeName: node-1
  serviceAccount: test
  terminationGracePeriodSeconds: 5
  hostNetwork: true
  containers:
    - {name: test, image: "test:1", ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}}
---
apiVersion: v1
kind: Pod
metadata: {generateName: windows-}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: admin, gmsaCredentialSpecName: gmsa}}
  containers: [{name: test, image: "test:1"}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: worker
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: worker, uid: "1", controller: true}]
spec:
  replicas: 1
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec: {containers: [{name: worker, image: "worker:1"}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy}
spec:
  replicas: 1
  selector: {app: legacy}
  template:
    metadata: {labels: {app: legacy}}
    spec: {containers: [{name: legacy, image: "legacy:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  parallelism: 2
  completions: 4
  completionMode: Indexed
  backoffLimit: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 4
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 0
  managedBy: example.com/queue
  podReplacementPolicy: Failed
  successPolicy: {rules: [{succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: migrate, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: chosen}
spec:
  manualSelector: true
  selector: {matchLabels: {job: chosen}}
  template:
    metadata: {labels: {job: chosen}}
    spec: {restartPolicy: OnFailure, activeDeadlineSeconds: 5, containers: [{name: run, image: "run:1"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 0 3 * * MON-FRI
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {app: backup}}
    spec:
      backoffLimit: 1
      template:
        metadata: {labels: {app: backup}}
        spec: {restartPolicy: OnFailure, containers: [{name: backup, image: "backup:1"}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: worker}
template:
  metadata: {labels: {app: worker}}
  spec:
    containers: [{name: worker, image: "worker:1"}]
