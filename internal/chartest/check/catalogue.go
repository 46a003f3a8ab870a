package check

import (
	"maps"
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/finding"
)

//go:generate go run ../../../tools/checksref ../../../docs/reference/checks.md

// The checks that this package raises itself. Those of a single object's fields are named in package fault, and
// those raised elsewhere in package finding.
const (
	DuplicateKey     = "duplicate-key"
	RepeatedKey      = "repeated-key"
	MissingSeparator = "missing-separator"
	MissingKind      = "missing-kind"
	MissingName      = "missing-name"
	DuplicateObject  = "duplicate-object"
	UnknownKind      = "unknown-kind"
	UnservedAPI      = "unserved-api"
	DeprecatedAPI    = "deprecated-api"
	HPATarget        = "hpa-target"
	HPAContainer     = "hpa-container"
	ServiceSelector  = "service-selector"
	ServicePort      = "service-port"
	IngressPort      = "ingress-port"
	ProbePort        = "probe-port"
	TemplateLeftover = "template-leftover"
	FormatLeftover   = "format-leftover"
	ExponentNumber   = "exponent-number"
	AssertFailed     = "assert"
	AssertUnmatched  = "assert-unmatched"
)

// Check describes one kind of finding.
type Check struct {
	// Name never changes: users' settings hold it.
	Name string
	// Severity is the default, which Rules can change unless Fixed is set.
	Severity finding.Severity
	Fixed    bool
	Summary  string
	Remedy   string
}

// Section is a group of checks in the reference.
type Section struct {
	Title  string
	Checks []Check
}

func fixed(name, summary, remedy string) Check {
	return Check{Name: name, Severity: finding.Error, Fixed: true, Summary: summary, Remedy: remedy}
}

func refusal(name, summary, remedy string) Check {
	return Check{Name: name, Severity: finding.Error, Summary: summary, Remedy: remedy}
}

func warning(name, summary, remedy string) Check {
	return Check{Name: name, Severity: finding.Warning, Summary: summary, Remedy: remedy}
}

// Catalogue returns every check, wherever it is raised.
func Catalogue() []Section {
	return []Section{
		{"Values and templates", []Check{
			fixed(finding.ValuesSchema, "The chart's values.schema.json refuses the values.",
				"Correct the value, or the schema if the value is right."),
			fixed(finding.IgnoredSchema, ".helmignore hides the values.schema.json of the chart or a subchart, so Helm validates nothing.",
				"Narrow the rule in .helmignore, or remove it."),
			warning(finding.SchemaGap, "A $ref leads to an address that only Helm fetches. The rest of the schema was applied, and the part left out is named.",
				"Copy what it refers to into the schema."),
			refusal(finding.ValuesFile, "A values file is written so that Helm loses data. Where nothing is lost, or only by some versions of Helm, it is a warning.",
				"Keep to one document, each key once, and plain spaces for indentation."),
			fixed(finding.ChartRefusal, "The chart's own fail, required or kubeVersion refuses the release.",
				"Give the values that the chart asks for, or expect the refusal with the case's error setting."),
			fixed(finding.TemplateError, "A template does not parse, or stops with an error.",
				"Mend the template at the line shown."),
			fixed(finding.TemplateLimit, "A template runs too long, recurses too deeply or builds too much.",
				"Look for a loop or a tpl call that never ends."),
			refusal(finding.IgnoredFile, "A template reads a file that .helmignore hides, and gets nothing.",
				"Narrow the pattern in .helmignore; a leading / ties it to the top of the chart."),
			refusal(finding.EmptyCRDFile, "A file of crds/ holds no object, so that the install fails.",
				"Delete the file, or list it in .helmignore."),
			refusal(finding.StaleDependency, "A chart in charts/ is not what Chart.yaml or its file:// folder now says. Within a published archive, it is a warning.",
				"Run helm dependency update, or delete the copy of a file:// dependency."),
			refusal(finding.UnknownHook, "Helm drops a document because its hook has no such name. "+
				"Helm 2's crd-install, and a hook on an item of a List, which Helm ignores, are warnings.",
				"Correct the helm.sh/hook annotation."),
		}},
		{"The rendered text", []Check{
			fixed(finding.YAMLSyntax, "The rendered text is not YAML.",
				"Check the indentation, and the white space that {{- and -}} remove."),
			refusal(DuplicateKey, "A map holds a key twice, so that its first value is silently lost.",
				"Write the key once; merge the two maps if both are needed."),
			warning(RepeatedKey, "A map holds a key twice, but no value is lost. Helm does not mind, but Kustomize and Flux refuse it.",
				"Write the key once."),
			refusal(MissingSeparator, "Two objects run together, so that the first is silently lost.",
				"Put --- on a line of its own before each object, inside the range if there is one."),
			refusal(MissingKind, "A document has no apiVersion or no kind.",
				"Add it. If the template has it, see whether a -}} or {{- glued it to a comment."),
			refusal(MissingName, "An object has no name.",
				"Set metadata.name, and see whether the value behind it is empty."),
			refusal(DuplicateObject, "Two objects have one kind, namespace and name, so that the install fails.",
				"Give each its own name; trunc may have cut off the part that differs."),
		}},
		{"Kinds and versions", []Check{
			refusal(UnknownKind, "The apiVersion and kind are neither built in nor possible for a custom resource.",
				"Correct the apiVersion or the kind."),
			refusal(UnservedAPI, "The cluster's version, or the CRD, does not serve this version of the kind.",
				"Use a version that is served; .Capabilities.APIVersions.Has lets a template choose."),
			warning(DeprecatedAPI, "The API is served, but deprecated.",
				"Move to its replacement before a cluster upgrade removes it."),
		}},
		{"Fields of an object", []Check{
			refusal(fault.UnknownField, "The kind has no such field at this place. Helm 3 installs the object without it.",
				"Correct the field's spelling or indentation, or remove it."),
			refusal(fault.WrongType, "A field has a value of the wrong type.",
				"Give the field the type it wants; toYaml prints a map or a list, and quote a string."),
			refusal(fault.RequiredField, "A field that the server demands is missing or empty.",
				"Set the field, or leave out the block around it when there is no value."),
			refusal(fault.InvalidName, "A name, or a reference to one, is too long or holds characters that it may not.",
				`Use a valid name; trunc 63 | trimSuffix "-" shortens a built one.`),
			refusal(fault.InvalidLabel, "A label or a selector has an invalid key or value.",
				"Keep to 63 letters, digits, '-', '_' and '.'; other text belongs in an annotation."),
			refusal(fault.InvalidAnnotation, "An annotation has an invalid key, or a value that the server reads and refuses.",
				"Correct the annotation."),
			refusal(fault.InvalidValue, "A value does not have the form that its field needs: a quantity, a path, a host, a schedule.",
				"Write the value in the form that the message asks for."),
			refusal(fault.UnsupportedValue, "A value is not one of those that its field allows.",
				"Use one of the allowed values; case matters."),
			refusal(fault.OutOfRange, "A number, or the length of a list, is outside its range.",
				"Use a value within the range."),
			refusal(fault.NodePortRange, "A node port is outside the default range. A dry run passes, and the install fails.",
				"Use a port from 30000 to 32767, or none. If your cluster has a wider range, list node-port-range under checks.disable in chartest.yaml."),
			refusal(fault.TooLarge, "A ConfigMap or Secret exceeds 1 MiB, or an object's annotations 256 KiB.",
				"Split the data over several objects, or ship it in an image."),
			refusal(fault.DuplicateItem, "Two items of a list have the same name, port or path.",
				"Remove one of them, or make them differ."),
			refusal(fault.ConflictingFields, "A field is set that another field rules out.",
				"Render only one of the two, or have the schema refuse the combination."),
			refusal(fault.MinOverMax, "A lower bound lies above its upper bound, as when minReplicas exceeds maxReplicas.",
				"Change the two bounds together, and have the schema relate them."),
			refusal(fault.RequestOverLimit, "A container requests more of a resource than its limit.",
				"Raise the limit or lower the request."),
			refusal(fault.SelectorMismatch, "A workload's selector does not match the labels of its own pods.",
				"Build the selector and the pods' labels from the same helper."),
			refusal(fault.MissingVolume, "A container mounts a volume that its pod does not have.",
				"Render the volume and its mount under the same condition."),
			refusal(fault.CRDSchema, "A CustomResourceDefinition has a schema that the server refuses.",
				"Correct the schema; every field needs a type."),
			refusal(fault.CRDRule, "A custom resource breaks a rule in its CRD's x-kubernetes-validations.",
				"Change the resource as the rule's message says."),
		}},
		{"Accepted, but almost surely wrong", []Check{
			warning(HPATarget, "An autoscaler's target is not in the release.",
				"Build scaleTargetRef from the same kind and name as the workload."),
			warning(HPAContainer, "A ContainerResource metric names a container that the target lacks.",
				"Name one of the target's containers."),
			warning(ServiceSelector, "A Service selects none of the release's pods.",
				"Build the selector and the pods' labels from the same helper."),
			warning(ServicePort, "A Service's targetPort names a port that none of its pods has.",
				"Give the container's port that name, or use its number."),
			warning(IngressPort, "An Ingress names a port that its Service, in the same release, lacks.",
				"Use the name or number of one of the Service's ports, not the container's."),
			warning(ProbePort, "A probe names a port that its container lacks.",
				"Give the container's port that name, or use its number."),
			warning(TemplateLeftover, "A string still holds a Helm template, such as ${{ .Values.x }}.",
				"Helm does not expand templates in values; substitute the value before running Helm, or pass it through tpl."),
			warning(FormatLeftover, "A string holds what Go prints by accident: <no value>, <nil>, %!s(…) or map[…].",
				"Print the value with a function that suits its type, and guard against its being unset."),
			warning(ExponentNumber, "A large number from a values file is printed like 2e+06 inside a string.",
				"Pipe the number through int64 before printing it."),
		}},
		{"Found by exploring", []Check{
			warning(finding.SwallowedValue, "A 0 or false is taken for not set, and so is replaced or left out.",
				`Test with kindIs "invalid" or hasKey instead of default, if or with.`),
			warning(finding.GluedValue, "A value has run into the text next to it, so that two list items became one.",
				"Use nindent for indent, and check the white space that {{- and -}} remove."),
			warning(finding.IgnoredValue, "No template reads a given key, or a key of values.yaml, so setting it does nothing. Or a manifest is given as values.",
				"Use the value in a template, correct the key, or take it out."),
		}},
		{"Found by schemagen lint, which also reports unused-value and ignored-schema", []Check{
			warning(finding.UndeclaredValue, "A template reads a key that is not declared. It is an error if the Go types refuse the key.",
				"Correct the name, or add the key to the Go types or to values.yaml."),
			fixed(finding.TypeMismatch, "A Go type does not fit the Kubernetes field that it lands in. For a default, it is a warning.",
				"Change the type, or convert the value in the template."),
			fixed(finding.StaleSchema, "values.schema.json is missing, or is not what the Go types give.",
				"Run schemagen generate."),
		}},
		{"Found by schemagen generate, docs and diff, which also report stale-schema and ignored-schema", []Check{
			warning(finding.ReplacedSchema, "The schema that generate replaced had been written by hand or by another tool.",
				"Run schemagen diff against the copy that generate kept, to see what is now refused."),
			fixed(finding.StaleDocs, "The table of values in README.md is missing or out of date.",
				"Run schemagen docs."),
			fixed(finding.BreakingChange, "The new schema refuses values that the old one accepts. Without an example, it is a warning.",
				"Accept the old values again, or release the chart as a new major version."),
		}},
		{"Your own rules", []Check{
			refusal(AssertFailed, "An assert in chartest.yaml does not hold.",
				"Mend the chart, or the assert if the chart is right."),
			refusal(AssertUnmatched, "An assert's select matches no object, so it would test nothing.",
				"Correct the select, or move the assert to the cases that render such an object."),
		}},
		{"Cases and goldens", []Check{
			fixed(finding.GoldenMismatch, "A render differs from its golden.",
				"Mend the chart or, if the change is meant, run with --update."),
			fixed(finding.GoldenMissing, "A case has no golden.",
				"Run with --update, and review the new golden."),
			fixed(finding.GoldenOrphan, "A golden has no case.",
				"Run with --update and no filter, which removes it."),
			fixed(finding.ExpectedError, "A case did not fail in the way that its error setting says.",
				"Mend the chart, or the case's error setting."),
			fixed(finding.NothingTested, "No case matched, nothing renders an object, `templates` leaves none, or no golden could be written. It is a warning for an empty shard, in `init`, and where `check` renders nothing.",
				"Correct the filter, or give the values that the chart needs."),
			fixed(finding.LowCoverage, "Branch coverage is under the minimum.",
				"Add cases for the branches listed."),
		}},
		{"Differences between two charts", []Check{
			fixed(finding.ObjectChanged, "Two charts render an object differently.",
				"Review the change."),
			fixed(finding.FileChanged, "Two charts differ in a file.",
				"Review the change."),
			fixed(finding.RendersOnOneSide, "Of two charts, only one has or renders a case.",
				"Run chartest check on the other with the case's values."),
		}},
	}
}

var byName = sync.OnceValue(func() map[string]Check {
	checks := map[string]Check{}
	for _, section := range Catalogue() {
		for _, check := range section.Checks {
			checks[check.Name] = check
		}
	}
	return checks
})

// Named returns the check of a name.
func Named(name string) (Check, bool) {
	check, ok := byName()[name]
	return check, ok
}

func names() []string {
	return slices.Collect(maps.Keys(byName()))
}
