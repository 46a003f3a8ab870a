package chartdiff

import (
	"cmp"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// An identity is what a cluster tells objects apart by.
type identity struct{ group, kind, namespace, name string }

// A member is an object of a release.
type member struct {
	*manifest.Object
	id       identity
	label    finding.Object
	template string
}

// about starts a finding about the member.
func (m *member) about(check, message, hint string) finding.Finding {
	return finding.Finding{Check: check, File: m.template, Object: m.label, Message: message, Hint: hint}
}

func breaking(f finding.Finding) finding.Finding {
	f.Breaking = true
	return f
}

// A release holds the objects of a render that have a name, in order.
type release struct {
	members []*member
	byID    map[identity]*member
}

func releaseOf(manifests []manifest.Manifest, namespace string) release {
	r := release{byID: map[identity]*member{}}
	labels := change.Names(manifest.Objects(manifests))
	for _, m := range manifests {
		for _, o := range m.Objects {
			one := &member{Object: o, label: labels[0], template: m.Template}
			one.id, labels = identity{group: kube.Group(o.APIVersion), kind: o.Kind, name: o.Name}, labels[1:]
			if kube.Namespaced(o.APIVersion, o.Kind) {
				one.id.namespace = cmp.Or(o.Namespace, namespace)
			}
			if o.Name == "" {
				continue
			}
			r.members = append(r.members, one)
			// A hook may share its name with an object of the release proper, which is the one that Helm updates.
			if r.byID[one.id] == nil || o.Hook() == nil {
				r.byID[one.id] = one
			}
		}
	}
	return r
}
