package check

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check/fault"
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
