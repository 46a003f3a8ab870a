package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// invalidImages passes over a blank image, which is how OpenShift's triggers are asked to fill one in.
func invalidImages(f *facts) (faults []fault.Fault) {
	for _, path := range imageFields(f) {
		image := data.At[string](f.fields, path.Names()...)
		if strings.TrimSpace(image) == "" || f.isRefusedAt(path) {
			continue
		}
		if err := manifest.CheckImage(image); err != nil {
			faults = append(faults, fault.Fault{Path: path,
				Message: fmt.Sprintf("%s is no image reference: %v", fault.Quote(image), err)})
		}
	}
	return faults
}

// imageFields returns the fields whose text reaches a kubelet as an image.
func imageFields(f *facts) (paths []data.Path) {
	inItems := func(list data.Path, keys ...string) {
		for i := range data.At[[]any](f.fields, list.Names()...) {
			paths = append(paths, list.Item(i).Key(keys...))
		}
	}
	spec := data.PathOf("spec")
	switch group := kube.Group(f.api.APIVersion); {
	case group == "monitoring.coreos.com":
		paths = append(paths, spec.Key("image"), spec.Key("thanos", "image"))
	case f.runsPodsAsWritten(), f.pods != nil && group == "serving.knative.dev":
		spec = f.pods.specPath
	default:
		return nil
	}
	inItems(spec.Key("containers"), "image")
	inItems(spec.Key("initContainers"), "image")
	inItems(spec.Key("volumes"), "image", "reference")
	return paths
}

// rootContainers follows the kubelet, for which each field of a container's security context stands in for the pod's.
func rootContainers(f *facts) (faults []fault.Fault) {
	if !f.runsPodsAsWritten() || f.pods.runOnWindows() {
		return nil
	}
	for _, c := range f.pods.containers {
		effective := func(field string) (value any, path data.Path, owner string) {
			if own := data.At[any](c.fields, "securityContext", field); own != nil {
				return own, c.path.Key("securityContext", field), "its own"
			}
			return data.At[any](f.pods.spec, "securityContext", field), f.pods.specPath.Key("securityContext", field), "the pod's"
		}
		user, path, userOwner := effective("runAsUser")
		nonRoot, rule, ruleOwner := effective("runAsNonRoot")
		isTold := slices.ContainsFunc(faults, func(other fault.Fault) bool { return slices.Equal(other.Path, path) })
		if user == int64(0) && nonRoot == true && !isTold {
			faults = append(faults, fault.Fault{Path: path, Other: rule, Role: "root is forbidden at", Message: fmt.Sprintf(
				"container %s cannot start: %s runAsUser is 0, and %s runAsNonRoot is true",
				fault.Quote(c.name), userOwner, ruleOwner)})
		}
	}
	return faults
}

func (p *pods) runOnWindows() bool {
	return data.At[string](p.spec, "os", "name") == "windows" ||
		data.At[string](p.spec, "nodeSelector", "kubernetes.io/os") == "windows"
}

// nodeSysctls finds the sysctls that belong to no namespace of Linux, which no setting of a kubelet can allow.
func nodeSysctls(f *facts) (faults []fault.Fault) {
	if !f.runsPodsAsWritten() {
		return nil
	}
	namespaced := []string{"net.", "fs.mqueue.", "user.", "kernel.shm", "kernel.msg", "kernel.sem", "kernel.domainname"}
	for i, sysctl := range data.At[[]any](f.pods.spec, "securityContext", "sysctls") {
		name, path := data.At[string](sysctl, "name"), f.pods.specPath.Key("securityContext", "sysctls").Item(i).Key("name")
		isUnder := func(prefix string) bool { return strings.HasPrefix(strings.ReplaceAll(name, "/", "."), prefix) }
		if name != "" && !slices.ContainsFunc(namespaced, isUnder) && !f.isRefusedAt(path) {
			faults = append(faults, fault.Fault{Path: path,
				Message: fmt.Sprintf("%s is a setting of the whole node, which a pod cannot have", fault.Quote(name))})
		}
	}
	return faults
}
