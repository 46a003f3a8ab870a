package server

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	netutils "k8s.io/utils/net"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func networkPolicy(p at, spec *networkingv1.NetworkPolicySpec) {
	labelSelector(p.key("podSelector"), &spec.PodSelector)
	p.key("policyTypes").atMostItems(len(spec.PolicyTypes), 2)
	allOf(p.key("policyTypes"), spec.PolicyTypes)
	each(p.key("ingress"), spec.Ingress, func(p at, rule *networkingv1.NetworkPolicyIngressRule) {
		each(p.key("ports"), rule.Ports, policyPort)
		each(p.key("from"), rule.From, policyPeer)
	})
	each(p.key("egress"), spec.Egress, func(p at, rule *networkingv1.NetworkPolicyEgressRule) {
		each(p.key("ports"), rule.Ports, policyPort)
		each(p.key("to"), rule.To, policyPeer)
	})
}

func policyPort(p at, o *networkingv1.NetworkPolicyPort) {
	nilOr(p.key("protocol"), o.Protocol)
	ifSet(p.key("port"), o.Port, portOrName)
	if o.EndPort == nil {
		return
	}
	p = p.key("endPort")
	port(p, o.EndPort)
	if o.Port == nil || o.Port.Type != intstr.Int {
		p.forbid(true, "unless port is a number")
	} else if *o.EndPort < o.Port.IntVal {
		p.fail(fault.MinOverMax, "got %d, want at least port (%d)", *o.EndPort, o.Port.IntVal)
	}
}

func policyPeer(p at, peer *networkingv1.NetworkPolicyPeer) {
	ifSet(p.key("podSelector"), peer.PodSelector, labelSelector)
	ifSet(p.key("namespaceSelector"), peer.NamespaceSelector, labelSelector)
	selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
	if peer.IPBlock == nil {
		p.needFor(selects, "to set podSelector, namespaceSelector or ipBlock")
		return
	}
	p = p.key("ipBlock")
	p.forbid(selects, "together with a selector")
	p.key("cidr").needText(peer.IPBlock.CIDR, p.writtenCIDR)
	_, block, err := netutils.ParseCIDRSloppy(peer.IPBlock.CIDR)
	if err != nil {
		return
	}
	each(p.key("except"), peer.IPBlock.Except, func(p at, text *string) {
		p.needText(*text, p.writtenCIDR)
		if _, except, err := netutils.ParseCIDRSloppy(*text); err == nil {
			outer, _ := block.Mask.Size()
			inner, _ := except.Mask.Size()
			if !block.Contains(except.IP) || inner <= outer {
				p.fail(fault.ConflictingFields, "got %s, want a range strictly inside cidr (%s)", *text, peer.IPBlock.CIDR)
			}
		}
	})
}
