package generate

import (
	"strings"
	"testing"
)

func TestLiteral(t *testing.T) {
	// In the values, P stands for a placeholder.
	placeholder := strings.NewReplacer("P", `"/{{.Values.a}}"`).Replace
	for _, test := range []verdicts{
		{"a string", v("string", "literal"), "", `{v: a} | {v: "{{ .Value }}"} | {v: null}`, `{v: P}`},
		{"only where tagged", v("S", "literal") + "\nW S", "type S struct{ A string }", `{W: {A: P}}`, `{v: {A: P}}`},
		{"keys and items", v("map[string][]string", "literal"), "", `{v: {a: [b]}}`, `{v: {a: [P]}} | {v: {P: []}}`},
		{"a wide pattern", v("string", "literal,is=urlPath"), "", `{v: /a}`, `{v: P} | {v: a}`},
		{"a pattern that is not anchored", v("string", "literal,pattern=^/"), "", `{v: /a}`, `{v: P}`},
		{"free-form data", v("any", "literal"), "", `{v: {a: [1, b, null]}}`, `{v: P} | {v: {a: [{b: P}]}} | {v: [{P: 1}]}`},
		{"an int or a string", v("intstr.IntOrString", "literal"), "", `{v: 1} | {v: a}`, `{v: P}`},
		{"either", v("values.Either[string, []string]", "literal"), "", `{v: a} | {v: [a]}`, `{v: P} | {v: [P]}`},
		{"an added type", v("[]int", "literal,or=string"), "", `{v: a} | {v: [1]}`, `{v: P}`},
		{"an open struct", v("S", "literal,open"), "type S struct{ A int }", `{v: {b: c}}`, `{v: {b: [P]}}`},
		{"a type that holds itself", v("S", "literal"), "type S struct{ A string; S *S }", `{v: {S: {A: a}}}`, `{v: {S: {A: P}}}`},
		{"the root", "_ struct{} 'jsonschema:\"literal\"'\nA []string", "", `{A: [a]} | {global: {a: P}}`, `{A: [P]}`},
		{"not the embedder", "S\nB string", `type S struct{ _ struct{} 'jsonschema:"literal"'; A string }`, `{B: P}`, `{A: P}`},
		{"tpl within", v("S", "literal"), `type S struct{ A string 'jsonschema:"tpl"'; B string }`, `{v: {A: P}}`, `{v: {B: P}}`},
		{"tpl around", v("S", "tpl") + "\nW S", `type S struct{ A string 'jsonschema:"literal"' }`, `{v: {A: P}}`, `{W: {A: P}}`},
		{"tpl on the built-in settings", `values.ApplicationChart 'jsonschema:"tpl"'`, "",
			`{application: {args: [P], env: [{name: a, value: P}]}}`, `{application: {port: P}}`},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, Options{}, placeholder) })
	}
}

func TestSwitchAndNarrows(t *testing.T) {
	for _, test := range []verdicts{
		{"switch", "A S 'jsonschema:\"switch=E,excludes=B.E\"'\nB S", "type S struct{ E bool; V int }",
			`{A: {E: false, V: 1}, B: {E: true}} | {A: {E: true}, B: {V: 1}}`, `{A: {E: true}, B: {E: true}}`},
		{"narrows", "T string\nM map[string]any\n_ *S 'jsonschema:\"narrows=M,when=T:a;b\"'", "type S struct{ V int }",
			`{T: a, M: {V: 1}} | {T: a, M: null} | {T: c, M: {W: 1}} | {M: {W: 1}}`, `{T: a, M: {W: 1}} | {T: b, M: {V: a}}`},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, Options{}, strings.Clone) })
	}
}

func TestMisuseOfLiteralSwitchAndNarrows(t *testing.T) {
	for fields, want := range map[string]string{
		v("string", "literal,tpl"):                        "literal and tpl cannot be combined",
		v("S", "switch=E"):                                "switch has no effect without excludes",
		v("S", "switch=Q,excludes=W") + "\nW int":         `the struct has no key "v.Q"`,
		v("S", "narrows=W,when=W:1") + "\nW int":          "narrows=W does not fit",
		"W int\n_ S 'jsonschema:\"narrows=W\"'":           "narrows needs a condition",
		"W int\n_ S 'jsonschema:\"narrows=M,when=W:1\"'":  `the struct has no key "M"`,
		"W int\n_ S 'jsonschema:\"narrows=W,when=W:no\"'": `when: W cannot be "no"`,
	} {
		_, err := fromSource(t, fields, "type S struct{ E bool }", Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}
