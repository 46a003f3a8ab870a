package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

// servicePods warns of a selector, or a named port, that matches none of the release's pods.
func (r *release) servicePods(service *member) {
	selector := get[map[string]any](service.Fields, "spec", "selector")
	if len(selector) == 0 || get[string](service.Fields, "spec", "type") == "ExternalName" {
		return
	}
	selected := func(m *member) bool { return m.pods != nil && selects(selector, m.pods.labels) }
	if r.find(service, selected) == nil {
		r.unselected(service, selector)
		return
	}
	ports := get[[]any](service.Fields, "spec", "ports")
	var dangling []fault.Fault
	for i, port := range ports {
		name := portName(get[any](port, "targetPort"))
		if name != "" && r.find(service, func(m *member) bool { return selected(m) && m.pods.hasPort(name) }) == nil {
			dangling = append(dangling, fault.Fault{Check: ServicePort, Path: at("spec", "ports").Item(i).Key("targetPort"),
				Message: fmt.Sprintf("no pod that the Service selects has a port named %s", fault.Quote(name))})
		}
	}
	// A headless Service only names its pods, for which one port is enough. Charts list there all that a pod may open.
	if get[string](service.Fields, "spec", "clusterIP") == "None" && len(dangling) < len(ports) {
		return
	}
	for _, f := range dangling {
		r.report(service, f)
	}
}

// unselected warns of a Service that selects none of the release's pods, unless it seems meant for others: those of
// another namespace, or those that an operator makes.
func (r *release) unselected(service *member, selector map[string]any) {
	if r.find(service, runByOperator) != nil {
		return
	}
	var nearest *member
	var differing []string
	for i := range r.members {
		m := &r.members[i]
		if m.pods == nil || m.hook || m.namespace != service.namespace {
			continue
		}
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(selector)), func(key string) bool { return carries(m.pods.labels, key, selector[key]) })
		if nearest == nil || len(keys) < len(differing) {
			nearest, differing = m, keys
		}
	}
	if nearest == nil {
		return
	}
	// An operator labels its pods under its own domain, which is also that of its custom resources.
	for _, key := range differing {
		domain := vendorOf(key)
		if domain == "" || nearest.pods.labels[key] != nil {
			continue
		}
		ofVendor := func(m *member) bool { return strings.HasSuffix("."+kube.Group(m.APIVersion), "."+domain) }
		if len(differing) == len(selector) || r.find(service, ofVendor) != nil {
			return
		}
	}
	r.report(service, fault.Fault{Check: ServiceSelector, Path: at("spec", "selector"), Message: fmt.Sprintf(
		"the selector matches no pod of the release; those of %s lack %s=%v", nearest, differing[0], selector[differing[0]])})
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
		return get[string](got) == get[string](want)
	}
	// Controllers number their pods, and clustered programs mark their own leader.
	for _, ending := range []string{"pod-name", "pod-index", "job-name", "-hash", "leader", "active", "primary", "master"} {
		if strings.HasSuffix(key, ending) {
			return true
		}
	}
	roles := []string{"master", "primary", "active", "replica", "slave", "secondary", "follower", "standby", "writer", "reader"}
	return want == "leader" ||
		strings.HasSuffix(key, "role") && slices.ContainsFunc(roles, func(role string) bool { return strings.Contains(get[string](want), role) })
}

// runByOperator guesses whether an object is a custom resource for which pods will be made.
func runByOperator(m *member) bool {
	spec := get[map[string]any](m.Fields, "spec")
	return !m.builtIn && m.pods == nil && slices.ContainsFunc([]string{
		"replicas", "instances", "size", "count", "image", "version", "resources", "storage", "podTemplate", "workloadRef",
	}, func(key string) bool { return spec[key] != nil })
}
