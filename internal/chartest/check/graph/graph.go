// Package graph tells which objects of a release refer to which, by name or by labels.
//
// One table says which field refers to what. The package follows it and judges nothing.
package graph

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A Graph is a release with its references resolved. Its lists have the order of the manifests, and nobody may
// change them.
type Graph struct {
	Nodes      []Node
	References []Reference
	Selections []Selection

	named   map[name][]*Node
	byLabel map[labelKey]map[string][]*Node
}

type name struct{ kind, name string }

// A Node is an object of a release.
type Node struct {
	*manifest.Object
	*facts
	// Hook is nil for an object of the release proper.
	Hook *manifest.Hook
	// Index is its place among the Nodes.
	Index  int
	Source *manifest.Manifest
	// Namespace is the one that the object will be in, or "" if its kind has none.
	Namespace string
	// Out are the references that it makes, and In those that lead to it.
	Out []Reference
	In  []*Reference
}

// A Reference is a Link within a release.
type Reference struct {
	*Link
	From *Node
	// Namespace is where the other is looked for, unless its kind has no namespaces.
	Namespace string
	// To is nil if the release has no such object there.
	To *Node
}

// New resolves the references among manifests. The namespace is that of the objects that name none.
func New(manifests []manifest.Manifest, namespace string) *Graph {
	g := &Graph{Nodes: make([]Node, 0, len(manifests)), named: make(map[name][]*Node, len(manifests)),
		byLabel: map[labelKey]map[string][]*Node{}}
	links := 0
	for i := range manifests {
		for _, o := range manifests[i].Objects {
			n := Node{Object: o, facts: factsOf(o), Index: len(g.Nodes), Source: &manifests[i]}
			n.Hook = n.hook
			if n.namespaced {
				n.Namespace = cmp.Or(o.Namespace, namespace)
			}
			g.Nodes, links = append(g.Nodes, n), links+len(n.links)
		}
	}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		g.named[name{n.Kind, n.Name}] = append(g.named[name{n.Kind, n.Name}], n)
	}
	// The nodes point into this list, so it must not grow.
	g.References = make([]Reference, 0, links)
	for i := range g.Nodes {
		n := &g.Nodes[i]
		for j := range n.links {
			link := &n.links[j]
			g.References = append(g.References, Reference{Link: link, From: n, Namespace: cmp.Or(link.namespace, n.Namespace)})
			g.resolve(&g.References[len(g.References)-1])
		}
		n.Out = g.References[len(g.References)-len(n.links):]
		for j := range n.selectors {
			g.Selections = append(g.Selections, g.selection(n, &n.selectors[j]))
		}
	}
	return g
}

func (g *Graph) resolve(ref *Reference) {
	for _, n := range g.Named(ref.Kind, ref.Name) {
		// Knative's Service, say, is none that an Ingress could mean.
		isNamesake := !n.BuiltIn && slices.Contains([]string{"Service", "Role"}, n.Kind)
		if ref.Reaches(n) && !isNamesake {
			ref.To, n.In = n, append(n.In, ref)
			return
		}
	}
}

// Reaches reports whether a node is where a reference looks.
func (r *Reference) Reaches(n *Node) bool { return n.Namespace == "" || n.Namespace == r.Namespace }

// Named returns the objects of a kind and name, in all namespaces. A hook may have a namesake.
func (g *Graph) Named(kind, objectName string) []*Node { return g.named[name{kind, objectName}] }

// First returns the first node that meets a condition, or nil. It looks at them all, so keep it for what is amiss.
func (g *Graph) First(matches func(*Node) bool) *Node {
	for i := range g.Nodes {
		if n := &g.Nodes[i]; matches(n) {
			return n
		}
	}
	return nil
}

// Is reports whether a node is of a built-in kind.
func (n *Node) Is(kind string) bool { return n.BuiltIn && n.Kind == kind }

// IsForeign reports whether a node is a custom resource of which the table knows nothing.
func (n *Node) IsForeign() bool {
	return !n.BuiltIn && n.Pods == nil && rowsByKind()[n.tableKind] == nil
}

// IsHeadless reports whether a node is a Service without an address of its own.
func (n *Node) IsHeadless() bool {
	return n.Is("Service") && data.At[string](n.Fields, "spec", "clusterIP") == "None"
}

// ServesOnlyHooks reports whether hooks refer to a node, and nothing else does.
func (n *Node) ServesOnlyHooks() bool {
	return len(n.In) > 0 && !slices.ContainsFunc(n.In, func(ref *Reference) bool { return ref.From.Hook == nil })
}

// IsSharedToken reports whether a Secret only lets workloads know each other: several read it, they keep nothing on
// a claim, and each restarts when it is made anew.
func (n *Node) IsSharedToken(restarts func(reader *Node) bool) bool {
	const claims = "spec.volumeClaimTemplates[] spec.template.spec.volumes[].persistentVolumeClaim"
	readers := map[*Node]bool{}
	for _, ref := range n.In {
		if !restarts(ref.From) || len(ref.From.Find(claims)) > 0 {
			return false
		}
		readers[ref.From] = true
	}
	return len(readers) > 1
}

// Find is Field.Find from the top of the object.
func (n *Node) Find(paths string) []Field { return Field{Value: n.Fields}.Find(paths) }
