package cases_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/pkg/cases"
)

// chartWith returns the folder of a new chart with one template.
func chartWith(t *testing.T, template string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "templates"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte("{apiVersion: v2, name: c, version: 1.0.0}"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "templates", "a.yaml"), []byte(template), 0o600))
	return dir
}

func openWith(t *testing.T, chart string, opts cases.Options) *cases.Suite {
	t.Helper()
	suite, err := cases.Open(chart, opts)
	must(t, err)
	t.Cleanup(suite.Close)
	return suite
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}"

func TestSettingsAreThoseOfTheSettingsFile(t *testing.T) {
	keys := func(of reflect.Type) (keys []string) {
		for _, field := range reflect.VisibleFields(of) {
			// A Go case takes values and files as arguments.
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); !slices.Contains([]string{"", "values", "set"}, key) {
				keys = append(keys, key)
			}
		}
		return slices.Sorted(slices.Values(keys))
	}
	for ours, theirs := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[cases.Settings]():     reflect.TypeFor[layout.CaseSettings](),
		reflect.TypeFor[cases.Checks]():       reflect.TypeFor[layout.Rules](),
		reflect.TypeFor[cases.ObjectChecks](): reflect.TypeFor[layout.ObjectRules](),
	} {
		if diff := cmp.Diff(keys(theirs), keys(ours)); diff != "" {
			t.Errorf("%s needs a field for each setting:\n%s", ours, diff)
		}
	}
}

func TestTheGeneratedFileSaysWhatGoSaid(t *testing.T) {
	texts := []any{
		"yes", "1.10", "null", "", " a", "{{ a }}", "\u00a0a:\u00a0b",
		"a\n\nb\n\n", "a\u0085b: c", "a\u2028b", "a\r\nb", "x\n#| error: y\n",
	}
	for i, text := range texts {
		chart := chartWith(t, account)
		values := map[string]any{"text": text, "gone": nil, "none": []any{}, "large": 2000000, "id": int64(1)<<62 + 1}
		settings := cases.Settings{Error: fmt.Sprint("e", text)}
		definition := cases.Define("a", values, settings)
		values["text"] = "changed after the call"
		suite := openWith(t, chart, cases.Options{Update: true, Cases: []cases.Definition{definition}})
		_, err := suite.Run(t.Context(), "a")
		must(t, err)

		file, err := yamlfile.Read(filepath.Join(chart, "tests", "cases", "a.yaml"))
		must(t, err)
		want := map[string]any{"text": text, "gone": nil, "none": []any{}, "large": 2e6, "id": float64(1 << 62)}
		keepsDigits := strings.Contains(string(file.Raw), "id: 4611686018427387905\n")
		if diff := cmp.Diff(want, file.Data); diff != "" || !keepsDigits || file.Pitfalls != nil {
			t.Errorf("%d: %s\n%s", i, diff, file.Raw)
		}
		tests, err := layout.Open(chart, layout.Options{})
		must(t, err)
		read, err := tests.Cases()
		must(t, err)
		if got := read[1].Error; got != settings.Error {
			t.Errorf("the command expects the error %q, want %q", got, settings.Error)
		}
	}
}

func TestFaultyDefinitions(t *testing.T) {
	chart, one := chartWith(t, account), map[string]int{"a": 1}
	for want, definition := range map[string]cases.Definition{
		"string are not a JSON object": cases.Define("a", "values.yaml"),
		"have no JSON":                 cases.Define("a", map[string]any{"f": t.Log}),
		"put it first":                 cases.Define("a", one, cases.File("x.yaml")),
		"there is no file":             cases.Define("a", cases.File("x.yaml")),
		"error is given twice":         cases.Define("a", cases.Settings{Error: "a"}, &cases.Settings{Error: "b"}),
		"no values of another":         cases.Define("a", cases.Define("b")),
		"cases.a.labels[0]":            cases.Define("a", cases.Settings{Labels: []string{"a/b"}}),
		"cases.a.assert[0]":            cases.Define("a", cases.Settings{Assert: []cases.Assert{{Expr: "("}}}),
		"no template":                  cases.Define("a", cases.Settings{Templates: []string{"b.yaml"}}),
		"always exists":                cases.Define("default", one),
	} {
		_, err := cases.Open(chart, cases.Options{Cases: []cases.Definition{definition}})
		at := fmt.Sprintf("define_test.go:%d: ", definition.Line)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), at) {
			t.Errorf("got %v, want %s… %s", err, at, want)
		}
	}
}

func TestAPackageIsWhatIsTested(t *testing.T) {
	chart := chartWith(t, account)
	const needsDB = "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: db, version: 1.0.0}]}"
	openWith(t, chart, cases.Options{Package: true})
	must(t, os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte(needsDB), 0o600))
	if _, err := cases.Open(chart, cases.Options{Package: true}); err == nil {
		t.Error("a chart without its dependency was packaged")
	}
}

func TestSecretsAreShownOnlyOnRequest(t *testing.T) {
	const password = "correct-horse-battery"
	chart := chartWith(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {p: '{{ .Values.p }}'}}")
	with := func(password string) []cases.Definition {
		return []cases.Definition{cases.Define("a", map[string]string{"p": password}, cases.Settings{Golden: "full"})}
	}
	_, err := openWith(t, chart, cases.Options{Update: true, Cases: with("an-older-password")}).Run(t.Context(), "a")
	must(t, err)
	for _, show := range []bool{false, true} {
		result, err := openWith(t, chart, cases.Options{ShowSecrets: show, Cases: with(password)}).Run(t.Context(), "a")
		must(t, err)
		text := fmt.Sprintf("%s %#v %s", result, result, new(cases.Digest).Text(result))
		if !result.Failed() || strings.Contains(text, password) != show {
			t.Errorf("ShowSecrets %t: got %s", show, text)
		}
	}
}

func refusal[T any](release *cases.Release, name string) error {
	_, err := cases.Object[T](release, name)
	return err
}

func TestObjectWantsTheObjectsOwnType(t *testing.T) {
	release, err := openWith(t, chartWith(t, `
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
  spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: a}}
---
{apiVersion: v1, kind: Event, metadata: {name: a}, involvedObject: {namespace: default}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: A, plural: as},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
`), cases.Options{}).Render(t.Context())
	must(t, err)
	type Service struct{ Kind string }
	for _, err := range []error{
		refusal[autoscalingv2.HorizontalPodAutoscaler](release, ""),
		refusal[rbacv1.Role](release, "a"),
		refusal[corev1.Event](release, ""),
		refusal[apiextensionsv1.CustomResourceDefinition](release, ""),
		refusal[Service](release, ""),
		refusal[map[string]any](release, "Role/a"),
		refusal[metav1.PartialObjectMetadata](release, "Role/a"),
	} {
		if err != nil {
			t.Error(err)
		}
	}
	for i, err := range []error{
		refusal[autoscalingv1.HorizontalPodAutoscaler](release, ""),
		refusal[*autoscalingv1.HorizontalPodAutoscaler](release, ""),
		refusal[appsv1.Deployment](release, "Role/a"),
		refusal[corev1.PodSpec](release, "Event/a"),
		refusal[corev1.Service](release, ""),
		refusal[eventsv1.Event](release, ""),
		refusal[apiextensionsv1beta1.CustomResourceDefinition](release, ""),
	} {
		if err == nil || !strings.Contains(err.Error(), "is not its type") {
			t.Errorf("%d: got %v", i, err)
		}
	}
}

func TestARefusedValueIsLocatedWhereItIsWritten(t *testing.T) {
	wrong := map[string]any{"application": map[string]any{"port": "80"}}
	definition := cases.Define("wrong", wrong)
	suite := openWith(t, "../../fixtures/application", cases.Options{Cases: []cases.Definition{definition}})

	release, err := suite.RenderCase(t.Context(), "wrong")
	must(t, err)
	if f := release.Findings[0]; f.File != definition.File || f.Line != definition.Line {
		t.Errorf("got %s:%d, want the line that defines the case", f.File, f.Line)
	}
	release, err = suite.Render(t.Context(), wrong)
	must(t, err)
	if f := release.Findings[0]; f.File != "" || f.Line != 0 {
		t.Errorf("got %s:%d for values that are in no file", f.File, f.Line)
	}
}

func TestGoCaseTakesSharedSettingsAndItsOwn(t *testing.T) {
	dir := testchart.Dir(t, map[string]string{
		"templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}-{{ .Chart.AppVersion }}'}}",
		".chartest.yaml":     "{release: {name: shared}, golden: none, assert: [{labels: [next], select: {}, count: 0}]}",
	})
	next := cases.Define("next", cases.Settings{Description: "The next release", AppVersion: "2.5", Labels: []string{"next"}})
	suite, err := cases.Open(dir, cases.Options{Cases: []cases.Definition{next}})
	if err != nil {
		t.Fatal(err)
	}
	defer suite.Close()
	result, err := suite.Run(t.Context(), "next")
	if err != nil || !result.FailedWith("ConfigMap/shared-2.5") || !strings.Contains(result.String(), "next: The next release") {
		t.Errorf("got %v, %v; want the shared assert to name the object, in the described case", result, err)
	}
}

func TestAFindingHasItsOtherPlaces(t *testing.T) {
	chart := chartWith(t, `apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: a
      image: a:1
      imagePullPolicy: {{ .Values.policy }}
`)
	must(t, os.WriteFile(filepath.Join(chart, "values.yaml"), []byte("policy: Sometimes"), 0o600))
	release, err := openWith(t, chart, cases.Options{}).Render(t.Context())
	must(t, err)
	var got []cases.Place
	for _, f := range release.Findings {
		got = append(append(got, cases.Place{File: f.File, Line: f.Line}), f.Related...)
	}
	slices.SortFunc(got, func(a, b cases.Place) int { return a.Line - b.Line })
	if want := []cases.Place{{File: "values.yaml", Line: 1}, {File: "templates/a.yaml", Line: 8}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
