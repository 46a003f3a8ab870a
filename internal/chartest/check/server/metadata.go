package server

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

// nameFormat returns the rule for the names of a kind's objects.
func nameFormat(api kube.API, v kube.Version) format {
	switch group := kube.Group(api.APIVersion); {
	case strings.HasSuffix(group, ".openshift.io"):
		// OpenShift serves these itself, with rules of its own.
		return pathSegment
	case !kube.BuiltInGroup(group):
		return subdomain
	}
	switch api.Kind {
	case "Service":
		return serviceName(v)
	case "Namespace":
		return dnsLabel
	case "StatefulSet":
		if v >= 27 {
			return dnsLabel
		}
	case "CronJob":
		// Each Job is named after its CronJob, with 11 characters added.
		return func(name string) []string {
			return append(subdomain(name), atMostBytes(52)(name)...)
		}
	case "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "APIService", "PodDisruptionBudget",
		"CertificateSigningRequest", "ClusterTrustBundle", "Event", "IPAddress":
		return pathSegment
	}
	return subdomain
}

func serviceName(v kube.Version) format {
	if v >= 36 {
		return dnsLabel
	}
	return validation.IsDNS1035Label
}

func objectMeta(p at, meta *metav1.ObjectMeta, api kube.API) {
	valid := nameFormat(api, p.version)
	p.key("name").name(meta.Name, valid)
	if prefix := meta.GenerateName; prefix != "" {
		p.key("generateName").name(prefix, func(string) []string {
			return append(atMostBytes(253)(prefix), valid(prefix[:min(len(prefix), 58)]+"xxxxx")...)
		})
	}
	// The server drops the namespace of an object that lives in none.
	if api.Namespaced {
		p.key("namespace").name(meta.Namespace, dnsLabel)
	}
	labelsAndAnnotations(p, meta)
	each(p.key("ownerReferences"), meta.OwnerReferences, func(p at, owner *metav1.OwnerReference) {
		for _, err := range apivalidation.ValidateOwnerReferences([]metav1.OwnerReference{*owner}, nil) {
			p.fail(fault.InvalidValue, "%s", err)
		}
	})
	// The server drops an owner that is written twice.
	controllers := seen{}
	for _, owner := range meta.OwnerReferences {
		if ptr.Deref(owner.Controller, false) {
			controllers[string(owner.UID)] = true
		}
	}
	p.key("ownerReferences").forbid(len(controllers) > 1, "to more than one controller")
	finalizers(p.key("finalizers"), meta.Finalizers, api)
}

func finalizers(p at, names []string, api kube.API) {
	group := kube.Group(api.APIVersion)
	// These groups, and events, are judged by the rules for custom resources, which take any qualified name.
	lax := []string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "coordination.k8s.io",
		"node.k8s.io", "policy", "storagemigration.k8s.io"}
	owned := kube.BuiltInGroup(group) && !slices.Contains(lax, group) && api.Kind != "Event"
	each(p, names, func(p at, name *string) {
		if owned {
			ownedFinalizer(p, *name)
		} else {
			p.matches(fault.InvalidName, *name, qualifiedName)
		}
	})
	p.forbid(slices.Contains(names, metav1.FinalizerOrphanDependents) && slices.Contains(names, metav1.FinalizerDeleteDependents),
		"to both orphan and foregroundDeletion")
}

func ownedFinalizer(p at, name string) {
	standard := slices.Contains([]string{"kubernetes", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}, name)
	p.matches(fault.InvalidName, name, func(string) []string {
		return append(qualifiedName(name), unless(standard || strings.Contains(name, "/"), "must have a domain, such as example.com/name")...)
	})
}

func labelsAndAnnotations(p at, meta *metav1.ObjectMeta) {
	labels(p.key("labels"), meta.Labels)
	p = p.key("annotations")
	for _, key := range sortedKeys(meta.Annotations) {
		if reasons := qualifiedName(strings.ToLower(key)); len(reasons) > 0 {
			p.key(key).fail(fault.InvalidAnnotation, "key %s: %s", fault.Quote(key), fault.Reasons(reasons))
		}
	}
	if apivalidation.ValidateAnnotationsSize(meta.Annotations) != nil {
		p.fail(fault.TooLarge, "annotations may hold at most %d bytes in all", apivalidation.TotalAnnotationSizeLimitB)
	}
}

func labels(p at, set map[string]string) {
	for _, key := range sortedKeys(set) {
		if reasons := qualifiedName(key); len(reasons) > 0 {
			p.key(key).fail(fault.InvalidLabel, "key %s: %s", fault.Quote(key), fault.Reasons(reasons))
		}
		p.key(key).matches(fault.InvalidLabel, set[key], content.IsLabelValue)
	}
}

func labelKey(p at, key *string) {
	if p.need(*key != "") {
		p.matches(fault.InvalidLabel, *key, qualifiedName)
	}
}

func labelValue(p at, value *string) {
	p.matches(fault.InvalidLabel, *value, content.IsLabelValue)
}

// labelSelector lets any value pass in an expression before 1.26, as those servers do.
func labelSelector(p at, selector *metav1.LabelSelector) {
	selectorOf(p, selector, p.version >= 26)
}

// parsedSelector judges a selector that the server puts to use at once, so that every version minds its values.
func parsedSelector(p at, selector *metav1.LabelSelector) {
	selectorOf(p, selector, true)
}

func selectorOf(p at, selector *metav1.LabelSelector, mindValues bool) {
	labels(p.key("matchLabels"), selector.MatchLabels)
	each(p.key("matchExpressions"), selector.MatchExpressions, func(p at, r *metav1.LabelSelectorRequirement) {
		labelKey(p.key("key"), &r.Key)
		operands(p, string(r.Operator), r.Values, "In", "NotIn", "Exists", "DoesNotExist")
		if mindValues {
			each(p.key("values"), r.Values, labelValue)
		}
	})
}

// operands judges the operator of a selector's expression, and whether the number of values suits it.
func operands(p at, operator string, values []string, operators ...string) {
	oneOf(p.key("operator"), operator, operators...)
	if !slices.Contains(operators, operator) {
		return
	}
	switch operator {
	case "In", "NotIn":
		p.key("values").needFor(len(values) > 0, "when operator is "+operator)
	case "Gt", "Lt":
		p.key("values").needFor(len(values) == 1, "to hold exactly one value when operator is "+operator)
	default:
		p.key("values").forbid(len(values) > 0, "when operator is "+operator)
	}
}
