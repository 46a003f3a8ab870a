package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
)

// secondName is that of the second release.
const secondName = "my-second"

// findCollisions installs the chart once more, under another name, and under the same name in another namespace.
func findCollisions(l *Lab) []Fault {
	return l.conduct(experiment{run: (*Lab).installBeside}, experiment{run: (*Lab).installElsewhere})
}

func (l *Lab) installSecond(first *release, name, namespace string) *renaming {
	if isOnePerCluster(first) {
		return nil
	}
	second := l.renderRelease(first.Choices, func(request *inspect.Request) {
		request.ReleaseName, request.Namespace = name, namespace
		request.Lookup = slices.Concat(request.Lookup, first.inCluster())
	})
	if second == nil {
		return nil
	}
	return &renaming{first, second, counterparts(first, second)}
}

// isOnePerCluster reports whether a chart adds to the cluster's own API or runs on every node, as only one release does.
func isOnePerCluster(r *release) bool {
	return len(r.CRDs) > 0 || r.First(func(n *graph.Node) bool {
		return slices.Contains([]string{"CustomResourceDefinition", "APIService", "CSIDriver", "DaemonSet",
			"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}, n.Kind)
	}) != nil
}

// mayCollide reports whether Helm would refuse an object that another release has, and its name is the chart's to choose.
func (r *renaming) mayCollide(n *graph.Node) bool {
	// Others know these by their names.
	isPublic := slices.Contains([]string{"Namespace", "StorageClass", "IngressClass", "GatewayClass", "RuntimeClass",
		"PriorityClass", "VolumeSnapshotClass"}, n.Kind)
	return r.now[n] != nil && n.Object.Hook() == nil && !isPublic
}

func (r *renaming) collides(n *graph.Node) bool {
	return r.now[n].Name == n.Name && r.now[n].Namespace == n.Namespace
}

// installBeside finds the few objects that keep their names while the others take the release's.
func (l *Lab) installBeside(first *release, _ []*space.Option) (found []mishap) {
	r := l.installSecond(first, secondName, first.namespace)
	if r == nil {
		return nil
	}
	var nodes []*graph.Node
	for i := range first.Nodes {
		if n := &first.Nodes[i]; r.mayCollide(n) {
			nodes = append(nodes, n)
		}
	}
	for _, ofChart := range data.GroupBy(nodes, ownerOf) {
		fixed := slices.DeleteFunc(slices.Clone(ofChart), func(n *graph.Node) bool { return !r.collides(n) })
		at := slices.IndexFunc(ofChart, func(n *graph.Node) bool { return n.Pods != nil && !r.collides(n) })
		if at < 0 || 2*len(fixed) > len(ofChart) {
			continue
		}
		// What nothing refers to, a program finds by its name. So the chart is one for each namespace.
		sharesNamespace := !slices.ContainsFunc(fixed, func(n *graph.Node) bool {
			return n.Namespace != "" && isKnownByName(n) && !first.valuesHold(n.Name)
		})
		for _, n := range fixed {
			if first.valuesHold(n.Name) || l.isNamedByUser(first, n) {
				continue
			}
			isInOwnPlace := n.Namespace == first.namespace || n.Namespace == ""
			switch {
			case n.Namespace == "" && !l.isNamedAfterNamespace(first, n):
				found = append(found, r.collision(n, ofChart[at], "any namespace"))
			case isInOwnPlace && sharesNamespace:
				found = append(found, r.collision(n, ofChart[at], "the same namespace"))
			}
		}
		if sharesNamespace {
			found = append(found, r.sharedSelectors(ownerOf(ofChart[0]))...)
		}
	}
	return found
}

// isKnownByName reports whether only its name leads to an object. Labels may lead to a dashboard, but cannot be told.
func isKnownByName(n *graph.Node) bool {
	return len(n.In) == 0 && slices.Contains([]string{"ConfigMap", "Secret", "Service", "ServiceAccount"}, n.Kind)
}

// valuesHold reports whether a name is one of the values, so that a second release can be given another.
func (r *release) valuesHold(name string) bool {
	for path, value := range data.Leaves(r.Values) {
		if value == name || slices.Contains(path.Names(), name) {
			return true
		}
	}
	return false
}

// isNamedByUser reports whether an object's name holds a value that is set, such as the name of an item, or one that
// is there to name this object alone.
func (l *Lab) isNamedByUser(r *release, n *graph.Node) bool {
	template := l.Source(n.Source.Template)
	return slices.ContainsFunc(l.Solver.Knobs, func(k *space.Knob) bool {
		if !k.Templates[template] {
			return false
		}
		namesIt, namesOthers := false, false
		for _, use := range k.Value.Uses {
			if use.Landing != nil && slices.Equal(use.Landing.Path, namePath) {
				isIt := use.Template == template && cmp.Or(use.Landing.Kind, n.Kind) == n.Kind
				namesIt, namesOthers = namesIt || isIt, namesOthers || !isIt
			}
		}
		if !namesIt {
			return false
		}
		return k.InItem || !r.Trial.IsEmpty(k) || !namesOthers
	})
}

// isNamedAfterNamespace takes a render, since a name may hold that of the namespace by chance.
func (l *Lab) isNamedAfterNamespace(first *release, n *graph.Node) bool {
	if !strings.Contains(n.Name, first.namespace) {
		return false
	}
	r := l.installSecond(first, first.name, otherNamespace)
	return r == nil || r.now[n] == nil || !r.collides(n)
}

func (r *renaming) collision(n, example *graph.Node, where string) mishap {
	return mishap{
		check: check.ReleaseCollision, mistake: ownerOf(n),
		at: spot{r.before, n, namePath, ""}, other: spot{r.before, example, namePath, "a name that differs is at"},
		message: fmt.Sprintf("has a name that ignores the release's, unlike the chart's other objects, so Helm refuses "+
			"a second release in %s", where),
	}
}

// installElsewhere finds the objects without a namespace whose names lack it, though those of others have it.
func (l *Lab) installElsewhere(first *release, _ []*space.Option) (found []mishap) {
	example := first.First(func(n *graph.Node) bool {
		return n.Namespace == "" && n.Kind != "Namespace" && strings.Contains(n.Name, first.namespace)
	})
	if example == nil {
		return nil
	}
	r := l.installSecond(first, first.name, otherNamespace)
	if r == nil || r.now[example] == nil || r.collides(example) {
		return nil
	}
	for i := range first.Nodes {
		n := &first.Nodes[i]
		if n.Namespace != "" || ownerOf(n) != ownerOf(example) || !r.mayCollide(n) || !r.collides(n) {
			continue
		}
		if !first.valuesHold(n.Name) && !l.isNamedByUser(first, n) {
			m := r.collision(n, example, "another namespace")
			m.message = fmt.Sprintf("lacks the namespace in its name, unlike %s, so Helm refuses a release of the same "+
				"name in another namespace", example)
			found = append(found, m)
		}
	}
	return found
}

// sharedSelectors finds the selectors of a chart that take in the second release's pods or Services too.
func (r *renaming) sharedSelectors(chart string) (found []mishap) {
	effects := map[graph.Purpose]string{
		graph.Serves:   "sends traffic to",
		graph.Protects: "counts",
		graph.Scrapes:  "scrapes",
		graph.Isolates: "isolates",
	}
	for _, s := range r.before.Selections {
		if effects[s.Purpose] == "" || ownerOf(s.From) != chart || r.now[s.From] == nil || r.collides(s.From) {
			continue
		}
		for _, own := range s.Matches {
			other := r.now[own]
			if other == nil || r.collides(own) || len(s.Unmet(other)) > 0 {
				continue
			}
			labels := data.PathOf("metadata", "labels")
			if !s.OfServices {
				labels = data.PathOf(graph.TemplateKeys(own.Kind)...).With(labels...)
			}
			found = append(found, mishap{
				check: check.SharedSelector, mistake: chart,
				at: spot{r.before, s.From, s.Path, ""}, other: spot{r.before, own, labels, "the labels are at"},
				message: fmt.Sprintf("has no label that tells releases apart, so it also %s %s of a second release in "+
					"the namespace", effects[s.Purpose], other),
			})
			break
		}
	}
	return found
}
