package server

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func resources(p at, r *corev1.ResourceRequirements) {
	resourceList(p.key("limits"), r.Limits, containerResourceName)
	resourceList(p.key("requests"), r.Requests, containerResourceName)
	wholePages(p.key("limits"), r.Limits)
	wholePages(p.key("requests"), r.Requests)
	for _, name := range sortedKeys(r.Requests) {
		request := r.Requests[name]
		limit, limited := r.Limits[name]
		exact := extendedResource(string(name)) || hugePages(name)
		p := p.key("requests", string(name))
		switch {
		case exact && (!limited || compareAmounts(request, limit) != 0):
			p.fail(fault.ConflictingFields, "%s cannot be overcommitted: want a limit equal to the request (%s)", name, &request)
		case limited && compareAmounts(request, limit) > 0:
			p.fail(fault.RequestOverLimit, "got %s, want at most the limit (%s)", &request, &limit)
		}
	}
	names := append(sortedKeys(r.Limits), sortedKeys(r.Requests)...)
	if slices.ContainsFunc(names, hugePages) {
		p.needFor(slices.Contains(names, corev1.ResourceCPU) || slices.Contains(names, corev1.ResourceMemory),
			"to set cpu or memory beside huge pages")
	}
}

// podResources judges the resources that a pod's containers share.
func (s podScope) podResources(pod at) {
	spec := s.spec
	r, p := spec.Resources, pod.key("resources")
	resources(p, r)
	p.key("claims").forbid(r.Claims != nil, "except on a container")
	for i, list := range []corev1.ResourceList{r.Limits, r.Requests} {
		for _, name := range sortedKeys(list) {
			if !hugePages(name) {
				oneOf(p.key([]string{"limits", "requests"}[i], string(name)), name, "cpu", "memory")
			}
		}
	}
	for _, name := range sortedKeys(r.Requests) {
		if request, needed := r.Requests[name], s.peakRequest(name); compareAmounts(needed, request) > 0 {
			p.key("requests", string(name)).fail(fault.MinOverMax, "got %s, want at least what the containers request (%s)", &request, &needed)
		}
	}
	for _, name := range sortedKeys(r.Limits) {
		// A Pod that requests nothing itself is given its containers' requests.
		_, requested := r.Requests[name]
		if limit, needed := r.Limits[name], s.peakRequest(name); s.bare && !requested && compareAmounts(needed, limit) > 0 {
			p.key("limits", string(name)).fail(fault.RequestOverLimit, "got %s, want at least what the containers request (%s)", &limit, &needed)
		}
	}
	each(pod.key("containers"), spec.Containers, func(p at, c *corev1.Container) {
		for _, name := range sortedKeys(r.Limits) {
			if limit, shared := c.Resources.Limits[name], r.Limits[name]; compareAmounts(limit, shared) > 0 {
				p.key("resources", "limits", string(name)).fail(fault.MinOverMax, "got %s, want at most the pod's limit (%s)", &limit, &shared)
			}
		}
	})
}

// peakRequest returns the most that a pod's containers request at one time. Sidecars run beside all that follow them.
func (s podScope) peakRequest(name corev1.ResourceName) resource.Quantity {
	spec := s.spec
	var peak, running resource.Quantity
	for i, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		now := running.DeepCopy()
		request, requested := c.Resources.Requests[name]
		if s.bare && !requested {
			request = c.Resources.Limits[name]
		}
		now.Add(request)
		if now.Cmp(peak) > 0 {
			peak = now
		}
		if i >= len(spec.InitContainers) || ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			running = now
		}
	}
	return peak
}

// compareAmounts compares as the server does, which first rounds amounts up to a thousandth.
func compareAmounts(a, b resource.Quantity) int {
	a, b = a.DeepCopy(), b.DeepCopy()
	a.RoundUp(resource.Milli)
	b.RoundUp(resource.Milli)
	return a.Cmp(b)
}

func resourceList(p at, list corev1.ResourceList, validName format) {
	for _, name := range sortedKeys(list) {
		p, quantity := p.key(string(name)), list[name]
		p.matches(fault.InvalidName, string(name), validName)
		nonNegative(p, &quantity)
		if (extendedResource(string(name)) || countedResource(string(name))) && quantity.MilliValue()%1000 != 0 {
			p.fail(fault.InvalidValue, "got %s, want a whole number", &quantity)
		}
	}
}

func wholePages(p at, list corev1.ResourceList) {
	for _, name := range sortedKeys(list) {
		size, huge := strings.CutPrefix(string(name), corev1.ResourceHugePagesPrefix)
		if !huge {
			continue
		}
		quantity := list[name]
		if page, err := resource.ParseQuantity(size); err != nil || page.Value() <= 0 || quantity.Value()%page.Value() != 0 {
			p.key(string(name)).fail(fault.InvalidValue, "got %s, want a multiple of the page size (%s)", &quantity, size)
		}
	}
}

func hugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// extendedResource reports whether a resource is one that Kubernetes does not define, such as nvidia.com/gpu.
func extendedResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, corev1.ResourceDefaultNamespacePrefix) &&
		!strings.HasPrefix(name, corev1.DefaultResourceRequestsPrefix)
}

// countedResource reports whether a quota's resource is a number of objects.
func countedResource(name string) bool {
	return slices.Contains([]string{
		"pods", "resourcequotas", "services", "replicationcontrollers", "secrets", "configmaps",
		"persistentvolumeclaims", "services.nodeports", "services.loadbalancers",
	}, name)
}

func containerResourceName(name string) []string {
	if reasons := qualifiedName(name); len(reasons) > 0 {
		return reasons
	}
	standard := name == "cpu" || name == "memory" || name == "ephemeral-storage" || hugePages(corev1.ResourceName(name))
	return unless(standard || extendedResource(name) || strings.Contains(name, corev1.ResourceDefaultNamespacePrefix),
		"must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain, such as nvidia.com/gpu")
}
