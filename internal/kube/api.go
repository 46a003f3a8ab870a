package kube

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// API is one built-in kind in one group version, with its history.
type API struct {
	APIVersion string
	Kind       string
	Namespaced bool
	// Type is the Go struct that objects decode into. It is nil for alpha kinds and for removed ones whose shape no
	// current type has.
	Type reflect.Type
	// Introduced is the first version that has the API. Deprecated is the first that warns of it and Removed the
	// first that lacks it; each is zero if there is none.
	Introduced, Deprecated, Removed Version
	// Optional marks an alpha or beta API that a cluster serves only when its administrator switches it on.
	Optional bool
	// Replacement is the apiVersion that took over the kind, if one did.
	Replacement string
}

// ExistsIn reports whether a cluster of version v can serve the API, perhaps only once it is switched on.
func (a API) ExistsIn(v Version) bool {
	v = v.NearestKnown()
	return a.Introduced <= v && (a.Removed == 0 || v < a.Removed)
}

// ServedIn reports whether a cluster of version v serves the API by default.
func (a API) ServedIn(v Version) bool {
	return a.ExistsIn(v) && !a.Optional
}

// DeprecatedIn reports whether the API is deprecated as of version v.
func (a API) DeprecatedIn(v Version) bool {
	return a.Deprecated != 0 && a.Deprecated <= v.NearestKnown()
}

type index struct {
	all    []API
	byKind map[string][]API
	groups map[string]bool
}

var builtIn = sync.OnceValue(func() index {
	x := index{all: table(), byKind: map[string][]API{}, groups: map[string]bool{}}
	for _, api := range x.all {
		x.byKind[api.Kind] = append(x.byKind[api.Kind], api)
		x.groups[Group(api.APIVersion)] = true
	}
	return x
})

// Lookup returns the built-in API of an apiVersion and kind, whichever versions of Kubernetes serve it.
func Lookup(apiVersion, kind string) (API, bool) {
	for _, api := range builtIn().byKind[kind] {
		if api.APIVersion == apiVersion {
			return api, true
		}
	}
	return API{}, false
}

// TypeOf returns the Go struct of a built-in kind, such as appsv1.Deployment.
func TypeOf(apiVersion, kind string) (reflect.Type, bool) {
	api, _ := Lookup(apiVersion, kind)
	return api.Type, api.Type != nil
}

// Namespaced reports whether objects of a kind live in a namespace. A kind that is not built in is taken to.
func Namespaced(apiVersion, kind string) bool {
	api, ok := Lookup(apiVersion, kind)
	return !ok || api.Namespaced
}

// Served returns the APIs that a default cluster of version v serves. Of the group versions of one kind, the
// preferred one comes first.
func Served(v Version) []API {
	return slices.DeleteFunc(slices.Clone(builtIn().all), func(api API) bool { return !api.ServedIn(v) })
}

// Group returns the group of an apiVersion: "apps" for "apps/v1", and "" for "v1".
func Group(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return group
	}
	return ""
}

// BuiltInGroup reports whether Kubernetes itself has, or once had, kinds in a group.
func BuiltInGroup(group string) bool {
	return builtIn().groups[group]
}

// APIVersions returns what Helm finds for .Capabilities.APIVersions on a default cluster of version v: each
// group/version and each group/version/Kind, sorted. The caller owns the slice.
func APIVersions(v Version) []string {
	// Discovery also lists the kinds of subresources, and Helm keeps them.
	names := []string{
		"apps/v1/Scale", "v1/Eviction", "v1/NodeProxyOptions", "v1/PodAttachOptions", "v1/PodExecOptions",
		"v1/PodPortForwardOptions", "v1/PodProxyOptions", "v1/Scale", "v1/ServiceProxyOptions", "v1/TokenRequest",
	}
	for _, api := range Served(v) {
		names = append(names, api.APIVersion, api.APIVersion+"/"+api.Kind)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
