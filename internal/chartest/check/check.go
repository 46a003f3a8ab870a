// Package check judges a rendered release as a Kubernetes API server would, with no cluster, and by the user's rules.
//
// Work that depends on one object alone is kept with that object, so checking a release whose documents were seen
// before takes microseconds.
package check

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check/crd"
	"github.com/chartest/chartest/internal/chartest/check/embedded"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Options says where a release goes and what else is known of it. The zero value is a default cluster of version
// kube.Default, and the namespace "default".
type Options struct {
	// Engine is the Helm that installs the release.
	Engine      chart.Engine
	KubeVersion kube.Version
	// APIVersions are those that the user says the cluster serves besides its own, as group/version or
	// group/version/Kind. They switch on alpha and beta APIs, but do not bring back removed ones.
	APIVersions []string
	// Install is nil for manifests that may reach the cluster by other means than Helm.
	Install *Install
	// ReleaseName tells the names that a chart built from those that it took for granted. It may be empty.
	ReleaseName string
	// Namespace is that of the objects that name none.
	Namespace string
	// CRDs define custom resources, as do the CustomResourceDefinitions in the release, which win. They are not checked
	// themselves, and objects of other kinds are passed over.
	CRDs []*manifest.Object
	// CRDsFolder holds the files of crds/. They are checked, and define custom resources as CRDs do.
	CRDsFolder []manifest.Manifest
	// Values are the merged values that the release was rendered with. Asserts can read them, and they tell a number
	// that Helm mangled, or text that the user wrote on purpose, from its look-alikes.
	Values map[string]any
	// Spells reports whether one of the chart's templates holds a text word for word. It is nil where there is no chart.
	Spells func(text string) bool
	// DefaultsOf returns the values whose default is a whole number, given in digits. It is nil where there is no chart.
	DefaultsOf func(digits string) []data.Path
	Rules      Rules
	Asserts    []layout.Assert
}

// Result is the verdict on one release.
type Result struct {
	// Findings have their template as File, and a RenderedLine. One about the whole release has neither, and one
	// about a file of crds/ has a Line.
	Findings []finding.Finding
	// Unchecked counts, by apiVersion/Kind, the objects that had no type or schema. Only their metadata was judged.
	Unchecked map[string]int
}

// Checker checks releases, and keeps what it has compiled for them.
// The zero Checker is ready, and safe for concurrent use.
type Checker struct {
	definitions crd.Cache
	files       data.Cache[embedded.File, []embedded.Flaw]
}

// release is the state of one call of Release.
type release struct {
	Options
	Result
	checker *Checker
	members []member
	// graph has a node for each member, in the same order. Owners holds who first claimed a kind, namespace and name.
	graph  *graph.Graph
	owners map[[3]string]*graph.Reference
	// sorts holds what nodesThat has found, and definers what definersOf has.
	sorts    map[string][]*graph.Node
	definers map[groupKind][]*member
	// celValues is filled when an assert first reads the values.
	celValues any
}

// member is an object of the release, and where it came from.
type member struct {
	*manifest.Object
	*facts
	source *manifest.Manifest
	// namespace is the one that the object will be in, or "" if its kind has none.
	namespace string
}

// Release checks the manifests of one release, and applies opts.Rules to what it finds.
func (c *Checker) Release(manifests []manifest.Manifest, opts Options) Result {
	opts.KubeVersion = cmp.Or(opts.KubeVersion, kube.Default)
	opts.Namespace = cmp.Or(opts.Namespace, "default")
	opts.CRDs = slices.Concat(opts.CRDs, manifest.Objects(opts.CRDsFolder))
	r := &release{Options: opts, checker: c, members: make([]member, 0, len(manifests))}

	r.Unchecked = map[string]int{}
	whole := true
	for i := range manifests {
		source := &manifests[i]
		if !r.readable(source) {
			whole = false
			continue
		}
		for _, object := range source.Objects {
			r.members = append(r.members, member{Object: object, facts: c.factsOf(object, opts.KubeVersion), source: source})
		}
	}
	for i := range r.members {
		m := &r.members[i]
		r.reportAll(m, m.faults)
		if m.identified {
			r.judgeKind(m)
		}
		r.leftovers(m)
		r.embeddedFiles(m)
	}
	r.install(manifests)
	r.crdsFolder()
	r.duplicateObjects()
	// With a document lost, whatever refers to its objects would raise a false alarm.
	if whole {
		r.ties(manifests)
		for i := range r.members {
			r.variables(&r.members[i])
			r.portsLeftBehind(&r.members[i])
		}
		r.assert()
	}

	r.Findings = withoutEchoes(opts.Rules.Apply(r.Findings))
	return r.Result
}

func (r *release) reportAll(m *member, faults []fault.Fault) {
	for _, f := range faults {
		r.report(m, f)
	}
}

func (r *release) report(m *member, f fault.Fault) {
	r.add(finding.Finding{Check: f.Check, Message: f.Message, Hint: f.Hint, Object: label(m.Object), Path: f.Path,
		File: m.source.Template, RenderedLine: m.source.RenderedLine(m.Line(f.Path))})
	if f.Uncertain {
		r.Findings[len(r.Findings)-1].Severity = finding.Warning
	}
	if f.Other != nil {
		r.relate(m, m.source.RenderedLine(m.Line(f.Other)), f.Role)
	}
}

// relate gives the last finding a second place, in the output that holds a member.
func (r *release) relate(m *member, renderedLine int, role string) {
	last := &r.Findings[len(r.Findings)-1]
	last.Related = append(last.Related, finding.Place{File: m.source.Template, RenderedLine: renderedLine, Role: role})
}

// add gives a finding its check's severity and, unless it has better advice, its remedy.
func (r *release) add(f finding.Finding) {
	check, _ := Named(f.Check)
	f.Severity, f.Hint = check.Severity, cmp.Or(f.Hint, check.Remedy)
	if f.Check == finding.Helm4Refusal && r.Engine == chart.Helm4 {
		f.Severity = finding.Error
	}
	r.Findings = append(r.Findings, f)
}

// IsRefusal reports whether a finding is an error, or of a check that is one unless it is uncertain or was lowered.
func IsRefusal(f finding.Finding) bool {
	check, _ := Named(f.Check)
	return f.Severity == finding.Error || check.Severity == finding.Error
}

func label(o *manifest.Object) finding.Object {
	if o.Kind == "" {
		return finding.Object{}
	}
	return o.Label()
}

// withoutEchoes drops the warning of a leftover in an image or a field of the wrong type, whose error already shows the text.
func withoutEchoes(findings []finding.Finding) []finding.Finding {
	if !finding.HasError(findings) {
		return findings
	}
	type field struct {
		file, path string
		object     finding.Object
	}
	shown := map[field]bool{}
	for _, f := range findings {
		showsText := f.Check == fault.WrongType || f.Check == InvalidImage
		if showsText && f.Severity == finding.Error {
			shown[field{f.File, f.Path.String(), f.Object}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		isLeftover := f.Check == TemplateLeftover || f.Check == FormatLeftover
		return isLeftover && f.Severity == finding.Warning && shown[field{f.File, f.Path.String(), f.Object}]
	})
}
