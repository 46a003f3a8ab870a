// Package change is the one model of how rendered objects differ: object, field path, old and new.
package change

import (
	"strconv"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// An identity is what a cluster tells objects apart by.
type identity struct{ group, kind, namespace, name, generateName string }

func identify(o *manifest.Object) identity {
	return identity{kube.Group(o.APIVersion), o.Kind, o.Namespace, o.Name, generateName(o)}
}

// namesakes lists the positions of the objects that share each Kind/name.
func namesakes(objects []*manifest.Object) map[identity][]int {
	positions := make(map[identity][]int, len(objects))
	for i, o := range objects {
		short := identity{kind: o.Kind, name: o.Name}
		positions[short] = append(positions[short], i)
	}
	return positions
}

// Pair returns for each object of after the position of the same object in before, or -1, and the positions of
// those in before that are left over. Where each side has one object of a kind and name, those two are the same,
// so that a new namespace is one changed field. Otherwise group, namespace and generateName must agree too.
// The order of the objects on either side does not matter.
func Pair(before, after []*manifest.Object) (sources, removed []int) {
	was, is := namesakes(before), namesakes(after)
	taken := make([]bool, len(before))
	sources = make([]int, len(after))
	pair := func(from, to int) { sources[to], taken[from] = from, true }
	type twins struct{ was, is []int }
	groups := map[identity]twins{}
	for i, o := range after {
		short := identity{kind: o.Kind, name: o.Name}
		if sources[i] = -1; len(was[short]) == 1 && len(is[short]) == 1 {
			pair(was[short][0], i)
		} else if len(was[short]) > 0 {
			id := identify(o)
			groups[id] = twins{is: append(groups[id].is, i)}
		}
	}
	for from, o := range before {
		id := identify(o)
		if group, found := groups[id]; found {
			groups[id] = twins{append(group.was, from), group.is}
		}
	}
	for _, group := range groups {
		pairTwins(before, after, group.was, group.is, pair)
	}
	for from := range before {
		if !taken[from] {
			removed = append(removed, from)
		}
	}
	return sources, removed
}

// Names returns a different name for each object: Kind/name, with more only where that is not enough, as in
// "Role/reader (namespace web)", "Gateway/main (group networking.istio.io)" and "Job/migrate #2".
func Names(objects []*manifest.Object) []finding.Object {
	// A spread says in what the objects of one Kind/name differ from the first of them.
	type spread struct {
		first              identity
		groups, namespaces bool
	}
	spreads := make(map[identity]spread, len(objects))
	for _, o := range objects {
		id, short := identify(o), identity{kind: o.Kind, name: o.Name}
		s, found := spreads[short]
		if !found {
			s.first = id
		}
		s.groups = s.groups || id.group != s.first.group
		s.namespaces = s.namespaces || id.namespace != s.first.namespace
		spreads[short] = s
	}
	names := make([]finding.Object, len(objects))
	used := make(map[string]bool, len(objects))
	// numbered holds the last number that each name was given.
	numbered := map[string]int{}
	for i, o := range objects {
		id, s := identify(o), spreads[identity{kind: o.Kind, name: o.Name}]
		var group, namespace string
		if s.groups && id.group != "" {
			group = " (group " + id.group + ")"
		}
		if s.namespaces && id.namespace != "" {
			namespace = " (namespace " + id.namespace + ")"
		}
		names[i] = finding.Object{Kind: o.Kind, Name: o.Name, Apart: group + namespace}
		plain := names[i].String()
		for n := max(2, numbered[plain]+1); used[names[i].String()]; n++ {
			numbered[plain] = n
			names[i].Apart = group + namespace + " #" + strconv.Itoa(n)
		}
		used[names[i].String()] = true
	}
	return names
}
