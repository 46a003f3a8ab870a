package chartdiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
)

const rbacGroup = "rbac.authorization.k8s.io"

// A right is one thing that a role allows. Any part may be *, and an address is a resource of no group.
type right struct{ verb, group, resource, name string }

// target spells what the right is over, as kubectl does.
func (r right) target() string {
	resource, subresource, _ := strings.Cut(r.resource, "/")
	if resource == "" {
		return r.resource
	}
	text := strings.TrimSuffix(strings.TrimSuffix(resource+"."+r.group, ".")+"/"+subresource, "/")
	if r.name != "*" {
		text += " named " + r.name
	}
	return text
}

func rightsOf(role *member) (rights []right) {
	for _, rule := range data.At[[]any](role.Fields, "rules") {
		list := func(key string, otherwise ...string) []string {
			var texts []string
			for _, item := range data.At[[]any](rule, key) {
				texts = append(texts, fmt.Sprint(item))
			}
			if texts == nil {
				return otherwise
			}
			return texts
		}
		for _, group := range list("apiGroups", "") {
			for _, resource := range append(list("resources"), list("nonResourceURLs")...) {
				for _, name := range list("resourceNames", "*") {
					for _, verb := range list("verbs") {
						rights = append(rights, right{verb, group, resource, name})
					}
				}
			}
		}
	}
	return rights
}

type rightSet map[right]bool

func (s rightSet) add(role *member) {
	for _, r := range rightsOf(role) {
		s[r] = true
	}
}

func (s rightSet) covers(r right) bool {
	for _, verb := range []string{r.verb, "*"} {
		for _, group := range []string{r.group, "*"} {
			for _, resource := range []string{r.resource, "*"} {
				if s[right{verb, group, resource, r.name}] || s[right{verb, group, resource, "*"}] {
					return true
				}
			}
		}
	}
	return false
}

// grants reports the roles that allow more than before, and the bindings that give a role to someone new.
func (u upgrade) grants() []finding.Finding {
	// A role with a new name is held to all that the release allowed in its namespace, or everywhere.
	allowed, bound := map[string]rightSet{}, map[binding]bool{}
	for _, was := range u.was.members {
		if was.id.group != rbacGroup {
			continue
		}
		if allowed[was.id.namespace] == nil {
			allowed[was.id.namespace] = rightSet{}
		}
		allowed[was.id.namespace].add(was)
		for _, b := range bindingsOf(was) {
			bound[b] = true
		}
	}
	var findings []finding.Finding
	for _, is := range u.is.members {
		if is.id.group != rbacGroup || !kubeupdate.IsApplied(is.Object) {
			continue
		}
		held := []rightSet{allowed[is.id.namespace], allowed[""]}
		if was := u.was.byID[is.id]; was != nil {
			held = []rightSet{{}}
			held[0].add(was)
		}
		gains := append(newRights(is, held), u.newBindings(is, bound)...)
		if len(gains) > 0 {
			findings = append(findings, is.about(finding.RBACWidened, "it will newly allow "+firstFew(gains, "; "),
				"See that the release needs these rights."))
		}
	}
	return findings
}

func newRights(role *member, held []rightSet) (gains []string) {
	rights := slices.DeleteFunc(rightsOf(role), func(r right) bool {
		return slices.ContainsFunc(held, func(s rightSet) bool { return s.covers(r) })
	})
	for _, same := range data.GroupBy(rights, right.target) {
		var verbs []string
		for _, r := range same {
			verbs = append(verbs, r.verb)
		}
		slices.Sort(verbs)
		gains = append(gains, strings.Join(slices.Compact(verbs), ", ")+" on "+same[0].target())
	}
	return gains
}

// A binding gives one subject a role in a namespace or, without one, everywhere.
type binding struct{ subject, roleKind, roleName, namespace string }

func bindingsOf(m *member) (bindings []binding) {
	for _, subject := range data.At[[]any](m.Fields, "subjects") {
		kind, name := data.At[string](subject, "kind"), data.At[string](subject, "name")
		if kind == "ServiceAccount" {
			name = cmp.Or(data.At[string](subject, "namespace"), m.id.namespace) + "/" + name
		}
		bindings = append(bindings, binding{kind + " " + name, data.At[string](m.Fields, "roleRef", "kind"),
			data.At[string](m.Fields, "roleRef", "name"), m.id.namespace})
	}
	return bindings
}

func (u upgrade) newBindings(m *member, bound map[binding]bool) (gains []string) {
	for _, b := range bindingsOf(m) {
		role, everywhere := identity{rbacGroup, b.roleKind, "", b.roleName}, b
		if everywhere.namespace = ""; b.roleKind == "Role" {
			role.namespace = b.namespace
		}
		// A role that is new speaks for itself.
		isNewRole := u.is.byID[role] != nil && u.was.byID[role] == nil
		if !bound[b] && !bound[everywhere] && !isNewRole {
			gains = append(gains, fmt.Sprintf("%s to act as %s/%s", b.subject, b.roleKind, b.roleName))
		}
	}
	return gains
}

// firstFew joins as many texts as a line can hold, and counts the others.
func firstFew(texts []string, separator string) string {
	const most = 4
	if len(texts) <= most+1 {
		return strings.Join(texts, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(texts[:most], separator), separator, len(texts)-most)
}
