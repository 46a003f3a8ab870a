// Package helm3 is Helm 3 as a render.Engine.
package helm3

import (
	"cmp"
	"fmt"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// Engine implements render.Engine, which describes its methods.
type Engine struct{}

func (Engine) Scope(t render.Target) (map[string]any, error) {
	version, err := chartutil.ParseKubeVersion(t.KubeVersion)
	if err != nil {
		return nil, fmt.Errorf("kubeVersion %q: %w", t.KubeVersion, err)
	}
	version.Version = cmp.Or(t.SuffixedVersion(), version.Version)
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *version, t.ServedAPIs()
	// A template that prints this must not depend on the compiler.
	capabilities.HelmVersion.GoVersion = ""
	release := chartutil.ReleaseOptions{
		Name: t.ReleaseName, Namespace: t.Namespace, Revision: 1, IsInstall: !t.Upgrade, IsUpgrade: t.Upgrade,
	}
	bare := &helmchart.Chart{Metadata: &helmchart.Metadata{}}
	return chartutil.ToRenderValuesWithSchemaValidation(bare, nil, release, capabilities, true)
}

func (Engine) Dict(fields map[string]any) any { return chartutil.Values(fields) }

func (Engine) Render(tree *helmchart.Chart, scope map[string]any, lookup render.Lookup) (map[string]string, error) {
	return engine.RenderWithClientProvider(tree, scope, &client{lookup: lookup})
}

func (Engine) Explain(err error) render.TemplateError {
	explained := render.TemplateError{Err: err, Text: err.Error()}
	for _, function := range []string{"mustToYaml", "mustToToml"} {
		if strings.Contains(explained.Text, fmt.Sprintf("function %q not defined", function)) {
			explained.Hint = function + " is only in Helm 4. Add `engine: helm4` to tests/chartest.yaml, or --engine helm4."
		}
	}
	return explained
}

func (Engine) Split(cache *manifest.Cache, outputs []manifest.Output) []manifest.Manifest {
	return cache.Split(outputs...)
}

func (Engine) Sort(texts map[string]string) ([]manifest.Output, error) {
	hooks, others, err := releaseutil.SortManifests(texts, nil, releaseutil.InstallOrder)
	var sorted []manifest.Output
	for _, m := range others {
		sorted = append(sorted, manifest.Output{Template: m.Name, Text: m.Content})
	}
	for _, hook := range hooks {
		sorted = append(sorted, manifest.Output{Template: hook.Path, Text: hook.Manifest})
	}
	return sorted, err
}
