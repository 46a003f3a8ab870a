package check

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
)

// references warns of objects that point at something the release does not have.
func (r *release) references() {
	for i := range r.members {
		m := &r.members[i]
		for _, c := range runnables {
			if c.reference != nil && c.judges(m) {
				r.reportAll(m, c.claim(c.reference(r, m)))
			}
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

// targetOf returns the kind and name that an autoscaler scales, and that member if the release has it.
func (r *release) targetOf(hpa *member) (kind, name string, target *member) {
	ref := data.At[any](hpa.Fields, "spec", "scaleTargetRef")
	kind, name = data.At[string](ref, "kind"), data.At[string](ref, "name")
	if kind == "" && !hpa.builtIn {
		kind = "Deployment" // KEDA's default
	}
	return kind, name, r.find(hpa, func(m *member) bool { return m.Kind == kind && m.Name == name })
}

func (r *release) autoscalerTarget(hpa *member) []fault.Fault {
	kind, name, target := r.targetOf(hpa)
	if kind == "" || name == "" || target != nil {
		return nil
	}
	message := fmt.Sprintf("the release has no %s named %s in this namespace", kind, fault.Quote(name))
	if near := r.find(hpa, func(m *member) bool { return m.pods != nil && (m.Kind == kind || m.Name == name) }); near != nil {
		message += "; it has " + near.String()
	}
	return []fault.Fault{{Path: data.PathOf("spec", "scaleTargetRef"), Message: message}}
}

func (r *release) autoscalerContainers(hpa *member) (faults []fault.Fault) {
	_, name, target := r.targetOf(hpa)
	if name == "" || target == nil || target.pods == nil {
		return nil
	}
	for i, metric := range data.At[[]any](hpa.Fields, "spec", "metrics") {
		if name := data.At[string](metric, "containerResource", "container"); name != "" && !target.pods.hasContainer(name) {
			faults = append(faults, fault.Fault{Path: data.PathOf("spec", "metrics").Item(i).Key("containerResource", "container"),
				Message: fmt.Sprintf("%s has no container %s", target, fault.Quote(name))})
		}
	}
	return faults
}

// ingressPorts warns of a port that a Service of the release lacks. A Service that is not there may be another's.
func (r *release) ingressPorts(ingress *member) (faults []fault.Fault) {
	backend := func(path data.Path, fields any) {
		name := data.At[string](fields, "service", "name")
		service := r.find(ingress, func(m *member) bool { return m.builtIn && m.Kind == "Service" && m.Name == name })
		if service == nil || data.At[string](service.Fields, "spec", "type") == "ExternalName" {
			return
		}
		wantName, wantNumber := data.At[string](fields, "service", "port", "name"), data.At[int64](fields, "service", "port", "number")
		// "use-annotation" is how the AWS load balancer controller is told to look elsewhere.
		if wantName == "use-annotation" || (wantName == "") == (wantNumber == 0) {
			return
		}
		if !slices.ContainsFunc(data.At[[]any](service.Fields, "spec", "ports"), func(port any) bool {
			return (wantName != "" && data.At[string](port, "name") == wantName) || (wantNumber != 0 && data.At[int64](port, "port") == wantNumber)
		}) {
			want := fault.Quote(wantName)
			if wantName == "" {
				want = fault.Scalar(wantNumber)
			}
			faults = append(faults, fault.Fault{Path: path.Key("service", "port"),
				Message: fmt.Sprintf("%s has no port %s", service, want)})
		}
	}
	backend(data.PathOf("spec", "defaultBackend"), data.At[any](ingress.Fields, "spec", "defaultBackend"))
	for i, rule := range data.At[[]any](ingress.Fields, "spec", "rules") {
		for j, path := range data.At[[]any](rule, "http", "paths") {
			backend(data.PathOf("spec", "rules").Item(i).Key("http", "paths").Item(j).Key("backend"), data.At[any](path, "backend"))
		}
	}
	return faults
}
