package chartdiff

import (
	"context"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
)

const applyCRDs = "Apply the new chart's crds/ with kubectl apply --server-side before the upgrade."

// staleCRDs reports what the new objects get wrong only by the old crds/, which are those that the cluster keeps.
func (t trial) staleCRDs(ctx context.Context, u upgrade, was, next rendering) ([]finding.Finding, error) {
	if len(u.wasCRDs.members) == 0 || t.new.Error != "" {
		return nil, nil
	}
	fresh, err := t.after.Judge(next.request, next.actual)
	if err != nil {
		return nil, err
	}
	unapplied := *next.actual
	unapplied.CRDs = was.actual.CRDs
	stale, err := t.after.Judge(next.request, &unapplied)
	if err != nil {
		return nil, err
	}
	known := knownErrors(slices.Concat(fresh.Findings, u.oldFindings))
	findings := slices.DeleteFunc(stale.Findings, func(f finding.Finding) bool {
		// A kind or version that the old crds/ lack is for crdsFolder.
		return !known.lacks(f) || !isOfServer(f)
	})
	findings, err = t.after.Explain(ctx, next.request, fresh, findings)
	for i, f := range findings {
		findings[i].Check, findings[i].Hint, findings[i].Breaking = finding.CRDNotApplied, applyCRDs, true
		findings[i].Message = "the upgrade leaves the old CRD in the cluster, which does not take this: " + f.Message
	}
	return findings, err
}

// crdsFolder reports what is new in crds/, which Helm applies only at an install.
func (u upgrade) crdsFolder() []finding.Finding {
	var findings []finding.Finding
	needed := u.newlyNeededKinds()
	for _, is := range u.isCRDs.members {
		was := u.wasCRDs.byID[is.id]
		isSame := was != nil && reflect.DeepEqual(was.Fields["spec"], is.Fields["spec"])
		// One that was a template is among the losses.
		if isSame || u.was.byID[is.id] != nil {
			continue
		}
		f := is.about(finding.CRDNotApplied, "it changes in crds/, which an upgrade does not apply", applyCRDs)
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
