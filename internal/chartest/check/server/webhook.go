package server

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

func validatingWebhooks(p at, hooks []admissionv1.ValidatingWebhook) {
	names := seen{}
	each(p, hooks, func(p at, h *admissionv1.ValidatingWebhook) { webhook(p, h, names) })
}

func mutatingWebhooks(p at, hooks []admissionv1.MutatingWebhook) {
	names := seen{}
	each(p, hooks, func(p at, h *admissionv1.MutatingWebhook) {
		nilOr(p.key("reinvocationPolicy"), h.ReinvocationPolicy)
		webhook(p, &admissionv1.ValidatingWebhook{
			Name: h.Name, ClientConfig: h.ClientConfig, Rules: h.Rules, FailurePolicy: h.FailurePolicy,
			MatchPolicy: h.MatchPolicy, NamespaceSelector: h.NamespaceSelector, ObjectSelector: h.ObjectSelector,
			SideEffects: h.SideEffects, TimeoutSeconds: h.TimeoutSeconds,
			AdmissionReviewVersions: h.AdmissionReviewVersions, MatchConditions: h.MatchConditions,
		}, names)
	})
}

func webhook(p at, h *admissionv1.ValidatingWebhook, names seen) {
	p.key("name").needName(h.Name, func(name string) []string {
		return append(subdomain(name), unless(strings.Count(name, ".") >= 2, "must have at least three parts, such as check.example.com")...)
	})
	names.once(p.key("name"), h.Name)
	each(p.key("rules"), h.Rules, admissionRule)
	nilOr(p.key("failurePolicy"), h.FailurePolicy)
	nilOr(p.key("matchPolicy"), h.MatchPolicy)
	oneOf(p.key("sideEffects"), ptr.Deref(h.SideEffects, ""), "None", "NoneOnDryRun")
	p.inRange(h)
	ifSet(p.key("namespaceSelector"), h.NamespaceSelector, labelSelector)
	ifSet(p.key("objectSelector"), h.ObjectSelector, labelSelector)
	matchConditions(p.key("matchConditions"), h.MatchConditions, false)
	webhookClient(p.key("clientConfig"), h.ClientConfig.URL, (*serviceAddress)(h.ClientConfig.Service))
	reviewVersions(p.key("admissionReviewVersions"), h.AdmissionReviewVersions)
}

func reviewVersions(p at, versions []string) {
	p.needFor(slices.Contains(versions, "v1") || slices.Contains(versions, "v1beta1"), "to include v1 or v1beta1")
	distinct(p, versions)
	each(p, versions, func(p at, version *string) { p.needText(*version, validation.IsDNS1035Label) })
}

// serviceAddress is the shape that admission and conversion webhooks each have a type of their own for.
type serviceAddress struct {
	Namespace string
	Name      string
	Path      *string
	Port      *int32
}

func webhookClient(p at, url *string, s *serviceAddress) {
	p.exactlyOne(choice{"service", s != nil}, choice{"url", url != nil})
	if url != nil {
		p.key("url").needText(*url, httpsURL)
	}
	if s != nil {
		serviceReference(p.key("service"), s.Namespace, s.Name, s.Port)
		p.key("service", "path").text(ptr.Deref(s.Path, ""), webhookPath)
	}
}

func serviceReference(p at, namespace, name string, number *int32) {
	p.key("namespace").need(namespace != "")
	p.key("name").need(name != "")
	port(p.key("port"), number)
}

func webhookPath(path string) []string {
	if path == "/" || path[0] != '/' {
		return absolutePath(path)
	}
	for segment := range strings.SplitSeq(strings.TrimSuffix(path[1:], "/"), "/") {
		if len(subdomain(segment)) > 0 {
			return []string{"each part of the path must consist of lower-case letters, digits, '-' or '.'"}
		}
	}
	return nil
}

func admissionRule(p at, rule *admissionv1.RuleWithOperations) {
	allOf(p.key("operations"), rule.Operations)
	wildcardAlone(p.key("operations"), rule.Operations)
	wildcardAlone(p.key("apiGroups"), rule.APIGroups)
	wildcardAlone(p.key("apiVersions"), rule.APIVersions)
	each(p.key("apiVersions"), rule.APIVersions, nonEmpty)
	nilOr(p.key("scope"), rule.Scope)

	p = p.key("resources")
	p.need(len(rule.Resources) > 0)
	p.forbid(len(rule.Resources) > 1 && slices.Contains(rule.Resources, "*/*"), "to anything beside */*")
	each(p, rule.Resources, nonEmpty)
	// The server sees an overlap only with a wildcard that comes earlier in the list.
	lastWhole := ""
	for i, resource := range rule.Resources {
		if name, sub, ok := strings.Cut(resource, "/"); ok {
			earlier := rule.Resources[:i]
			p.item(i).forbid(slices.Contains(earlier, name+"/*") || slices.Contains(earlier, "*/"+sub), "when a wildcard covers it")
		} else {
			lastWhole = resource
		}
	}
	p.forbid(lastWhole != "*" && slices.Contains(rule.Resources, "*"), "to other resources beside *")
}

func nonEmpty(p at, text *string) {
	p.need(*text != "")
}

func wildcardAlone[S ~string](p at, items []S) {
	p.need(len(items) > 0)
	p.forbid(len(items) > 1 && slices.Contains(items, "*"), "to anything beside *")
}

func matchConditions(p at, conditions []admissionv1.MatchCondition, hasParams bool) {
	p.atMostItems(len(conditions), 64)
	names := seen{}
	each(p, conditions, func(p at, c *admissionv1.MatchCondition) {
		p.key("name").needName(c.Name, qualifiedName)
		names.once(p.key("name"), c.Name)
		expression(p.key("expression"), c.Expression, hasParams, "bool")
	})
}

func apiService(p at, o *kube.APIService) {
	spec := &o.Spec
	if want := spec.Version + "." + spec.Group; o.Name != want {
		p.key("metadata", "name").fail(fault.InvalidName, "got %s, want VERSION.GROUP (%s)", fault.Quote(o.Name), want)
	}
	p = p.key("spec")
	p.key("group").need(spec.Group != "" || spec.Version == "v1")
	p.key("group").name(spec.Group, subdomain)
	p.key("version").needName(spec.Version, validation.IsDNS1035Label)
	p.inRange(spec)
	secured := p.atMostOne(choice{"caBundle", len(spec.CABundle) > 0}, choice{"insecureSkipTLSVerify", spec.InsecureSkipTLSVerify})
	if s := spec.Service; s != nil {
		serviceReference(p.key("service"), s.Namespace, s.Name, s.Port)
	} else {
		p.key("service").needFor(!secured, "when caBundle or insecureSkipTLSVerify is set")
	}
}
