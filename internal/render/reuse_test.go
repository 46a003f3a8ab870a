package render_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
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
	`{{ $d := dict }}{{ if .Values.b }}{{ $_ := set $d "k" .Values.a }}{{ end }}{{ $d.k }}`,
	`{{ $d := dict "k" .Values.a }}{{ $e := $d }}{{ range until 2 }}{{ $e.k }}{{ $_ := set $d "k" $.Values.c }}{{ end }}`,
	`{{ mergeOverwrite (deepCopy .Values.a) .Values.c }}`, `{{ (merge (deepCopy .Values.a) .Values.c).b }}`,
	`{{ $p := toYaml .Values.a | fromYaml | default dict }}{{ range mergeOverwrite $p .Values.c }}{{ . }}{{ end }}`,
}

// writers run before the reader, and change what it sees.
var writers = []string{
	``, `{{ $_ := set .Values.a "b" "written" }}`, `{{ $_ := set $ "extra" .Values.b }}`, `{{ $_ := merge .Values.a .Values.c }}`,
	`{{ if .Values.b }}{{ $_ := set $ "Chart" (dict "Version" .Values.c) }}{{ end }}`, `{{ $_ := unset .Values.c "b" }}`,
}

// A template with alwaysRuns is reused only in parts, and heavy makes a stretch long enough to be one.
const (
	alwaysRuns = `{{ $_ := set dict "k" 1 }}`
	heavy      = `{{ print | trim | trim | trim | trim | trim | trim | trim }}`
)

func TestPartsSeeWhatTheirLinesSaw(t *testing.T) {
	for _, source := range []string{
		`{{ $v := .Capabilities.KubeVersion }}@{{ $v.GitVersion }}`,
		`{{ $v := .Values.missing }}@{{ $v.below }}{{ $v }}`,
		`{{ $v := 1 }}{{ if .Values.missing }}{{ $w := 2 }}{{ else if .Values.missing }}@{{ $w }}{{ end }}{{ $v }}`,
		`{{ $v := 1 }}@{{ with 2 }}{{ $v = . }}{{ end }}@{{ $v }}`,
		`{{ $v := 1 }}@{{ range $v = until 3 }}{{ end }}@{{ $v }}`,
		`{{ $v := 1 }}{{ range $v = sortAlpha (list "b" "a") }}@{{ end }}{{ $v }}`,
		`{{ $d := dict }}{{ range until 3 }}{{ include "count" $d }}{{ end }}`,
		`{{ $d := dict }}{{ range $k, $v := set $d "k" .Values.n }}{{ $k }}{{ $v }}{{ else }}none{{ end }}{{ $d }}`,
		`{{ include "outer" . }}{{ tpl "{{ define \"inner\" }}other{{ end }}{{ include \"outer\" . }}" . }}{{ include "outer" . }}`,
	} {
		const helpers = `{{ define "inner" }}own{{ end }}{{ define "outer" }}@{{ include "inner" . }}{{ end }}
			{{ define "count" }}{{ $_ := set . (len . | toString) 1 }}@{{ len . }}{{ end }}`
		weighed := strings.NewReplacer("@", heavy)
		r := newRenderer(t, map[string]string{
			notes: alwaysRuns + weighed.Replace(source), "templates/_h.tpl": weighed.Replace(helpers)})
		for _, n := range []float64{1, 1, 1, 2, 1} {
			request := render.Request{Values: valueset.Of(map[string]any{"n": n})}
			want, err := r.Confirm(t.Context(), request)
			if got := mustRender(t, r, request); err != nil || want.Failed() || got.Notes != want.Notes {
				t.Errorf("%s: got %q %v, want %q %v %v", source, got.Notes, got.Findings, want.Notes, want.Findings, err)
			}
		}
	}
}

func TestLongTextsRenderAsInHelm(t *testing.T) {
	long := strings.NewReplacer("@", "value>"+strings.Repeat("long\r\n", 4000)+"<no value> ")
	for _, source := range []string{
		`{{ "<no " }}@{{ .Values.n }}@`,
		`{{ if eq .Values.n 1.0 }}@{{ else -}} @ {{- end }}` + heavy,
		`{{ range until 2 }}@{{ end }}{{ with .Values.n }}@{{ end }}`,
		`@{{ if not .inner }}{{ include .Template.Name (dict "inner" true) | sha256sum }}{{ end }}@`,
		`@{{ include (print .Template.BasePath "/z.yaml") . | sha256sum }}`,
	} {
		for _, opening := range []string{"", alwaysRuns} {
			r := newRenderer(t, map[string]string{
				notes: opening + long.Replace(source), "templates/z.yaml": opening + long.Replace("{{ if true }}a: @{{ end }}")})
			for _, n := range []float64{1, 1, 1, 2, 1} {
				request := render.Request{Values: valueset.Of(map[string]any{"n": n})}
				want, err := r.Confirm(t.Context(), request)
				if got := mustRender(t, r, request); err != nil || want.Notes == "" || got.Notes != want.Notes {
					t.Fatalf("%s: the notes differ from Helm's; %v %v %v", source, got.Findings, want.Findings, err)
				}
			}
		}
	}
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
	for i, reader := range slices.Concat(readers, readers, readers) {
		writer := ""
		if i >= len(readers) {
			writer = writers[i%len(writers)]
		}
		if i >= 2*len(readers) {
			reader = alwaysRuns + strings.ReplaceAll(reader, "}}", "}}"+heavy)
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

		`{{ $d := dict }}{{ $_ := set $d "k" .Values.a }}{{ $d }}`:           false,
		`{{ mergeOverwrite (deepCopy .Values.a) .Values.a }}`:                false,
		`{{ $d := fromYaml "k: 1" | default dict }}{{ merge $d .Values.a }}`: false,
		`{{ $d := dict }}{{ $_ := set $d "k" .Values.other }}{{ $d }}`:       false,
	} {
		r := newRenderer(t, map[string]string{notes: "out: " + source, "values.yaml": "a: {k: v}", "templates/_h.tpl": `
			{{ define "pure" }}{{ .Values.a.k }}{{ end }}{{ define "impure" }}{{ $_ := set .Values.a "k" "v" }}{{ end }}`})
		if got := isReused(t, r, render.Request{Values: valueset.Of(map[string]any{"other": 1.0})}); got != want {
			t.Errorf("%s: got reused %t, want %t", source, got, want)
		}
	}
}

// Each of these looks like a change to a dict of the template's own, and reaches .Values.a.
func TestAWriteThatReachesTheScopeAlwaysRuns(t *testing.T) {
	const from, by = ` (dict "in" .Values.a) `, ` (dict "in" (dict "k" "written")) `
	for _, writer := range []string{
		`{{ $d := dict }}{{ $d = .Values.a }}{{ $_ := set $d "k" "written" }}`,
		`{{ $d := dict }}{{ with $d := .Values.a }}{{ $_ := set $d "k" "written" }}{{ end }}`,
		`{{ range $d := dict "in" .Values.a }}{{ $_ := set $d "k" "written" }}{{ end }}`,
		`{{ $d := dict "in" .Values.a }}{{ $_ := set $d.in "k" "written" }}`,
		`{{ $d := dict | default .Values.a }}{{ $_ := set $d "k" "written" }}`,
		`{{ $d := dict }}{{ $_ := set $d "in" (set .Values.a "k" "written") }}`,
		`{{ define "put" }}{{ $_ := set $ "k" "written" }}{{ $ := dict }}{{ end }}{{ include "put" .Values.a }}`,
		`{{ $_ := mergeOverwrite ` + from + by + ` }}`,
		`{{ $_ := mergeOverwrite (deepCopy dict) ` + from + by + ` }}`,
		`{{ $_ := ` + by + ` | mergeOverwrite (deepCopy dict) ` + from + ` }}`,
		`{{ $_ := mergeOverwrite (mergeOverwrite (deepCopy dict) ` + from + `) ` + by + ` }}`,
		`{{ $_ := mergeOverwrite (deepCopy dict | default ` + from + `) ` + by + ` }}`,
		`{{ $d := deepCopy dict }}{{ $_ := mergeOverwrite $d ` + from + ` }}{{ $_ := mergeOverwrite $d ` + by + ` }}`,
		`{{ $d := deepCopy dict }}{{ range list ` + from + by + ` }}{{ $_ := mergeOverwrite $d . }}{{ end }}`,
		`{{ $d := dict }}{{ $_ := set $d "in" .Values.a }}{{ $_ := mergeOverwrite $d ` + by + ` }}`,
	} {
		r := newRenderer(t, map[string]string{
			notes: `{{ .Values.a.k }}`, "templates/z.yaml": writer, "values.yaml": "a: {k: v}"})
		for i := range 3 {
			if got := mustRender(t, r, render.Request{}); got.Notes != "written" {
				t.Errorf("%s: render %d gives %q %v", writer, i, got.Notes, got.Findings)
			}
		}
	}
}

// The search for cycles gives way to a guarded render, which prints the same.
func TestSetInALongLoop(t *testing.T) {
	if got := mustRender(t, newRenderer(t, setInLoop(1000)), render.Request{}); got.Notes != "1000" {
		t.Errorf("got %q %v", got.Notes, got.Findings)
	}
}

func setInLoop(items int) map[string]string {
	return map[string]string{"values.yaml": "apps: [" + strings.Repeat("{a: b},", items) + "]",
		notes: `{{ $c := dict }}{{ range .Values.apps }}{{ $_ := set $c "root" $ }}{{ end }}{{ len $c.root.Values.apps }}`}
}

func BenchmarkSetInLoop(b *testing.B) {
	for _, items := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(items), func(b *testing.B) {
			r := newRenderer(b, setInLoop(items))
			for b.Loop() {
				if result, err := r.Render(b.Context(), render.Request{}); err != nil || result.Failed() {
					b.Fatal(result, err)
				}
			}
		})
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
