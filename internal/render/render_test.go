package render_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/helm3"
	"github.com/chartest/chartest/internal/render/helm4"
)

func mustRender(t *testing.T, r *render.Renderer, request render.Request) *render.Result {
	t.Helper()
	result, err := r.Render(t.Context(), request)
	if err != nil || result.Failed() {
		t.Fatal(err, result)
	}
	return result
}

func texts(result *render.Result) map[string]string {
	all := map[string]string{notes: result.Notes}
	for _, m := range result.Manifests {
		all[m.Template] += m.Text
	}
	return all
}

func TestSubchartsRenderAsInHelm(t *testing.T) {
	describe := `a: {{ list .Template .Chart.Name .Chart.IsRoot .Values (keys .Subcharts | sortAlpha) (.Files.Get "f") (include "who" .) | toJson }}`
	r := newRenderer(t, map[string]string{
		"Chart.yaml": `{apiVersion: v2, name: app, version: 1.0.0, dependencies: [
			{name: sub, version: 1.0.0, alias: one, condition: one.enabled}, {name: sub, version: 1.0.0, alias: two, condition: two.enabled},
			{name: lib, version: 1.0.0, condition: useLib}]}`,
		"values.yaml":                               "{global: {a: {b: {c: 1}}}, one: {enabled: true, x: {y: 2}}, two: {enabled: true}}",
		"templates/a.yaml":                          describe,
		"templates/z.yaml":                          `{{ $_ := set .Values "seenByA" 1 }}`,
		"f":                                         "root",
		"charts/lib/Chart.yaml":                     "{apiVersion: v2, name: lib, version: 1.0.0, type: library}",
		"charts/lib/templates/_h.tpl":               `{{ define "who" }}lib{{ end }}`,
		"charts/lib/templates/never.yaml":           `{{ fail "a library renders nothing" }}`,
		"charts/sub/Chart.yaml":                     "{apiVersion: v2, name: sub, version: 1.0.0}",
		"charts/sub/values.yaml":                    "{x: {y: 1, z: [1]}, own: {k: v}}",
		"charts/sub/f":                              "sub",
		"charts/sub/templates/_h.tpl":               `{{ define "who" }}sub{{ end }}`,
		"charts/sub/templates/deep/a.yaml":          `{{ $_ := set .Values.global.a.b .Chart.Name 1 }}{{ $_ := set .Values.own .Chart.Name 1 }}` + describe,
		"charts/sub/templates/NOTES.txt":            "not the root's",
		"charts/loose/Chart.yaml":                   "{apiVersion: v2, name: loose, version: 1.0.0}",
		"charts/loose/charts/leaf/Chart.yaml":       "{apiVersion: v2, name: leaf, version: 1.0.0}",
		"charts/loose/charts/leaf/templates/a.yaml": describe,
	})
	for _, values := range []map[string]any{
		nil, {"useLib": false}, {"one": map[string]any{"enabled": false}}, nil, {"two": map[string]any{"x": nil}},
	} {
		request := render.Request{Values: valueset.Of(values)}
		want, err := r.Confirm(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		got := texts(mustRender(t, r, request))
		if diff := cmp.Diff(texts(want), got); diff != "" {
			t.Errorf("%v: %s", values, diff)
		}
		if root := got["templates/a.yaml"]; !strings.Contains(root, `"seenByA":1`) || !strings.Contains(root, `"global":{"a":{"b":{"c":1,`) {
			t.Errorf("%v: the root does not see what other templates set: %s", values, root)
		}
	}
}

func TestRendersDoNotDisturbEachOther(t *testing.T) {
	r := newRenderer(t, map[string]string{"values.yaml": "shared: {}",
		notes: `{{ if eq (mod .Values.n 3) 0 }}{{ fail "third" }}{{ end }}{{ $d := fromYaml "a: {}" }}` +
			`{{ .Values.n }} {{ .Values.shared }} {{ $d }}{{ $_ := set .Values.shared "n" .Values.n }}{{ $_ := set $d.a "n" 1 }}`})
	var workers sync.WaitGroup
	for n := range 60 {
		workers.Go(func() {
			result, err := r.Render(t.Context(), render.Request{Values: valueset.Of(map[string]any{"n": n})})
			if want := fmt.Sprintf("%d map[] map[a:map[]]", n); err != nil || result.Failed() != (n%3 == 0) || !result.Failed() && result.Notes != want {
				t.Errorf("render %d: got %+v, %v", n, result, err)
			}
		})
	}
	workers.Wait()
}

func TestSeededValues(t *testing.T) {
	const body = `a: {{ randAlphaNum 12 }} {{ randAlphaNum 12 }} {{ include "random" . }} {{ include "random" . }} {{ tpl "{{ uuidv4 }}" . }}`
	files := map[string]string{"templates/a.yaml": body, "templates/b.yaml": body, "templates/_h.tpl": `{{ define "random" }}{{ randAlpha 12 }}{{ end }}`,
		notes:         "{{ now }} {{ now.Unix }} {{ date \"2006\" .Values.number }} {{ keys .Values }} {{ values .Values }}",
		"values.yaml": "{number: 5, b: 1, a: 2, c: 3}"}
	first := texts(mustRender(t, newRenderer(t, files), render.Request{}))
	if want := "2025-01-01 12:00:00 +0000 UTC 1735732800 2025 [a b c number] [2 1 3 5]"; first[notes] != want {
		t.Errorf("got %q, want %q", first[notes], want)
	}
	seen := map[string]bool{}
	for value := range strings.FieldsSeq(first["templates/a.yaml"][2:] + first["templates/b.yaml"][2:]) {
		seen[value] = true
	}
	if len(seen) != 10 {
		t.Errorf("ten calls gave %d values: %v", len(seen), first)
	}

	files["templates/c.yaml"] = body
	second := texts(mustRender(t, newRenderer(t, files), render.Request{Values: valueset.Of(map[string]any{"b": 1.0})}))
	delete(second, "templates/c.yaml")
	if diff := cmp.Diff(first, second); diff != "" {
		t.Errorf("another template moved values: %s", diff)
	}
}

func TestOnlyAPinnedRenderReadsCRLFAsLF(t *testing.T) {
	r := newRenderer(t, map[string]string{notes: "a\r\n{{ .Files.Get \"f\" | quote }}", "f": "line\r\n"})
	actual := mustRender(t, r, render.Request{})
	if want := "a\r\n" + `"line\r\n"`; actual.Notes != want {
		t.Errorf("got %q, want %q", actual.Notes, want)
	}
	pinned, err := r.Pin(t.Context(), render.Request{}, actual)
	if err != nil {
		t.Fatal(err)
	}
	if want := "a\n" + `"line\n"`; pinned.Notes != want {
		t.Errorf("pinned: got %q, want %q", pinned.Notes, want)
	}
}

func TestCancellationStopsALoop(t *testing.T) {
	r := newRenderer(t, map[string]string{notes: `{{ range 1000000 }}{{ $_ := repeat 1000000 "x" }}{{ end }}`})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := r.Render(ctx, render.Request{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestFailuresNameTheirLine(t *testing.T) { forEachEngine(t, failuresNameTheirLine) }

func failuresNameTheirLine(t *testing.T, target render.Target) {
	for source, want := range map[string]string{
		"\n\n{{ .Values.a.b }}":             "template-error templates/a.yaml:3: at <.Values.a.b>: nil pointer evaluating interface {}.b",
		"\n{{ include \"refuse\" . }}":      "chart-refusal templates/_h.tpl:2: say: why",
		"\n{{ tpl \"{{ fail `no` }}\" . }}": "chart-refusal templates/a.yaml:2: no",
		"\n{{ include \"deep\" . }}":        "template-error templates/_h.tpl:3: at <.Values.a.b>: nil pointer evaluating interface {}.b",
		"{{ fail `template: a: b` }}":       "chart-refusal templates/a.yaml:1: template: a: b",
		"{{ include `none` . }}": `template-error templates/a.yaml:1: at <include ` + "`none`" + ` .>: error calling include: ` +
			`template: no template "none" associated with template "gotpl"`,
		"a\n{{ if }}":                         "template-error templates/a.yaml:2: missing value for if",
		"a\n\n{{ nope }}":                     `template-error templates/a.yaml:3: function "nope" not defined`,
		"\n{{ randAlpha 2000000 }}":           "template-limit templates/a.yaml:2: the template asks for 2000000 items; the limit is 1000000",
		"{{ \"x\" | indent (int 1e9) }}":      "template-limit templates/a.yaml:1: the template indents by 1000000000 spaces; the limit is 1000",
		"{{ untilStep 0 4000000 2 }}":         "template-limit templates/a.yaml:1: the template asks for 2000000 items; the limit is 1000000",
		"{{ merge $ (dict `s` $) | toJson }}": "template-limit templates/a.yaml:1: the template prints or copies a dict that contains itself",
	} {
		r := newRenderer(t, map[string]string{"templates/a.yaml": source,
			"templates/_h.tpl": "{{ define \"refuse\" }}\n{{ required \"say: why\" .Values.x }}{{ end }}\n" +
				`{{ define "deep" }}{{ .Values.a.b }}{{ end }}`})
		result, err := r.Render(t.Context(), render.Request{Target: target})
		if err != nil || len(result.Findings) != 1 {
			t.Fatalf("%q: got %v, %v", source, result, err)
		}
		if got := result.Findings[0].Check + " " + result.Findings[0].String(); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", source, got, want)
		}
	}
}

func TestKubeVersionOfTheChartIsEnforced(t *testing.T) {
	r := newRenderer(t, map[string]string{"Chart.yaml": `{apiVersion: v2, name: app, version: 1.0.0, kubeVersion: ">=1.30.0"}`})
	mustRender(t, r, render.Request{})
	result, err := r.Render(t.Context(), render.Request{Target: render.Target{KubeVersion: "1.29.0"}})
	if err != nil || !result.Failed() {
		t.Errorf("got %v, %v, want a refusal", result, err)
	}
}

// newRenderer returns a renderer for testchart.Load, which is closed when the test ends.
// forEachEngine runs a test with the zero target of each Helm.
func forEachEngine(t *testing.T, test func(*testing.T, render.Target)) {
	t.Helper()
	for _, engine := range []chart.Engine{chart.Helm3, chart.Helm4} {
		t.Run(string(engine), func(t *testing.T) { test(t, render.Target{Engine: engine}) })
	}
}

func newRenderer(t testing.TB, files map[string]string) *render.Renderer {
	t.Helper()
	renderer, err := render.NewRenderer(testchart.Load(t, files), render.Options{Engines: map[chart.Engine]render.Engine{
		chart.Helm3: helm3.Engine{}, chart.Helm4: helm4.Engine{},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(renderer.Close)
	return renderer
}
