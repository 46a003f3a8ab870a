package layout

// A File is the settings of a chart's tests. Paths in it are relative to it.
type File struct {
	SuiteSettings

	// Cases holds settings for the files in cases/ and ci/ and those of discover, and cases of their own.
	Cases map[string]*CaseSettings `json:"cases,omitempty"`
	// Discover makes cases of values files that lie anywhere.
	Discover []Discovery `json:"discover,omitempty"`
}

// A SharedFile is the settings of all charts beneath a folder. Paths in it are relative to it.
type SharedFile struct {
	SuiteSettings

	// Exclude lists the charts that a run of a folder leaves out: paths or patterns such as charts/legacy-*.
	Exclude []string `json:"exclude,omitempty"`
}

// SuiteSettings are what both a chart's own settings and shared ones have at the top.
type SuiteSettings struct {
	Shared

	// Timeout is how long one render may take, such as 45s. The default is 20s.
	Timeout string `json:"timeout,omitempty"`
	// Without lists what is left out of the assert, checks and mask of the shared settings above.
	Without Without `json:"without,omitempty"`
}

// A Discovery makes a case of each file that a pattern matches. In all its settings, <word> stands for what the
// pattern's <word> matched.
type Discovery struct {
	// Files is the pattern, as in ../services/<service>/<env>.yaml. A <word> or a * matches any text without a slash.
	Files string `json:"files" jsonschema:"required,minLength=1"`
	// Name is the name of the case. The default is what the pattern's words and stars matched, joined by hyphens.
	Name string `json:"name,omitempty"`
	// Labels select cases: with --label, or with Ginkgo's label filter.
	Labels []string `json:"labels,omitempty"`

	CaseSettings
}

// CaseSettings are the settings of one case. Its values and set are laid over the suite's, and its assert, checks and
// mask add to the suite's. Any other replaces the suite's.
type CaseSettings struct {
	Shared

	// Description says what the case is for. It is shown with the case's findings.
	Description string `json:"description,omitempty"`
	// Error makes the case pass only if it fails with a finding that contains this text. It then has no golden.
	Error string `json:"error,omitempty" jsonschema:"minLength=1"`
	// Without lists what the case leaves out of the suite's assert, checks and mask.
	Without Without `json:"without,omitempty"`
}

// Without names parts of the suite's settings. To name one that the suite lacks is an error.
type Without struct {
	// Assert lists the suite's rules that do not hold for the case, each by its message or its expr.
	Assert []string `json:"assert,omitempty"`
	// Checks lists the checks for which the suite's checks setting does not count.
	Checks []string `json:"checks,omitempty"`
	// Mask lists the suite's masks that do not apply to the case, by their path.
	Mask []string `json:"mask,omitempty"`
}

// Shared is what both the suite and a case may set.
type Shared struct {
	// Values lists values files, lowest first.
	Values []string `json:"values,omitempty"`
	// Set holds values, laid over those files.
	Set map[string]any `json:"set,omitempty"`

	// Engine is the version of Helm that renders, and whose way to install is checked. The default is helm3.
	Engine string `json:"engine,omitempty" jsonschema:"enum=helm3,enum=helm4"`
	// KubeVersion is the version of Kubernetes to render and check for. The default is 1.34.0.
	KubeVersion string `json:"kubeVersion,omitempty"`
	// Capabilities says which APIs templates are told of: those that a cluster serves (the default),
	// or those that `helm template` claims.
	Capabilities string `json:"capabilities,omitempty" jsonschema:"enum=cluster,enum=helm"`
	// APIVersions lists further APIs, as group/version or group/version/Kind.
	APIVersions []string `json:"apiVersions,omitempty"`
	// Release describes the release.
	Release *Release `json:"release,omitempty"`
	// AppVersion is what templates find in the chart's .Chart.AppVersion. The default is that of Chart.yaml.
	AppVersion string `json:"appVersion,omitempty"`
	// Lookup lists the objects that the lookup function finds. Each needs apiVersion, kind and metadata.name.
	Lookup []map[string]any `json:"lookup,omitempty"`

	// Golden says what a case's golden holds: its changes from the case default (the default), the full output, or none.
	Golden string `json:"golden,omitempty" jsonschema:"enum=changes,enum=full,enum=none"`
	// PinVersion renders goldens with version 0.0.0 for the chart and its subcharts. The default is true.
	PinVersion *bool `json:"pinVersion,omitempty"`
	// PinAppVersion does the same for appVersion. The default is false.
	PinAppVersion *bool `json:"pinAppVersion,omitempty"`
	// IncludeCRDs adds the files of crds/ to the golden.
	IncludeCRDs *bool `json:"includeCRDs,omitempty"`
	// IncludeNotes adds the rendered NOTES.txt to the golden.
	IncludeNotes *bool `json:"includeNotes,omitempty"`
	// Templates keeps only these templates in the golden: paths or patterns such as templates/rbac/*.
	Templates []string `json:"templates,omitempty"`
	// Mask lists fields whose values the golden hides.
	Mask []Mask `json:"mask,omitempty"`

	// CRDs lists files or folders of CustomResourceDefinitions to check custom resources against.
	CRDs []string `json:"crds,omitempty"`
	// Checks turns checks off or changes their severity.
	Checks *Rules `json:"checks,omitempty"`
	// Assert lists rules of your own, in CEL.
	Assert []Assert `json:"assert,omitempty"`

	// Labels select cases: with --label, or with Ginkgo's label filter.
	Labels []string `json:"labels,omitempty" jsonschema:"pattern=^[A-Za-z0-9][A-Za-z0-9._:-]*$"`
	// Matrix runs each case once for every combination of its entries.
	Matrix *Matrix `json:"matrix,omitempty"`
}

// The values of Shared.Golden.
const (
	GoldenChanges = "changes"
	GoldenFull    = "full"
	GoldenNone    = "none"
)

// A Release is what .Release holds.
type Release struct {
	// Name is release-name by default.
	Name string `json:"name,omitempty"`
	// Namespace is default by default.
	Namespace string `json:"namespace,omitempty"`
	// Upgrade renders an upgrade instead of an install.
	Upgrade bool `json:"upgrade,omitempty"`
}

// A Mask hides the value of a field.
type Mask struct {
	// Object is Kind/name or Kind, in which * stands for any text. Without it, the mask is for all objects.
	Object string `json:"object,omitempty"`
	// Path leads to the field, as in data.token or spec.containers[*].image.
	Path string `json:"path" jsonschema:"required"`
}

// A Matrix multiplies cases. Its values are laid over a case's own.
type Matrix struct {
	// Engine lists versions of Helm: helm3 and helm4.
	Engine []string `json:"engine,omitempty"`
	// KubeVersion lists versions of Kubernetes.
	KubeVersion []string `json:"kubeVersion,omitempty"`
	// Values lists values files, one for each variant.
	Values []string `json:"values,omitempty"`
	// Set holds the values of variants, by their names.
	Set map[string]map[string]any `json:"set,omitempty"`
}
