package server

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	netutils "k8s.io/utils/net"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

func service(root at, o *corev1.Service) {
	spec, p := &o.Spec, root.key("spec")
	emptyOr(p.key("type"), spec.Type)
	labels(p.key("selector"), spec.Selector)
	servicePorts(p.key("ports"), spec)
	serviceAddresses(p, spec)
	serviceTraffic(p, spec)

	const modeKey, hintsKey = corev1.AnnotationTopologyMode, corev1.DeprecatedAnnotationTopologyAwareHints
	mode, hasMode := o.Annotations[modeKey]
	hints, hasHints := o.Annotations[hintsKey]
	root.key("metadata", "annotations", modeKey).forbid(hasMode && hasHints && mode != hints && p.version >= 27,
		"to another value than "+hintsKey)

	const ranges = corev1.AnnotationLoadBalancerSourceRangesKey
	const unlessBalanced = "unless type is LoadBalancer"
	balanced := spec.Type == corev1.ServiceTypeLoadBalancer
	if text, ok := o.Annotations[ranges]; ok && len(spec.LoadBalancerSourceRanges) == 0 {
		p := root.key("metadata", "annotations", ranges)
		p.forbid(!balanced, unlessBalanced)
		if strings.TrimSpace(text) != "" {
			for block := range strings.SplitSeq(text, ",") {
				p.matches(fault.InvalidAnnotation, strings.TrimSpace(block), p.writtenCIDR)
			}
		}
	}
	p.key("loadBalancerSourceRanges").forbid(len(spec.LoadBalancerSourceRanges) > 0 && !balanced, unlessBalanced)
	each(p.key("loadBalancerSourceRanges"), spec.LoadBalancerSourceRanges, func(p at, block *string) {
		p.needText(strings.TrimSpace(*block), p.writtenCIDR)
	})
	p.key("allocateLoadBalancerNodePorts").forbid(spec.AllocateLoadBalancerNodePorts != nil && !balanced, unlessBalanced)
	if class := spec.LoadBalancerClass; class != nil {
		p.key("loadBalancerClass").forbid(!balanced, unlessBalanced)
		p.key("loadBalancerClass").needName(*class, qualifiedName)
	}
}

func headless(spec *corev1.ServiceSpec) bool {
	return spec.ClusterIP == corev1.ClusterIPNone
}

func onNodePorts(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || spec.Type == corev1.ServiceTypeLoadBalancer
}

func servicePorts(p at, spec *corev1.ServiceSpec) {
	p.need(len(spec.Ports) > 0 || headless(spec) || spec.Type == corev1.ServiceTypeExternalName)
	names, ports, nodePorts := seen{}, seen{}, seen{}
	each(p, spec.Ports, func(p at, o *corev1.ServicePort) {
		portName(p.key("name"), o.Name, len(spec.Ports))
		names.once(p.key("name"), o.Name)
		needPort(p.key("port"), o.Port)
		p.key("port").forbid(o.Port == 10250 && spec.Type == corev1.ServiceTypeLoadBalancer && p.version < 33,
			"to the kubelet's port 10250 in a LoadBalancer before Kubernetes 1.33")
		emptyOr(p.key("protocol"), o.Protocol)
		protocol := cmp.Or(o.Protocol, corev1.ProtocolTCP)
		ports.once(p.key("port"), fmt.Sprintf("%d/%s", o.Port, protocol))
		if o.TargetPort != intstr.FromInt32(0) && o.TargetPort != intstr.FromString("") {
			portOrName(p.key("targetPort"), &o.TargetPort)
		}
		ifSet(p.key("appProtocol"), o.AppProtocol, appProtocol)
		if o.NodePort != 0 {
			p := p.key("nodePort")
			p.forbid(cmp.Or(spec.Type, corev1.ServiceTypeClusterIP) == corev1.ServiceTypeClusterIP, "when type is ClusterIP")
			nodePortRange(p, o.NodePort)
			nodePorts.once(p, fmt.Sprintf("%d/%s", o.NodePort, protocol))
		}
	})
}

// nodePortRange has a check of its own, because the range is each cluster's setting. A server consults it only when it
// hands the port out, and not in a dry run.
func nodePortRange(p at, number int32) {
	switch {
	case number < 1 || number > kubefield.MaxPort:
		port(p, &number)
	case number < 30000 || number > 32767:
		p.fail(fault.NodePortRange, "got %d, but clusters hand out 30000 to 32767 by default", number)
	}
}

func portName(p at, name string, ports int) {
	p.needFor(name != "" || ports == 1, "when there are several ports")
	p.name(name, dnsLabel)
}

func appProtocol(p at, name *string) {
	p.needText(*name, qualifiedName)
}

func serviceAddresses(p at, spec *corev1.ServiceSpec) {
	each(p.key("externalIPs"), spec.ExternalIPs, func(p at, ip *string) { p.needText(*ip, p.routableIP) })
	if spec.Type == corev1.ServiceTypeExternalName {
		const reason = "when type is ExternalName"
		p.key("externalName").needName(strings.TrimSuffix(spec.ExternalName, "."), subdomain)
		p.key("clusterIP").forbid(spec.ClusterIP != "" || len(spec.ClusterIPs) > 0, reason)
		p.key("ipFamilies").forbid(len(spec.IPFamilies) > 0, reason)
		p.key("ipFamilyPolicy").forbid(spec.IPFamilyPolicy != nil, reason)
		return
	}
	if headless(spec) {
		p.key("clusterIP").forbid(onNodePorts(spec), "to None when type is "+string(spec.Type))
	} else {
		p.key("clusterIP").text(spec.ClusterIP, p.writtenIP)
	}
	if ips := spec.ClusterIPs; len(ips) > 0 {
		p.key("clusterIPs").atMostItems(len(ips), 2)
		p.key("clusterIPs").forbid(ips[0] != spec.ClusterIP, "unless its first item is clusterIP")
		p.key("clusterIPs").forbid(len(ips) > 1 && headless(spec), "to anything beside None")
		each(p.key("clusterIPs"), ips, func(p at, ip *string) {
			if *ip != spec.ClusterIP {
				p.needText(*ip, p.writtenIP)
			}
		})
		p.key("clusterIPs").forbid(len(ips) == 2 && netutils.IPFamilyOfString(ips[0]) == netutils.IPFamilyOfString(ips[1]),
			"to two addresses of one family")
	}
	addresses := spec.ClusterIPs
	if len(addresses) == 0 {
		addresses = []string{spec.ClusterIP}
	}
	for i, address := range addresses[:min(len(addresses), len(spec.IPFamilies))] {
		family := netutils.IPFamilyOfString(address)
		p.key("ipFamilies").item(i).forbid(family != netutils.IPFamilyUnknown && "IPv"+string(family) != string(spec.IPFamilies[i]),
			"to another family than that of "+address)
	}
	allOf(p.key("ipFamilies"), spec.IPFamilies)
	distinct(p.key("ipFamilies"), spec.IPFamilies)
	nilOr(p.key("ipFamilyPolicy"), spec.IPFamilyPolicy)
	// A Service is single-stack by default, unless it is headless and selects nothing.
	policy := corev1.IPFamilyPolicySingleStack
	if headless(spec) && len(spec.Selector) == 0 {
		policy = corev1.IPFamilyPolicyRequireDualStack
	}
	if ptr.Deref(spec.IPFamilyPolicy, policy) == corev1.IPFamilyPolicySingleStack {
		const reason = "to two families unless ipFamilyPolicy is PreferDualStack or RequireDualStack"
		p.key("ipFamilies").forbid(len(spec.IPFamilies) == 2, reason)
		p.key("clusterIPs").forbid(len(spec.ClusterIPs) == 2, reason)
	}
}

func serviceTraffic(p at, spec *corev1.ServiceSpec) {
	emptyOr(p.key("sessionAffinity"), spec.SessionAffinity)
	if config := spec.SessionAffinityConfig; spec.SessionAffinity == corev1.ServiceAffinityClientIP && config != nil && config.ClientIP != nil {
		p.key("sessionAffinityConfig", "clientIP").inRange(config.ClientIP)
	}
	nilOr(p.key("internalTrafficPolicy"), spec.InternalTrafficPolicy)
	distributions := []string{"PreferClose"}
	if p.version >= 34 {
		distributions = append(distributions, "PreferSameZone", "PreferSameNode")
	}
	nilOr(p.key("trafficDistribution"), spec.TrafficDistribution, distributions...)
	emptyOr(p.key("externalTrafficPolicy"), spec.ExternalTrafficPolicy)
	external, reason := onNodePorts(spec), "unless type is NodePort or LoadBalancer"
	if p.version >= 29 && !external {
		external = spec.Type != corev1.ServiceTypeExternalName && len(spec.ExternalIPs) > 0
		reason += ", or there are externalIPs"
	}
	p.key("externalTrafficPolicy").forbid(spec.ExternalTrafficPolicy != "" && !external, reason)
	if spec.HealthCheckNodePort != 0 {
		nodePortRange(p.key("healthCheckNodePort"), spec.HealthCheckNodePort)
		p.key("healthCheckNodePort").forbid(spec.Type != corev1.ServiceTypeLoadBalancer || spec.ExternalTrafficPolicy != "Local",
			"unless type is LoadBalancer and externalTrafficPolicy is Local")
	}
}

func (p at) routableIP(text string) []string {
	ip := netutils.ParseIPSloppy(text)
	if reasons := p.writtenIP(text); reasons != nil {
		return reasons
	}
	return unless(!ip.IsUnspecified() && !ip.IsLoopback() && !ip.IsLinkLocalUnicast() && !ip.IsLinkLocalMulticast(),
		"must not be an unspecified, loopback or link-local address")
}
