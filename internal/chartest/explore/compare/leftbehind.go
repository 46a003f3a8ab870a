package compare

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
)

// leftBehind finds the objects that stay in a namespace from which their chart has moved, and are of no use there.
func (l *Lab) leftBehind(r *renaming) (found []mishap) {
	for i := range r.before.Nodes {
		n := &r.before.Nodes[i]
		if !r.isLeftBehind(n) {
			continue
		}
		partner, tie := r.partnerOf(n), "which it belongs with"
		// A program may read these from any namespace, and so may the controller of a custom resource.
		mayStay := !n.BuiltIn || n.Is("ConfigMap") || n.Is("Secret")
		// A namespace that is written out, as kube-system often is, may be meant whatever the release's.
		isWrittenOut := r.before.namespace != r.after.namespace
		if partner == nil && (mayStay || isWrittenOut || l.takesValueAt(n, namespacePath)) {
			continue
		}
		if partner == nil {
			partner, tie = r.movedWorkload(ownerOf(n)), "like most of the chart"
		}
		moved := r.now[partner]
		found = append(found, mishap{
			check: check.LeftBehind, mistake: ownerOf(n), traces: otherNamespace,
			at: spot{r.after, r.now[n], namespacePath, ""}, other: spot{r.after, moved, namespacePath, "the other moves at"},
			message: fmt.Sprintf("stays in the namespace %s, while %s, %s, moves to %s", n.Namespace, moved, tie,
				moved.Namespace),
		})
	}
	return found
}

func (r *renaming) hasMoved(n *graph.Node) bool {
	return r.now[n] != nil && r.now[n].Namespace != n.Namespace
}

func (r *renaming) stays(n *graph.Node) bool {
	return r.now[n] != nil && n.Namespace == r.before.namespace && !r.hasMoved(n)
}

// isLeftBehind reports whether an object stays in the release's namespace though its chart's workloads move.
func (r *renaming) isLeftBehind(n *graph.Node) bool {
	return r.stays(n) && r.movedWorkload(ownerOf(n)) != nil
}

// movedWorkload returns a workload of a chart that moves, if at least half of that chart's objects do, or else nil.
func (r *renaming) movedWorkload(chart string) (workload *graph.Node) {
	lead := 0
	for i := range r.before.Nodes {
		switch n := &r.before.Nodes[i]; {
		case ownerOf(n) != chart:
		case r.stays(n):
			lead--
		case r.hasMoved(n):
			lead++
			if workload == nil && n.Pods != nil {
				workload = n
			}
		}
	}
	if lead < 0 {
		return nil
	}
	return workload
}

// partnerOf returns an object that has moved, and that another can no longer reach or be reached by, or nil.
func (r *renaming) partnerOf(n *graph.Node) *graph.Node {
	for _, ref := range r.before.References {
		now, _ := r.referenceNow(ref)
		switch {
		case now == nil || now.To != nil:
		case ref.From == n && r.hasMoved(ref.To):
			return ref.To
		case ref.To == n && r.hasMoved(ref.From):
			return ref.From
		}
	}
	for _, s := range r.after.Selections {
		if s.From != r.now[n] || len(s.Matches) > 0 {
			continue
		}
		for _, was := range r.before.Selections {
			if was.From == n && slices.Equal(was.Path, s.Path) && len(was.Matches) > 0 && r.hasMoved(was.Matches[0]) {
				return was.Matches[0]
			}
		}
	}
	return nil
}
