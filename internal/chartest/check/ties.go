package check

import (
	"cmp"
	"fmt"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A tie is a fault between objects.
type tie struct {
	// in is the object that path leads into, or nil for the one that refers.
	in      *graph.Node
	path    data.Path
	message string
	// other is the second place, if there is one.
	other     *graph.Node
	otherPath data.Path
	// mistake is equal in those ties of a check that one change mends. It may be empty.
	mistake string
}

// ties judges each reference and each selection of the release.
func (r *release) ties(manifests []manifest.Manifest) {
	r.graph, r.owners = graph.New(manifests, r.Namespace), map[[3]string]*graph.Reference{}
	r.sorts = map[string][]*graph.Node{}
	told := toldTies{first: map[[2]string]int{}, related: map[relatedPlace]bool{}}
	for _, c := range runnables {
		for i := 0; c.reference != nil && i < len(r.graph.References); i++ {
			ref := &r.graph.References[i]
			r.reportTies(c.name, ref.From, c.reference(r, ref), told)
		}
		for i := 0; c.selection != nil && i < len(r.graph.Selections); i++ {
			s := &r.graph.Selections[i]
			r.reportTies(c.name, s.From, c.selection(r, s), told)
		}
	}
}

// toldTies remembers what has been reported.
type toldTies struct {
	// first holds the index of a finding, by check and mistake.
	first   map[[2]string]int
	related map[relatedPlace]bool
}

type relatedPlace struct {
	finding int
	place   finding.Place
}

// reportTies makes one finding of each mistake.
func (r *release) reportTies(check string, referrer *graph.Node, ties []tie, told toldTies) {
	for _, t := range ties {
		from := cmp.Or(t.in, referrer)
		// An object for which the check is off must not speak for the others.
		if r.Rules.Apply([]finding.Finding{{Check: check, Object: from.Label(), File: from.Source.Template}}) == nil {
			continue
		}
		key := [2]string{check, t.mistake}
		if i, isTold := told.first[key]; isTold && t.mistake != "" {
			f, place := &r.Findings[i], placeOf(from, t.path, "also at")
			isOwn := place.File == f.File && place.RenderedLine == f.RenderedLine
			if !isOwn && !told.related[relatedPlace{i, place}] {
				told.related[relatedPlace{i, place}] = true
				f.Related = append(f.Related, place)
			}
			continue
		}
		told.first[key] = len(r.Findings)
		r.report(r.memberOf(from), fault.Fault{Check: check, Path: t.path, Message: t.message})
		if t.other != nil {
			other := placeOf(t.other, t.otherPath, "the "+t.other.Kind+" is at")
			r.Findings[told.first[key]].Related = []finding.Place{other}
		}
	}
}

// nodesThat returns the nodes of a sort, which the text must describe in full. Each sort is looked for once, since
// every reference may ask for it.
func (r *release) nodesThat(sort string, isOfSort func(*graph.Node) bool) []*graph.Node {
	nodes, isKnown := r.sorts[sort]
	if !isKnown {
		for i := range r.graph.Nodes {
			if n := &r.graph.Nodes[i]; isOfSort(n) {
				nodes = append(nodes, n)
			}
		}
		r.sorts[sort] = nodes
	}
	return nodes
}

func (r *release) ofKind(kind string) []*graph.Node {
	return r.nodesThat("are of the kind "+kind, func(n *graph.Node) bool { return n.Kind == kind })
}

func (r *release) memberOf(n *graph.Node) *member { return &r.members[n.Index] }

func placeOf(n *graph.Node, path data.Path, role string) finding.Place {
	return finding.Place{File: n.Source.Template, RenderedLine: n.Source.RenderedLine(n.Line(path)), Role: role}
}

// called names an object in a message. The quotes let explore know the finding again under another name.
func called(n *graph.Node) string { return fmt.Sprintf("the %s %s", n.Kind, fault.Quote(n.Name)) }

func namePath() data.Path { return data.PathOf("metadata", "name") }
