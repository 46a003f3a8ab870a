package check

import (
	"slices"
	"strconv"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// pods describes the pods that an object makes. It is read from the object as written, valid or not.
type pods struct {
	labels     map[string]any
	spec       map[string]any
	specPath   data.Path
	containers []container
}

// container is a container or an init container.
type container struct {
	path      data.Path
	fields    map[string]any
	name      string
	portNames []string
}

// podsOf also finds the template of a custom resource that has it where a Deployment does, as Argo's Rollout has.
func podsOf(o *manifest.Object) *pods {
	keys := graph.TemplateKeys(o.Kind)
	template := data.At[map[string]any](o.Fields, keys...)
	p := &pods{labels: data.At[map[string]any](template, "metadata", "labels"), spec: data.At[map[string]any](template, "spec")}
	if p.spec["containers"] == nil {
		return nil
	}
	p.specPath = data.PathOf(keys...).Key("spec")
	for _, list := range []string{"containers", "initContainers"} {
		for i, item := range data.At[[]any](p.spec, list) {
			c := container{path: p.specPath.Key(list).Item(i), fields: data.At[map[string]any](item), name: data.At[string](item, "name")}
			for _, port := range data.At[[]any](item, "ports") {
				if name := data.At[string](port, "name"); name != "" {
					c.portNames = append(c.portNames, name)
				}
			}
			p.containers = append(p.containers, c)
		}
	}
	return p
}

// runsPodsAsWritten reports whether an object's template reaches a kubelet as it is. Other operators take theirs as a patch.
func (f *facts) runsPodsAsWritten() bool {
	if f.pods == nil || f.builtIn {
		return f.pods != nil
	}
	switch kube.Group(f.api.APIVersion) {
	case "argoproj.io", "keda.sh", "apps.openshift.io", "apps.kruise.io":
		return true
	}
	return false
}

// keepsRunning tells a container or a sidecar from an init container that ends before the others start.
func (c container) keepsRunning() bool {
	return c.path[len(c.path)-2].Name == "containers" || c.fields["restartPolicy"] == "Always"
}

func (p *pods) hasContainer(name string) bool {
	return slices.ContainsFunc(p.containers, func(c container) bool { return c.name == name })
}

// portName returns the name by which a port is referred to, or "" for a number, quoted or not.
func portName(port any) string {
	name, _ := port.(string)
	if _, err := strconv.Atoi(name); err == nil {
		return ""
	}
	return name
}
