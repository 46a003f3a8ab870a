package render

import (
	"fmt"
	"strings"

	helmrelease "helm.sh/helm/v3/pkg/release"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// hookFindings reports the hooks in a document that Helm does not run, and whether it leaves the document out.
// Helm reads the annotations of the document alone, so a List is a hook as a whole or not at all.
func hookFindings(m manifest.Manifest) (findings []finding.Finding, dropped bool) {
	if len(m.Objects) == 0 {
		return nil, false
	}
	at := func(f finding.Finding, o *manifest.Object) finding.Finding {
		f.Object, f.Path = o.Label(), data.PathOf("metadata", "annotations", helmrelease.HookAnnotation)
		f.File, f.RenderedLine = m.Template, m.RenderedLine(o.Line(f.Path))
		return f
	}
	top := m.Objects[0].Top()
	hooks, isHook := top.Annotation(helmrelease.HookAnnotation)
	if f, unknown := UnknownHook(hooks); isHook && unknown {
		return []finding.Finding{at(f, top)}, true
	}
	for _, item := range m.Objects {
		if own, has := item.Annotation(helmrelease.HookAnnotation); has && (!isHook || own != hooks) {
			findings = append(findings, at(finding.Finding{Severity: finding.Warning, Check: finding.UnknownHook,
				Message: fmt.Sprintf("Helm ignores the hook %q on an item of a List", own),
				Hint:    "Annotate the List itself, or make the item a document of its own."}, item))
		}
	}
	return findings, false
}

// UnknownHook reports an annotation for which Helm leaves a document out, with no more than a log line.
func UnknownHook(hooks string) (f finding.Finding, unknown bool) {
	for hook := range strings.SplitSeq(hooks, ",") {
		switch helmrelease.HookEvent(strings.ToLower(strings.TrimSpace(hook))) {
		case helmrelease.HookPreInstall, helmrelease.HookPostInstall, helmrelease.HookPreDelete, helmrelease.HookPostDelete,
			helmrelease.HookPreUpgrade, helmrelease.HookPostUpgrade, helmrelease.HookPreRollback, helmrelease.HookPostRollback,
			helmrelease.HookTest, "test-success":
		default:
			f = finding.Finding{Severity: finding.Error, Check: finding.UnknownHook,
				Hint:    "Correct the name. Hooks are test, and pre- or post- with install, upgrade, rollback or delete.",
				Message: fmt.Sprintf("Helm has no hook %q, and leaves the object out", strings.TrimSpace(hook))}
			// A chart may keep this for Helm 2, beside the same definition in crds/.
			if strings.EqualFold(strings.TrimSpace(hooks), "crd-install") {
				f.Severity = finding.Warning
			}
			return f, true
		}
	}
	return f, false
}
