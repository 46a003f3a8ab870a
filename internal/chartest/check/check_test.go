package check

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

func checkText(text string, opts Options) Result {
	return new(Checker).Release(manifest.Split("templates/all.yaml", text), opts)
}

func checksOf(findings []finding.Finding) []string {
	var checks []string
	for _, f := range findings {
		checks = append(checks, f.Check)
	}
	return checks
}

func TestExamples(t *testing.T) {
	opts := Options{Values: map[string]any{"limits": map[string]any{"documents": 2e6}}, ReleaseName: "demo",
		Spells: func(text string) bool { return strings.HasPrefix(text, "kind: ") }}
	for _, e := range checktest.Examples(t) {
		t.Run(e.Name, func(t *testing.T) {
			opts.KubeVersion = e.KubeVersion
			if found := checkText(e.Passing, opts).Findings; len(found) > 0 {
				t.Errorf("the passing release raises %v", found)
			}
			found := checkText(e.Failing, opts).Findings
			if len(found) != 1 {
				t.Fatalf("got %d findings, want 1: %v", len(found), found)
			}
			f := found[0]
			if f.Check != e.Check || f.RenderedLine != e.Line || !strings.Contains(f.String(), e.Want) {
				t.Errorf("got %s on line %d: %s\nwant %s on line %d: %s", f.Check, f.RenderedLine, f, e.Check, e.Line, e.Want)
			}
			if check, _ := Named(e.Check); f.Severity != check.Severity || f.Hint == "" || f.File != "templates/all.yaml" {
				t.Errorf("severity, hint or file is amiss: %#v", f)
			}
		})
	}
}

func TestEveryCheckOfManifestsHasAnExample(t *testing.T) {
	examples := checktest.Examples(t)
	for _, c := range slices.Concat(renderedText.Checks, kindsAndVersions.Checks, fault.Checks.Checks, starting.Checks,
		suspicious.Checks, between.Checks) {
		if !slices.ContainsFunc(examples, func(e checktest.Example) bool { return e.Check == c.Name }) {
			t.Errorf("%s has no example", c.Name)
		}
	}
}

func TestSettingsMayNameChecksOfSchemagen(t *testing.T) {
	if err := (Rules{Levels: layout.Levels{Disable: []string{"undeclared-value"}}}).Validate(); err != nil {
		t.Error(err)
	}
}

func TestSoundReleasePasses(t *testing.T) {
	manifests := checktest.Sound(t)
	// Its objects use all the fields that they can, and are not made to work together.
	off := []string{DeprecatedAPI, UndefinedVariable, AutoscaledReplicas, "selector-overlap"}
	result := new(Checker).Release(manifests, Options{Rules: Rules{Levels: layout.Levels{Disable: off}}})
	if len(result.Findings) > 0 || len(result.Unchecked) > 0 {
		t.Errorf("got %+v, want all %d objects checked and nothing found", result, len(manifests))
	}
}

func TestDamageGivesTheSameFindingsEachTimeAndChangesNoObject(t *testing.T) {
	sound := manifest.Objects(checktest.Sound(t))
	checker, count, refused := new(Checker), 0, 0
	rng := rand.New(rand.NewPCG(1, 1))
	judge := func(o *manifest.Object) []finding.Finding {
		document := &manifest.Document{Objects: []*manifest.Object{o}}
		return checker.Release([]manifest.Manifest{{Document: document}}, Options{CRDs: sound}).Findings
	}
	for _, object := range sound {
		for slip, damaged := range checktest.Damaged(object) {
			// The conformance tests try them all.
			if rng.IntN(5) > 0 {
				continue
			}
			twin := manifest.NewObject(runtime.DeepCopyJSON(damaged.Fields))
			found := judge(damaged)
			if !reflect.DeepEqual(damaged.Fields, twin.Fields) {
				t.Fatalf("%s: checking changed the object", slip)
			}
			if again := judge(twin); !reflect.DeepEqual(found, again) {
				t.Fatalf("%s: got %v, then %v", slip, found, again)
			}
			if count++; finding.HasError(found) {
				refused++
			}
		}
	}
	if refused < count/2 || refused == count {
		t.Errorf("%d of %d damaged objects are refused, want most but not all", refused, count)
	}
}

func TestDamagedCRDNeverPassesAWrongResourceAsChecked(t *testing.T) {
	sound := manifest.Objects(checktest.Sound(t))
	definition := sound[slices.IndexFunc(sound, func(o *manifest.Object) bool { return o.Kind == "CustomResourceDefinition" })]
	queue := manifest.Split("", "{apiVersion: example.com/v1, kind: Queue, metadata: {name: a}, spec: {owner: shop, readers: [{name: a}], colour: red}}")
	for slip, damaged := range checktest.Damaged(definition) {
		result := new(Checker).Release(queue, Options{CRDs: []*manifest.Object{damaged}})
		if len(result.Unchecked) == 0 && !finding.HasError(result.Findings) {
			t.Errorf("%s: the unknown field went unnoticed", slip)
		}
	}
}

func TestAllFaultsOfAnObjectAreReported(t *testing.T) {
	var got []string
	for _, f := range checkText(`
apiVersion: v1
kind: Service
metadata: {name: web, labels: {version: 1.2}}
spec: {portz: [], ports: [{port: http}, {port: "443"}]}`, Options{}).Findings {
		got = append(got, f.Path.String())
	}
	want := []string{"metadata.labels.version", "spec.ports[0].port", "spec.ports[1].port", "spec.portz"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestKeyWrittenTwiceIsAnErrorOnlyIfSomethingIsLost(t *testing.T) {
	for _, test := range [][3]string{
		{"", "{a: b}", RepeatedKey},
		{"{a: b}", "{c: d, a: b}", RepeatedKey},
		{"[]", "[a]", RepeatedKey},
		{"{a: b}", "{a: c}", DuplicateKey},
		{"{a: b, c: d}", "{a: b}", DuplicateKey},
		{"[a]", "[b]", DuplicateKey},
		{"a", "", DuplicateKey},
	} {
		text := fmt.Sprintf("apiVersion: example.com/v1\nkind: Any\nmetadata: {name: a}\nspec: %s\nspec: %s", test[0], test[1])
		if got := checksOf(checkText(text, Options{}).Findings); !slices.Equal(got, test[2:]) {
			t.Errorf("%q then %q: got %v, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestVerdictFollowsTheCluster(t *testing.T) {
	const (
		budget = "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}}"
		class  = "{apiVersion: resource.k8s.io/v1beta1, kind: DeviceClass, metadata: {name: a}}"
		route  = "{apiVersion: v1, kind: Route, metadata: {name: a}}"
		env    = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: 1st}]}]}}"
	)
	for _, test := range []struct {
		text string
		opts Options
		want []string
	}{
		{budget, Options{KubeVersion: 20}, nil},
		{budget, Options{KubeVersion: 24}, []string{DeprecatedAPI}},
		{budget, Options{KubeVersion: 25, APIVersions: []string{"policy/v1beta1"}}, []string{UnservedAPI}},
		{strings.Replace(budget, "v1beta1", "v1", 1), Options{KubeVersion: 20}, []string{UnservedAPI}},
		{class, Options{}, []string{UnservedAPI}},
		{class, Options{APIVersions: []string{"resource.k8s.io/v1beta1"}}, nil},
		{route, Options{}, []string{UnknownKind}},
		{route, Options{APIVersions: []string{"v1/Route"}}, nil},
		{route, Options{KubeVersion: kube.Newest + 1}, nil},
		{env, Options{KubeVersion: 31}, []string{"invalid-name"}},
		{env, Options{KubeVersion: 32}, nil},
	} {
		if got := checksOf(checkText(test.text, test.opts).Findings); !slices.Equal(got, test.want) {
			t.Errorf("%s on %s with %v: got %v, want %v", test.text, test.opts.KubeVersion, test.opts.APIVersions, got, test.want)
		}
	}
}

func TestKindWithoutSchemaIsCountedAsUnchecked(t *testing.T) {
	const text = `
{apiVersion: example.com/v1, kind: Queue, metadata: {name: a}, spec: {owner: Nobody}}
---
{apiVersion: example.com/v1, kind: Queue, metadata: {name: B}, spec: {owner: shop}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}`
	without := checkText(text, Options{})
	if want := (map[string]int{"example.com/v1/Queue": 2}); !maps.Equal(without.Unchecked, want) {
		t.Errorf("without the CRD: got %+v", without)
	}
	if got := checksOf(without.Findings); !slices.Equal(got, []string{"invalid-name"}) {
		t.Errorf("without the CRD: got %v, want the metadata judged", got)
	}
	with := checkText(text, Options{CRDs: manifest.Objects(checktest.Sound(t))})
	if got := checksOf(with.Findings); len(with.Unchecked) > 0 || !slices.Equal(got, []string{"invalid-value", "invalid-name"}) {
		t.Errorf("with the CRD: got %+v", with)
	}
}

func TestQuietWhereTheChartIsRight(t *testing.T) {
	const hook = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {helm.sh/hook: %s}}}\n---\n"
	for name, test := range map[string]struct {
		text   string
		values map[string]any
	}{
		"hooks of one name": {text: fmt.Sprintf(hook+hook, "pre-install", "post-delete")},
		"one name in two groups": {text: `{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None}}
---
{apiVersion: serving.example.com/v1, kind: Service, metadata: {name: a}}`},
		"a Service for another namespace's pods": {text: `
{apiVersion: v1, kind: Service, metadata: {name: a, namespace: kube-system}, spec: {clusterIP: None, selector: {app: dns}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}`},
		"items that take their type from the list": {text: "{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a}}]}"},
		"a Grafana query with a name":              {text: `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "{{ .Values.load.Value }}"}}`},
		"a file for Helmfile":                      {text: `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a.gotmpl: "{{ .Release.Name }}"}}`},
		"values for another chart":                 {text: `{apiVersion: example.com/v1, kind: HelmRelease, metadata: {name: a}, spec: {host: "{{ .Release.Name }}"}}`},
		"text that the user wrote": {
			text:   `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "drop map[a:b]", b: "> 1e+09"}}`,
			values: map[string]any{"filters": []any{"map[a:b]", "> 1e+09"}},
		},
	} {
		if found := checkText(test.text, Options{Values: test.values}).Findings; len(found) > 0 {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

func TestLineThatTheChartSpellsOutIsNoAccident(t *testing.T) {
	const source = `grep -v '<nil>' log {{ if eq (toString .) "<nil>" }} host={{ toString .Values.host }} {{ .Values.port }}`
	opts := Options{Spells: func(text string) bool { return strings.Contains(source, text) }}
	for text, want := range map[string][]string{
		"grep -v '<nil>' log":       nil,
		"<nil>":                     {FormatLeftover},
		"host=<nil>":                {FormatLeftover},
		"{{ .Values.port }}":        {TemplateLeftover},
		`{{ index .Values "a-b" }}`: {TemplateLeftover},
		`{{ .Files.Get "a" }}`:      {TemplateLeftover},
		"{{ .Data.Values.key }}":    nil,
	} {
		found := checkText(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: %q}}", text), opts).Findings
		if got := checksOf(found); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestServiceForPodsOrLabelsThatOthersMake(t *testing.T) {
	const release = `
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None, selector: {%s}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a, example.org/tier: web}}, spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: queues.example.com/v1, kind: Broker, metadata: {name: b}, spec: {nodes: {replicas: 3}}}`
	for selector, warns := range map[string]bool{
		"example.net/cluster: b":         false,
		"app: a, example.com/cluster: b": false,
		"app: a, role: primary":          false,
		"app: a, example.net/cluster: b": true,
		"example.org/tier: shop":         true,
		"app.kubernetes.io/name: a":      true,
		"app: a, role: frontend":         true,
	} {
		if found := checkText(fmt.Sprintf(release, selector), Options{}).Findings; (len(found) > 0) != warns {
			t.Errorf("%s: got %v, want a warning: %t", selector, found, warns)
		}
	}
}

func TestBrokenDocumentRaisesNoAlarmsAboutOthers(t *testing.T) {
	result := checkText(`
kind: Deployment
  metadata: broken
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}`,
		Options{Asserts: []layout.Assert{{Select: &layout.Selector{Kind: "Deployment"}}}})
	if got := checksOf(result.Findings); !slices.Equal(got, []string{finding.YAMLSyntax}) {
		t.Errorf("got %v", got)
	}
}

func TestSecretDataStaysOutOfFindings(t *testing.T) {
	result := checkText(`
apiVersion: v1
kind: Secret
metadata: {name: a}
data: {a: "7391!"}
stringData: {b: 7391, c: "map[pin:7391]", d: "7.391e+06"}`, Options{
		Values: map[string]any{"pin": 7.391e6},
		Asserts: []layout.Assert{
			{Select: &layout.Selector{}, Expr: `object.stringData.c == ""`},
			{Expr: `objects[0].stringData.c == ""`},
		},
	})
	if text := fmt.Sprintf("%#v", result.Findings); len(result.Findings) != 6 || strings.Contains(text, "391") {
		t.Errorf("got %v, want six findings that do not show the data", result.Findings)
	}
}

func TestReleasesMayBeCheckedAtOnce(t *testing.T) {
	manifests, checker := checktest.Sound(t), new(Checker)
	opts := Options{Asserts: []layout.Assert{{Select: &layout.Selector{Kind: "Deployment"}, Expr: "object.spec.replicas == 9"}}}
	results := make([]Result, 4)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = checker.Release(manifests, opts) })
	}
	group.Wait()
	for _, result := range results {
		if diff := cmp.Diff(results[0], result); diff != "" || !finding.HasError(result.Findings) {
			t.Errorf("got %v\n%s", result.Findings, diff)
		}
	}
}

func FuzzRelease(f *testing.F) {
	for _, m := range checktest.Sound(f) {
		f.Add(m.Text)
	}
	for _, e := range checktest.Examples(f) {
		if e.Check != "too-large" {
			f.Add(e.Failing)
		}
	}
	f.Add(`{apiVersion: batch/v1, kind: CronJob, spec: {schedule: "TZ=UTC"}}`)
	f.Add(`{apiVersion: v1, kind: ResourceQuota, spec: {hard: {cpu: "1e-999999999"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range checkText(text, Options{}).Findings {
			if _, known := Named(found.Check); !known || found.Message == "" || found.RenderedLine < 1 {
				t.Errorf("incomplete finding %#v", found)
			}
		}
	})
}

func BenchmarkRelease(b *testing.B) {
	opts := Options{Rules: Rules{Levels: layout.Levels{Disable: []string{DeprecatedAPI}}}}
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			manifests := checktest.Sound(b)
			b.StartTimer()
			new(Checker).Release(manifests, opts)
		}
	})
	b.Run("seen", func(b *testing.B) {
		manifests, checker := checktest.Sound(b), new(Checker)
		for b.Loop() {
			checker.Release(manifests, opts)
		}
	})
}
