package fault

import "github.com/chartest/chartest/internal/finding"

var (
	// Checks sort what a server refuses in one object. Packages decode, server and crd raise them.
	Checks = &finding.Section{Title: "Fields of an object"}

	UnknownField = Checks.Add(finding.Check{Name: "unknown-field", Severity: finding.Error,
		Class:  finding.Text,
		Doc:    "The kind has no such field at this place. Helm 3 installs the object without it.",
		Remedy: "Correct the field's spelling or indentation, or remove it."})
	WrongType = Checks.Add(finding.Check{Name: "wrong-type", Severity: finding.Error,
		Class:  finding.Text,
		Doc:    "A field has a value of the wrong type.",
		Remedy: "Give the field the type it wants; toYaml prints a map or a list, and quote a string."})
	RequiredField = Checks.Add(finding.Check{Name: "required-field", Severity: finding.Error,
		Class:  finding.Relation,
		Doc:    "A field that the server demands is missing or empty.",
		Remedy: "Set the field, or leave out the block around it when there is no value."})
	InvalidName = Checks.Add(finding.Check{Name: "invalid-name", Severity: finding.Error,
		Doc:    "A name, or a reference to one, is too long or holds characters that it may not.",
		Remedy: `Use a valid name; trunc 63 | trimSuffix "-" shortens a built one.`})
	InvalidLabel = Checks.Add(finding.Check{Name: "invalid-label", Severity: finding.Error,
		Doc:    "A label or a selector has an invalid key or value.",
		Remedy: "Keep to 63 letters, digits, '-', '_' and '.'; other text belongs in an annotation."})
	InvalidAnnotation = Checks.Add(finding.Check{Name: "invalid-annotation", Severity: finding.Error,
		Doc:    "An annotation has an invalid key, or a value that the server reads and refuses.",
		Remedy: "Correct the annotation."})
	InvalidValue = Checks.Add(finding.Check{Name: "invalid-value", Severity: finding.Error,
		Doc:    "A value does not have the form that its field needs: a quantity, a path, a host, a schedule.",
		Remedy: "Write the value in the form that the message asks for."})
	UnsupportedValue = Checks.Add(finding.Check{Name: "unsupported-value", Severity: finding.Error,
		Doc:    "A value is not one of those that its field allows.",
		Remedy: "Use one of the allowed values; case matters."})
	OutOfRange = Checks.Add(finding.Check{Name: "out-of-range", Severity: finding.Error,
		Doc:    "A number, or the length of a list, is outside its range.",
		Remedy: "Use a value within the range."})
	NodePortRange = Checks.Add(finding.Check{Name: "node-port-range", Severity: finding.Error,
		Doc: "A node port is outside the default range. A dry run passes, and the install fails.",
		Remedy: "Use a port from 30000 to 32767, or none. If your cluster has a wider range, list node-port-range " +
			"under checks.disable in chartest.yaml."})
	TooLarge = Checks.Add(finding.Check{Name: "too-large", Severity: finding.Error,
		Doc:    "A ConfigMap or Secret exceeds 1 MiB, or an object's annotations 256 KiB.",
		Remedy: "Split the data over several objects, or ship it in an image."})
	DuplicateItem = Checks.Add(finding.Check{Name: "duplicate-item", Severity: finding.Error,
		Doc:    "Two items of a list have the same name, port or path.",
		Remedy: "Remove one of them, or make them differ."})
	ConflictingFields = Checks.Add(finding.Check{Name: "conflicting-fields", Severity: finding.Error,
		Class:  finding.Relation,
		Doc:    "A field is set that another field rules out.",
		Remedy: "Render only one of the two, or have the schema refuse the combination."})
	MinOverMax = Checks.Add(finding.Check{Name: "min-over-max", Severity: finding.Error,
		Class:  finding.Relation,
		Doc:    "A lower bound lies above its upper bound, as when minReplicas exceeds maxReplicas.",
		Remedy: "Change the two bounds together, and have the schema relate them."})
	RequestOverLimit = Checks.Add(finding.Check{Name: "request-over-limit", Severity: finding.Error,
		Class:  finding.Relation,
		Doc:    "A container requests more of a resource than its limit.",
		Remedy: "Raise the limit or lower the request."})
	SelectorMismatch = Checks.Add(finding.Check{Name: "selector-mismatch", Severity: finding.Error,
		Doc:    "A workload's selector does not match the labels of its own pods.",
		Remedy: "Build the selector and the pods' labels from the same helper."})
	MissingVolume = Checks.Add(finding.Check{Name: "missing-volume", Severity: finding.Error,
		Doc:    "A container mounts a volume that its pod does not have.",
		Remedy: "Render the volume and its mount under the same condition."})
	DisabledField = Checks.Add(finding.Check{Name: "disabled-field", Severity: finding.Warning,
		Doc: "A field needs a feature gate that is off by default in this version. The server drops it without a word.",
		Remedy: "Set kubeVersion to that of your cluster, or leave the field out. If your cluster has the gate on, " +
			"list disabled-field under checks.disable in chartest.yaml."})
	RefusedPods = Checks.Add(finding.Check{Name: "refused-pods", Severity: finding.Warning,
		Doc:    "A server before 1.34 takes this StatefulSet, and then refuses its pods or claims unless a webhook mends them.",
		Remedy: "Correct the field as the message says; later servers refuse the StatefulSet itself."})
	CRDSchema = Checks.Add(finding.Check{Name: "crd-schema", Severity: finding.Error,
		Doc:    "A CustomResourceDefinition has a schema, a default or a CEL rule that the server refuses.",
		Remedy: "Correct the schema; every field needs a type."})
	CRDRule = Checks.Add(finding.Check{Name: "crd-rule", Severity: finding.Error,
		Class:  finding.Relation,
		Doc:    "A custom resource breaks a rule in its CRD's x-kubernetes-validations.",
		Remedy: "Change the resource as the rule's message says."})
)
