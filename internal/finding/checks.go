package finding

// The names of the checks that are raised outside package check, which describes them all.
const (
	// ValuesSchema: the chart's values.schema.json refuses the values.
	ValuesSchema = "values-schema"
	// ValuesFile: a values file is written so that Helm loses data, or Helm versions disagree.
	ValuesFile = "values-file"
	// ChartRefusal: the chart's own fail, required or kubeVersion refuses the release.
	ChartRefusal = "chart-refusal"
	// TemplateError: a template does not parse or stops with an error.
	TemplateError = "template-error"
	// TemplateLimit: a template runs too long, recurses too deeply or builds too much.
	TemplateLimit = "template-limit"
	// YAMLSyntax: rendered text is not YAML.
	YAMLSyntax = "yaml-syntax"
	// IgnoredFile: a template reads a file that .helmignore hides.
	IgnoredFile = "ignored-file"
	// EmptyCRDFile: a file of crds/ holds no object.
	EmptyCRDFile = "empty-crd-file"
	// SchemaGap: a part of the schema lies in a document that is never fetched.
	SchemaGap = "schema-gap"
	// StaleDependency: a chart in charts/ is not what Chart.yaml or its file:// folder says.
	StaleDependency = "stale-dependency"
	// UnknownHook: Helm drops a document because its hook has no such name.
	UnknownHook = "unknown-hook"

	// GoldenMismatch: a render differs from its golden.
	GoldenMismatch = "golden-mismatch"
	// GoldenMissing: a case has no golden.
	GoldenMissing = "golden-missing"
	// GoldenOrphan: a golden has no case.
	GoldenOrphan = "golden-orphan"
	// ExpectedError: a case did not fail in the way that its error setting says.
	ExpectedError = "expected-error"
	// NothingTested: a run did not do its job: no case matched, none rendered an object, or no golden could be written.
	NothingTested = "nothing-tested"
	// LowCoverage: branch coverage is under the minimum.
	LowCoverage = "low-coverage"

	// SwallowedValue: a template takes a 0 or false for a value that is not set.
	SwallowedValue = "swallowed-value"
	// GluedValue: a value has run into the text next to it.
	GluedValue = "glued-value"
	// IgnoredValue: no template reads a given key, or one of values.yaml.
	IgnoredValue = "unused-value"

	// UndeclaredValue: a template reads a key that neither the Go types nor values.yaml have.
	UndeclaredValue = "undeclared-value"
	// TypeMismatch: a Go type or a default does not fit the Kubernetes field that it lands in.
	TypeMismatch = "type-mismatch"
	// StaleSchema: values.schema.json is not what the Go types give.
	StaleSchema = "stale-schema"
	// IgnoredSchema: .helmignore hides values.schema.json.
	IgnoredSchema = "ignored-schema"
	// ReplacedSchema: a schema that was not generated has been overwritten.
	ReplacedSchema = "replaced-schema"
	// StaleDocs: the README's table is not what the values' types give.
	StaleDocs = "stale-docs"
	// BreakingChange: a new schema refuses values that the old one accepts.
	BreakingChange = "breaking-change"

	// ObjectChanged: two charts render an object differently.
	ObjectChanged = "object-changed"
	// FileChanged: two charts differ in a file.
	FileChanged = "file-changed"
	// RendersOnOneSide: of two charts, only one has or renders a case.
	RendersOnOneSide = "renders-on-one-side"
)
