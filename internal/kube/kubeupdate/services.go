package kubeupdate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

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
	switch {
	case was != nil:
		return verdict
	case is == "IPv6":
		return verdict.onlyIf(LikelyRefused, "the cluster's first family is IPv4")
	}
	return verdict.onlyIf(MayBeRefused, "the cluster's first family is IPv6")
}

// Displaces returns the verdict on a new Service that asks for a node port or an address of one that leaves the
// release, or nil. Helm creates before it deletes.
func Displaces(leaving, coming *manifest.Object) *Verdict {
	held := allocations(leaving)
	for _, wanted := range allocations(coming) {
		if slices.ContainsFunc(held, func(a allocation) bool { return a.value == wanted.value }) {
			return &Verdict{Field: wanted.path, Path: wanted.path,
				Message: fmt.Sprintf("%s: %s still holds %s, because Helm deletes it last", willFail, leaving, wanted.value),
				Hint:    "Keep the Service's name, or delete the old one just before the upgrade, which interrupts its traffic."}
		}
	}
	return nil
}

// An allocation is a field whose value only one Service in a cluster may have.
type allocation struct {
	path  data.Path
	value string
}

func allocations(o *manifest.Object) (found []allocation) {
	if o.APIVersion != "v1" || o.Kind != "Service" {
		return nil
	}
	for path, value := range data.Leaves(stored(o)) {
		field := strings.Join(path.Names(), ".")
		isNodePort := strings.HasPrefix(field, "spec.ports.") && strings.HasSuffix(field, ".nodePort")
		isAddress := field == "spec.clusterIP" && value != "None"
		if isNodePort || isAddress || field == "spec.healthCheckNodePort" {
			found = append(found, allocation{slices.Clone(path), fmt.Sprint(value)})
		}
	}
	return found
}
