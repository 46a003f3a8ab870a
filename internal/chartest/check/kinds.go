package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/chartest/chartest/internal/chartest/check/crd"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/customkind"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// judgeKind checks that the cluster serves an object's kind, and a custom resource against its definition.
func (r *release) judgeKind(m *member) {
	namespaced, checked := m.api.Namespaced, m.api.Type != nil
	if m.builtIn {
		r.builtInKind(m)
	} else if definition := r.definitionOf(m); definition != nil {
		namespaced, checked = definition.Namespaced, r.customResource(m, definition)
	} else if kind := customkind.Lookup(m.APIVersion, m.Kind); kind != nil {
		namespaced, checked = kind.Namespaced, r.knownResource(m, kind)
	} else if !r.declared(m) && r.KubeVersion <= kube.Newest {
		r.reportAll(m, manifest.Memo(m.Object, strangerKey{r.KubeVersion}, func() []fault.Fault { return stranger(m.Object, r.KubeVersion) }))
	}
	if namespaced {
		m.namespace = cmp.Or(m.Namespace, r.Namespace)
	}
	if !checked {
		r.Unchecked[m.APIVersion+"/"+m.Kind]++
	}
}

// declared reports whether the user says that the cluster serves an object's kind.
func (r *release) declared(m *member) bool {
	return slices.ContainsFunc(r.APIVersions, func(name string) bool {
		rest, ok := strings.CutPrefix(name, m.APIVersion)
		return ok && (rest == "" || rest == "/"+m.Kind)
	})
}

func (r *release) builtInKind(m *member) {
	api, v := m.api, r.KubeVersion
	say := func(check, format string, args ...any) {
		message := api.APIVersion + " " + api.Kind + " " + fmt.Sprintf(format, args...)
		if other := servedAs(api.Kind, v); other != "" && other != api.APIVersion {
			message += "; use " + other
		}
		r.report(m, fault.Fault{Check: check, Path: data.PathOf("apiVersion"), Message: message})
	}
	switch {
	case !api.ExistsIn(v) && v < api.Introduced:
		say(UnservedAPI, "is not served before Kubernetes %s", api.Introduced)
	case !api.ExistsIn(v):
		say(UnservedAPI, "was removed in Kubernetes %s", api.Removed)
	case api.Optional && !r.declared(m):
		say(UnservedAPI, "is off by default (list it in apiVersions if your cluster has it on)")
	case api.DeprecatedIn(v) && api.Removed != 0:
		say(DeprecatedAPI, "is deprecated, and gone from Kubernetes %s on", api.Removed)
	case api.DeprecatedIn(v):
		say(DeprecatedAPI, "is deprecated since Kubernetes %s", api.Deprecated)
	}
}

// servedAs returns the apiVersion in which a cluster of version v prefers to serve a built-in kind, or "".
func servedAs(kind string, v kube.Version) string {
	for _, api := range kube.Served(v) {
		if api.Kind == kind {
			return api.APIVersion
		}
	}
	return ""
}

type strangerKey struct{ version kube.Version }

// stranger judges a kind that is neither built in nor defined. It may well be a custom resource, unless its group is
// Kubernetes' own, has no dot, or is a slip of the pen away from the group of a built-in kind of that name.
func stranger(o *manifest.Object, v kube.Version) []fault.Fault {
	group, home := kube.Group(o.APIVersion), servedAs(o.Kind, v)
	misspelt := home != "" && !strings.HasSuffix(group, ".x-k8s.io") && levenshtein.ComputeDistance(group, kube.Group(home)) <= 2
	if strings.Contains(group, ".") && !kube.BuiltInGroup(group) && !misspelt {
		return nil
	}
	f := fault.Fault{Check: UnknownKind, Path: data.PathOf("apiVersion"),
		Message: fmt.Sprintf("Kubernetes has no kind %s in %s", fault.Quote(o.Kind), fault.Quote(o.APIVersion))}
	if home != "" {
		f.Message += "; it is in " + home
		return []fault.Fault{f}
	}
	var kinds []string
	for _, api := range kube.Served(v) {
		kinds = append(kinds, api.Kind)
	}
	if hint := suggest.DidYouMean(o.Kind, kinds); hint != "" {
		f.Path, f.Message = data.PathOf("kind"), f.Message+hint
	}
	return []fault.Fault{f}
}

type groupKind struct{ group, kind string }

// definersOf returns the CRDs of an object's kind: those of the release, and then those of the Options, which have
// no source.
func (r *release) definersOf(m *member) []*member {
	if r.definers == nil {
		r.definers = map[groupKind][]*member{}
		add := func(definer *member) {
			if d := r.checker.definitionIn(definer.Object); d != nil {
				r.definers[groupKind{d.Group, d.Kind}] = append(r.definers[groupKind{d.Group, d.Kind}], definer)
			}
		}
		for i := range r.members {
			add(&r.members[i])
		}
		for _, o := range r.CRDs {
			add(&member{Object: o})
		}
	}
	return r.definers[groupKind{kube.Group(m.APIVersion), m.Kind}]
}

func (r *release) definitionOf(m *member) *crd.Definition {
	if definers := r.definersOf(m); len(definers) > 0 {
		return r.checker.definitionIn(definers[0].Object)
	}
	return nil
}

type resourceKey struct {
	version *crd.Version
	server  kube.Version
}

type verdict struct {
	faults []fault.Fault
	err    error
}

func (r *release) verdictOf(m *member, version *crd.Version) verdict {
	return manifest.Memo(m.Object, resourceKey{version, r.KubeVersion}, func() verdict {
		faults, err := version.Validate(m.Fields, r.KubeVersion)
		return verdict{append(faults, onlyInHelm4(version.ApplyFaults(m.Fields), faults)...), err}
	})
}

const otherCRDHint = " If your cluster's CRD allows this, name its file under crds in chartest.yaml."

// knownResource judges an object by the built-in table, which is that of one release of its CRD. Releases add fields
// and values and move limits, but outside alpha versions they keep a field's type, so only that is certain.
func (r *release) knownResource(m *member, kind *customkind.Kind) bool {
	v := r.verdictOf(m, crd.Known(kind))
	for _, f := range v.faults {
		f.Message += " (by the CRD of " + kind.Release + ")"
		isOfType := f.Check == fault.WrongType || f.Check == finding.Helm4Refusal
		if f.Uncertain = !isOfType || strings.Contains(m.APIVersion, "alpha"); f.Uncertain {
			check, _ := Named(f.Check)
			f.Hint = cmp.Or(f.Hint, check.Remedy) + otherCRDHint
		}
		r.report(m, f)
	}
	return v.err == nil
}

// customResource reports whether the definition had a usable schema to judge the object by.
func (r *release) customResource(m *member, d *crd.Definition) bool {
	name := strings.TrimPrefix(m.APIVersion, d.Group+"/")
	i := slices.IndexFunc(d.Versions, func(v *crd.Version) bool { return v.Name == name && v.Served })
	if i < 0 {
		served := []string{}
		for _, v := range d.Versions {
			if v.Served {
				served = append(served, v.Name)
			}
		}
		r.report(m, fault.Fault{Check: UnservedAPI, Path: data.PathOf("apiVersion"),
			Message: fmt.Sprintf("the CRD of %s does not serve version %s, only %v", m.Kind, fault.Quote(name), served)})
		return false
	}
	version := d.Versions[i]
	if version.Deprecated {
		r.report(m, fault.Fault{Check: DeprecatedAPI, Path: data.PathOf("apiVersion"),
			Message: fmt.Sprintf("the CRD of %s marks version %s as deprecated", m.Kind, name)})
	}
	v := r.verdictOf(m, version)
	r.reportAll(m, v.faults)
	if v.err != nil {
		r.report(m, fault.Fault{Check: fault.CRDSchema, Path: data.PathOf("kind"),
			Message: fmt.Sprintf("a cluster would refuse the schema in the CRD of %s: %v", m.Kind, v.err)})
	}
	return v.err == nil
}
