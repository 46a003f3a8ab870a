package chartdiff

import (
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
)

// crdsFolder reports what is new in crds/, which Helm applies only at an install.
func (u upgrade) crdsFolder() []finding.Finding {
	const hint = "Apply the new chart's crds/ with kubectl apply --server-side before the upgrade."
	var findings []finding.Finding
	needed := u.newlyNeededKinds()
	for _, is := range u.isCRDs.members {
		was := u.wasCRDs.byID[is.id]
		isSame := was != nil && reflect.DeepEqual(was.Fields["spec"], is.Fields["spec"])
		// One that was a template is among the losses.
		if isSame || u.was.byID[is.id] != nil {
			continue
		}
		f := is.about(finding.CRDNotApplied, "it changes in crds/, which an upgrade does not apply", hint)
		if was == nil {
			f.Message = "it is new in crds/, which an upgrade does not apply"
		}
		for _, kind := range servedKinds(is) {
			if user := needed[kind]; user != nil {
				f.Message = "the upgrade will fail: " + user.label.String() + " needs " + kind + ", which is new in crds/, " +
					"and an upgrade does not apply those"
				f.Breaking = true
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// newlyNeededKinds returns an object for each apiVersion/Kind that the upgrade sends, and the cluster may not serve.
func (u upgrade) newlyNeededKinds() map[string]*member {
	needed := map[string]*member{}
	for _, m := range slices.Backward(u.is.members) {
		kind := m.APIVersion + "/" + m.Kind
		isDeclared := slices.Contains(u.apiVersions, kind) || slices.Contains(u.apiVersions, m.APIVersion)
		if kubeupdate.IsApplied(m.Object) && !isDeclared {
			needed[kind] = m
		}
	}
	for _, m := range slices.Concat(u.was.members, u.wasCRDs.members) {
		for _, kind := range append(servedKinds(m), m.APIVersion+"/"+m.Kind) {
			delete(needed, kind)
		}
	}
	return needed
}

// servedKinds lists what a CRD serves, as apiVersion/Kind.
func servedKinds(m *member) (kinds []string) {
	if m.Kind != "CustomResourceDefinition" {
		return nil
	}
	group, kind := data.At[string](m.Fields, "spec", "group"), data.At[string](m.Fields, "spec", "names", "kind")
	for _, version := range data.At[[]any](m.Fields, "spec", "versions") {
		if data.At[bool](version, "served") {
			kinds = append(kinds, group+"/"+data.At[string](version, "name")+"/"+kind)
		}
	}
	return kinds
}
