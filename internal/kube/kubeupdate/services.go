package kubeupdate

import "github.com/chartest/chartest/internal/data"

// A server keeps what it has allocated to a Service where an update leaves that out.

func clusterIP(u update) *Verdict {
	wasType, isType := u.values("spec.type")
	was, is := u.values("spec.clusterIP")
	switch {
	case wasType == "ExternalName" || isType == "ExternalName":
		return nil
	case is != nil:
		return u.refusal("spec.clusterIP", readdress)
	case was != "None":
		return nil
	case isType == "NodePort" || isType == "LoadBalancer":
		return verdictAt("spec.type", Refused, willFail+": the Service stays headless, which this type does not allow", readdress)
	}
	return verdictAt("spec.clusterIP", Ignored, "the upgrade will pass, but the Service will stay headless",
		"Delete the Service just before the upgrade, so that it gets an address.")
}

func staysLoadBalancer(u update) bool {
	was, is := u.values("spec.type")
	return was == "LoadBalancer" && is == "LoadBalancer"
}

func loadBalancerClass(u update) *Verdict {
	if !staysLoadBalancer(u) {
		return nil
	}
	return u.refusal("spec.loadBalancerClass", readdress)
}

func healthCheckNodePort(u update) *Verdict {
	wasPolicy, isPolicy := u.values("spec.externalTrafficPolicy")
	_, port := u.values("spec.healthCheckNodePort")
	if !staysLoadBalancer(u) || wasPolicy != "Local" || isPolicy != "Local" || port == nil {
		return nil
	}
	return u.refusal("spec.healthCheckNodePort", readdress)
}

func firstIPFamily(u update) *Verdict {
	wasType, isType := u.values("spec.type")
	was, is := u.values("spec.ipFamilies.0")
	if wasType == "ExternalName" || isType == "ExternalName" || is == nil || was == is {
		return nil
	}
	// A headless Service without a selector has no address of any family.
	if address, _ := u.values("spec.clusterIP"); address == "None" && data.At[any](u.is, "spec", "selector") == nil {
		return nil
	}
	verdict := verdictAt("spec.ipFamilies", Refused, willFail+": the first IP family may not change", readdress)
	if was == nil {
		return verdict.onlyIf("the cluster's own first family is another")
	}
	return verdict
}
