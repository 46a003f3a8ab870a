package inspect

import (
	"context"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// withoutBrought drops the findings about an account or a role that the user has switched off, which is how users say
// that it exists elsewhere. A render with the switch on is the evidence.
func (e *explainer) withoutBrought(ctx context.Context, findings []finding.Finding) ([]finding.Finding, error) {
	isOpen := func(f finding.Finding) bool { return e.missingAccess(f) != "" }
	if !slices.ContainsFunc(findings, isOpen) {
		return findings, nil
	}
	findings = slices.Clone(findings)
	for path, value := range data.Leaves(e.request.Values.Data) {
		if value != false || !slices.ContainsFunc(findings, isOpen) {
			continue
		}
		on, err := e.probe(ctx, slices.Clone(path))
		if err != nil {
			return nil, err
		}
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			name := e.missingAccess(f)
			persists := func(other finding.Finding) bool { return other.Check == f.Check && other.Message == f.Message }
			isBack := name != "" && countAccess(on, name) > countAccess(e.outcome, name)
			return isBack && !slices.ContainsFunc(on.Findings, persists)
		})
	}
	return findings, nil
}

// missingAccess returns the name of the account or role that a finding misses, or "" if it is about something else.
func (e *explainer) missingAccess(f finding.Finding) string {
	keys := f.Path.Names()
	isAccess := func(key string) bool { return key == "serviceAccountName" || key == "subjects" || key == "roleRef" }
	if f.Check != check.MissingObject || f.RenderedLine == 0 || !slices.ContainsFunc(keys, isAccess) {
		return ""
	}
	_, object := e.manifestOf(f)
	if object == nil {
		return ""
	}
	return data.At[string](object.Fields, keys...)
}

func countAccess(outcome *Outcome, name string) (count int) {
	for _, object := range manifest.Objects(outcome.Manifests) {
		if object.Name == name && slices.Contains([]string{"ServiceAccount", "Role", "ClusterRole"}, object.Kind) {
			count++
		}
	}
	return count
}
