package finding

// Shared returns the checks that the packages beneath both products raise or print.
func Shared() []*Section {
	return []*Section{templates, changes, effects}
}

// ShrinkRelease is the remedy of ReleaseTooLarge, and the hint of each such finding.
const ShrinkRelease = "List files that no template reads in .helmignore, or move large ones to a subchart, whose files " +
	"are not stored."

// SaveAsUTF8 is the remedy of FileEncoding, and the hint of each such finding.
const SaveAsUTF8 = "Save the file as UTF-8, with LF or CRLF line endings."

var (
	templates = &Section{Title: "Values and templates"}

	ValuesSchema = templates.Add(Check{Name: "values-schema", Severity: Error, Fixed: true,
		Class:  Refusal | Stops | Masks,
		Doc:    "The chart's values.schema.json refuses the values.",
		Remedy: "Correct the value, or the schema if the value is right."})
	IgnoredSchema = templates.Add(Check{Name: "ignored-schema", Severity: Error, Fixed: true,
		Doc:    ".helmignore hides the values.schema.json of the chart or a subchart, so Helm validates nothing.",
		Remedy: "Narrow the rule in .helmignore, or remove it."})
	FileEncoding = templates.Add(Check{Name: "file-encoding", Severity: Error,
		Doc:    "A template or .helmignore is saved so that Helm does not see its actions or rules.",
		Remedy: SaveAsUTF8})
	SchemaGap = templates.Add(Check{Name: "schema-gap", Severity: Warning,
		Doc: "A $ref leads to an address that only Helm fetches. The rest of the schema was applied, and the part " +
			"left out is named.",
		Remedy: "Copy what it refers to into the schema."})
	ValuesFile = templates.Add(Check{Name: "values-file", Severity: Error,
		Doc: "A values file is written so that Helm loses data. Where nothing is lost, or your own Helm may " +
			"read it whole, it is a warning.",
		Remedy: "Keep to one document, each key once, and plain spaces for indentation."})
	IgnoredValue = templates.Add(Check{Name: "unused-value", Severity: Warning,
		Doc: "No template reads a given key, or a key of values.yaml, so setting it does nothing. Or a manifest " +
			"is given as values.",
		Remedy: "Use the value in a template, correct the key, or take it out."})
	DeadValue = templates.Add(Check{Name: "dead-value", Severity: Warning,
		Doc:    "Templates read a value of values.yaml, but what it holds reaches no object.",
		Remedy: "Write the value where it is meant to go, or take it out."})
	SiblingValue = templates.Add(Check{Name: "sibling-value", Severity: Warning,
		Doc:    "A part of the chart obeys another part's value, and not its own of the same name.",
		Remedy: "Read the part's own value. If the two are meant to share one, take the other out of values.yaml."})
	WrongGuard = templates.Add(Check{Name: "wrong-guard", Severity: Warning,
		Doc:    "An if tests one value, and its body writes another in its place.",
		Remedy: "Name the same value in the test and in the body."})
	TiedValue = templates.Add(Check{Name: "tied-value", Severity: Warning,
		Doc:    "A value is lost unless an unrelated one is set, or when an unrelated feature is on.",
		Remedy: "Add the value to the test around it, or move its lines out of that if."})
	ReleaseTooLarge = templates.Add(Check{Name: "release-too-large", Severity: Error,
		Doc:    "The chart's files, the values and the output do not fit into the Secret in which Helm stores a release.",
		Remedy: ShrinkRelease})
	ChartRefusal = templates.Add(Check{Name: "chart-refusal", Severity: Error, Fixed: true,
		Class:  Refusal | Stops | Masks,
		Doc:    "The chart's own fail, required or kubeVersion refuses the release, or Helm 4 its apiVersion.",
		Remedy: "Give the values that the chart asks for, or expect the refusal with the case's error setting."})
	TemplateError = templates.Add(Check{Name: "template-error", Severity: Error, Fixed: true,
		Class:  Stops | Masks | Text,
		Doc:    "A template does not parse, or stops with an error.",
		Remedy: "Mend the template at the line shown."})
	TemplateLimit = templates.Add(Check{Name: "template-limit", Severity: Error, Fixed: true,
		Class:  Stops | Masks | Text,
		Doc:    "A template runs too long, recurses too deeply or builds too much.",
		Remedy: "Look for a loop or a tpl call that never ends."})
	YAMLSyntax = templates.Add(Check{Name: "yaml-syntax", Severity: Error, Fixed: true,
		Class:  Masks | Text,
		Doc:    "The rendered text is not YAML.",
		Remedy: "Check the indentation, and the white space that {{- and -}} remove."})
	IgnoredFile = templates.Add(Check{Name: "ignored-file", Severity: Error,
		Doc:    "A template reads a file that .helmignore hides, and gets nothing.",
		Remedy: "Narrow the pattern in .helmignore; a leading / ties it to the top of the chart."})
	Helm4Refusal = templates.Add(Check{Name: "helm4-refusal", Severity: Warning,
		Doc: "Helm 3 installs the chart, and Helm 4 does not: it refuses Chart.yaml, or the server refuses the " +
			"server-side apply by which Helm 4 installs. Under `engine: helm4` it is an error.",
		Remedy: "Correct it before the chart meets Helm 4, Argo CD or Flux."})
	EmptyCRDFile = templates.Add(Check{Name: "empty-crd-file", Severity: Error,
		Doc:    "A file of crds/ holds no object, so that the install fails.",
		Remedy: "Delete the file, or list it in .helmignore."})
	StaleDependency = templates.Add(Check{Name: "stale-dependency", Severity: Error,
		Doc: "A chart in charts/ is not what Chart.yaml or its file:// folder now says. Within a published " +
			"archive, it is a warning.",
		Remedy: "Run helm dependency update, or delete the copy of a file:// dependency."})
	UnusableChart = templates.Add(Check{Name: "unusable-chart", Severity: Error, Fixed: true,
		Doc: "One of several charts does not load, or its tests cannot be read. The others went on, and the " +
			"status is 2.",
		Remedy: "Mend what the message names, or list the chart under exclude in .chartest.yaml."})
	UnknownHook = templates.Add(Check{Name: "unknown-hook", Severity: Error,
		Doc: "Helm drops a document because its hook has no such name. Helm 2's crd-install, and a hook on an " +
			"item of a List, which Helm ignores, are warnings.",
		Remedy: "Correct the helm.sh/hook annotation."})
)

var (
	changes = &Section{Title: "Goldens, and differences between two charts"}

	GoldenMismatch = changes.Add(Check{Name: "golden-mismatch", Severity: Error, Fixed: true,
		Doc:    "A render differs from its golden, or a Go case from the file that was generated for it.",
		Remedy: "Mend the chart or, if the change is meant, run with --update."})
	GoldenMissing = changes.Add(Check{Name: "golden-missing", Severity: Error, Fixed: true,
		Doc:    "A case has no golden, or a Go case has no generated file.",
		Remedy: "Run with --update, and review the new golden."})
	GoldenOrphan = changes.Add(Check{Name: "golden-orphan", Severity: Error, Fixed: true,
		Doc:    "A golden, or a file that was generated for a Go case, has no case.",
		Remedy: "Run with --update and no filter, which removes it."})
	UntrackedFile = changes.Add(Check{Name: "untracked-file", Severity: Error, Fixed: true,
		Doc:    "Under --pre-commit, git does not track a golden, schema or other generated file of a chart that it tracks.",
		Remedy: "Review the file, add it with git add, and commit again."})
	ObjectChanged = changes.Add(Check{Name: "object-changed", Severity: Error, Fixed: true,
		Doc:    "Two charts render an object differently.",
		Remedy: "Review the change."})
	StampsChanged = changes.Add(Check{Name: "stamps-changed", Severity: Error, Fixed: true,
		Doc:    "Labels or annotations change from one version or checksum to another. One finding stands for all.",
		Remedy: "Nothing, unless you did not expect a new version."})
	FileChanged = changes.Add(Check{Name: "file-changed", Severity: Error, Fixed: true,
		Doc:    "Two charts differ in a file.",
		Remedy: "Review the change."})
)
