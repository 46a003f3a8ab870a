package render_test

import (
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/render"
)

var inHelm4 = render.Request{Target: render.Target{Engine: chart.Helm4}}

func helm4Alone(t *testing.T, dir string, values map[string]any, target render.Target) (map[string]string, error) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := loader.Load(dir)
	must(err)
	must(chartutil.ProcessDependencies(loaded, values))
	version, err := common.ParseKubeVersion(target.KubeVersion)
	must(err)
	top, err := util.ToRenderValues(loaded, values,
		common.ReleaseOptions{Name: target.ReleaseName, Namespace: target.Namespace, Revision: 1, IsInstall: true},
		&common.Capabilities{KubeVersion: *version, APIVersions: target.ServedAPIs()})
	must(err)
	return engine.RenderWithClientProvider(loaded, top, oneConfigMap{})
}

func TestTheEnginesDifferAsTheHelmsDo(t *testing.T) {
	const fails = "fails"
	for _, tt := range []struct{ values, source, inHelm3, inHelm4 string }{
		{"a: {b: null, c: [null]}\nd: null\n", `{{ toJson .Values }}`, `{"a":{"b":null,"c":[null]},"d":null}`, `{"a":{"c":[null]}}`},
		{"a: {b: 1}\n---\na: {c: 2}\n", `{{ toJson .Values }}`, `{"a":{"b":1}}`, `{"a":{"b":1,"c":2}}`},
		{"a: 1\n---\n[\n", `{{ .Values.a }}`, "1", fails},
		{"a: |\n  text", `{{ quote .Values.a }}`, `"text"`, `"text\n"`},
		{"", `{{ mustToYaml 1 }}`, fails, "1"},
		{"", `x{{ .Chart.Nome }}`, fails, "x"},
		{"", `{{ hasKey .Chart "Name" }}`, fails, "true"},
		{"", `{{ .Capabilities.HelmVersion.Version | trunc 2 }}`, "v3", "v4"},
		{"", `{{ .Capabilities.KubeVersion.Version }}`, "v1.29.3", "v1.29.3-eks-x"},
	} {
		r := newRenderer(t, map[string]string{notes: tt.source, "values.yaml": tt.values})
		// Each renders twice, so that its output is kept when the other's turn comes.
		for engine, want := range map[chart.Engine]string{chart.Helm3: tt.inHelm3, chart.Helm4: tt.inHelm4} {
			for range 2 {
				target := render.Target{Engine: engine, KubeVersion: "1.29.3-eks-x", Capabilities: render.HelmAPIs}
				result, err := r.Render(t.Context(), render.Request{Target: target})
				if err != nil {
					t.Fatal(err)
				}
				got := result.Notes
				if result.Failed() {
					got = fails
				}
				if got != want {
					t.Errorf("%s with %q in %s: got %s %v, want %s", tt.source, tt.values, engine, got, result.Findings, want)
				}
			}
		}
	}
}

func TestAllOfChartYAMLAndNestedAliasesReachHelm4(t *testing.T) {
	const whole = `{{ toJson .Chart }} {{ .Template.Name }} {{ toJson .Values }}`
	files := map[string]string{
		"Chart.yaml": `{apiVersion: v2, name: app, version: 1.0.0, appVersion: x, home: h, sources: [s], description: d,
  keywords: [k], maintainers: [{name: m, email: e, url: u}], icon: i, condition: c, tags: t, deprecated: true,
  annotations: {a: b}, kubeVersion: ">1.0.0", type: application, dependencies: [
  {name: mid, version: 1.0.0, alias: one, tags: [t], import-values: [{child: inner, parent: got}]},
  {name: mid, version: 1.0.0, alias: two}, {name: mid, version: 1.0.0, alias: gone, condition: absent}]}`,
		"values.yaml":                             "absent: false\n",
		"templates/a.yaml":                        whole,
		"charts/mid/Chart.yaml":                   "{apiVersion: v2, name: mid, version: 1.0.0, dependencies: [{name: leaf, version: 1.0.0, alias: inner}]}",
		"charts/mid/charts/leaf/Chart.yaml":       "{apiVersion: v2, name: leaf, version: 1.0.0}",
		"charts/mid/charts/leaf/values.yaml":      "a: null\n---\nb: 1\n",
		"charts/mid/charts/leaf/templates/a.yaml": whole,
	}
	want := helmAlone(t, testchart.Dir(t, files), inHelm4)
	if _, found := want["charts/two/charts/inner/templates/a.yaml"]; !found {
		t.Fatalf("Helm 4 renders %v", want)
	}
	got := outputsOf(mustRender(t, newRenderer(t, files), inHelm4))
	for name, text := range want {
		if got[name] != text {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got[name], text)
		}
	}
}

func TestHelm4SeedsAsHelm3Does(t *testing.T) {
	r := newRenderer(t, map[string]string{notes: `{{ randAlphaNum 12 }} {{ tpl "{{ uuidv4 }}" . }} {{ now.Unix }}`})
	got, want := mustRender(t, r, inHelm4).Notes, mustRender(t, r, render.Request{}).Notes
	if got != want || !strings.HasSuffix(got, " 1735732800") {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAChangeToChartInHelm4EndsWithItsRender(t *testing.T) {
	r := newRenderer(t, map[string]string{notes: `{{ .Chart.Version }}`,
		"templates/z.yaml": `{{ if .Release.IsUpgrade }}{{ $_ := set .Chart "Version" "changed" }}{{ end }}`})
	for i, want := range []string{"1.0.0", "1.0.0", "changed", "1.0.0", "changed"} {
		request := inHelm4
		request.Upgrade = want == "changed"
		if got := mustRender(t, r, request).Notes; got != want {
			t.Errorf("render %d: got %q, want %q", i, got, want)
		}
	}
}
