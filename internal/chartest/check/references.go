package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// This file holds the checks of what a field names: an object, and a key, port or container of it.

func (r *release) missingObject(ref *graph.Reference) []tie {
	if ref.To != nil || !slices.Contains([]graph.Use{graph.Needs, graph.Points, graph.Prefers, graph.Calls}, ref.Use) {
		return nil
	}
	// A chart may render an object on install alone, and keep it.
	isUpgrade := r.Install != nil && r.Install.Upgrade
	if isUpgrade || r.elsewhere(ref) != nil || !r.isMadeUp(ref.Name) {
		return nil
	}
	spare := graph.FirstOf(r.unused(ref.Kind), func(n *graph.Node) bool { return isSpareFor(ref, n) })
	if ref.Use == graph.Prefers && spare == nil {
		return nil
	}
	if r.isLeftToOthers(ref) || r.mayAppear(ref) {
		return nil
	}
	t := tie{path: ref.Path, other: spare, otherPath: namePath(), mistake: ref.Kind + "/" + ref.Name,
		message: fmt.Sprintf("the chart names a %s %s that it does not render", ref.Kind, fault.Quote(ref.Name))}
	if ref.Use == graph.Needs {
		t.message += ", so the pods cannot start"
	}
	if spare != nil {
		t.message += "; nothing uses " + called(spare)
	}
	return []tie{t}
}

// unused returns the objects of a kind that nothing needs.
func (r *release) unused(kind string) []*graph.Node {
	return r.nodesThat("are unused, and of the kind "+kind, func(n *graph.Node) bool {
		return n.Kind == kind && !slices.ContainsFunc(n.In, func(ref *graph.Reference) bool { return ref.Use != graph.Calls })
	})
}

// isSpareFor reports whether an unused object of its kind is what a reference may have meant.
func isSpareFor(ref *graph.Reference, n *graph.Node) bool {
	switch {
	case !ref.Reaches(n):
		return false
	case ref.Use != graph.Prefers:
		return n.Kind != "Service"
	case n.Kind == "Secret":
		return n.Fields["type"] == "kubernetes.io/tls"
	case n.Kind == "Service":
		return n.IsHeadless() && slices.ContainsFunc(n.Selects, func(s *graph.Selection) bool {
			return slices.Equal(s.Matches, []*graph.Node{ref.From})
		})
	}
	return true
}

// elsewhere returns the object that an unresolved reference would lead to in another namespace, or nil.
func (r *release) elsewhere(ref *graph.Reference) *graph.Node {
	for _, n := range r.graph.Named(ref.Kind, ref.Name) {
		if ref.To == nil && !ref.Reaches(n) {
			return n
		}
	}
	return nil
}

func (r *release) referenceAcrossNamespaces(ref *graph.Reference) []tie {
	if ref.To != nil || ref.Namespace == "" || slices.Contains([]graph.Use{graph.Writes, graph.Scales}, ref.Use) {
		return nil
	}
	other := r.elsewhere(ref)
	if other == nil || r.exists(ref) || r.isUnplaced(other) || r.isUnplaced(ref.From) {
		return nil
	}
	// Where another field finds the object, one that the user pointed elsewhere may mean a namesake there.
	isRedirected := ref.Namespace != ref.From.Namespace && ref.From.Namespace != "" && ref.Namespace != r.Namespace
	if len(other.In) > 0 && isRedirected && r.isGiven(ref.Name) {
		return nil
	}
	return []tie{acrossNamespaces(ref.Path, ref.Namespace, other)}
}

// isUnplaced reports whether an object without a chart leaves its namespace to whoever applies it.
func (r *release) isUnplaced(n *graph.Node) bool {
	return r.Spells == nil && n.Namespace != n.Object.Namespace
}

func acrossNamespaces(path data.Path, sought string, other *graph.Node) tie {
	return tie{path: path, other: other, otherPath: data.PathOf("metadata", "namespace"),
		mistake: min(sought, other.Namespace) + " " + max(sought, other.Namespace),
		message: fmt.Sprintf("%s is looked for in the namespace %s, but is in %s",
			called(other), fault.Quote(sought), fault.Quote(other.Namespace))}
}

// exists reports whether the cluster is known to hold what a reference names.
func (r *release) exists(ref *graph.Reference) bool {
	// Kubernetes puts these two into every namespace.
	if ref.Kind == "ServiceAccount" && ref.Name == "default" || ref.Kind == "ConfigMap" && ref.Name == "kube-root-ca.crt" {
		return true
	}
	return r.Install != nil && slices.ContainsFunc(r.Install.Existing, func(o *manifest.Object) bool {
		return o.Kind == ref.Kind && o.Name == ref.Name && cmp.Or(o.Namespace, ref.Namespace) == ref.Namespace
	})
}

func (r *release) missingKeys(ref *graph.Reference) (ties []tie) {
	holder := ref.To
	if holder == nil || ref.Use == graph.Optional || !slices.Contains([]string{"Secret", "ConfigMap"}, ref.Kind) {
		return nil
	}
	blocks := []string{"data", "stringData", "binaryData"}
	for _, key := range ref.Parts {
		holds := func(block string) bool {
			_, found := data.Get(holder.Fields, block, key.Text())
			return found
		}
		if slices.ContainsFunc(blocks, holds) || r.mayBeFilled(holder, key.Text()) {
			continue
		}
		t := tie{path: key.Path, other: holder, otherPath: namePath(), mistake: holder.String() + "/" + key.Text(),
			message: fmt.Sprintf("%s has no key %s", called(holder), fault.Quote(key.Text()))}
		var keys []string
		for _, block := range blocks {
			if entries := data.At[map[string]any](holder.Fields, block); len(entries) > 0 {
				keys, t.otherPath = slices.AppendSeq(keys, maps.Keys(entries)), data.PathOf(block)
			}
		}
		t.message += "; " + having(keys)
		ties = append(ties, t)
	}
	return ties
}

// having lists the first few of the names that something has in place of the one asked for.
func having(names []string) string {
	const most = 6
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 0 {
		return "it has none"
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return "it has " + strings.Join(names, ", ")
}

func (r *release) ingressPorts(ref *graph.Reference) []tie {
	// "use-annotation" is how the AWS load balancer controller is told to look elsewhere. A server refuses two ports.
	if ref.From.Kind != "Ingress" || len(ref.Parts) != 1 || ref.Parts[0].Value == "use-annotation" {
		return nil
	}
	ties := missingPorts(ref)
	for i, t := range ties {
		// The finding is at the port, whether that has a name or a number.
		if t.path[len(t.path)-2].Name == "port" {
			ties[i].path = t.path[:len(t.path)-1]
		}
	}
	return ties
}

func (r *release) backendPorts(ref *graph.Reference) []tie {
	// A headless Service's address is that of its pods, on whatever port they listen.
	if ref.To == nil || ref.From.Kind == "Ingress" || ref.To.IsHeadless() {
		return nil
	}
	if ref.Parts == nil && ref.From.BuiltIn && ref.From.Namespace == "" {
		// The API server calls its extensions on port 443 unless it is told another.
		withDefault := *ref
		withDefault.Link = &graph.Link{Parts: []graph.Field{{Path: ref.Path, Value: int64(443)}}}
		ref = &withDefault
	}
	return missingPorts(ref)
}

func missingPorts(ref *graph.Reference) (ties []tie) {
	service := ref.To
	if service == nil || !service.Is("Service") || data.At[string](service.Fields, "spec", "type") == "ExternalName" {
		return nil
	}
	for _, port := range ref.Parts {
		if ports := portsOf(service); port.Text() != "0" && !slices.Contains(ports, port.Text()) {
			ties = append(ties, tie{path: port.Path, other: service, otherPath: data.PathOf("spec", "ports"),
				mistake: service.Name + "/" + port.Text(),
				message: fmt.Sprintf("%s has no port %s; %s", called(service), portText(port.Text()), having(ports))})
		}
	}
	return ties
}

// portsOf returns the names and the numbers of a Service's ports.
func portsOf(service *graph.Node) (ports []string) {
	for _, port := range data.At[[]any](service.Fields, "spec", "ports") {
		for _, key := range []string{"name", "port"} {
			if text := (graph.Field{Value: data.At[any](port, key)}).Text(); text != "" {
				ports = append(ports, text)
			}
		}
	}
	return ports
}

func portText(nameOrNumber string) string {
	if portName(nameOrNumber) == "" {
		return nameOrNumber
	}
	return fault.Quote(nameOrNumber)
}

func (r *release) autoscalerTarget(ref *graph.Reference) []tie {
	if ref.Use != graph.Scales || ref.To != nil {
		return nil
	}
	if !ref.From.BuiltIn && r.elsewhere(ref) == nil && r.isGiven(ref.Name) {
		return nil
	}
	t := tie{path: ref.Path[:len(ref.Path)-1], otherPath: namePath(),
		message: fmt.Sprintf("the release has no %s named %s in this namespace", ref.Kind, fault.Quote(ref.Name))}
	workloads := r.nodesThat("make pods", func(n *graph.Node) bool { return n.Pods != nil })
	isNear := func(n *graph.Node) bool {
		isAlike := n.Kind == ref.Kind || n.Name == ref.Name
		return ref.Reaches(n) && isAlike
	}
	if t.other = r.elsewhere(ref); t.other != nil {
		t.message += "; it is in " + fault.Quote(t.other.Namespace)
	} else if t.other = graph.FirstOf(workloads, isNear); t.other != nil {
		t.message += "; it has " + t.other.String()
	}
	return []tie{t}
}

// scaledPods returns the pods of what an autoscaler refers to, or nil.
func (r *release) scaledPods(ref *graph.Reference) *pods {
	if ref.Use != graph.Scales || ref.To == nil {
		return nil
	}
	return r.memberOf(ref.To).pods
}

func (r *release) autoscalerContainers(ref *graph.Reference) (ties []tie) {
	pods := r.scaledPods(ref)
	for _, container := range ref.Parts {
		if pods != nil && !pods.hasContainer(container.Text()) {
			ties = append(ties, tie{path: container.Path, other: ref.To, otherPath: ref.To.Pods.Spec.Path.Key("containers"),
				message: fmt.Sprintf("%s has no container %s", ref.To, fault.Quote(container.Text()))})
		}
	}
	return ties
}
