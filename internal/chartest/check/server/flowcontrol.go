package server

import (
	"cmp"
	"math"
	"strings"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func flowSchema(p at, name string, spec *flowcontrolv1.FlowSchemaSpec) {
	if spec.MatchingPrecedence != 0 {
		between(p.key("matchingPrecedence"), &spec.MatchingPrecedence, 1, 10000)
	}
	p.key("matchingPrecedence").forbid(spec.MatchingPrecedence == 1 && name != "exempt", "to 1 except in the schema named exempt")
	objectName(p.key("priorityLevelConfiguration", "name"), &spec.PriorityLevelConfiguration.Name)
	if method := spec.DistinguisherMethod; method != nil {
		oneOf(p.key("distinguisherMethod", "type"), method.Type, "ByUser", "ByNamespace")
	}
	each(p.key("rules"), spec.Rules, func(p at, rule *flowcontrolv1.PolicyRulesWithSubjects) {
		p.key("subjects").need(len(rule.Subjects) > 0)
		each(p.key("subjects"), rule.Subjects, flowSubject)
		p.key("resourceRules").needFor(len(rule.ResourceRules)+len(rule.NonResourceRules) > 0, "unless there are nonResourceRules")
		each(p.key("resourceRules"), rule.ResourceRules, func(p at, r *flowcontrolv1.ResourcePolicyRule) {
			flowVerbs(p.key("verbs"), r.Verbs)
			wildcardAlone(p.key("apiGroups"), r.APIGroups)
			wildcardAlone(p.key("resources"), r.Resources)
			if len(r.Namespaces) > 0 || !r.ClusterScope {
				wildcardAlone(p.key("namespaces"), r.Namespaces)
			}
			each(p.key("namespaces"), r.Namespaces, func(p at, name *string) { nameOrWildcard(p, *name, dnsLabel) })
		})
		each(p.key("nonResourceRules"), rule.NonResourceRules, func(p at, r *flowcontrolv1.NonResourcePolicyRule) {
			flowVerbs(p.key("verbs"), r.Verbs)
			wildcardAlone(p.key("nonResourceURLs"), r.NonResourceURLs)
			each(p.key("nonResourceURLs"), r.NonResourceURLs, func(p at, url *string) { nameOrWildcard(p, *url, nonResourceURL) })
		})
	})
}

func nonResourceURL(url string) []string {
	odd := strings.ContainsAny(strings.TrimSuffix(url, "/*"), " *") || strings.Contains(url, "//")
	return append(absolutePath(url), unless(!odd, "must have no space or '//', and '*' only as its last part")...)
}

func nameOrWildcard(p at, name string, valid format) {
	if name != "*" {
		p.needName(name, valid)
	}
}

func flowVerbs(p at, verbs []string) {
	wildcardAlone(p, verbs)
	allOf(p, verbs, "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy", "*")
}

func flowSubject(p at, s *flowcontrolv1.Subject) {
	oneOf(p.key("kind"), s.Kind, "ServiceAccount", "User", "Group")
	if p := p.key("serviceAccount"); p.onlyFor(s.ServiceAccount != nil, s.Kind == "ServiceAccount", "kind is ServiceAccount") {
		nameOrWildcard(p.key("name"), s.ServiceAccount.Name, subdomain)
		p.key("namespace").needName(s.ServiceAccount.Namespace, dnsLabel)
	}
	if p := p.key("user"); p.onlyFor(s.User != nil, s.Kind == "User", "kind is User") {
		nonEmpty(p.key("name"), &s.User.Name)
	}
	if p := p.key("group"); p.onlyFor(s.Group != nil, s.Kind == "Group", "kind is Group") {
		nonEmpty(p.key("name"), &s.Group.Name)
	}
}

func priorityLevel(p at, name string, spec *flowcontrolv1.PriorityLevelConfigurationSpec) {
	oneOf(p.key("type"), spec.Type, "Limited", "Exempt")
	p.key("type").forbid(spec.Type == "Exempt" && name != "exempt", "to Exempt except in the level named exempt")
	p.key("exempt").forbid(spec.Exempt != nil && spec.Type == "Limited", "when type is Limited")
	limited, p := spec.Limited, p.key("limited")
	if !p.onlyFor(limited != nil, spec.Type == "Limited", "type is Limited") {
		return
	}
	p.inRange(limited)
	p.key("nominalConcurrencyShares").forbid(p.version < 30 && ptr.Deref(limited.NominalConcurrencyShares, 1) == 0,
		"to 0 before Kubernetes 1.30")
	response, p := limited.LimitResponse, p.key("limitResponse")
	oneOf(p.key("type"), response.Type, "Queue", "Reject")
	if q, p := response.Queuing, p.key("queuing"); p.onlyFor(q != nil, response.Type == "Queue", "type is Queue") {
		p.inRange(q)
		if hand, queues := cmp.Or(q.HandSize, 8), cmp.Or(q.Queues, 64); hand > queues && queues > 0 {
			p.key("handSize").fail(fault.MinOverMax, "got %d, want at most queues (%d)", hand, queues)
		} else if math.Ceil(math.Log2(float64(queues))*float64(hand)) > 60 {
			p.key("handSize").fail(fault.OutOfRange, "got %d: a hand from %d queues must be told by 60 bits", hand, queues)
		}
	}
}
