package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/check/fault"
)

// references warns of objects that point at something the release does not have.
func (r *release) references() {
	for i := range r.members {
		m := &r.members[i]
		if !m.builtIn {
			continue
		}
		switch m.Kind {
		case "HorizontalPodAutoscaler":
			r.autoscalerTarget(m)
		case "Service":
			r.servicePods(m)
		case "Ingress":
			r.ingressPorts(m)
		}
	}
}

// find returns the first member that is in the namespace of another and meets a condition, or nil.
func (r *release) find(beside *member, matches func(*member) bool) *member {
	for i := range r.members {
		if m := &r.members[i]; m.namespace == beside.namespace && matches(m) {
			return m
		}
	}
	return nil
}

func (r *release) autoscalerTarget(hpa *member) {
	kind, name := get[string](hpa.Fields, "spec", "scaleTargetRef", "kind"), get[string](hpa.Fields, "spec", "scaleTargetRef", "name")
	if kind == "" || name == "" {
		return
	}
	target := r.find(hpa, func(m *member) bool { return m.Kind == kind && m.Name == name })
	if target == nil {
		message := fmt.Sprintf("the release has no %s named %s in this namespace", kind, fault.Quote(name))
		if near := r.find(hpa, func(m *member) bool { return m.pods != nil && (m.Kind == kind || m.Name == name) }); near != nil {
			message += "; it has " + near.String()
		}
		r.report(hpa, fault.Fault{Check: HPATarget, Path: at("spec", "scaleTargetRef"), Message: message})
		return
	}
	for i, metric := range get[[]any](hpa.Fields, "spec", "metrics") {
		if name := get[string](metric, "containerResource", "container"); name != "" && target.pods != nil && !target.pods.hasContainer(name) {
			r.report(hpa, fault.Fault{Check: HPAContainer, Path: at("spec", "metrics").Item(i).Key("containerResource", "container"),
				Message: fmt.Sprintf("%s has no container %s", target, fault.Quote(name))})
		}
	}
}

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
	for i, port := range get[[]any](service.Fields, "spec", "ports") {
		name := portName(get[any](port, "targetPort"))
		if name != "" && r.find(service, func(m *member) bool { return selected(m) && m.pods.hasPort(name) }) == nil {
			r.report(service, fault.Fault{Check: ServicePort, Path: at("spec", "ports").Item(i).Key("targetPort"),
				Message: fmt.Sprintf("no pod that the Service selects has a port named %s", fault.Quote(name))})
		}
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
	if nearest != nil {
		r.report(service, fault.Fault{Check: ServiceSelector, Path: at("spec", "selector"), Message: fmt.Sprintf(
			"the selector matches no pod of the release; those of %s lack %s=%v", nearest, differing[0], selector[differing[0]])})
	}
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
	for _, ending := range []string{"pod-name", "pod-index", "job-name", "-hash", "role", "leader", "active", "primary", "master"} {
		if strings.HasSuffix(key, ending) {
			return true
		}
	}
	return want == "leader"
}

// runByOperator guesses whether an object is a custom resource for which pods will be made.
func runByOperator(m *member) bool {
	spec := get[map[string]any](m.Fields, "spec")
	return !m.builtIn && m.pods == nil && slices.ContainsFunc([]string{
		"replicas", "instances", "size", "count", "image", "version", "resources", "storage", "podTemplate", "workloadRef",
	}, func(key string) bool { return spec[key] != nil })
}

// ingressPorts warns of a port that a Service of the release lacks. A Service that is not there may be another's.
func (r *release) ingressPorts(ingress *member) {
	backend := func(path *fault.Path, fields any) {
		name := get[string](fields, "service", "name")
		service := r.find(ingress, func(m *member) bool { return m.builtIn && m.Kind == "Service" && m.Name == name })
		if service == nil || get[string](service.Fields, "spec", "type") == "ExternalName" {
			return
		}
		wantName, wantNumber := get[string](fields, "service", "port", "name"), get[int64](fields, "service", "port", "number")
		// "use-annotation" is how the AWS load balancer controller is told to look elsewhere.
		if wantName == "use-annotation" || (wantName == "") == (wantNumber == 0) {
			return
		}
		if !slices.ContainsFunc(get[[]any](service.Fields, "spec", "ports"), func(port any) bool {
			return (wantName != "" && get[string](port, "name") == wantName) || (wantNumber != 0 && get[int64](port, "port") == wantNumber)
		}) {
			want := fault.Quote(wantName)
			if wantName == "" {
				want = fault.Scalar(wantNumber)
			}
			r.report(ingress, fault.Fault{Check: IngressPort, Path: path.Key("service", "port"), Message: fmt.Sprintf("%s has no port %s", service, want)})
		}
	}
	backend(at("spec", "defaultBackend"), get[any](ingress.Fields, "spec", "defaultBackend"))
	for i, rule := range get[[]any](ingress.Fields, "spec", "rules") {
		for j, path := range get[[]any](rule, "http", "paths") {
			backend(at("spec", "rules").Item(i).Key("http", "paths").Item(j).Key("backend"), get[any](path, "backend"))
		}
	}
}
