package server

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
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

	const ranges = corev1.AnnotationLoadBalancerSourceRangesKey
	const unlessBalanced = "unless type is LoadBalancer"
	balanced := spec.Type == corev1.ServiceTypeLoadBalancer
	if text, ok := o.Annotations[ranges]; ok && len(spec.LoadBalancerSourceRanges) == 0 {
		p := root.key("metadata", "annotations", ranges)
		p.forbid(!balanced, unlessBalanced)
		if strings.TrimSpace(text) != "" {
			for block := range strings.SplitSeq(text, ",") {
				p.matches(fault.InvalidAnnotation, strings.TrimSpace(block), cidr)
			}
		}
	}
	p.key("loadBalancerSourceRanges").forbid(len(spec.LoadBalancerSourceRanges) > 0 && !balanced, unlessBalanced)
	each(p.key("loadBalancerSourceRanges"), spec.LoadBalancerSourceRanges, func(p at, block *string) {
		p.needText(strings.TrimSpace(*block), cidr)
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
	each(p.key("externalIPs"), spec.ExternalIPs, func(p at, ip *string) { p.needText(*ip, routableIP) })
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
		p.key("clusterIP").text(spec.ClusterIP, ipAddress)
	}
	if ips := spec.ClusterIPs; len(ips) > 0 {
		p.key("clusterIPs").atMostItems(len(ips), 2)
		p.key("clusterIPs").forbid(ips[0] != spec.ClusterIP, "unless its first item is clusterIP")
		distinct(p.key("clusterIPs"), ips)
	}
	allOf(p.key("ipFamilies"), spec.IPFamilies)
	distinct(p.key("ipFamilies"), spec.IPFamilies)
	nilOr(p.key("ipFamilyPolicy"), spec.IPFamilyPolicy)
	// A Service is single-stack by default, unless it is headless and selects nothing.
	policy := corev1.IPFamilyPolicySingleStack
	if headless(spec) && len(spec.Selector) == 0 {
		policy = corev1.IPFamilyPolicyRequireDualStack
	}
	p.key("ipFamilies").forbid(len(spec.IPFamilies) == 2 && ptr.Deref(spec.IPFamilyPolicy, policy) == corev1.IPFamilyPolicySingleStack,
		"to two families unless ipFamilyPolicy is PreferDualStack or RequireDualStack")
}

func serviceTraffic(p at, spec *corev1.ServiceSpec) {
	emptyOr(p.key("sessionAffinity"), spec.SessionAffinity)
	if config := spec.SessionAffinityConfig; spec.SessionAffinity == corev1.ServiceAffinityClientIP && config != nil && config.ClientIP != nil {
		p.key("sessionAffinityConfig", "clientIP").inRange(config.ClientIP)
	}
	nilOr(p.key("internalTrafficPolicy"), spec.InternalTrafficPolicy)
	nilOr(p.key("trafficDistribution"), spec.TrafficDistribution, "PreferClose", "PreferSameZone", "PreferSameNode")
	emptyOr(p.key("externalTrafficPolicy"), spec.ExternalTrafficPolicy)
	external := onNodePorts(spec) || (spec.Type != corev1.ServiceTypeExternalName && len(spec.ExternalIPs) > 0)
	p.key("externalTrafficPolicy").forbid(spec.ExternalTrafficPolicy != "" && !external,
		"unless type is NodePort or LoadBalancer, or there are externalIPs")
	if spec.HealthCheckNodePort != 0 {
		nodePortRange(p.key("healthCheckNodePort"), spec.HealthCheckNodePort)
		p.key("healthCheckNodePort").forbid(spec.Type != corev1.ServiceTypeLoadBalancer || spec.ExternalTrafficPolicy != "Local",
			"unless type is LoadBalancer and externalTrafficPolicy is Local")
	}
}

func routableIP(text string) []string {
	ip := netutils.ParseIPSloppy(text)
	if ip == nil {
		return ipAddress(text)
	}
	return unless(!ip.IsUnspecified() && !ip.IsLoopback() && !ip.IsLinkLocalUnicast() && !ip.IsLinkLocalMulticast(),
		"must not be an unspecified, loopback or link-local address")
}

func endpointSubset(p at, subset *corev1.EndpointSubset) { //nolint:staticcheck // Deprecated, but served, and charts ship it.
	p.key("addresses").need(len(subset.Addresses)+len(subset.NotReadyAddresses) > 0)
	address := func(p at, a *corev1.EndpointAddress) {
		p.key("ip").needText(a.IP, routableIP)
		p.key("hostname").name(a.Hostname, dnsLabel)
		ifSet(p.key("nodeName"), a.NodeName, objectName)
	}
	each(p.key("addresses"), subset.Addresses, address)
	each(p.key("notReadyAddresses"), subset.NotReadyAddresses, address)
	each(p.key("ports"), subset.Ports, func(p at, o *corev1.EndpointPort) {
		portName(p.key("name"), o.Name, len(subset.Ports))
		needPort(p.key("port"), o.Port)
		emptyOr(p.key("protocol"), o.Protocol)
		ifSet(p.key("appProtocol"), o.AppProtocol, appProtocol)
	})
}

func endpointSlice(p at, o *discoveryv1.EndpointSlice) {
	oneOf(p.key("addressType"), o.AddressType)
	each(p.key("endpoints"), o.Endpoints, func(p at, e *discoveryv1.Endpoint) {
		p.key("addresses").need(len(e.Addresses) > 0)
		each(p.key("addresses"), e.Addresses, func(p at, address *string) {
			if o.AddressType == discoveryv1.AddressTypeFQDN {
				p.needText(strings.TrimSuffix(*address, "."), subdomain)
				return
			}
			p.needText(*address, routableIP)
			if family := netutils.IPFamilyOfString(*address); family != netutils.IPFamilyUnknown {
				p.forbid(strings.HasPrefix(string(o.AddressType), "IPv") && string(o.AddressType) != "IPv"+string(family),
					"to an address of another family than addressType")
			}
		})
		if e.Hostname != nil {
			p.key("hostname").needName(*e.Hostname, dnsLabel)
		}
		ifSet(p.key("nodeName"), e.NodeName, objectName)
	})
	names := seen{}
	each(p.key("ports"), o.Ports, func(p at, port *discoveryv1.EndpointPort) {
		name := ptr.Deref(port.Name, "")
		p.key("name").name(name, dnsLabel)
		names.once(p.key("name"), cmp.Or(name, "(no name)"))
		nilOr(p.key("protocol"), port.Protocol)
		ifSet(p.key("appProtocol"), port.AppProtocol, appProtocol)
	})
}
