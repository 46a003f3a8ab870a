// Package schemacheck lists the checks that only schemagen raises.
package schemacheck

import "github.com/chartest/chartest/internal/finding"

var (
	// Checks lists them for the reference.
	Checks = &finding.Section{Title: "Found by schemagen, which also reports unused-value and ignored-schema"}

	UndeclaredValue = Checks.Add(finding.Check{Name: "undeclared-value", Severity: finding.Warning,
		Doc:    "A template reads a key that is not declared. It is an error if the Go types refuse the key.",
		Remedy: "Correct the name, or add the key to the Go types or to values.yaml."})
	TypeMismatch = Checks.Add(finding.Check{Name: "type-mismatch", Severity: finding.Error, Fixed: true,
		Doc:    "A Go type does not fit the Kubernetes field that it lands in. For a default, it is a warning.",
		Remedy: "Change the type, or convert the value in the template."})
	DefaultMismatch = Checks.Add(finding.Check{Name: "default-mismatch", Severity: finding.Warning,
		Doc:    "A Go field names one default, and values.yaml gives another.",
		Remedy: "Make the two agree, or take the default off the field."})
	UnusedLibraryRules = Checks.Add(finding.Check{Name: "unused-library-rules", Severity: finding.Warning,
		Doc:    "A library's templates read the chart's top-level values, to which Helm does not apply its schema.",
		Remedy: "Name the library in the chart's Go types, with the keyword library."})
	DeprecatedValue = Checks.Add(finding.Check{Name: "deprecated-value", Severity: finding.Warning,
		Doc:    "The given values set a key that the schema marks as deprecated.",
		Remedy: "Move to what replaces the key, before a release removes it."})
	UntypedValue = Checks.Add(finding.Check{Name: "untyped-value", Severity: finding.Warning,
		Doc:    "A template reads a key at which the schemas let in a value of the wrong type.",
		Remedy: "Give the key a type, in the Go types or in the schema."})
	WeakSchema = Checks.Add(finding.Check{Name: "weak-schema", Severity: finding.Error, Fixed: true,
		Doc:    "The share of keys at which a wrong type is refused is below --min.",
		Remedy: "Give types to the keys that schemagen cover lists."})
	Placeholder = Checks.Add(finding.Check{Name: "placeholder", Severity: finding.Warning,
		Doc:    "A value holds a Helm template, such as {{ .Values.x }}, and the chart does not pass it to tpl.",
		Remedy: "Write the value itself, or lay shared values files under this one with -f."})
	StaleSchema = Checks.Add(finding.Check{Name: "stale-schema", Severity: finding.Error, Fixed: true,
		Doc:    "values.schema.json is missing, or is not what the Go types give.",
		Remedy: "Run schemagen generate."})
	ReplacedSchema = Checks.Add(finding.Check{Name: "replaced-schema", Severity: finding.Warning,
		Doc:    "The schema that generate replaced had been written by hand or by another tool.",
		Remedy: "Run schemagen diff against the copy that generate kept, to see what is now refused."})
	NotCarried = Checks.Add(finding.Check{Name: "not-carried", Severity: finding.Warning,
		Doc:    "The schema leaves out a marker, a rule of a validate tag, or a constant that seems to belong to an enum.",
		Remedy: "Correct it, say the same in a jsonschema tag, or check it in a template with fail."})
	StaleDocs = Checks.Add(finding.Check{Name: "stale-docs", Severity: finding.Error, Fixed: true,
		Doc:    "The table of values in README.md is missing or out of date.",
		Remedy: "Run schemagen docs."})
	BreakingChange = Checks.Add(finding.Check{Name: "breaking-change", Severity: finding.Error, Fixed: true,
		Doc:    "The new schema refuses values that the old one accepts. Without an example, it is a warning.",
		Remedy: "Accept the old values again, or release the chart as a new major version."})
)
