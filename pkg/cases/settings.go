package cases

import "github.com/chartest/chartest/internal/chart/layout"

// Settings are those of a case that is written in Go. Each field is the setting of the same name under `cases` in
// chartest.yaml, which docs/reference/settings.md describes. One that is zero leaves the suite's in force.
type Settings struct {
	// Description says what the case is for.
	Description string `json:"description,omitzero"`
	// Labels select the case.
	Labels []string `json:"labels,omitzero"`
	// Error makes the case pass only if it fails with a finding that contains this text. It then has no golden.
	Error string `json:"error,omitzero"`

	Engine       string           `json:"engine,omitzero"`
	KubeVersion  string           `json:"kubeVersion,omitzero"`
	Capabilities string           `json:"capabilities,omitzero"`
	APIVersions  []string         `json:"apiVersions,omitzero"`
	Release      *ReleaseSettings `json:"release,omitzero"`
	AppVersion   string           `json:"appVersion,omitzero"`
	// Lookup lists the objects that the lookup function finds, as maps or as Kubernetes types with their TypeMeta.
	Lookup []any   `json:"lookup,omitzero"`
	Matrix *Matrix `json:"matrix,omitzero"`

	Golden        string   `json:"golden,omitzero"`
	PinVersion    *bool    `json:"pinVersion,omitzero"`
	PinAppVersion *bool    `json:"pinAppVersion,omitzero"`
	IncludeCRDs   *bool    `json:"includeCRDs,omitzero"`
	IncludeNotes  *bool    `json:"includeNotes,omitzero"`
	Templates     []string `json:"templates,omitzero"`
	Mask          []Mask   `json:"mask,omitzero"`

	// CRDs, like the files of a Matrix, are relative to the tests folder.
	CRDs    []string `json:"crds,omitzero"`
	Checks  Checks   `json:"checks,omitzero"`
	Assert  []Assert `json:"assert,omitzero"`
	Without Without  `json:"without,omitzero"`
}

// Checks turns checks off or changes their severity.
type Checks struct {
	Disable []string `json:"disable,omitzero"`
	Warning []string `json:"warning,omitzero"`
	Error   []string `json:"error,omitzero"`
	// Objects holds rules for some objects only.
	Objects []ObjectChecks `json:"objects,omitzero"`
}

// ObjectChecks is Checks for the selected objects.
type ObjectChecks struct {
	Select  Selector `json:"select"`
	Disable []string `json:"disable,omitzero"`
	Warning []string `json:"warning,omitzero"`
	Error   []string `json:"error,omitzero"`
}

type (
	// ReleaseSettings has the Name and Namespace of a release, and whether it is an Upgrade.
	ReleaseSettings = layout.Release
	// A Matrix runs a case for each combination of Engine, KubeVersion, Values files and named Set values.
	Matrix = layout.Matrix
	// A Mask hides the field at Path, in all objects or in those that Object names.
	Mask = layout.Mask
	// An Assert is a rule in CEL, with Select, Where, Count, Expr, Message, Labels and Optional.
	Assert = layout.Assert
	// A Selector picks objects by Kind, Name and Template.
	Selector = layout.Selector
	// Without lists what a case leaves out of the suite's Assert, Checks and Mask.
	Without = layout.Without
)
