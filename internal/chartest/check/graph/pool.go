package graph

import "github.com/chartest/chartest/internal/data"

// A pool holds the nodes that selectors of one sort pick from, so that none has to try them all.
type pool struct {
	all         []*Node
	byNamespace map[string][]*Node
	byLabel     map[label][]*Node
}

type label struct{ key, value string }

func newPool() *pool {
	return &pool{byNamespace: map[string][]*Node{}, byLabel: map[label][]*Node{}}
}

func (p *pool) add(n *Node, labels map[string]any) {
	p.all = append(p.all, n)
	p.byNamespace[n.Namespace] = append(p.byNamespace[n.Namespace], n)
	for key, value := range labels {
		own := label{key, data.At[string](value)}
		p.byLabel[own] = append(p.byLabel[own], n)
	}
}

func (g *Graph) poolOf(s *Selector) *pool {
	if s.OfServices {
		return g.services
	}
	return g.pods
}

// Nearby returns nodes that a selector is for, among which are all that it reaches.
func (g *Graph) Nearby(s *Selection) []*Node {
	if s.anyNamespace || len(s.namespaces) > 1 {
		return g.poolOf(s.Selector).all
	}
	return g.poolOf(s.Selector).byNamespace[s.Namespace()]
}

// Labelled returns the nodes that have the rarest of the labels which a selector demands, in all namespaces.
func (g *Graph) Labelled(s *Selector) []*Node {
	p := g.poolOf(s)
	nodes := p.all
	for _, term := range s.Terms {
		if term.Operator == "In" && len(term.Values) == 1 && !term.setLater {
			nodes = shorter(nodes, p.byLabel[label{term.Key, term.Values[0]}])
		}
	}
	return nodes
}

func shorter(a, b []*Node) []*Node {
	if len(b) < len(a) {
		return b
	}
	return a
}
