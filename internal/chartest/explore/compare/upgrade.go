package compare

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// findUpgradeFaults upgrades each scene to a next version of the chart that differs in nothing but its numbers.
func findUpgradeFaults(l *Lab) []Fault { return l.conduct(experiment{run: (*Lab).upgrade}) }

// An upgrade is a release as it was installed, and its next revision.
type upgrade struct{ installed, next *release }

// inCluster returns what lookup finds once a release is installed.
func (r *release) inCluster() []*manifest.Object {
	return kubeupdate.Installed(manifest.Objects(r.Manifests), r.name, r.namespace)
}

func (l *Lab) renderNext(installed *release, redraw bool) *release {
	return l.renderRelease(installed.Choices, func(request *inspect.Request) {
		request.Upgrade, request.Later, request.Redraw = true, true, redraw
		request.Lookup = slices.Concat(request.Lookup, installed.inCluster())
	})
}

func (l *Lab) upgrade(installed *release, _ []*space.Option) []mishap {
	u := upgrade{installed, l.renderNext(installed, true)}
	if u.next == nil {
		return nil
	}
	return slices.Concat(u.refusals(), l.madeAnew(u), u.brokenTrust())
}

// successor returns the object of the same identity that an upgrade writes over an installed one, or nil.
func successor(n *graph.Node, next *release) *graph.Node {
	if !kubeupdate.Remains(n.Object) {
		return nil
	}
	for _, now := range next.Named(n.Kind, n.Name) {
		isWritten := kubeupdate.IsApplied(now.Object)
		if isWritten && now.Namespace == n.Namespace && kube.Group(now.APIVersion) == kube.Group(n.APIVersion) {
			return now
		}
	}
	return nil
}

func (u upgrade) refusals() (found []mishap) {
	target := u.installed.Request.WithDefaults()
	version, _ := kube.ParseVersion(target.KubeVersion) // the render has taken it
	opts := kubeupdate.Options{Version: version, ServerSide: target.Engine == chart.Helm4}
	for i := range u.installed.Nodes {
		n := &u.installed.Nodes[i]
		now := successor(n, u.next)
		if now == nil {
			continue
		}
		for _, verdict := range kubeupdate.Judge(n.Object, now.Object, opts) {
			// Such as a Job that deletes itself, and is meant to be gone by then.
			if verdict.Outcome != kubeupdate.Refused {
				continue
			}
			m := mishap{
				check: check.UpgradeRefused, severity: finding.Error, mistake: ownerOf(n) + " " + verdict.Field.String(),
				at:      spot{u.installed, n, verdict.Field, ""},
				other:   spot{u.installed, n, verdict.Path, "what changes is at"},
				field:   verdict.Path,
				message: "with the chart's next version and the same values, " + verdict.Message,
			}
			switch {
			case verdict.Field == nil:
				m.at.path, m.other = data.PathOf("metadata", "annotations", manifest.HookAnnotation), spot{}
				m.hint = verdict.Hint
			case n.Is("Job"):
				m.hint = "Make the Job a hook, or put the revision into its name."
			}
			found = append(found, m)
		}
	}
	return found
}

// madeAnew finds the keys of Secrets that hold other random data after the upgrade.
func (l *Lab) madeAnew(u upgrade) (found []mishap) {
	// The same upgrade with the install's luck tells chance from the other reasons for a change.
	lucky := sync.OnceValue(func() *release { return l.renderNext(u.installed, false) })
	for i := range u.installed.Nodes {
		n := &u.installed.Nodes[i]
		now := successor(n, u.next)
		if !n.Is("Secret") || now == nil || n.ServesOnlyHooks() {
			continue
		}
		if !kubeupdate.Changes(n.Object, now.Object, "data") || lucky() == nil || successor(n, lucky()) == nil {
			continue
		}
		keys := lostKeys(n, kubeupdate.MadeAnew(n.Object, now.Object, successor(n, lucky()).Object))
		restarts := func(reader *graph.Node) bool { return u.restartsByChance(reader, lucky()) }
		if len(keys) == 0 || n.IsSharedToken(restarts) {
			continue
		}
		path := data.PathOf("stringData", keys[0])
		if _, isPlain := data.Get(n.Fields, path.Names()...); !isPlain {
			path = data.PathOf("data", keys[0])
		}
		found = append(found, mishap{
			check: check.RegeneratedSecret, mistake: ownerOf(n), at: spot{u.installed, n, path, ""},
			other:   readerOf(u.installed, n),
			message: fmt.Sprintf("each upgrade overwrites %s with new random data", strings.Join(keys, ", ")),
		})
	}
	return found
}

// lostKeys leaves out the keys that may be renewed. Certificates are judged by who trusts them.
func lostKeys(secret *graph.Node, keys []string) []string {
	renewable := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		return !kubeupdate.AreRenewable(secret.Object, []string{key})
	})
	return slices.DeleteFunc(keys, func(key string) bool {
		return kubeupdate.AreRenewable(secret.Object, append(slices.Clip(renewable), key))
	})
}

// restartsByChance reports whether the random data of an upgrade replaces the pods of an installed workload.
func (u upgrade) restartsByChance(workload *graph.Node, lucky *release) bool {
	redrawn, same := successor(workload, u.next), successor(workload, lucky)
	return redrawn != nil && same != nil && kubeupdate.Changes(same.Object, redrawn.Object, "spec", "template")
}

func readerOf(r *release, n *graph.Node) spot {
	if len(n.In) == 0 {
		return spot{}
	}
	return spot{r, n.In[0].From, n.In[0].Path, "it is read at"}
}
