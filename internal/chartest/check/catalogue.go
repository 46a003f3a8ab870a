package check

import "github.com/chartest/chartest/internal/finding"

//go:generate go run ../../../tools/checksref ../../../docs/reference/checks.md

var (
	renderedText = &finding.Section{Title: "The rendered text"}

	DuplicateKey = renderedText.Add(finding.Check{Name: "duplicate-key", Severity: finding.Error,
		Class:  finding.Text,
		Doc:    "A map holds a key twice, so that its first value is silently lost.",
		Remedy: "Write the key once; merge the two maps if both are needed."})
	RepeatedKey = renderedText.Add(finding.Check{Name: "repeated-key", Severity: finding.Warning,
		Doc: "A map holds a key twice, but no value is lost. Helm does not mind, but Kustomize and Flux refuse " +
			"it.",
		Remedy: "Write the key once."})
	MissingSeparator = renderedText.Add(finding.Check{Name: "missing-separator", Severity: finding.Error,
		Class:  finding.Masks | finding.Text,
		Doc:    "Two objects run together, so that the first is silently lost.",
		Remedy: "Put --- on a line of its own before each object, inside the range if there is one."})
	MissingKind = renderedText.Add(finding.Check{Name: "missing-kind", Severity: finding.Error,
		Class:  finding.Masks | finding.Text,
		Doc:    "A document has no apiVersion or no kind.",
		Remedy: "Add it. If the template has it, see whether a -}} or {{- glued it to a comment."})
	MissingName = renderedText.Add(finding.Check{Name: "missing-name", Severity: finding.Error,
		Doc:    "An object has no name. In a chart, generateName does not stand in for one.",
		Remedy: "Set metadata.name, and see whether the value behind it is empty."})
	DuplicateObject = renderedText.Add(finding.Check{Name: "duplicate-object", Severity: finding.Error,
		Doc:    "Two objects have one kind, namespace and name, so that the install fails.",
		Remedy: "Give each its own name; trunc may have cut off the part that differs."})
)

var (
	kindsAndVersions = &finding.Section{Title: "Kinds and versions"}

	UnknownKind = kindsAndVersions.Add(finding.Check{Name: "unknown-kind", Severity: finding.Error,
		Class:  finding.Text,
		Doc:    "The apiVersion and kind are neither built in nor possible for a custom resource.",
		Remedy: "Correct the apiVersion or the kind."})
	UnservedAPI = kindsAndVersions.Add(finding.Check{Name: "unserved-api", Severity: finding.Error,
		Class:  finding.Text,
		Doc:    "The cluster's version, or the CRD, does not serve this version of the kind.",
		Remedy: "Use a version that is served; .Capabilities.APIVersions.Has lets a template choose."})
	DeprecatedAPI = kindsAndVersions.Add(finding.Check{Name: "deprecated-api", Severity: finding.Warning,
		Doc:    "The API is served, but deprecated.",
		Remedy: "Move to its replacement before a cluster upgrade removes it."})
)

var (
	installing = &finding.Section{Title: "Installing with Helm"}

	NullList = installing.Add(finding.Check{Name: "null-list", Severity: finding.Error,
		Class:  finding.Text,
		Doc:    "A List has null for its items, as when a range finds nothing.",
		Remedy: "Put the whole List under a condition, or write each item as a document of its own."})
	CRDTooLate = installing.Add(finding.Check{Name: "crd-too-late", Severity: finding.Error,
		Doc:    "A custom resource's only CRD is among the templates of the same install, so Helm does not know its kind.",
		Remedy: "Move the CRD to crds/. If the cluster has the CRD already, list its API in apiVersions."})
)

var (
	starting = &finding.Section{Title: "Starting a pod"}

	InvalidImage = define(starting, finding.Check{Name: "invalid-image", Severity: finding.Error,
		Class:  finding.Kubelet,
		Doc:    "An image reference is malformed. The server takes it, and the pod stays at InvalidImageName.",
		Remedy: "Write [registry/]repository[:tag][@digest], and print each separator only with its part."},
		run{object: invalidImages})
	RunsAsRoot = define(starting, finding.Check{Name: "runs-as-root", Severity: finding.Error,
		Class:  finding.Kubelet,
		Doc:    "A container has runAsUser 0 and runAsNonRoot, its own or the pod's, so the kubelet does not start it.",
		Remedy: "Set runAsNonRoot: false on the container that needs root, or give it another user."},
		run{object: rootContainers})
	_ = define(starting, finding.Check{Name: "node-sysctl", Severity: finding.Error,
		Class:  finding.Kubelet,
		Doc:    "A pod sets a sysctl that belongs to the whole node, such as vm.max_map_count. No kubelet admits it.",
		Remedy: "Set it on the node, or in a privileged init container."},
		run{object: nodeSysctls})
)

var (
	suspicious = &finding.Section{Title: "Accepted, but almost surely wrong"}

	_ = define(suspicious, finding.Check{Name: "millibytes", Severity: finding.Warning,
		Doc:    "An amount of memory or storage has the suffix m, which means thousandths of a byte.",
		Remedy: "Write Mi or M, as in 512Mi."},
		run{object: millibytes})
	ProbePort = define(suspicious, finding.Check{Name: "probe-port", Severity: finding.Warning,
		Doc: "A probe or a lifecycle hook names a port that its container lacks, or keeps the number from which a " +
			"value has moved the container's port.",
		Remedy: "Give the container's port that name, or use its number."},
		run{object: probePorts})
	ProbeHost = define(suspicious, finding.Check{Name: "probe-host", Severity: finding.Warning,
		Doc:    "A probe or a lifecycle hook goes to the loopback address, which without hostNetwork is the node's.",
		Remedy: "Leave host out, so that the kubelet calls the pod's address, or write it only with hostNetwork."},
		run{object: probeHosts})
	VariableOrder = suspicious.Add(finding.Check{Name: "variable-order", Severity: finding.Warning,
		Doc:    "A variable's value has a $(NAME) that env defines only later, so the kubelet does not expand it.",
		Remedy: "Move the definition above its use. If the text is meant as it is, write $$(NAME)."})
	UndefinedVariable = suspicious.Add(finding.Check{Name: "undefined-variable", Severity: finding.Warning,
		Doc: "A command, an argument, a variable or a subPathExpr has a $(NAME) that the container does not define.",
		Remedy: "Define it in env, under the same condition; the image's own variables do not count. " +
			"If the text is meant as it is, write $$(NAME)."})
	EmbeddedSyntax = suspicious.Add(finding.Check{Name: "embedded-syntax", Severity: finding.Warning,
		Class:  finding.Text,
		Doc:    "A JSON, YAML or TOML file in a ConfigMap or a Secret does not parse.",
		Remedy: "Check the commas, quotes and indentation that the template writes, or print the data with toJson, toYaml or toToml."})
	EmbeddedDuplicateKey = suspicious.Add(finding.Check{Name: "embedded-duplicate-key", Severity: finding.Warning,
		Class:  finding.Text,
		Doc:    "A JSON, YAML or TOML file in a ConfigMap or a Secret holds a key twice. Its reader refuses that, or loses a value.",
		Remedy: "Write the key once; if a range repeats it, move it above the range."})
	TemplateLeftover = suspicious.Add(finding.Check{Name: "template-leftover", Severity: finding.Warning,
		Doc: "A string still holds a Helm template, such as ${{ .Values.x }}.",
		Remedy: "Helm does not expand templates in values; substitute the value before running Helm, or pass it " +
			"through tpl."})
	FormatLeftover = suspicious.Add(finding.Check{Name: "format-leftover", Severity: finding.Warning,
		Doc:    "A string holds what Go prints by accident: <no value>, <nil>, %!s(…) or map[…].",
		Remedy: "Print the value with a function that suits its type, and guard against its being unset."})
	ExponentNumber = suspicious.Add(finding.Check{Name: "exponent-number", Severity: finding.Warning,
		Doc:    "A large number from a values file is printed like 2e+06 inside a string.",
		Remedy: "Pipe the number through int64 before printing it."})
)

var (
	between = &finding.Section{Title: "Between the objects of a release"}

	MissingObject = define(between, finding.Check{Name: "missing-object", Severity: finding.Warning,
		Class: finding.Link,
		Doc: "A field holds a name that the chart made up, for a Secret, ConfigMap, account, role, claim, " +
			"Service or issuer that it does not render.",
		Remedy: "Give the object and the reference the same name and the same condition. If you create the " +
			"object yourself, give its name in the values."},
		run{reference: (*release).missingObject})
	MissingKey = define(between, finding.Check{Name: "missing-key", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A Secret or a ConfigMap of the release lacks a key that is read from it.",
		Remedy: "Write and read the key under the same name and the same condition, or mark the reference optional."},
		run{reference: (*release).missingKeys})
	WrongNamespace = define(between, finding.Check{Name: "wrong-namespace", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "What a name or a selector is meant for is in the release, but in another namespace.",
		Remedy: "Take both namespaces from the same helper. A monitor in another namespace needs a namespaceSelector."},
		run{reference: (*release).referenceAcrossNamespaces, selection: (*release).selectionAcrossNamespaces})
	BackendPort = define(between, finding.Check{Name: "backend-port", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A route, a webhook, an APIService or an address names a port that its Service lacks.",
		Remedy: "Use the number of one of the Service's ports, not the container's."},
		run{reference: (*release).backendPorts})
	MonitorPort = define(between, finding.Check{Name: "monitor-port", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A ServiceMonitor or a PodMonitor names a port that nothing which it selects has.",
		Remedy: "Use the port's name, and give the port and the endpoint the same condition."},
		run{selection: (*release).monitorPorts})
	UnmatchedSelector = define(between, finding.Check{Name: "unmatched-selector", Severity: finding.Warning,
		Class: finding.Link,
		Doc: "The selector of a monitor, a budget, a network policy, an affinity or a spread is meant for the " +
			"release, and misses.",
		Remedy: "Build the selector and the labels from the same helper."},
		run{selection: (*release).unmatchedSelector})
	_ = define(between, finding.Check{Name: "selector-overlap", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A selector for one component takes in another's pods, or a monitor reaches one pod by two Services.",
		Remedy: "Add a label that tells them apart, such as app.kubernetes.io/component, to the selector."},
		run{selection: (*release).selectorOverlap})
	HookOrder = define(between, finding.Check{Name: "hook-order", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "Pods need an object of the release that Helm has not yet created, or has deleted, when they run.",
		Remedy: "Make the object a hook of the same event with a lower weight, or run the hook at another event."},
		run{reference: (*release).hookOrder})
	AutoscaledReplicas = define(between, finding.Check{Name: "autoscaled-replicas", Severity: finding.Warning,
		Class: finding.Link,
		Doc: "A workload sets replicas beside an autoscaler. An upgrade then undoes the scaling under Helm 3, " +
			"and fails with a conflict under Helm 4.",
		Remedy: "Leave replicas out when the autoscaler is on."},
		run{reference: (*release).replicasBesideAutoscaler})
	_ = define(between, finding.Check{Name: "two-owners", Severity: finding.Warning,
		Class: finding.Link,
		Doc: "Two autoscalers have one target, or a Certificate or an ExternalSecret writes a Secret that " +
			"the chart or another of them writes too.",
		Remedy: "Render only one of the two, or give each a name of its own."},
		run{reference: (*release).twoOwners})
	ServiceSelector = define(between, finding.Check{Name: "service-selector", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A Service selects none of the release's pods.",
		Remedy: "Build the selector and the pods' labels from the same helper."},
		run{selection: (*release).serviceSelector})
	_ = define(between, finding.Check{Name: "service-port", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A Service's targetPort names a port that none of its pods has, or is a number that they do not know.",
		Remedy: "Give the container's port that name, or use its number."},
		run{selection: (*release).servicePorts})
	_ = define(between, finding.Check{Name: "ingress-port", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "An Ingress names a port that its Service, in the same release, lacks.",
		Remedy: "Use the name or number of one of the Service's ports, not the container's."},
		run{reference: (*release).ingressPorts})
	_ = define(between, finding.Check{Name: "hpa-target", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "The target of an autoscaler, or of KEDA's ScaledObject, is not in the release.",
		Remedy: "Build scaleTargetRef from the same kind and name as the workload."},
		run{reference: (*release).autoscalerTarget})
	_ = define(between, finding.Check{Name: "hpa-container", Severity: finding.Warning,
		Class:  finding.Link,
		Doc:    "A ContainerResource metric names a container that the target lacks.",
		Remedy: "Name one of the target's containers."},
		run{reference: (*release).autoscalerContainers})
	HPARequests = define(between, finding.Check{Name: "hpa-requests", Severity: finding.Warning,
		Doc: "An autoscaler, or KEDA's ScaledObject, scales by utilization, which is a share of the requests, " +
			"and a container requests none of that resource. It then cannot scale by it.",
		Remedy: "Give every container a request, or aim for an AverageValue. If a LimitRange of the cluster adds " +
			"requests, disable this check."},
		run{reference: (*release).autoscalerRequests})
)

var (
	explored = &finding.Section{Title: "Found by exploring"}

	SwallowedValue = explored.Add(finding.Check{Name: "swallowed-value", Severity: finding.Warning,
		Doc:    "A 0 or false is taken for not set, and so is replaced or left out.",
		Remedy: `Test with kindIs "invalid" or hasKey instead of default, if or with.`})
	PartialValue = explored.Add(finding.Check{Name: "partial-value", Severity: finding.Warning,
		Doc:    "A value such as common labels or pull secrets reaches the objects or pods that it is for, but for a few.",
		Remedy: "Write the value in that template as the others do."})
	PartialSwitch = explored.Add(finding.Check{Name: "partial-switch", Severity: finding.Warning,
		Doc:    "A switch for one kind of object, such as roles, removes most of them and leaves a few.",
		Remedy: "Put those objects under the same condition."})
	TwinDiffers = explored.Add(finding.Check{Name: "twin-differs", Severity: finding.Warning,
		Doc:    "Of two workloads that stand in for each other, or two copies of a container, only one honours a value.",
		Remedy: "Write the value in both, or move what they share into a helper."})
	GluedValue = explored.Add(finding.Check{Name: "glued-value", Severity: finding.Warning,
		Doc:    "A value has run into the text next to it, so that two list items became one.",
		Remedy: "Use nindent for indent, and check the white space that {{- and -}} remove."})
)

var (
	overTime = &finding.Section{Title: "Found by renaming, upgrading and installing twice"}

	StaleReference = overTime.Add(finding.Check{Name: "stale-reference", Severity: finding.Warning,
		Doc: "A value, or the release's name or namespace, renames or moves an object, and a reference, selector or " +
			"address that led to it does not follow.",
		Remedy: "Build the name with the same helper as the object's own."})
	StalePort = overTime.Add(finding.Check{Name: "stale-port", Severity: finding.Warning,
		Doc:    "A value changes a port, and a probe, Service, backend, policy or address that led to it does not follow.",
		Remedy: "Refer to the port by its name, or take the number from the same value."})
	LeftBehind = overTime.Add(finding.Check{Name: "left-behind", Severity: finding.Warning,
		Doc:    "A value moves a chart to another namespace, but not an object that it needs there.",
		Remedy: "Set metadata.namespace as the chart's other objects do."})
	UpgradeRefused = overTime.Add(finding.Check{Name: "upgrade-refused", Severity: finding.Error,
		Doc: "The next version of the chart cannot be installed over this one, though only its version numbers differ: " +
			"a field that may not change does, or a hook is still there.",
		Remedy: "Keep versions, dates and random text out of this field. Mending it changes the field once more, so " +
			"tell users to delete the object before that upgrade."})
	RegeneratedSecret = overTime.Add(finding.Check{Name: "regenerated-secret", Severity: finding.Warning,
		Doc:    "Each upgrade makes a generated password or key anew, or a certificate without all that must agree with it.",
		Remedy: "Read the installed Secret with lookup, and generate the value only if there is none."})
	MissedRestart = overTime.Add(finding.Check{Name: "missed-restart", Severity: finding.Warning,
		Doc:    "The chart has a checksum for a ConfigMap or a Secret, and yet a change of it does not restart pods that read it.",
		Remedy: "Give these pods a checksum of the whole template, under no other condition than the template's own."})
	ReleaseCollision = overTime.Add(finding.Check{Name: "release-collision", Severity: finding.Warning,
		Doc:    "Most objects are named after the release, and one is not, so that Helm refuses a second release.",
		Remedy: "Build the name as the chart's other names are built."})
	SharedSelector = overTime.Add(finding.Check{Name: "shared-selector", Severity: finding.Warning,
		Doc:    "A Service, budget, policy or monitor also selects what a second release puts into the namespace.",
		Remedy: "Add a label with the release's name, such as app.kubernetes.io/instance, to the selector and the labels."})
)

var (
	usersOwn = &finding.Section{Title: "Your own rules"}

	AssertFailed = usersOwn.Add(finding.Check{Name: "assert", Severity: finding.Error,
		Doc:    "An assert in chartest.yaml does not hold.",
		Remedy: "Change the value or the template, or else the assert."})
	AssertUnmatched = usersOwn.Add(finding.Check{Name: "assert-unmatched", Severity: finding.Error,
		Doc:    "An assert's select matches no object, so it would test nothing.",
		Remedy: "Correct the select. If only some cases render such an object, give the assert their `labels`, or `optional: true`."})
)

var (
	casesAndRuns = &finding.Section{Title: "Cases and runs"}

	ExpectedError = casesAndRuns.Add(finding.Check{Name: "expected-error", Severity: finding.Error, Fixed: true,
		Doc:    "A case did not fail in the way that its error setting says.",
		Remedy: "Mend the chart, or the case's error setting."})
	NothingTested = casesAndRuns.Add(finding.Check{Name: "nothing-tested", Severity: finding.Error, Fixed: true,
		Doc: "No case matched, nothing renders an object, `templates` leaves none, or no golden could be written. " +
			"In `explore`, under a tenth of the branches could be checked. " +
			"It is a warning for an empty shard, in `init`, and where `check` renders nothing.",
		Remedy: "Correct the filter, or give the values that the chart needs."})
	LowCoverage = casesAndRuns.Add(finding.Check{Name: "low-coverage", Severity: finding.Error, Fixed: true,
		Doc:    "Branch coverage is under the minimum.",
		Remedy: "Add cases for the branches listed."})
	RendersOnOneSide = casesAndRuns.Add(finding.Check{Name: "renders-on-one-side", Severity: finding.Error, Fixed: true,
		Doc:    "Of two charts, only one has or renders a case.",
		Remedy: "Run chartest check on the other with the case's values."})
)
