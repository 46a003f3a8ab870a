package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// millibytes finds amounts of bytes such as 512m, which is half a byte.
func millibytes(f *facts) (faults []fault.Fault) {
	if f.api.Kind == "CustomResourceDefinition" {
		return nil
	}
	for path, value := range data.Leaves(f.fields) {
		text, _ := value.(string)
		number, isMilli := strings.CutSuffix(text, "m")
		if !isMilli || !countsBytes(f, path) {
			continue
		}
		// Kubernetes itself writes 1.2Gi as 1288490188800m, so a large amount is no slip.
		if amount, err := resource.ParseQuantity(text); err == nil && amount.Sign() > 0 && amount.CmpInt64(1<<20) < 0 {
			message := fmt.Sprintf("%s is %s thousandths of a byte; did you mean %[2]sMi?", fault.Quote(text), number)
			faults = append(faults, fault.Fault{Path: slices.Clone(path), Message: message})
		}
	}
	return faults
}

// countsBytes reports whether a path leads to one of Kubernetes' quantities of memory or storage.
// Elsewhere, as in a Java option, 512m may well be right.
func countsBytes(f *facts, path data.Path) bool {
	if len(path) < 3 {
		return false
	}
	above, parent, key := path[len(path)-3].Name, path[len(path)-2].Name, path[len(path)-1].Name
	// A quota's keys look like requests.memory.
	isBytes := slices.Contains([]string{"memory", "storage", "ephemeral-storage"}, key[strings.LastIndex(key, ".")+1:])
	switch f.api.Kind {
	case "LimitRange", "ResourceQuota":
		return isBytes && path[0].Name == "spec"
	case "HorizontalPodAutoscaler":
		isResource := above == "resource" || above == "containerResource"
		return isResource && key == "averageValue" && valueAt(f.fields, path[:len(path)-2].Key("name")) == "memory"
	}
	if parent == "emptyDir" {
		return key == "sizeLimit"
	}
	return isBytes && above == "resources" && slices.Contains([]string{"requests", "limits"}, parent)
}

func valueAt(fields map[string]any, path data.Path) any {
	value, _ := data.Get(fields, path.Names()...)
	return value
}

// A utilization is a metric that is a share of what pods request.
type utilization struct {
	path     data.Path
	resource string
	// container is empty for whole pods.
	container string
}

func utilizationsOf(autoscaler *member) (all []utilization) {
	spec := data.At[map[string]any](autoscaler.Fields, "spec")
	if !autoscaler.builtIn {
		for i, trigger := range data.At[[]any](spec, "triggers") {
			// KEDA took the type from the metadata before it had metricType.
			if data.At[string](trigger, "metricType") == "Utilization" || data.At[string](trigger, "metadata", "type") == "Utilization" {
				all = append(all, utilization{data.PathOf("spec", "triggers").Item(i),
					data.At[string](trigger, "type"), data.At[string](trigger, "metadata", "containerName")})
			}
		}
		return all
	}
	metrics := data.At[[]any](spec, "metrics")
	if len(metrics) == 0 {
		// That is the default of autoscaling/v2, and all that v1 can do.
		return []utilization{{path: data.PathOf("spec"), resource: "cpu"}}
	}
	for i, metric := range metrics {
		for _, block := range []string{"resource", "containerResource"} {
			source := data.At[map[string]any](metric, block)
			if data.At[any](source, "target", "averageUtilization") != nil || source["targetAverageUtilization"] != nil {
				all = append(all, utilization{data.PathOf("spec", "metrics").Item(i).Key(block),
					data.At[string](source, "name"), data.At[string](source, "container")})
			}
		}
	}
	return all
}

// autoscalerRequests finds metrics that the controller cannot compute. One container without a request is enough.
func (r *release) autoscalerRequests(ref *graph.Reference) (ties []tie) {
	pods, target := r.scaledPods(ref), ref.To
	if pods == nil {
		return nil
	}
	for _, u := range utilizationsOf(r.memberOf(ref.From)) {
		if !slices.Contains([]string{"cpu", "memory"}, u.resource) || r.defaultsRequest(target, u.resource) {
			continue
		}
		if u.container == "" && requests(pods.spec, u.resource) {
			continue
		}
		for _, c := range pods.containers {
			isMeasured := u.container == "" || u.container == c.name
			if isMeasured && c.keepsRunning() && !requests(c.fields, u.resource) {
				message := fmt.Sprintf("scales by %s utilization, but the container %s of %s requests no %[1]s",
					u.resource, fault.Quote(c.name), target)
				ties = append(ties, tie{path: u.path, message: message, other: target, otherPath: c.path})
				break
			}
		}
	}
	return ties
}

// requests reports whether a container or a pod requests a resource. A limit stands in for a missing request.
func requests(fields map[string]any, name string) bool {
	resources := fields["resources"]
	return data.At[any](resources, "requests", name) != nil || data.At[any](resources, "limits", name) != nil
}

// defaultsRequest reports whether a LimitRange of the release gives the containers of a workload a request.
func (r *release) defaultsRequest(workload *graph.Node, name string) bool {
	gives := func(limit any) bool {
		hasAmount := func(key string) bool { return data.At[any](limit, key, name) != nil }
		return data.At[string](limit, "type") == "Container" &&
			slices.ContainsFunc([]string{"defaultRequest", "default", "max", "min"}, hasAmount)
	}
	return slices.ContainsFunc(r.ofKind("LimitRange"), func(n *graph.Node) bool {
		isBeside := n.Namespace == workload.Namespace
		return isBeside && slices.ContainsFunc(data.At[[]any](n.Fields, "spec", "limits"), gives)
	})
}
