package render

import (
	"errors"
	"fmt"
	"strings"

	helmrelease "helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/manifest"
)

// unknownHook reports a document that Helm leaves out, with no more than a log line.
func unknownHook(m manifest.Manifest) (f finding.Finding, dropped bool) {
	if len(m.Objects) != 1 {
		return f, false
	}
	object := m.Objects[0]
	hooks, isHook := object.Annotation(helmrelease.HookAnnotation)
	if !isHook {
		return f, false
	}
	for hook := range strings.SplitSeq(hooks, ",") {
		switch helmrelease.HookEvent(strings.ToLower(strings.TrimSpace(hook))) {
		case helmrelease.HookPreInstall, helmrelease.HookPostInstall, helmrelease.HookPreDelete, helmrelease.HookPostDelete,
			helmrelease.HookPreUpgrade, helmrelease.HookPostUpgrade, helmrelease.HookPreRollback, helmrelease.HookPostRollback,
			helmrelease.HookTest, "test-success":
		default:
			path := "metadata.annotations[" + helmrelease.HookAnnotation + "]"
			return finding.Finding{Severity: finding.Warning, Check: finding.UnknownHook, File: m.Template,
				RenderedLine: m.RenderedLine(object.Line(path)), Object: object.String(), Path: path,
				Hint:    "Correct the name. Hooks are test, and pre- or post- with install, upgrade, rollback or delete.",
				Message: fmt.Sprintf("Helm has no hook %q, and leaves the object out", strings.TrimSpace(hook))}, true
		}
	}
	return f, false
}

// Stream returns manifests as `helm template` prints them: by kind, hooks last, each under its source.
// The manifests must be free of syntax errors.
func (c *Chart) Stream(crds, manifests []manifest.Manifest) (string, error) {
	files := map[string]string{}
	for _, m := range manifests {
		files[c.Name()+"/"+m.Template] += "\n---\n" + m.Text
	}
	hooks, others, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), c.Name()+"/", "", 1))
	}
	var stream strings.Builder
	add := func(source, text string) { fmt.Fprintf(&stream, "---\n# Source: %s\n%s\n", source, text) }
	for _, crd := range crds {
		add(c.Name()+"/"+crd.Template, crd.Text)
	}
	for _, m := range others {
		add(m.Name, m.Content)
	}
	for _, hook := range hooks {
		add(hook.Path, hook.Manifest)
	}
	return stream.String(), nil
}
