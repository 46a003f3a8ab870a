package chartdiff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// An upgrade is a release before and after.
type upgrade struct {
	was, is release
	// undrawn is the new release with the random results of the old, so it differs from is just where those land.
	// It is empty if the chart could not look the old release up.
	undrawn release
	// wasCRDs and isCRDs are those of crds/.
	wasCRDs, isCRDs release
	// refused holds the old objects that no server took, so that there is nothing to update.
	refused map[finding.Object]bool
	options kubeupdate.Options
	// apiVersions are those that the user says the cluster serves.
	apiVersions []string
}

func (t trial) upgradeOf(ctx context.Context, was, next rendering, ofOld []finding.Finding) (upgrade, error) {
	redrawn := next.pinned.Result
	if next.request.Later {
		request := next.pinned.Request
		request.Redraw = true
		again, err := t.after.Renderer.Render(ctx, request)
		if err != nil {
			return upgrade{}, err
		}
		if again.IsWhole() {
			redrawn = again
		}
	}
	from, to := was.request.WithDefaults(), next.request.WithDefaults()
	version, err := kube.ParseVersion(to.KubeVersion)
	u := upgrade{
		was: releaseOf(was.pinned.Manifests, from.Namespace), wasCRDs: releaseOf(was.pinned.CRDs, ""),
		is: releaseOf(redrawn.Manifests, to.Namespace), isCRDs: releaseOf(redrawn.CRDs, ""),
		refused: map[finding.Object]bool{}, apiVersions: to.APIVersions,
		// Helm 4 upgrades a release in the way that it was installed.
		options: kubeupdate.Options{Version: version, ServerSide: from.Engine == chart.Helm4 && to.Engine == chart.Helm4},
	}
	if len(next.request.Lookup) > len(t.new.Request.Lookup) {
		u.undrawn = releaseOf(next.pinned.Manifests, to.Namespace)
	}
	u.options.StorageClasses = map[string]*manifest.Object{}
	for _, m := range u.is.members {
		if m.Kind == "StorageClass" {
			u.options.StorageClasses[m.Name] = m.Object
		}
	}
	for _, f := range ofOld {
		isOfServer := slices.ContainsFunc(fault.Checks.Checks, func(c finding.Check) bool { return c.Name == f.Check })
		// Helm 3 only warns of an unknown field.
		if f.Severity == finding.Error && isOfServer && f.Check != fault.UnknownField {
			u.refused[f.Object] = true
		}
	}
	return u, err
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
		findings = append(findings, u.regenerated(was, is)...)
	}
	return findings
}

func (m *member) judged(v kubeupdate.Verdict) finding.Finding {
	f := m.about(finding.UpdateRefused, v.Message, v.Hint)
	f.Path, f.Breaking = v.Path, v.Outcome == kubeupdate.Refused
	switch v.Outcome {
	case kubeupdate.MayBeRefused:
		f.Check = finding.UpdateAtRisk
	case kubeupdate.Ignored:
		f.Check = finding.UpdateIgnored
	}
	return f
}

func (u upgrade) regenerated(was, is *member) []finding.Finding {
	undrawn := u.undrawn.byID[is.id]
	if undrawn == nil {
		return nil
	}
	keys := kubeupdate.MadeAnew(was.Object, is.Object, undrawn.Object)
	if len(keys) == 0 {
		return nil
	}
	message := "the upgrade will overwrite " + strings.Join(keys, ", ") + " with newly generated data"
	f := breaking(is.about(finding.SecretRegenerated, message+", and whatever knows the old data will be locked out",
		"Give the present data in the values, or name an existing Secret there. A chart keeps it by using lookup."))
	if kubeupdate.AreRenewable(is.Object, keys) {
		f = is.about(finding.SecretRegenerated, message,
			"These are certificates or salted hashes, so nothing is lost. Restart what reads them only at its start.")
	}
	if f.Path = data.PathOf("data", keys[0]); data.At[any](is.Fields, "stringData", keys[0]) != nil {
		f.Path = data.PathOf("stringData", keys[0])
	}
	return []finding.Finding{f}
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
