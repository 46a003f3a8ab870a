package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

// This file holds the checks of selectors that miss what they are meant for.

// nearest returns the object within a selector's reach that meets most of its terms, and the terms that it does not.
func (r *release) nearest(s *graph.Selection) (nearest *graph.Node, unmet []graph.Term) {
	// Of equals, one from a neighbouring template or with a like name is likelier meant.
	closeness := func(n *graph.Node) int {
		return sharedLength(n.Name, s.From.Name) + sharedLength(n.Source.Template, s.From.Source.Template)
	}
	fewest, closest := len(s.Terms)+1, 0
	for _, n := range r.graph.Nearby(s) {
		if n.Hook != nil || !s.Reaches(n) {
			continue
		}
		count := s.CountUnmet(n)
		isCloser := count == fewest && closeness(n) > closest
		if count < fewest || isCloser {
			nearest, fewest, closest = n, count, closeness(n)
		}
	}
	if nearest == nil {
		return nil, nil
	}
	return nearest, s.Unmet(nearest)
}

func sharedLength(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func labelsPath(n *graph.Node) data.Path {
	if n.Pods == nil || n.Pods.Operated {
		return data.PathOf("metadata", "labels")
	}
	return n.Pods.Spec.Path[:len(n.Pods.Spec.Path)-1].Key("metadata", "labels")
}

// serviceSelector warns of a Service that selects none of the release's pods, unless it seems meant for others: those
// of another namespace, or those that an operator makes.
func (r *release) serviceSelector(s *graph.Selection) []tie {
	if s.Purpose != graph.Serves || len(s.Matches) > 0 || r.matchElsewhere(s) != nil {
		return nil
	}
	nearest, unmet := r.nearest(s)
	if nearest == nil || r.mayBeForOperator(s, nearest, unmet) {
		return nil
	}
	return []tie{{path: s.Path, other: nearest, otherPath: labelsPath(nearest),
		message: fmt.Sprintf("the selector matches no pod of the release; those of %s lack %s", nearest, unmet[0])}}
}

// mayBeForOperator reports whether a selector may be meant for what an operator makes.
func (r *release) mayBeForOperator(s *graph.Selection, nearest *graph.Node, unmet []graph.Term) bool {
	if slices.ContainsFunc(r.nodesThat("an operator runs", runByOperator), s.Reaches) {
		return true
	}
	// An operator labels its pods under its own domain, which is also that of its custom resources.
	return slices.ContainsFunc(unmet, func(term graph.Term) bool {
		domain := vendorOf(term.Key)
		if domain == "" || s.LabelsOf(nearest)[term.Key] != nil {
			return false
		}
		ofVendor := func(n *graph.Node) bool { return strings.HasSuffix("."+kube.Group(n.APIVersion), "."+domain) }
		return len(unmet) == len(s.Terms) || r.nodesThat("are of the vendor "+domain, ofVendor) != nil
	})
}

// vendorOf returns the last two parts of the domain in a label's key, or "" if it has none, or that of Kubernetes
// or Helm.
func vendorOf(key string) string {
	prefix, _, found := strings.Cut(key, "/")
	parts := strings.Split(prefix, ".")
	domain := strings.Join(parts[max(len(parts)-2, 0):], ".")
	if !found || slices.Contains([]string{"kubernetes.io", "k8s.io", "helm.sh"}, domain) {
		return ""
	}
	return domain
}

// runByOperator guesses whether an object is a custom resource for which pods will be made that are not known.
func runByOperator(n *graph.Node) bool {
	spec := data.At[map[string]any](n.Fields, "spec")
	return n.IsForeign() && slices.ContainsFunc([]string{
		"replicas", "instances", "size", "count", "image", "version", "resources", "storage", "podTemplate", "workloadRef",
	}, func(key string) bool { return spec[key] != nil })
}

// matchElsewhere returns an object that a selector would match if it looked in its namespace, or nil.
func (r *release) matchElsewhere(s *graph.Selection) *graph.Node {
	return graph.FirstOf(r.graph.Labelled(s.Selector), func(n *graph.Node) bool { return !s.Reaches(n) && s.Holds(n) })
}

func (r *release) selectionAcrossNamespaces(s *graph.Selection) []tie {
	if len(s.Matches) > 0 || s.Purpose == graph.Admits || s.Purpose == graph.Avoids {
		return nil
	}
	other := r.matchElsewhere(s)
	if other == nil || r.isUnplaced(other) || r.isUnplaced(s.From) {
		return nil
	}
	return []tie{acrossNamespaces(s.Path, s.Namespace(), other)}
}

// unmatchedSelector warns of the other selectors that the chart wrote for its own pods or Services, and that miss them.
func (r *release) unmatchedSelector(s *graph.Selection) []tie {
	// A spread counts the pods that it selects, so it does nothing for pods that are not among them.
	missesOwn := s.Purpose == graph.Spreads && !slices.Contains(s.Matches, s.From)
	isMet := len(s.Matches) > 0 && !missesOwn
	if s.Purpose == graph.Serves || isMet {
		return nil
	}
	var nearest *graph.Node
	var unmet []graph.Term
	if s.Purpose == graph.Spreads || s.Purpose == graph.Avoids {
		nearest, unmet = s.From, s.Unmet(s.From)
	} else {
		nearest, unmet = r.nearest(s)
	}
	if len(unmet) == 0 || !r.isForRelease(s, nearest, unmet) {
		return nil
	}
	if len(s.Matches) == 0 && r.matchElsewhere(s) != nil {
		return nil
	}
	if slices.ContainsFunc(unmet, r.isGivenTerm) || r.mayBeForOperator(s, nearest, unmet) {
		return nil
	}
	t := tie{path: s.Path, other: nearest, otherPath: labelsPath(nearest), mistake: unmet[0].String()}
	switch {
	case s.OfServices:
		t.message = fmt.Sprintf("the selector matches no Service of the release; %s lacks %s", called(nearest), unmet[0])
	case nearest == s.From:
		t.message = fmt.Sprintf("the selector does not match the object's own pods; they lack %s", unmet[0])
	default:
		t.message = fmt.Sprintf("the selector matches no pod of the release; those of %s lack %s", called(nearest), unmet[0])
	}
	return []tie{t}
}

// isForRelease reports whether a selector is plainly meant for the release, and not for a part of the cluster.
func (r *release) isForRelease(s *graph.Selection, nearest *graph.Node, unmet []graph.Term) bool {
	if s.Purpose == graph.Admits {
		// A policy also admits clients, and components that are switched off. So it takes a slip of the pen.
		return len(unmet) == 1 && isSlipOf(unmet[0], s.LabelsOf(nearest))
	}
	// Pods may keep away from another program's, whose name stands where theirs has its own.
	namesOther := func(term graph.Term) bool {
		_, hasKey := s.LabelsOf(nearest)[term.Key]
		return hasKey && !slices.ContainsFunc(term.Values, r.isOfRelease) && !isSlipOf(term, s.LabelsOf(nearest))
	}
	if s.Purpose == graph.Avoids && slices.ContainsFunc(unmet, namesOther) {
		return false
	}
	namesRelease := func(term graph.Term) bool { return slices.ContainsFunc(term.Values, r.isOfRelease) }
	isAboutOwn := s.Purpose == graph.Protects || s.Purpose == graph.Spreads
	return isAboutOwn || len(unmet) < len(s.Terms) || slices.ContainsFunc(s.Terms, namesRelease)
}

// isGivenTerm reports whether the values hold a term as a part of a selector that is passed on as it is.
func (r *release) isGivenTerm(term graph.Term) bool {
	return holdsAny(r.Values, func(_ string, value any) bool {
		switch value := value.(type) {
		case string:
			isText := strings.Contains(value, term.Key) && strings.Contains(value, "\n")
			return isText && slices.ContainsFunc(term.Values, func(own string) bool { return hasWord(value, own) })
		case map[string]any:
			label, isLabel := value[term.Key]
			text := fmt.Sprint(label)
			isSame := slices.Contains(term.Values, text) || strings.Contains(text, "{{")
			if !isLabel {
				return value["key"] == term.Key
			}
			return isSame
		}
		return false
	})
}

// monitorPorts warns of a port that a monitor names, and that none of the Services or pods which it selects has.
func (r *release) monitorPorts(s *graph.Selection) (ties []tie) {
	if s.Purpose != graph.Scrapes || len(s.Matches) == 0 || slices.ContainsFunc(s.Matches, isOperated) {
		return nil
	}
	var names []string
	for _, n := range s.Matches {
		names = append(names, portNamesOf(n)...)
	}
	for _, port := range s.Ports {
		if !slices.Contains(names, port.Text()) {
			other := s.Matches[0]
			t := tie{path: port.Path, other: other, otherPath: data.PathOf("spec", "ports"),
				mistake: other.String() + "/" + port.Text(),
				message: fmt.Sprintf("%s has no port named %s, so that is not scraped; %s",
					called(other), fault.Quote(port.Text()), having(names))}
			if other.Pods != nil {
				t.otherPath = other.Pods.Spec.Path.Key("containers")
			}
			ties = append(ties, t)
		}
	}
	return ties
}

func isOperated(n *graph.Node) bool { return n.Pods != nil && n.Pods.Operated }

// portNamesOf returns the names of the ports of a Service, or of an object's pods.
func portNamesOf(n *graph.Node) (names []string) {
	if n.Pods != nil {
		for _, port := range n.Pods.Ports {
			names = append(names, port.Name)
		}
	} else {
		for _, port := range data.At[[]any](n.Fields, "spec", "ports") {
			names = append(names, data.At[string](port, "name"))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// isSlipOf reports whether a term asks for a label in another spelling than it has.
func isSlipOf(term graph.Term, labels map[string]any) bool {
	letters := strings.NewReplacer("-", "", "_", "", ".", "")
	label := data.At[string](labels, term.Key)
	return label != "" && slices.ContainsFunc(term.Values, func(value string) bool {
		return strings.EqualFold(letters.Replace(value), letters.Replace(label))
	})
}
