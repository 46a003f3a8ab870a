// Package helm4 is Helm 4 as a render.Engine.
package helm4

import (
	"fmt"
	"strings"
	"text/template"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// kubeClientVersion is what the program of the linked version reports. The library asks the build that it is part of.
const kubeClientVersion = "v1.36"

// Engine implements render.Engine, which describes its methods.
type Engine struct{}

func (Engine) Scope(t render.Target) (map[string]any, error) {
	version, err := common.ParseKubeVersion(t.KubeVersion)
	if err != nil {
		return nil, fmt.Errorf("kubeVersion %q: %w", t.KubeVersion, err)
	}
	if suffixed := t.SuffixedVersion(); suffixed != "" {
		// A parsed version would print itself without the suffix.
		version = &common.KubeVersion{Version: suffixed, Major: version.Major, Minor: version.Minor}
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *version, t.ServedAPIs()
	// A template that prints this must not depend on the compiler.
	capabilities.HelmVersion.GoVersion, capabilities.HelmVersion.KubeClientVersion = "", kubeClientVersion
	release := common.ReleaseOptions{
		Name: t.ReleaseName, Namespace: t.Namespace, Revision: 1, IsInstall: !t.Upgrade, IsUpgrade: t.Upgrade,
	}
	bare := chart.ForHelm4(&helmchart.Chart{Metadata: &helmchart.Metadata{}})
	return util.ToRenderValuesWithSchemaValidation(bare, nil, release, capabilities, true)
}

func (Engine) Dict(fields map[string]any) any { return common.Values(fields) }

func (Engine) Render(tree *helmchart.Chart, scope map[string]any, lookup render.Lookup) (map[string]string, error) {
	return engine.Engine{CustomTemplateFuncs: template.FuncMap{"lookup": lookup}}.Render(chart.ForHelm4(tree), scope)
}

func (Engine) Explain(err error) render.TemplateError {
	return render.TemplateError{Err: err, Text: render.OnOneLine(err.Error())}
}

func (Engine) Split(cache *manifest.Cache, outputs []manifest.Output) []manifest.Manifest {
	return cache.SplitKeepingEnds(outputs...)
}

func (Engine) Sort(texts map[string]string) ([]manifest.Output, error) {
	hooks, others, err := releaseutil.SortManifests(texts, nil, releaseutil.InstallOrder)
	var sorted []manifest.Output
	for _, m := range others {
		sorted = append(sorted, manifest.Output{Template: m.Name, Text: m.Content})
	}
	// `helm template` trims all that comes before the hooks as one text.
	if len(sorted) > 0 {
		last := &sorted[len(sorted)-1]
		last.Text = strings.TrimSpace(last.Text)
	}
	for _, hook := range hooks {
		sorted = append(sorted, manifest.Output{Template: hook.Path, Text: hook.Manifest})
	}
	return sorted, err
}
