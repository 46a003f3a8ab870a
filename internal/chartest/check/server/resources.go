package server

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func resources(p at, r *corev1.ResourceRequirements) {
	resourceList(p.key("limits"), r.Limits, containerResourceName)
	resourceList(p.key("requests"), r.Requests, containerResourceName)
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
func podResources(p at, r *corev1.ResourceRequirements) {
	resources(p, r)
	p.key("claims").forbid(len(r.Claims) > 0, "except on a container")
	for i, list := range []corev1.ResourceList{r.Limits, r.Requests} {
		for _, name := range sortedKeys(list) {
			if !hugePages(name) {
				oneOf(p.key([]string{"limits", "requests"}[i], string(name)), name, "cpu", "memory")
			}
		}
	}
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
		if hugePages(name) {
			size := strings.TrimPrefix(string(name), corev1.ResourceHugePagesPrefix)
			if page, err := resource.ParseQuantity(size); err != nil || page.Value() <= 0 || quantity.Value()%page.Value() != 0 {
				p.fail(fault.InvalidValue, "got %s, want a multiple of the page size (%s)", &quantity, size)
			}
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

func quotaResourceName(name string) []string {
	if reasons := qualifiedName(name); len(reasons) > 0 || strings.Contains(name, "/") {
		return reasons
	}
	request, limit := strings.TrimPrefix(name, "requests."), strings.TrimPrefix(name, "limits.")
	standard := countedResource(name) || request == "storage" || containerResourceName(request) == nil ||
		(containerResourceName(limit) == nil && !hugePages(corev1.ResourceName(limit)))
	return unless(standard, "must be a standard resource, such as pods or requests.cpu, or a name with a domain")
}

func resourceQuota(p at, spec *corev1.ResourceQuotaSpec) {
	resourceList(p.key("hard"), spec.Hard, quotaResourceName)
	each(p.key("scopes"), spec.Scopes, func(p at, scope *corev1.ResourceQuotaScope) {
		oneOf(p, *scope)
		p.forbid(slices.Contains(spec.Scopes, "Not"+*scope), "together with Not"+string(*scope))
	})
	if spec.ScopeSelector == nil {
		return
	}
	each(p.key("scopeSelector", "matchExpressions"), spec.ScopeSelector.MatchExpressions,
		func(p at, r *corev1.ScopedResourceSelectorRequirement) {
			oneOf(p.key("scopeName"), r.ScopeName)
			if strings.HasSuffix(string(r.ScopeName), "Class") {
				operands(p, string(r.Operator), r.Values, "In", "NotIn", "Exists", "DoesNotExist")
			} else {
				operands(p, string(r.Operator), r.Values, "Exists")
			}
		})
}

func limitRange(p at, spec *corev1.LimitRangeSpec) {
	types := seen{}
	each(p.key("limits"), spec.Limits, func(p at, item *corev1.LimitRangeItem) {
		if strings.Contains(string(item.Type), "/") {
			p.key("type").text(string(item.Type), qualifiedName)
		} else {
			oneOf(p.key("type"), item.Type, "Container", "Pod", "PersistentVolumeClaim")
		}
		types.once(p.key("type"), string(item.Type))
		validName := quotaResourceName
		switch item.Type {
		case corev1.LimitTypePod:
			p.key("default").forbid(len(item.Default) > 0, "when type is Pod")
			p.key("defaultRequest").forbid(len(item.DefaultRequest) > 0, "when type is Pod")
			validName = containerResourceName
		case corev1.LimitTypeContainer:
			validName = containerResourceName
		case corev1.LimitTypePersistentVolumeClaim:
			_, least := item.Min[corev1.ResourceStorage]
			_, most := item.Max[corev1.ResourceStorage]
			p.needFor(least || most, "to set min.storage or max.storage")
		}
		limitOrder(p, item, validName)
	})
}

// limitOrder holds each resource to min <= defaultRequest <= default <= max.
func limitOrder(p at, item *corev1.LimitRangeItem, validName format) {
	fields := []string{"min", "defaultRequest", "default", "max"}
	lists := []corev1.ResourceList{item.Min, item.DefaultRequest, item.Default, item.Max}
	for i, list := range lists {
		for _, name := range sortedKeys(list) {
			p := p.key(fields[i], string(name))
			p.matches(fault.InvalidName, string(name), validName)
			for j := i + 1; j < len(lists); j++ {
				high, bounded := lists[j][name]
				if low := list[name]; bounded && compareAmounts(low, high) > 0 {
					p.fail(fault.MinOverMax, "got %s, want at most %s (%s)", &low, fields[j], &high)
					break
				}
			}
		}
	}
	for _, name := range sortedKeys(item.MaxLimitRequestRatio) {
		p, ratio := p.key("maxLimitRequestRatio", string(name)), item.MaxLimitRequestRatio[name]
		p.matches(fault.InvalidName, string(name), validName)
		least, most := item.Min[name], item.Max[name]
		if ratio.CmpInt64(1) < 0 {
			p.fail(fault.OutOfRange, "got %s, want at least 1", &ratio)
		} else if least.Sign() > 0 && most.Sign() > 0 && ratio.AsApproximateFloat64() > most.AsApproximateFloat64()/least.AsApproximateFloat64()*(1+1e-9) {
			p.fail(fault.MinOverMax, "got %s, want at most max divided by min", &ratio)
		}
	}
}
