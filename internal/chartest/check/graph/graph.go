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

	named     map[name][]*Node
	placed    map[place][]*Node
	workloads map[string]bool
	written   map[name]bool
	pods      *pool
	services  *pool
}

type name struct{ kind, name string }

type place struct{ kind, name, namespace string }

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
	// Selects are the selections that it makes, and SelectedBy those that it matches.
	Selects    []*Selection
	SelectedBy []*Selection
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
		placed: make(map[place][]*Node, len(manifests)), workloads: map[string]bool{}, written: map[name]bool{},
		pods: newPool(), services: newPool()}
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
		g.index(&g.Nodes[i])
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
	for i := range g.Selections {
		s := &g.Selections[i]
		s.From.Selects = append(s.From.Selects, s)
		for _, n := range s.Matches {
			n.SelectedBy = append(n.SelectedBy, s)
		}
	}
	return g
}

func (g *Graph) index(n *Node) {
	g.named[name{n.Kind, n.Name}] = append(g.Named(n.Kind, n.Name), n)
	g.placed[place{n.Kind, n.Name, n.Namespace}] = append(g.NamedIn(n.Kind, n.Name, n.Namespace), n)
	if n.Pods != nil {
		g.workloads[n.Name] = true
		g.pods.add(n, n.Pods.Labels)
	}
	if n.Is("Service") {
		g.services.add(n, n.labels)
	}
}

func (g *Graph) resolve(ref *Reference) {
	if ref.Use == Writes {
		g.written[name{ref.Kind, ref.Name}] = true
	}
	// Knative's Service, say, is none that an Ingress could mean.
	isMeant := func(n *Node) bool { return n.BuiltIn || !slices.Contains([]string{"Service", "Role"}, n.Kind) }
	for _, namespace := range []string{ref.Namespace, ""} {
		n := FirstOf(g.NamedIn(ref.Kind, ref.Name, namespace), isMeant)
		if n == nil {
			continue
		}
		if ref.To == nil || n.Index < ref.To.Index {
			ref.To = n
		}
	}
	if ref.To != nil {
		ref.To.In = append(ref.To.In, ref)
	}
}

// Reaches reports whether a node is where a reference looks.
func (r *Reference) Reaches(n *Node) bool { return n.Namespace == "" || n.Namespace == r.Namespace }

// Named returns the objects of a kind and name, in all namespaces. A hook may have a namesake.
func (g *Graph) Named(kind, objectName string) []*Node { return g.named[name{kind, objectName}] }

// NamedIn is Named for one namespace, which is "" for a kind that has none.
func (g *Graph) NamedIn(kind, objectName, namespace string) []*Node {
	return g.placed[place{kind, objectName, namespace}]
}

// HasWorkload reports whether an object of a name makes pods.
func (g *Graph) HasWorkload(objectName string) bool { return g.workloads[objectName] }

// IsWritten reports whether a controller is told to write an object of a kind and name, in any namespace.
func (g *Graph) IsWritten(kind, objectName string) bool { return g.written[name{kind, objectName}] }

// FirstOf returns the first of some nodes that meets a condition, or nil.
func FirstOf(nodes []*Node, matches func(*Node) bool) *Node {
	if i := slices.IndexFunc(nodes, matches); i >= 0 {
		return nodes[i]
	}
	return nil
}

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
