package rewrite

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/template/parse"
)

func TestReusedOutputCountsTowardsTheLimitOnSteps(t *testing.T) {
	program := NewProgram([]*Source{Parse("a", "text")})
	runs := 0
	render := func(r *Runtime) {
		r.Render(Call{Template: "a", Setting: "all"}, func() (string, bool) {
			runs++
			r.meter.steps += maxSteps * 2 / 3
			return "text", true
		})
	}
	render(program.NewRuntime(t.Context(), Mode{Seeded: true}, DefaultTime))
	second := program.NewRuntime(t.Context(), Mode{Seeded: true}, DefaultTime)
	if render(second); runs != 1 {
		t.Fatalf("got %d runs, want the output reused", runs)
	}
	if render(second); runs != 2 {
		t.Error("the output is reused past the limit")
	}
}

func TestPartsArePureAndReused(t *testing.T) {
	const heavy = `{{print 1 | trim | trim | trim | trim | trim | trim | trim}}`
	for source, want := range map[string][]string{
		`a@{{set . "k" 1}}b@`:                    {"a@", "b@"},
		`{{.a}}{{set . "k" 1}}{{.b}}`:            nil,
		`{{$a := 1}}@{{$a}}{{$a = 2}}@`:          {"@{{$a}}", "@"},
		`{{if lookup}}@{{else}}b@{{end}}`:        {"@", "b@"},
		`{{with lookup}}@{{end}}`:                nil,
		`{{range lookup}}{{.}}{{end}}`:           {"{{range " + headVariable + "}}{{.}}{{end}}"},
		`{{range lookup}}{{set . "k" 1}}{{end}}`: nil,
		`{{$ = .a}}@`:                            nil,
		`{{include .name .}}`:                    nil,
	} {
		program := NewProgram([]*Source{Parse("a", strings.ReplaceAll(source, "@", heavy))})
		parts := program.parts[0]()
		var got []string
		for _, at := range slices.Sorted(maps.Keys(parts)) {
			got = append(got, strings.ReplaceAll((&parse.ListNode{Nodes: parts[at].nodes}).String(), heavy, "@"))

			calls := partCalls{program.NewRuntime(t.Context(), Mode{Seeded: true}, DefaultTime), parts[at]}
			calls.runtime.setting = "all"
			variables := slices.Repeat([]reflect.Value{reflect.ValueOf(1)}, len(parts[at].variables))
			if calls.Recall(variables...) != nil || calls.Keep("out") != "out" || calls.Recall(variables...) == nil {
				t.Errorf("%s: the part at %d is not reused", source, at)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got the parts %q, want %q", source, got, want)
		}
	}
}

// alters calls a function of Sprig's with all pairs of some lists and dicts, and reports whether any of them changed.
func alters(function any) bool {
	samples := func() []any {
		return []any{[]string{"z", "a", "z", ""}, []any{"z", "a", "z", nil}[:3], map[string]any{"k": map[string]any{"z": 1}},
			map[string]any{"k": map[string]any{"a": 1}, "l": 2}, "k", 1}
	}
	call := func(args ...any) {
		// Most calls have the wrong types.
		defer func() { _ = recover() }()
		var values []reflect.Value
		for _, arg := range args {
			values = append(values, reflect.ValueOf(arg))
		}
		reflect.ValueOf(function).Call(values)
	}
	args := samples()
	for _, a := range args {
		call(a)
		for _, b := range args {
			call(a, b)
			call(a, b, "new")
		}
	}
	return !reflect.DeepEqual(args, samples())
}

// A later Sprig may work in place.
func TestPureFunctionsAlterNothing(t *testing.T) {
	for name, function := range sprigFunctions() {
		if isPure(name) && alters(function) {
			t.Errorf("%s alters its arguments", name)
		}
	}
	for _, name := range []string{"set", "unset", "merge", "mustMergeOverwrite", "sortAlpha"} {
		if !alters(sprigFunctions()[name]) || slices.Contains(pureFunctions, name) {
			t.Errorf("%s passes for pure", name)
		}
	}
}
