package server

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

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
		// Older servers take a name with dots, and then fail to create the pods.
		return dnsLabel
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
	each(p.key("finalizers"), meta.Finalizers, func(p at, name *string) {
		p.matches(fault.InvalidName, *name, qualifiedName)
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

func labelSelector(p at, selector *metav1.LabelSelector) {
	labels(p.key("matchLabels"), selector.MatchLabels)
	each(p.key("matchExpressions"), selector.MatchExpressions, func(p at, r *metav1.LabelSelectorRequirement) {
		labelKey(p.key("key"), &r.Key)
		operands(p, string(r.Operator), r.Values, "In", "NotIn", "Exists", "DoesNotExist")
		each(p.key("values"), r.Values, labelValue)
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
