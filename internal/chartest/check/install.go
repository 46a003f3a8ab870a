package check

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Install describes how Helm sends a release to the cluster.
type Install struct {
	// Upgrade says that an earlier revision of the release is there.
	Upgrade bool
	// Existing are objects that the cluster is known to hold.
	Existing []*manifest.Object
}

// install reports what Helm fails on, though a server would take each object by itself.
func (r *release) install(manifests []manifest.Manifest) {
	if r.Install == nil {
		// A hook is for Helm, wherever it comes from, and only a user who means Helm 4 names it.
		for i := range r.members {
			if m := &r.members[i]; m.hook != nil && r.Engine == chart.Helm4 {
				r.unnamed(m)
			}
		}
		return
	}
	for _, m := range manifests {
		if list := m.ListWithoutItems(); list != nil {
			r.add(finding.Finding{Check: NullList, File: m.Template, Path: data.PathOf("items"),
				RenderedLine: m.RenderedLine(list.Line(data.PathOf("items"))),
				Message:      fmt.Sprintf("the %s has no list under items, so `helm install` fails", list.Kind)})
		}
	}
	for i := range r.members {
		if m := &r.members[i]; m.identified {
			r.unnamed(m)
			r.definedTooLate(m)
		}
	}
}

// unnamed reports an object that leaves its name to the server. Helm asks for each object by name before it creates
// it, and deletes hooks by name.
func (r *release) unnamed(m *member) {
	reported := slices.ContainsFunc(m.faults, func(f fault.Fault) bool { return f.Path.String() == "metadata.name" })
	if m.Name != "" || reported {
		return
	}
	f := fault.Fault{Check: MissingName, Path: data.PathOf("metadata", "name"),
		Message: "the object has no name, and Helm installs by name"}
	if data.At[string](m.Fields, "metadata", "generateName") != "" {
		f.Path = data.PathOf("metadata", "generateName")
		f.Hint = "Give it a name; .Release.Revision makes that differ for each upgrade."
	} else if m.Kind != "LimitRange" {
		// Its metadata has a fault that hides the missing name.
		return
	}
	switch {
	case m.hook == nil:
	case m.hook.DeletedOn("before-hook-creation") || m.hook.DeletedOn("hook-succeeded"):
		f.Message = "the hook has no name, and its delete policy makes Helm delete it by name"
	case r.Engine == chart.Helm4:
		f.Check, f.Message = finding.Helm4Refusal, "the hook has no name, and Helm 4 installs by name"
	default:
		// Under Helm 3 this is no slip but a way to write a hook, so it gets no warning.
		return
	}
	r.report(m, f)
}

// definedTooLate reports a custom resource whose kind the cluster does not yet serve when Helm looks it up. Helm looks
// up the kinds of all plain objects before it creates anything, and that of a hook when the hook's turn comes.
func (r *release) definedTooLate(m *member) {
	if m.builtIn || r.Install.Upgrade || r.declared(m) {
		return
	}
	if m.hook != nil && !m.hook.RunsOn("pre-install") {
		return
	}
	// An object under lookup is often no more than a name.
	isThere := func(definition *member) bool {
		return slices.ContainsFunc(r.Install.Existing, func(o *manifest.Object) bool {
			if o.Kind == definition.Kind {
				return o.Name == definition.Name
			}
			return o.Kind == m.Kind && kube.Group(o.APIVersion) == kube.Group(m.APIVersion)
		})
	}
	serving := slices.DeleteFunc(slices.Clone(r.definersOf(m)), func(definer *member) bool {
		return !r.checker.definitionIn(definer.Object).Serves(m.APIVersion, m.Kind)
	})
	isThereBefore := func(definer *member) bool { return definer.source == nil }
	if len(serving) == 0 || slices.ContainsFunc(serving, isThereBefore) {
		return
	}
	definition := serving[0]
	if m.hook != nil && definition.hook.RunsOn("pre-install") && !m.hook.Precedes(definition.hook) {
		return
	}
	if !isThere(definition) {
		r.report(m, fault.Fault{Check: CRDTooLate, Path: data.PathOf("kind"), Message: fmt.Sprintf(
			"`helm install` looks up the kind %s before it has created the CRD in %s", m.Kind, definition.source.Template)})
	}
}
