package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

// selectorOf returns the labels of the pods that a Service sends to, or none if it does not choose pods.
func selectorOf(service *member) map[string]any {
	if data.At[string](service.Fields, "spec", "type") == "ExternalName" {
		return nil
	}
	return data.At[map[string]any](service.Fields, "spec", "selector")
}

// servicePorts warns of a named port that none of the selected pods has.
func (r *release) servicePorts(service *member) []fault.Fault {
	selector := selectorOf(service)
	selected := func(m *member) bool { return m.pods != nil && selects(selector, m.pods.labels) }
	if len(selector) == 0 || r.find(service, selected) == nil {
		return nil
	}
	ports := data.At[[]any](service.Fields, "spec", "ports")
	var dangling []fault.Fault
	for i, port := range ports {
		name := portName(data.At[any](port, "targetPort"))
		if name != "" && r.find(service, func(m *member) bool { return selected(m) && m.pods.hasPort(name) }) == nil {
			dangling = append(dangling, fault.Fault{Path: data.PathOf("spec", "ports").Item(i).Key("targetPort"),
				Message: fmt.Sprintf("no pod that the Service selects has a port named %s", fault.Quote(name))})
		}
	}
	// A headless Service only names its pods, for which one port is enough. Charts list there all that a pod may open.
	if data.At[string](service.Fields, "spec", "clusterIP") == "None" && len(dangling) < len(ports) {
		return nil
	}
	return dangling
}

// serviceSelector warns of a Service that selects none of the release's pods, unless it seems meant for others: those
// of another namespace, or those that an operator makes.
func (r *release) serviceSelector(service *member) []fault.Fault {
	selector := selectorOf(service)
	selected := func(m *member) bool { return m.pods != nil && selects(selector, m.pods.labels) }
	if len(selector) == 0 || r.find(service, selected) != nil || r.find(service, runByOperator) != nil {
		return nil
	}
	var nearest *member
	var differing []string
	for i := range r.members {
		m := &r.members[i]
		if m.pods == nil || m.hook != nil || m.namespace != service.namespace {
			continue
		}
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(selector)), func(key string) bool { return carries(m.pods.labels, key, selector[key]) })
		if nearest == nil || len(keys) < len(differing) {
			nearest, differing = m, keys
		}
	}
	if nearest == nil {
		return nil
	}
	// An operator labels its pods under its own domain, which is also that of its custom resources.
	for _, key := range differing {
		domain := vendorOf(key)
		if domain == "" || nearest.pods.labels[key] != nil {
			continue
		}
		ofVendor := func(m *member) bool { return strings.HasSuffix("."+kube.Group(m.APIVersion), "."+domain) }
		if len(differing) == len(selector) || r.find(service, ofVendor) != nil {
			return nil
		}
	}
	return []fault.Fault{{Path: data.PathOf("spec", "selector"), Message: fmt.Sprintf(
		"the selector matches no pod of the release; those of %s lack %s=%v", nearest, differing[0], selector[differing[0]])}}
}

// vendorOf returns the last two parts of the domain in a label's key, or "" if it has none, or that of Kubernetes or Helm.
func vendorOf(key string) string {
	prefix, _, found := strings.Cut(key, "/")
	parts := strings.Split(prefix, ".")
	domain := strings.Join(parts[max(len(parts)-2, 0):], ".")
	if !found || slices.Contains([]string{"kubernetes.io", "k8s.io", "helm.sh"}, domain) {
		return ""
	}
	return domain
}

func selects(selector, labels map[string]any) bool {
	for key, want := range selector {
		if !carries(labels, key, want) {
			return false
		}
	}
	return true
}

// carries reports whether running pods can have a label, given those of their template. Labels that are no strings
// are reported elsewhere.
func carries(labels map[string]any, key string, want any) bool {
	if got, ok := labels[key]; ok {
		return data.At[string](got) == data.At[string](want)
	}
	// Controllers number their pods, and clustered programs mark their own leader.
	for _, ending := range []string{"pod-name", "pod-index", "job-name", "-hash", "leader", "active", "primary", "master"} {
		if strings.HasSuffix(key, ending) {
			return true
		}
	}
	roles := []string{"master", "primary", "active", "replica", "slave", "secondary", "follower", "standby", "writer", "reader"}
	return want == "leader" ||
		strings.HasSuffix(key, "role") && slices.ContainsFunc(roles, func(role string) bool { return strings.Contains(data.At[string](want), role) })
}

// runByOperator guesses whether an object is a custom resource for which pods will be made.
func runByOperator(m *member) bool {
	spec := data.At[map[string]any](m.Fields, "spec")
	return !m.builtIn && m.pods == nil && slices.ContainsFunc([]string{
		"replicas", "instances", "size", "count", "image", "version", "resources", "storage", "podTemplate", "workloadRef",
	}, func(key string) bool { return spec[key] != nil })
}
