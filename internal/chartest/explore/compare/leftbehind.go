package compare

import (
	"cmp"
	"fmt"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// leftBehind finds the objects that stay in a namespace from which their chart has moved, and are of no use there.
func (l *Lab) leftBehind(r *renaming) (found []mishap) {
	for i := range r.before.Nodes {
		n := &r.before.Nodes[i]
		if !r.isLeftBehind(n) {
			continue
		}
		partner, symptoms := r.brokenTies(n)
		tie := "which it belongs with"
		// A program may read these from any namespace, and so may the controller of a custom resource.
		mayStay := !n.BuiltIn || n.Is("ConfigMap") || n.Is("Secret")
		// A namespace that is written out, as kube-system often is, may be meant whatever the release's.
		isWrittenOut := r.before.namespace != r.after.namespace
		_, hasField := data.Get(n.Fields, namespacePath.Names()...)
		isBlank := hasField && n.Object.Namespace == ""
		mayBeMeant := mayStay || isWrittenOut || isBlank || l.takesValueAt(n, namespacePath)
		if partner == nil && mayBeMeant {
			continue
		}
		if partner == nil {
			partner, tie = r.movedWorkload(ownerOf(n)), "like most of the chart"
		}
		moved := r.now[partner]
		found = append(found, mishap{
			check: check.LeftBehind, mistake: ownerOf(n), traces: otherNamespace, symptoms: symptoms,
			at:    spot{r.after, r.now[n], namespacePath, ""},
			other: spot{r.after, moved, namespacePath, "the other moves at"},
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

// brokenTies returns the fields by which an object no longer reaches those that have moved, or they it, and one of them.
func (r *renaming) brokenTies(n *graph.Node) (partner *graph.Node, fields []spot) {
	note := func(from, to *graph.Node, path data.Path) {
		other := map[*graph.Node]*graph.Node{from: to, to: from}[n]
		if other != nil && r.hasMoved(other) {
			partner, fields = cmp.Or(partner, other), append(fields, spot{r.after, r.now[from], path, ""})
		}
	}
	for _, ref := range r.before.References {
		if now, _ := r.referenceNow(ref); now != nil && now.To == nil {
			note(ref.From, ref.To, ref.Path)
		}
	}
	for _, s := range r.before.Selections {
		if now := r.emptiedSelection(s); now != nil {
			note(s.From, s.Matches[0], s.Path)
		}
	}
	return partner, fields
}
