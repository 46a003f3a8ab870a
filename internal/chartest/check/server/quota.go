package server

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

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
		quotaScope(p, *scope, spec.Scopes, spec.Hard)
	})
	if spec.ScopeSelector == nil {
		return
	}
	var selected []corev1.ResourceQuotaScope
	for _, r := range spec.ScopeSelector.MatchExpressions {
		selected = append(selected, r.ScopeName)
	}
	each(p.key("scopeSelector", "matchExpressions"), spec.ScopeSelector.MatchExpressions,
		func(p at, r *corev1.ScopedResourceSelectorRequirement) {
			quotaScope(p.key("scopeName"), r.ScopeName, selected, spec.Hard)
			if strings.HasSuffix(string(r.ScopeName), "Class") {
				operands(p, string(r.Operator), r.Values, "In", "NotIn", "Exists", "DoesNotExist")
			} else {
				operands(p, string(r.Operator), r.Values, "Exists")
			}
		})
}

// quotaScope judges one of a quota's scopes, which must suit each standard resource that the quota limits.
func quotaScope(p at, scope corev1.ResourceQuotaScope, all []corev1.ResourceQuotaScope, hard corev1.ResourceList) {
	oneOf(p, scope)
	p.forbid(slices.Contains(all, "Not"+scope), "together with Not"+string(scope))
	suited := []string{"pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}
	switch scope {
	case corev1.ResourceQuotaScopeBestEffort:
		suited = []string{"pods"}
	case corev1.ResourceQuotaScopeVolumeAttributesClass:
		suited = []string{"persistentvolumeclaims", "requests.storage"}
	}
	for _, name := range sortedKeys(hard) {
		standard := !strings.Contains(string(name), "/") && quotaResourceName(string(name)) == nil
		p.forbid(standard && !slices.Contains(suited, string(name)), "in a quota on "+string(name))
	}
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
		for _, name := range sortedKeys(item.DefaultRequest) {
			limit, limited := item.Default[name]
			exact := extendedResource(string(name)) || hugePages(name)
			p.key("defaultRequest", string(name)).forbid(exact && limited && compareAmounts(item.DefaultRequest[name], limit) < 0,
				"below default, because the resource cannot be overcommitted")
		}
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
