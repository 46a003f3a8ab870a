package render_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/seeded"
)

const notes = "templates/NOTES.txt"

const helpers = `{{ define "name" }}{{ .Release.Name }}{{ end }}
{{- define "echo" -}} <{{ . }}> {{- end }}
{{ define "twice" }}{{ include "echo" . }}{{ template "echo" . }}{{ end }}`

const sampleValues = `{text: "a b", n: 3, zero: 0, none: null, list: [x, "y"], map: {k: v, deep: {z: 1}}, yaml: "a: [1]",
  nested: "{{ .Values.text }}{{ tpl .Values.inner . }}", inner: '{{ define "own" }}!{{ end }}{{ include "own" . }}'}`

// agreesWithHelm holds all forms of rewritten source to the output, or the failure, of the untouched chart.
// NOTES.txt is the one output that comes back as it was rendered.
func agreesWithHelm(t *testing.T, target render.Target, source string) (rendered bool) {
	t.Helper()
	r := newRenderer(t, map[string]string{notes: source, "templates/_helpers.tpl": helpers, "values.yaml": sampleValues, "file": "content"})
	var results []*render.Result
	// Only seeded source is cut into parts, which the second such render reuses.
	for _, request := range []render.Request{{Random: true}, {Random: true, Cover: true}, {}, {}} {
		request.Target = target
		result, err := r.Render(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	if slices.ContainsFunc(results[0].Findings, func(f finding.Finding) bool { return f.Check == finding.TemplateLimit }) {
		return false
	}
	want, err := r.Confirm(t.Context(), render.Request{Target: target})
	if err != nil {
		t.Fatal(err)
	}
	for _, got := range results {
		if got.Failed() != want.Failed() || got.Notes != want.Notes {
			t.Fatalf("%q\ngot  %q %v\nwant %q %v", source, got.Notes, got.Findings, want.Notes, want.Findings)
		}
	}
	if want.Failed() {
		return false
	}
	frames, err := r.Trace(t.Context(), render.Request{Target: target, Random: true})
	if err != nil {
		t.Fatal(err)
	}
	if frame := frames[notes]; frame != nil {
		var traced strings.Builder
		for _, piece := range frame.Pieces {
			traced.WriteString(piece.Text)
		}
		if got, want := strings.Count(traced.String(), "\n"), strings.Count(want.Notes, "\n"); got != want {
			t.Fatalf("%q: the trace has %d lines, want %d", source, got, want)
		}
	}
	return true
}

// A generator writes random templates out of all that the rewriter treats specially.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) action(content string) string {
	return g.pick("{{", "{{ ", "{{- ", "{{-\n") + content + g.pick("}}", " }}", " -}}")
}

func (g generator) text(depth int) string {
	if depth == 0 {
		return g.pick(`"lit"`, "`raw\nline`", "$.Values.text", "$v", `$.Release.Name`, `($.Files.Get "file")`, `("file" | $.Files.Get)`)
	}
	inner := g.text(depth - 1)
	return "(" + g.pick(
		inner+" | upper", "printf \"%s-%s\" $v $v", "toYaml "+g.value(depth-1), g.value(depth-1)+" | toYaml | nindent 2",
		"tpl $.Values.nested $", "$ | tpl "+inner, `include "twice" `+inner, `include "name" $`, "repeat 2 "+inner,
		inner+` | replace "a" $v`, "indent (int $.Values.n) "+inner, "seq 1 2 7", `required "needed" `+inner,
	) + ")"
}

func (g generator) value(depth int) string {
	return g.pick(g.text(depth), "$.Values.n", "$.Values.zero", "$.Values.none", "$.Values.missing", "$.Values.map", "($.Values.map).deep",
		"(fromYaml $.Values.yaml)", `(fromYaml "[")`, `(fromYamlArray "{")`, `(set (dict) "k" $v)`, `(merge (dict) $.Values.map)`, "-1", "1.5", "true")
}

func (g generator) list(depth int, inRange bool) string {
	var out strings.Builder
	for range g.IntN(4) + 1 {
		switch choice := g.IntN(10); {
		case choice < 3:
			out.WriteString(g.pick("word", "\n", "  \n ", "{ ", "}", "{ "+g.action(`"x"`), "é: ", "<no value>", "\r\n", "{ {{- /* c */ -}} { "))
		case choice < 6 || depth == 0:
			out.WriteString(g.action(g.pick(g.value(2), "$v = "+g.text(1), `template "echo" `+g.value(1), `template "echo"`, "$w := "+g.value(1))))
		case choice == 6 && inRange:
			out.WriteString(g.action("if "+g.value(0)) + g.action(g.pick("break", "continue")) + g.action("end"))
		case choice < 9:
			keyword := g.pick("if", "with")
			out.WriteString(g.action(keyword+" "+g.value(1)) + g.list(depth-1, inRange))
			if g.IntN(2) == 0 {
				out.WriteString(g.action(g.pick("else", "else "+keyword+" "+g.value(0))) + g.list(depth-1, inRange))
			}
			out.WriteString(g.action("end"))
		default:
			over := g.pick("$.Values.list", "$k, $e := $.Values.map", "until (int $.Values.n)", "untilStep 0 4 2", "$.Values.none", "2")
			out.WriteString(g.action("range "+over) + g.list(depth-1, true) + g.action("else") + "none" + g.action("end"))
		}
	}
	return out.String()
}

func TestRewrittenSourceRendersAsTheUntouched(t *testing.T) {
	forEachEngine(t, rewrittenSourceRendersAsTheUntouched)
}

func rewrittenSourceRendersAsTheUntouched(t *testing.T, target render.Target) {
	const rounds = 200
	g, rendered := generator{rand.New(rand.NewPCG(1, 2))}, 0
	for range rounds {
		// A dict that contains itself sends the render down its guarded path.
		opening := g.pick("", "", `{{ $c := dict }}{{ $_ := set $c "c" $c }}`)
		if agreesWithHelm(t, target, opening+`{{ $v := "v" }}`+g.list(3, false)) {
			rendered++
		}
	}
	if rendered < rounds*8/10 {
		t.Errorf("only %d of %d templates render, so the test compares little", rendered, rounds)
	}
}

// isRepeatable reports whether two renders of untouched source agree: it draws nothing random and prints no address.
func isRepeatable(source string) bool {
	words := strings.FieldsFunc(source, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !strings.Contains(source, "%p") && !slices.ContainsFunc(words, func(word string) bool {
		_, isSeeded := seeded.Method(word)
		return isSeeded
	})
}

func FuzzRewrite(f *testing.F) {
	for _, source := range []string{
		`{ {{- .Values.n }} }`, `{{ block "b" . }}in{{ end }}{{ template "b" }}`, `{{ define "name" }} {{ end }}{{ include "name" . }}`,
		`{{ range $i, $e := .Values.list }}{{ $i }}{{ else }}{{ end }}`, `{{ if }}`, `{{ nope }}`, `{{ toYaml }}`, `{{ fail "no" }}`,
		`{{ tpl "{{ if" . }}`, `{{ $x := 1 }}{{ range $x = .Values.list }}{{ end }}{{ $x }}`, `{{ (fromYaml "null").a }}`,
		`{{ define "e" }}{{ end }}{{ template "e" }}`, `{{ lookup "v1" "Secret" "" "" }}`, `{{ .Template }}{{ .Chart.IsRoot }}`,
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !isRepeatable(source) {
			t.Skip()
		}
		forEachEngine(t, func(t *testing.T, target render.Target) { agreesWithHelm(t, target, source) })
	})
}

func TestBranches(t *testing.T) {
	r := newRenderer(t, map[string]string{notes: `{{ if .Values.a }}
{{ else if .Values.b }}
  {{ range until 2 }}x{{ else }}y{{ end }}
{{ else }}
  {{ with .Values.c }}
  {{ end }}
{{ end }}`, "values.yaml": "b: true"})
	result, err := r.Render(t.Context(), render.Request{Cover: true})
	if err != nil {
		t.Fatal(err)
	}
	type arm struct {
		Line, EndLine int
		Else, Ran     bool
	}
	var got []arm
	for i, branch := range r.Branches() {
		got = append(got, arm{branch.Line, branch.EndLine, branch.Else, result.Hits[i]})
	}
	want := []arm{{1, 2, false, false}, {2, 4, false, true}, {3, 3, false, true}, {3, 3, true, false}, {4, 7, true, false}, {5, 6, false, false}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
