apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: token}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [web], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: metrics}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {aggregate: metrics}}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects: [{kind: ServiceAccount, name: web}, {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: metrics}
roleRef: {kind: ClusterRole, name: metrics}
subjects: [{kind: ServiceAccount, name: web, namespace: shop}, {kind: User, name: ops}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop}
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 30
    clientConfig: {service: {name: web, namespace: shop, path: /check/v1, port: 443}, caBundle: Y2VydA==}
    namespaceSelector: {matchExpressions: [{key: team, operator: In, values: [shop]}]}
    objectSelector: {matchLabels: {check: "true"}}
    matchConditions: [{name: always, expression: "true"}]
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: shop}
webhooks:
  - name: fill.example.com
    admissionReviewVersions: [v1beta1, v2]
    sideEffects: NoneOnDryRun
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://fill.invalid/fill"}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*", pods/*]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replicas}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments], resourceNames: [web]}]
  variables: [{name: most, expression: "5"}]
  validations: [{expression: "1 < 2", message: Too many., reason: Invalid}]
  auditAnnotations: [{key: count, valueExpression: "'1'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replicas}
spec:
  policyName: replicas
  validationActions: [Deny, Audit]
  paramRef: {name: limits, namespace: shop, parameterNotFoundAction: Deny}
  matchResources: {namespaceSelector: {matchLabels: {team: shop}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 20000
  versionPriority: 1000
  insecureSkipTLSVerify: true
  service: {name: web, namespace: shop, port: 443}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: shop}
spec:
  matchingPrecedence: 1000
  distinguisherMethod: {type: ByUser}
  priorityLevelConfiguration: {name: shop}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {name: web, namespace: shop}}, {kind: Group, group: {name: ops}}]
      resourceRules: [{verbs: [get], apiGroups: ["*"], resources: ["*"], namespaces: [shop]}]
      nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/metrics]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: shop}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 5
    lendablePercent: 100
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}
