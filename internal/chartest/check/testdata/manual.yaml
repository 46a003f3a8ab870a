# The release that the examples in docs/checks.md are tried on. See checktest.Variants.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {«¦app.kubernetes.io/name: web»}
  annotations: {«¦example.com/owner: shop»}
spec:
  replicas: «1¦3»
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      «hostNetwork: true¦»
      serviceAccountName: «other¦web»
      tolerations: [«¦{operator: Exists}»]
      containers:
        - name: web
          image: web:«latest¦1.2.3»
          env: [{name: MODE, value: «slow¦fast»}]
          resources: {limits: {«¦memory: 512Mi»}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
---
apiVersion: v1
kind: Service
metadata: {name: web-metrics}
spec: {type: «LoadBalancer¦ClusterIP», selector: {app: «other¦web»}, ports: [{port: 80}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  «motd: hello
  ¦»motd: hello
  app.yaml: |
    log: {level: «debug¦info»}
---
{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {user: «cm9vdA==¦c2hvcA==»}}
---
«{apiVersion: v1, kind: Endpoints, metadata: {name: web}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web}}¦apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec: {rules: [{host: example.com}]}»
