package server

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	netutils "k8s.io/utils/net"
	"k8s.io/utils/ptr"
)

func endpointSubset(p at, subset *corev1.EndpointSubset) { //nolint:staticcheck // Deprecated, but served, and charts ship it.
	p.key("addresses").need(len(subset.Addresses)+len(subset.NotReadyAddresses) > 0)
	address := func(p at, a *corev1.EndpointAddress) {
		p.key("ip").needText(a.IP, p.routableIP)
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
				p.needText(strings.TrimSuffix(*address, "."), dottedName)
				return
			}
			p.needText(*address, p.routableIP)
			if family := netutils.IPFamilyOfString(*address); family != netutils.IPFamilyUnknown {
				p.forbid(strings.HasPrefix(string(o.AddressType), "IPv") && string(o.AddressType) != "IPv"+string(family),
					"to an address of another family than addressType")
			}
		})
		if e.Hostname != nil {
			p.key("hostname").needName(*e.Hostname, dnsLabel)
		}
		ifSet(p.key("nodeName"), e.NodeName, objectName)
		if e.Hints != nil {
			zones := seen{}
			each(p.key("hints", "forZones"), e.Hints.ForZones, func(p at, zone *discoveryv1.ForZone) {
				labelValue(p.key("name"), &zone.Name)
				zones.once(p.key("name"), zone.Name)
			})
		}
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
