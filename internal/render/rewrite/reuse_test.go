package rewrite

import (
	"reflect"
	"slices"
	"testing"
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
