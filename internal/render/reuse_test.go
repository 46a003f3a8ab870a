package render_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/render"
)

// readers each depend on a value in another way. Output that is reused when it should not be differs from Helm's.
var readers = []string{
	`{{ .Values.a.b }}`, `{{ (.Values.a).b }}`, `{{ if .Values.a }}set{{ end }}`, `{{ with .Values.a }}{{ .b }}{{ else }}none{{ end }}`,
	`{{ $a := .Values.a }}{{ $a.c }}`, `{{ $x := .Values.a }}{{ if .Values.b }}{{ $x = .Values.c }}{{ end }}{{ $x.b }}`,
	`{{ $x := .Values.a }}{{ range until 2 }}{{ $x.b }}{{ $x = $.Values.c }}{{ end }}`, `{{ $ = .Values.a }}{{ $.b }}`,
	`{{ $x := .Values.a }}{{ if .Values.b }}{{ $x := .Values.c }}{{ $x.a }}{{ else }}{{ $x.c }}{{ end }}{{ $x.b }}`,
	`{{ $x := .Values.a }}{{ or .Values.b ($x := .Values.c) | kindOf }}{{ $x.b }}`, `{{ range $k, $v := .Values.a }}{{ $k }}{{ $v }}{{ end }}`,
	`{{ include "b" .Values.a }}`, `{{ .Values.a | include "b" }}`, `{{ template "b" .Values.c }}`, `{{ include "nested" (dict "root" $) }}`,
	`{{ include (ternary "b" "c" (empty .Values.b)) .Values.a }}`, `{{ include (print .Template.BasePath "/_file.tpl") . }}`,
	`{{ include "app/templates/_file.tpl" . }}`, `{{ include "walk" .Values.a }}`, `{{ tpl "{{ .Values.c }}" . }}`, `{{ tpl (toString .Values.b) . }}`,
	`{{ hasKey .Values "b" }}`, `{{ index .Values "a" "b" }}`, `{{ get .Values "c" }}`, `{{ index .Values (toString .Values.b) }}`,
	`{{ .Values.AsMap.b }}`, `{{ .Values.PathValue "a.b" }}`, `{{ typeOf .Values.b }}{{ toJson .Values.a }}`, `{{ (default .Values.a .Values.c).b }}`,
	`{{ $d := dict "k" .Values.a }}{{ $_ := set $d "k" .Values.c }}{{ $d.k.b }}`, `{{ (dict (toString .Values.b) .Values.a).x }}`,
	`{{ .Release.Name }}{{ .Release.IsUpgrade }}`, `{{ .Capabilities.KubeVersion }}`, `{{ .Chart.Version }}`, `{{ .extra }}`,
	`{{ .Capabilities.KubeVersion.GitVersion }}`, `{{ .Capabilities.Copy.KubeVersion.Minor }}`, `{{ .Chart.Metadata.Version }}`,
	`{{ .Capabilities.APIVersions.Has "resource.k8s.io/v1" }}`, `{{ with .Chart }}{{ .Version }}{{ end }}`, `{{ toJson .Chart }}`,
}

// writers run before the reader, and change what it sees.
var writers = []string{
	``, `{{ $_ := set .Values.a "b" "written" }}`, `{{ $_ := set $ "extra" .Values.b }}`, `{{ $_ := merge .Values.a .Values.c }}`,
	`{{ if .Values.b }}{{ $_ := set $ "Chart" (dict "Version" .Values.c) }}{{ end }}`, `{{ $_ := unset .Values.c "b" }}`,
}

func TestReusedOutputIsWhatHelmRenders(t *testing.T) { forEachEngine(t, reusedOutputIsWhatHelmRenders) }

func reusedOutputIsWhatHelmRenders(t *testing.T, target render.Target) {
	g := rand.New(rand.NewPCG(5, 6))
	leaves := []any{nil, "", "x", "{{ .Values.a }}", 1.0, int64(1), true, []any{}, map[string]any{}}
	// change sets or removes one value, so that most of the input stays as in an earlier render.
	change := func(values map[string]any) {
		if inner, isMap := values[string(rune('a'+2*g.IntN(2)))].(map[string]any); isMap && g.IntN(3) > 0 {
			values = inner
		}
		switch key := string(rune('a' + g.IntN(3))); g.IntN(5) {
		case 0:
			delete(values, key)
		case 1, 2:
			values[key] = map[string]any{"b": leaves[g.IntN(len(leaves)-1)]}
		default:
			values[key] = data.CloneList(leaves)[g.IntN(len(leaves))]
		}
	}
	reused := 0
	for i, reader := range slices.Concat(readers, readers) {
		writer := ""
		if i >= len(readers) {
			writer = writers[i%len(writers)]
		}
		r := newRenderer(t, map[string]string{notes: reader, "templates/z.yaml": writer, "templates/_file.tpl": `{{ .Values.c }}`,
			"templates/_h.tpl": `{{ define "b" }}{{ .b }}{{ end }}{{ define "c" }}{{ .c }}{{ end }}{{ define "nested" }}{{ include "b" .root.Values.a }}{{ end }}
				{{ define "walk" }}{{ if kindIs "map" . }}{{ include "walk" .b }}{{ else }}{{ . }}{{ end }}{{ end }}`})
		values := map[string]any{"a": map[string]any{"b": "x"}, "c": map[string]any{}}
		previous := &render.Result{}
		for range 50 {
			change(values)
			request := render.Request{Values: valueset.Of(data.Clone(values)), Cover: true, PinVersion: g.IntN(8) == 0}
			if g.IntN(8) == 0 {
				request.Target = render.Target{ReleaseName: "other", KubeVersion: "1.30.0", Upgrade: g.IntN(2) == 0}
			}
			request.Engine = target.Engine
			got, err := r.Render(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			if sameNotes(previous, got) {
				reused++
			}
			previous = got
			if got.Failed() && got.Findings[0].Check == "template-limit" {
				continue
			}
			want, err := r.Confirm(t.Context(), request)
			if err != nil || got.Failed() != want.Failed() || got.Notes != want.Notes {
				t.Fatalf("%s after %s with %v: got %q %v, want %q %v %v", reader, writer, values, got.Notes, got.Findings, want.Notes, want.Findings, err)
			}
		}
	}
	if reused < 5*len(readers) {
		t.Errorf("only %d renders reuse their output, so the test compares little", reused)
	}
}

// isReused renders a request after others that leave its output behind.
func isReused(t *testing.T, r *render.Renderer, request render.Request) bool {
	t.Helper()
	mustRender(t, r, render.Request{})
	return sameNotes(mustRender(t, r, render.Request{}), mustRender(t, r, request))
}

func TestOnlyPureTemplatesAreReused(t *testing.T) {
	for source, want := range map[string]bool{
		`{{ .Values.a | toYaml | nindent 2 }}`:                      true,
		`{{ include "pure" . }}{{ tpl "plain" . }}`:                 true,
		`{{ .Chart.Name }}{{ .Chart.Keywords }}{{ .Release.Name }}`: true,
		`{{ .Capabilities.APIVersions.Has "v1" }}`:                  true,
		`{{ .Capabilities.KubeVersion.GitVersion }}`:                true,
		`{{ .Values.other }}`:                                       false,
		`{{ $_ := set .Values.a "k" .Values.a.k }}`:                 false,
		`{{ $_ := unset .Values.a "absent" }}`:                      false,
		`{{ merge .Values.a dict }}`:                                false,
		`{{ sortAlpha .Chart.Keywords }}`:                           false,
		`{{ include "impure" . }}`:                                  false,
		`{{ template "impure" . }}`:                                 false,
		`{{ tpl "{{ 1 }}" . }}`:                                     false,
		`{{ lookup "v1" "Secret" "" "" }}`:                          false,
		`{{ print hello }}`:                                         false,
		`{{ .Files.Get "f" }}`:                                      false,
	} {
		r := newRenderer(t, map[string]string{notes: "out: " + source, "values.yaml": "a: {k: v}", "templates/_h.tpl": `
			{{ define "pure" }}{{ .Values.a.k }}{{ end }}{{ define "impure" }}{{ $_ := set .Values.a "k" "v" }}{{ end }}`})
		if got := isReused(t, r, render.Request{Values: valueset.Of(map[string]any{"other": 1.0})}); got != want {
			t.Errorf("%s: got reused %t, want %t", source, got, want)
		}
	}
}

func TestReusedOutputKeepsItsBranches(t *testing.T) {
	r := newRenderer(t, map[string]string{notes: `{{ if .Values.a }}{{ else }}none{{ end }}`})
	request := render.Request{Cover: true}
	first, kept, reused := mustRender(t, r, request), mustRender(t, r, request), mustRender(t, r, request)
	if diff := cmp.Diff(first, reused, cmp.AllowUnexported(render.Result{})); diff != "" || !first.Hits[1] || !sameNotes(kept, reused) {
		t.Error(diff, first)
	}
}
