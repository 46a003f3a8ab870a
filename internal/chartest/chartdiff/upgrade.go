package chartdiff

import (
	"context"
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// An upgrade is a release before and after.
type upgrade struct {
	was, is release
	// wasRedrawn and isRedrawn differ from was and is just where random results land. The second is empty if the
	// chart could not look the old release up.
	wasRedrawn, isRedrawn release
	// wasCRDs and isCRDs are those of crds/.
	wasCRDs, isCRDs release
	// successors holds the new object that takes the place of one that goes.
	successors map[*member]*member
	// links are those of the new release.
	links *graph.Graph
	// refused holds the old objects that no server took, so that there is nothing to update.
	refused map[finding.Object]bool
	// oldFindings are what the checks say of the old release.
	oldFindings []finding.Finding
	options     kubeupdate.Options
	// apiVersions are those that the user says the cluster serves.
	apiVersions []string
}

// redraw renders again with other random results.
func (s *openSide) redraw(ctx context.Context, r rendering) (*render.Result, error) {
	request := r.pinned.Request
	request.Redraw = true
	again, err := s.Renderer.Render(ctx, request)
	if err != nil || !again.IsWhole() {
		return r.pinned.Result, err
	}
	return again, nil
}

func (t trial) upgradeOf(ctx context.Context, was, next rendering, ofOld []finding.Finding) (upgrade, error) {
	wasRedrawn, err := t.before.redraw(ctx, was)
	if err != nil {
		return upgrade{}, err
	}
	// As it was rendered, next has the random results of the install, which a real upgrade would not.
	is, err := t.after.redraw(ctx, next)
	if err != nil {
		return upgrade{}, err
	}
	from, to := was.request.WithDefaults(), next.request.WithDefaults()
	version, err := kube.ParseVersion(to.KubeVersion)
	u := upgrade{
		was: releaseOf(was.pinned.Manifests, from.Namespace), wasCRDs: releaseOf(was.pinned.CRDs, ""),
		is: releaseOf(is.Manifests, to.Namespace), isCRDs: releaseOf(is.CRDs, ""),
		wasRedrawn: releaseOf(wasRedrawn.Manifests, from.Namespace), links: graph.New(is.Manifests, to.Namespace),
		refused: map[finding.Object]bool{}, oldFindings: ofOld, apiVersions: to.APIVersions,
		// Helm 4 upgrades a release in the way that it was installed.
		options: kubeupdate.Options{Version: version, ServerSide: from.Engine == chart.Helm4 && to.Engine == chart.Helm4},
	}
	u.successors = successors(u.was, u.is)
	if len(next.request.Lookup) > len(t.new.Request.Lookup) {
		u.isRedrawn = releaseOf(next.pinned.Manifests, to.Namespace)
	}
	u.options.StorageClasses = map[string]*manifest.Object{}
	for _, o := range t.new.Request.Lookup {
		if o.Kind == "StorageClass" {
			u.options.StorageClasses[o.Name] = o
		}
	}
	for _, m := range u.is.members {
		// No old claim was made by a class that is new.
		if m.Kind == "StorageClass" && u.was.byID[m.id] != nil {
			u.options.StorageClasses[m.Name] = m.Object
		}
	}
	for _, f := range ofOld {
		// Helm 3 only warns of an unknown field.
		if f.Severity == finding.Error && isOfServer(f) && f.Check != fault.UnknownField {
			u.refused[f.Object] = true
		}
	}
	return u, err
}

// isOfServer reports whether a finding is about what an API server makes of one object.
func isOfServer(f finding.Finding) bool {
	return slices.ContainsFunc(fault.Checks.Checks, func(c finding.Check) bool { return c.Name == f.Check })
}

// updates judges each object that the cluster holds already.
func (u upgrade) updates() []finding.Finding {
	var findings []finding.Finding
	for _, is := range u.is.members {
		was := u.was.byID[is.id]
		if installed := u.wasCRDs.byID[is.id]; installed != nil && was == nil && is.Hook() == nil {
			if verdict := kubeupdate.Adoption(installed.Object, "installed from crds/"); verdict != nil {
				findings = append(findings, is.judged(*verdict))
			}
		}
		if was == nil || u.is.byID[is.id] != is || u.refused[was.label] {
			continue
		}
		verdicts := kubeupdate.Judge(was.Object, is.Object, u.options)
		for _, verdict := range verdicts {
			findings = append(findings, is.judged(verdict))
		}
		if len(verdicts) == 0 {
			findings = append(findings, restart(was, is)...)
		}
	}
	return findings
}

// displacements judges each new object against those that leave the release.
func (u upgrade) displacements() []finding.Finding {
	var findings []finding.Finding
	for _, was := range u.was.members {
		if u.is.byID[was.id] != nil || !kubeupdate.Remains(was.Object) || u.refused[was.label] {
			continue
		}
		for _, is := range u.is.members {
			if verdict := kubeupdate.Displaces(was.Object, is.Object); verdict != nil && kubeupdate.IsApplied(is.Object) {
				findings = append(findings, is.judged(*verdict))
			}
		}
	}
	return findings
}

// removedAPIs reports the old objects that Helm could no longer read from its record of the release. The old chart
// cannot be installed in this cluster, so that only matters to a release from before the cluster's own upgrade.
func (u upgrade) removedAPIs() []finding.Finding {
	var findings []finding.Finding
	for _, was := range u.was.members {
		isUnserved := func(f finding.Finding) bool { return f.Check == check.UnservedAPI && f.Object == was.label }
		if was.Hook() == nil && slices.ContainsFunc(u.oldFindings, isUnserved) {
			findings = append(findings, was.about(finding.UpdateAtRisk,
				"if the cluster has stopped serving "+was.APIVersion+" since the install, the upgrade will fail, "+
					"because Helm reads the old objects first",
				"Upgrade the release before the cluster, or mend Helm's record of it with the mapkubeapis plugin."))
		}
	}
	return findings
}

func (m *member) judged(v kubeupdate.Verdict) finding.Finding {
	f := m.about(finding.UpdateRefused, v.Message, v.Hint)
	f.Path, f.Breaking = v.Path, v.Outcome == kubeupdate.Refused || v.Outcome == kubeupdate.LikelyRefused
	switch v.Outcome {
	case kubeupdate.LikelyRefused, kubeupdate.MayBeRefused:
		f.Check = finding.UpdateAtRisk
	case kubeupdate.Ignored:
		f.Check = finding.UpdateIgnored
	}
	return f
}

// restart tells what becomes of the running pods of a workload whose template changes.
func restart(was, is *member) []finding.Finding {
	keys := graph.TemplateKeys(is.Kind)
	rollsOut := slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "Rollout", "DeploymentConfig"}, is.Kind)
	if !rollsOut || is.Hook() != nil || !kubeupdate.Changes(was.Object, is.Object, keys...) {
		return nil
	}
	f := is.about(finding.PodsRestart, "the pods will restart", "")
	if !kubeupdate.Changes(was.Object, is.Object, append(keys, "spec")...) {
		f.Message += ", though only their labels or annotations change"
	}
	if data.At[string](is.Fields, "spec", "strategy", "type") == "Recreate" {
		f.Hint = "The strategy Recreate stops all pods before it starts any, so plan for an outage."
	}
	if data.At[string](is.Fields, "spec", "updateStrategy", "type") == "OnDelete" {
		f.Message = "the pods will stay as they are, because the strategy is OnDelete"
		f.Hint = fmt.Sprintf("Delete the pods of the %s one by one after the upgrade.", is.Kind)
	}
	return []finding.Finding{f}
}
