apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: shop}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
immutable: true
data: {colour: blue, app.conf: "a = 1"}
binaryData: {logo: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: Y2VydA==}
stringData: {tls.key: key}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: shop}
---
apiVersion: v1
kind: Secret
metadata: {name: git}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: key}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: web}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  volumeName: disk
  storageClassName: fast
  volumeAttributesClassName: gold
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
  selector: {matchLabels: {disk: ssd}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 1Gi}}
  dataSourceRef: {apiGroup: example.com, kind: Backup, name: nightly}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Retain
  storageClassName: fast
  volumeMode: Filesystem
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cloud}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  mountOptions: [hard]
  claimRef: {name: disk, namespace: shop}
  csi: {driver: disk.example.com, volumeHandle: "1", nodePublishSecretRef: {name: disk, namespace: shop}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec:
  attachRequired: false
  fsGroupPolicy: File
  volumeLifecycleModes: [Persistent]
  tokenRequests: [{audience: disk, expirationSeconds: 600}]
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: web, leaseDurationSeconds: 15, leaseTransitions: 0}
---
# One letter more in the first key would make it the second, which a server refuses.
apiVersion: v1
kind: ConfigMap
metadata: {name: twins}
data: {inde: a}
binaryData: {index: YQ==}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: quick}
driverName: disk.example.com
parameters: {iops: "500"}
---
apiVersion: v1
kind: Namespace
metadata: {name: depot}
spec: {finalizers: [example.com/hold]}
