package inspect

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

func findingsOf(t *testing.T, files map[string]string, request Request) []finding.Finding {
	t.Helper()
	inspector, err := New(testchart.Load(t, files), render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer inspector.Renderer.Close()
	outcome, err := inspector.Inspect(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Findings
}

func TestVerdictsAreThoseOfAnInstall(t *testing.T) {
	for _, install := range checktest.Installs(t) {
		for _, engine := range []chart.Engine{chart.Helm3, chart.Helm4} {
			t.Run(install.Name+"/"+string(engine), func(t *testing.T) {
				found := findingsOf(t, install.Files, Request{Request: render.Request{
					Target: render.Target{Engine: engine, KubeVersion: "1.34.3" + checktest.VersionSuffix},
					Lookup: manifest.Parse("{apiVersion: v1, kind: Namespace, metadata: {name: default}}").Objects,
				}})
				if install.Succeeds(engine == chart.Helm4) {
					if len(found) > 0 {
						t.Errorf("got %v, want nothing", found)
					}
					return
				}
				if len(found) != 1 || found[0].Check != install.Check || found[0].Severity != finding.Error ||
					!strings.Contains(found[0].String(), install.Want) {
					t.Errorf("got %v, want the error %s: %s", found, install.Check, install.Want)
				}
			})
		}
	}
}

func TestVerdictsFollowWhatIsKnownOfTheCluster(t *testing.T) {
	installs := checktest.Installs(t)
	files := func(name string) map[string]string {
		return installs[slices.IndexFunc(installs, func(i checktest.Install) bool { return i.Name == name })].Files
	}
	beside := files("a resource beside its CRD")
	crd := manifest.Parse(beside["templates/crd.yaml"]).Objects
	on := func(target render.Target) Request { return Request{Request: render.Request{Target: target}} }
	optional := files("a rule with an unknown field mended")
	optional["templates/a.yaml"] = strings.Replace(optional["templates/a.yaml"], "self.size", "self.?size.orValue(1)", 1)
	for _, test := range []struct {
		name    string
		files   map[string]string
		request Request
		fails   bool
	}{
		{"an upgrade has the CRD", beside, on(render.Target{Upgrade: true}), false},
		{"apiVersions lists the CRD", beside, on(render.Target{APIVersions: []string{"example.com/v1"}}), false},
		{"lookup finds the CRD", beside, Request{Request: render.Request{Lookup: crd}}, false},
		{"the setting crds has the CRD", beside, Request{Standard: Standard{CRDs: crd}}, false},
		{"helm template installs no CRD", files("the APIs of crds/"), on(render.Target{Capabilities: render.HelmAPIs}), true},
		{"helm template drops the suffix", files("the suffix in Chart.yaml"),
			on(render.Target{Capabilities: render.HelmAPIs, KubeVersion: "1.34.3-eks-1"}), false},
		{"no cluster has no lists", files("lookup of a kind with no objects"), Request{}, true},
		{"1.24 drops rules", files("a rule with an unknown field"), on(render.Target{KubeVersion: "1.24"}), false},
		{"1.25 lacks optional fields", optional, on(render.Target{KubeVersion: "1.25"}), true},
		{"1.29 has optional fields", optional, on(render.Target{KubeVersion: "1.29"}), false},
		{"a future version has them too", optional, on(render.Target{KubeVersion: "1.99"}), false},
	} {
		if found := findingsOf(t, test.files, test.request); finding.HasError(found) != test.fails {
			t.Errorf("%s: got %v", test.name, found)
		}
	}
}
