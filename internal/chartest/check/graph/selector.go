package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// A Selector is a field that picks pods or Services by their labels.
type Selector struct {
	Path    data.Path
	Purpose Purpose
	// Terms must all hold. There is at least one.
	Terms []Term
	// OfServices is false for a selector of pods.
	OfServices bool
	// Ports name ports of what is selected. Those of a Service are its targets.
	Ports []Field

	// namespaces is empty for that of the object itself.
	namespaces   []string
	anyNamespace bool
}

// A Term is one demand on labels. One of matchLabels has the operator In.
type Term struct {
	Key, Operator string
	Values        []string
	// setLater says that a running pod may have the label though its template does not.
	setLater bool
}

// A Selection is a Selector within a release.
type Selection struct {
	*Selector
	From *Node
	// Matches are the Services, or the objects whose pods, it selects.
	Matches []*Node
}

func (f *facts) addSelector(r row, field Field, ports []Field) {
	s := Selector{Path: field.Path, Purpose: r.purpose, OfServices: r.to == "Service", Ports: ports}
	labels := data.At[map[string]any](field.Value, "matchLabels")
	if r.purpose == Serves {
		if field.beside["type"] == "ExternalName" {
			return
		}
		labels, s.Ports = data.At[map[string]any](field.Value), targetPorts(field)
	}
	// Labels that are no strings are reported elsewhere.
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		s.addTerm(key, "In", []string{data.At[string](labels[key])})
	}
	for _, expression := range field.Find("matchExpressions[]") {
		s.addTerm(data.At[string](expression.Value, "key"), data.At[string](expression.Value, "operator"),
			texts(expression.Find("values[]")))
	}
	beside := Field{Value: field.beside}
	s.namespaces = texts(beside.Find("namespaces[] namespaceSelector.matchNames[]"))
	if scope := field.beside["namespaceSelector"]; r.purpose == Scrapes {
		s.anyNamespace = data.At[bool](scope, "any")
	} else {
		// The labels of namespaces are not known.
		s.anyNamespace = scope != nil
	}
	if len(s.Terms) > 0 {
		f.selectors = append(f.selectors, s)
	}
}

// targetPorts returns where the Service of a selector sends traffic. A port without a target is its own.
func targetPorts(selector Field) (targets []Field) {
	for _, port := range (Field{Path: data.PathOf("spec"), Value: selector.beside}).Find("ports[]") {
		target := Field{Path: port.Path.Key("targetPort"), Value: data.At[any](port.Value, "targetPort")}
		if target.Text() == "" || target.Text() == "0" {
			target.Value = data.At[any](port.Value, "port")
		}
		targets = append(targets, target)
	}
	return targets
}

func texts(fields []Field) (all []string) {
	for _, field := range fields {
		all = append(all, field.Text())
	}
	return all
}

func (s *Selector) addTerm(key, operator string, values []string) {
	s.Terms = append(s.Terms, Term{key, operator, values, !s.OfServices && isSetLater(key, values)})
}

// isSetLater knows that controllers number their pods, and that clustered programs mark their own leader.
func isSetLater(key string, values []string) bool {
	endings := []string{"pod-name", "pod-index", "job-name", "-hash", "leader", "active", "primary", "master"}
	roles := []string{"master", "primary", "active", "replica", "slave", "secondary", "follower", "standby", "writer",
		"reader"}
	switch {
	case slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(key, ending) }):
		return true
	case strings.HasPrefix(key, "operator.prometheus.io/") || slices.Contains(values, "leader"):
		return true
	}
	isNamed := func(role string) bool { return strings.Contains(strings.Join(values, " "), role) }
	return strings.HasSuffix(key, "role") && slices.ContainsFunc(roles, isNamed)
}

// String spells a term as kubectl does.
func (t Term) String() string {
	switch {
	case t.Operator == "Exists":
		return t.Key
	case t.Operator == "DoesNotExist":
		return "!" + t.Key
	case t.Operator == "In" && len(t.Values) == 1:
		return t.Key + "=" + t.Values[0]
	}
	return t.Key + " " + strings.ToLower(t.Operator) + " (" + strings.Join(t.Values, ",") + ")"
}

func (t Term) holds(labels map[string]any) bool {
	label, has := labels[t.Key]
	isListed := has && slices.Contains(t.Values, data.At[string](label))
	switch {
	case t.Operator == "NotIn":
		return !isListed
	case t.Operator == "DoesNotExist":
		return !has
	case !has:
		return t.setLater
	}
	return isListed || t.Operator == "Exists"
}

// LabelsOf returns the labels by which a selector judges a node that it is for.
func (s *Selector) LabelsOf(n *Node) map[string]any {
	if s.OfServices {
		return n.labels
	}
	return n.Pods.Labels
}

// Unmet returns the terms that do not hold for a node that the selector is for.
func (s *Selector) Unmet(n *Node) (terms []Term) {
	for _, term := range s.Terms {
		if !term.holds(s.LabelsOf(n)) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Reaches reports whether a node is in a namespace where the selector looks.
func (s *Selection) Reaches(n *Node) bool {
	if s.anyNamespace || len(s.namespaces) > 0 {
		return s.anyNamespace || slices.Contains(s.namespaces, n.Namespace)
	}
	return n.Namespace == s.From.Namespace
}

// Namespace returns the first of those where the selector looks.
func (s *Selection) Namespace() string {
	if len(s.namespaces) > 0 {
		return s.namespaces[0]
	}
	return s.From.Namespace
}

// Holds reports whether all terms hold for a node that the selector is for.
func (s *Selector) Holds(n *Node) bool {
	return !slices.ContainsFunc(s.Terms, func(t Term) bool { return !t.holds(s.LabelsOf(n)) })
}

// CountUnmet is the length of Unmet.
func (s *Selector) CountUnmet(n *Node) (count int) {
	for _, term := range s.Terms {
		if !term.holds(s.LabelsOf(n)) {
			count++
		}
	}
	return count
}

func (g *Graph) selection(from *Node, selector *Selector) Selection {
	s := Selection{Selector: selector, From: from}
	for _, n := range shorter(g.Nearby(&s), g.Labelled(selector)) {
		if s.Reaches(n) && s.Holds(n) {
			s.Matches = append(s.Matches, n)
		}
	}
	return s
}
