package render

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// Goldens depend on these, so they never change.
const (
	DefaultKubeVersion = "1.34.0"
	DefaultReleaseName = "release-name"
	DefaultNamespace   = "default"
	// PinnedVersion stands for a chart's version or appVersion where that is pinned.
	PinnedVersion = "0.0.0"
)

// Capabilities says which APIs .Capabilities.APIVersions lists.
type Capabilities string

const (
	// ClusterAPIs are those that a cluster of the Kubernetes version serves. It is the default.
	ClusterAPIs Capabilities = "cluster"
	// HelmAPIs are those that `helm template` claims.
	HelmAPIs Capabilities = "helm"
)

// A Target is the Helm, the release and the cluster of a render. Each zero field has its default.
type Target struct {
	Engine                 chart.Engine
	ReleaseName, Namespace string
	Upgrade                bool
	KubeVersion            string
	Capabilities           Capabilities
	// APIVersions are served besides those of Capabilities.
	APIVersions []string
}

// WithDefaults returns t with its zero fields filled in.
func (t Target) WithDefaults() Target {
	t.Engine = cmp.Or(t.Engine, chart.Helm3)
	t.ReleaseName = cmp.Or(t.ReleaseName, DefaultReleaseName)
	t.Namespace = cmp.Or(t.Namespace, DefaultNamespace)
	t.KubeVersion = cmp.Or(t.KubeVersion, DefaultKubeVersion)
	t.Capabilities = cmp.Or(t.Capabilities, ClusterAPIs)
	return t
}

// IsSet reports whether any field is not zero.
func (t Target) IsSet() bool { return !reflect.ValueOf(t).IsZero() }

// Check fails if Helm would not take the target.
func (t Target) Check() error {
	t = t.WithDefaults()
	if err := chartutil.ValidateReleaseName(t.ReleaseName); err != nil {
		return fmt.Errorf("release name %q: want at most 53 lower-case letters, digits, '-' and '.'", t.ReleaseName)
	}
	if t.Capabilities != ClusterAPIs && t.Capabilities != HelmAPIs {
		return fmt.Errorf("capabilities %q: want %s or %s", t.Capabilities, ClusterAPIs, HelmAPIs)
	}
	_, err := kube.ParseVersion(t.KubeVersion)
	return cmp.Or(t.Engine.Check(), err)
}

// A Request is one render. The zero Request renders the defaults, repeatably.
type Request struct {
	Target
	Values valueset.Set
	// Unvalidated leaves the schemas out, for values that stand in for others.
	Unvalidated bool
	// AppVersion, if it is set, replaces that of the root chart. It is never pinned.
	AppVersion string
	// Lookup holds the objects that the lookup function finds.
	Lookup []*manifest.Object
	// PinVersion and PinAppVersion make Renderer.Pin give every chart of the release the PinnedVersion.
	// Render itself uses the real ones.
	PinVersion, PinAppVersion bool
	// Random keeps Helm's own random and clock functions. Without it they are seeded.
	Random bool
	// Later renders the release's second revision, on another day, with the version and appVersion of each chart raised.
	Later bool
	// SameVersions keeps a Later render from raising the versions.
	SameVersions bool
	// Redraw gives the seeded random functions other results, which are as repeatable.
	Redraw bool
	// Cover fills Result.Hits.
	Cover bool
	// NeedsNotes says that Result.Notes will be read, so that a Program must not leave it out.
	NeedsNotes bool

	// pins is zero except in the Request of a Pinned.
	pins pins
}

// A Result is what one render gave. If it has Failed, there are no Manifests.
type Result struct {
	// Manifests are in the order of their templates' names, hooks among them. Their YAML may be broken: see Document.Err.
	Manifests []manifest.Manifest
	// CRDs are the files in crds/ of the chart and its enabled subcharts.
	CRDs []manifest.Manifest
	// Notes is the root chart's rendered NOTES.txt.
	Notes string
	// Values is what the templates were given, defaults included. It is nil if merging failed.
	Values map[string]any
	// Hits says which of the Renderer's Branches ran, up to the error if there was one. It may be nil.
	Hits     []bool
	Findings []finding.Finding

	tplMetCRLF bool
}

// Failed reports whether Helm would have stopped before it parsed the output.
func (r *Result) Failed() bool { return slices.ContainsFunc(r.Findings, Stops) }

// Stops reports whether Helm stops at a finding of a render. It carries on without an object whose hook is unknown.
func Stops(f finding.Finding) bool {
	return f.Severity == finding.Error && f.Check != finding.UnknownHook
}

func (q Request) mode() rewrite.Mode {
	return rewrite.Mode{Seeded: !q.Random, LF: q.pins.lf, Probes: q.Cover}
}
