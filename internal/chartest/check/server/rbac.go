package server

import (
	rbacv1 "k8s.io/api/rbac/v1"
)

func policyRules(p at, rules []rbacv1.PolicyRule, namespaced bool) {
	each(p, rules, func(p at, rule *rbacv1.PolicyRule) {
		p.key("verbs").need(len(rule.Verbs) > 0)
		if len(rule.NonResourceURLs) > 0 {
			p.key("nonResourceURLs").forbid(namespaced, "except in a ClusterRole")
			p.key("nonResourceURLs").forbid(len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0,
				"together with apiGroups, resources or resourceNames")
			return
		}
		p.key("apiGroups").need(len(rule.APIGroups) > 0)
		p.key("resources").need(len(rule.Resources) > 0)
	})
}

func clusterRole(p at, o *rbacv1.ClusterRole) {
	policyRules(p.key("rules"), o.Rules, false)
	if rule, p := o.AggregationRule, p.key("aggregationRule", "clusterRoleSelectors"); rule != nil {
		p.need(len(rule.ClusterRoleSelectors) > 0)
		each(p, rule.ClusterRoleSelectors, parsedSelector)
	}
}

func binding(p at, role rbacv1.RoleRef, subjects []rbacv1.Subject, namespaced bool) {
	emptyOr(p.key("roleRef", "apiGroup"), role.APIGroup, rbacv1.GroupName)
	if namespaced {
		oneOf(p.key("roleRef", "kind"), role.Kind, "Role", "ClusterRole")
	} else {
		oneOf(p.key("roleRef", "kind"), role.Kind, "ClusterRole")
	}
	p.key("roleRef", "name").needName(role.Name, pathSegment)
	each(p.key("subjects"), subjects, func(p at, s *rbacv1.Subject) {
		oneOf(p.key("kind"), s.Kind, "ServiceAccount", "User", "Group")
		if s.Kind != rbacv1.ServiceAccountKind {
			p.key("name").need(s.Name != "")
			emptyOr(p.key("apiGroup"), s.APIGroup, rbacv1.GroupName)
			return
		}
		p.key("name").needName(s.Name, subdomain)
		p.key("apiGroup").forbid(s.APIGroup != "", "for a ServiceAccount")
		p.key("namespace").needFor(namespaced || s.Namespace != "", "for a ServiceAccount in a ClusterRoleBinding")
	})
}
