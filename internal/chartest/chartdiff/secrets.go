package chartdiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
)

// regenerated reports the Secrets whose data does not survive, under their old name or a new one. Given holds the
// user's values.
func (u upgrade) regenerated(given map[string]any) []finding.Finding {
	var findings []finding.Finding
	for _, was := range u.was.members {
		is := cmp.Or(u.is.byID[was.id], u.successors[was])
		if is == nil || u.was.byID[was.id] != was || u.refused[was.label] || u.isRedrawn.byID[is.id] == nil {
			continue
		}
		again := u.isRedrawn.byID[is.id].Object
		keys := kubeupdate.MadeAnew(was.Object, is.Object, again)
		var replaced []string
		if wasAgain := u.wasRedrawn.byID[was.id]; wasAgain != nil {
			keys = append(keys, kubeupdate.MadeElsewhere(was.Object, wasAgain.Object, is.Object, again)...)
			replaced = kubeupdate.Replaced(was.Object, wasAgain.Object, is.Object, given)
		}
		if len(keys) > 0 {
			findings = append(findings, u.overwritten(was, is, keys, "newly generated data"))
		} else if len(replaced) > 0 {
			findings = append(findings, u.overwritten(was, is, replaced, "other data than was generated"))
		}
	}
	return findings
}

func (u upgrade) overwritten(was, is *member, keys []string, content string) finding.Finding {
	f := is.about(finding.SecretRegenerated, "the upgrade will overwrite "+strings.Join(keys, ", ")+" with "+content, "")
	if was.id != is.id {
		f.Message = fmt.Sprintf("it replaces %s with %s in %s", was.label, content, strings.Join(keys, ", "))
	}
	if f.Path = data.PathOf("data", keys[0]); data.At[any](is.Fields, "stringData", keys[0]) != nil {
		f.Path = data.PathOf("stringData", keys[0])
	}
	isOfHooks := func(n *graph.Node) bool { return n.Object == is.Object && n.ServesOnlyHooks() }
	isToken := func(n *graph.Node) bool { return n.Object == is.Object && n.IsSharedToken(u.restartsByChance) }
	switch {
	case kubeupdate.AreRenewable(is.Object, keys):
		f.Hint = "These are certificates or salted hashes, so nothing is lost. Restart what reads them only at its start."
	case slices.ContainsFunc(u.links.Named(is.Kind, is.Name), isOfHooks):
		f.Hint = "Only hooks read it, and they get the new data."
	case slices.ContainsFunc(u.links.Named(is.Kind, is.Name), isToken):
		f.Hint = "The workloads that share it all restart with the new data, and none keeps the old on a claim."
	default:
		f.Message, f.Breaking = f.Message+", and whatever knows the old data will be locked out", true
		f.Hint = "Give the present data in the values, or copy it to a Secret of your own and name that there. " +
			"A chart keeps it by using lookup."
	}
	return f
}

// restartsByChance reports whether the random data of the upgrade replaces the pods of a new workload.
func (u upgrade) restartsByChance(n *graph.Node) bool {
	again := u.isRedrawn.byID[identity{kube.Group(n.APIVersion), n.Kind, n.Namespace, n.Name}]
	return again != nil && kubeupdate.Changes(n.Object, again.Object, "spec", "template")
}
