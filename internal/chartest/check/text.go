package check

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// readable checks a document's text, and reports whether its objects are the ones that its author meant.
func (r *release) readable(m *manifest.Manifest) bool {
	if m.Err != nil {
		r.add(m.SyntaxFinding())
		return false
	}
	if len(m.Duplicates) == 0 {
		return true
	}
	f := finding.Finding{File: m.Template}
	if len(m.Objects) == 1 {
		f.Object = label(m.Objects[0])
	}
	if repeats(m, "kind") && repeats(m, "metadata") {
		second := m.Duplicates[slices.IndexFunc(m.Duplicates, func(d yamlfile.Duplicate) bool { return len(d.Path) == 1 })]
		f.Check, f.RenderedLine = MissingSeparator, m.RenderedLine(second.Line)
		f.Message = "a second object starts with no --- before it, and overwrites the first"
		r.add(f)
		return false
	}
	for _, d := range m.Duplicates {
		f.Path, f.RenderedLine = d.Path, m.RenderedLine(d.Line)
		if d.Harmless {
			f.Check, f.Message = RepeatedKey, fmt.Sprintf("key %s is written twice, though nothing is lost", fault.Quote(d.Key))
		} else {
			f.Check, f.Message = DuplicateKey, fmt.Sprintf("key %s is written twice, and its first value is lost", fault.Quote(d.Key))
		}
		r.add(f)
	}
	return true
}

func repeats(m *manifest.Manifest, key string) bool {
	return slices.ContainsFunc(m.Duplicates, func(d yamlfile.Duplicate) bool { return len(d.Path) == 1 && d.Key == key })
}

// duplicateObjects passes over hooks: Helm deletes a hook's earlier namesake before it creates it.
func (r *release) duplicateObjects() {
	type identity struct{ group, kind, namespace, name string }
	first := make(map[identity]*member, len(r.members))
	for i := range r.members {
		m := &r.members[i]
		if !m.identified || m.Name == "" || m.hook != nil {
			continue
		}
		id := identity{kube.Group(m.APIVersion), m.Kind, m.namespace, m.Name}
		if other, taken := first[id]; taken {
			r.report(m, fault.Fault{Check: DuplicateObject, Path: data.PathOf("metadata", "name"),
				Message: fmt.Sprintf("%s already has a %s of this name", other.source.Template, m.Kind)})
		} else {
			first[id] = m
		}
	}
}
