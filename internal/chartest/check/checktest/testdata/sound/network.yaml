apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: http, nodePort: 30080, appProtocol: kubernetes.io/h2c}
    - {name: dns, port: 80, targetPort: 53, protocol: UDP}
  externalIPs: [192.0.2.1]
  externalTrafficPolicy: Local
  internalTrafficPolicy: Cluster
  healthCheckNodePort: 32000
  allocateLoadBalancerNodePorts: true
  loadBalancerClass: example.com/lb
  loadBalancerIP: 192.0.2.2
  loadBalancerSourceRanges: [192.0.2.0/24]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}
  trafficDistribution: PreferClose
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4, IPv6]
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {type: ClusterIP, clusterIP: None, clusterIPs: [None], selector: {app: db}, publishNotReadyAddresses: true}
---
apiVersion: v1
kind: Service
metadata: {name: agent}
spec: {type: NodePort, selector: {app: agent}, ports: [{port: 9100, protocol: TCP}], sessionAffinity: None}
---
apiVersion: v1
kind: Service
metadata: {name: mail}
spec: {type: ExternalName, externalName: mail.example.com.}
---
apiVersion: v1
kind: Endpoints
metadata: {name: outside}
subsets:
  - addresses: [{ip: 192.0.2.3, hostname: one, nodeName: node-1}]
    notReadyAddresses: [{ip: 192.0.2.4}]
    ports: [{name: a, port: 1, protocol: TCP}, {name: b, port: 65535, appProtocol: http}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: outside}
addressType: IPv4
endpoints: [{addresses: [192.0.2.3], hostname: one, nodeName: node-1, conditions: {ready: true}}]
ports: [{name: http, port: 80, protocol: TCP, appProtocol: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, annotations: {kubernetes.io/ingress.class: nginx}}
spec:
  ingressClassName: nginx
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: errors}}
  tls: [{hosts: ["*.example.com", example.com], secretName: web}]
  rules:
    - host: "*.example.com"
      http:
        paths:
          - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}
          - {path: /.*, pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 80}}}}
    - host: example.com
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec:
  controller: example.com/nginx
  parameters: {apiGroup: example.com, kind: Settings, name: nginx, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: edge}}, namespaceSelector: {}}]
      ports: [{port: http}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{protocol: TCP, port: 5432, endPort: 5432}]
