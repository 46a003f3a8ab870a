package generate

import (
	"bytes"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/jsonschema"
)

func tagged(declaration, tag string) string {
	return declaration + ` 'jsonschema:"` + tag + `"'` + "\n"
}

func TestRulesAcrossBlocks(t *testing.T) {
	const scaler = "type Scaler struct{ On bool; Max int }\n"
	for _, test := range []verdicts{
		{"into a block", tagged("Q string", "excludes=S.On") + "S *Scaler", scaler,
			`{Q: a} | {Q: a, S: null} | {Q: a, S: {"On": false}} | {S: {"On": true}}`, `{Q: a, S: {"On": true}}`},
		{"out of a block", "A, B K\nS Scaler", scaler + "type K struct{" + tagged("Use bool", "excludes=S.On") + "}",
			`{A: {Use: true}, B: {Use: true}}`, `{A: {Use: true}, S: {"On": true}} | {B: {Use: true}, S: {"On": true}}`},
		{"the nearest key counts", "In struct{ X bool\n" + tagged("A bool", "excludes=X;Z") + "}\nX, Z bool", "",
			`{In: {A: true}, X: true}`, `{In: {A: true, X: true}} | {In: {A: true}, Z: true}`},
		{"a key with a dot", tagged("Q string", "excludes=a.b") + `W int 'json:"a.b"'`, "", `{Q: a}`, `{Q: a, a.b: 1}`},
		{"at most", tagged("R int", "atMost=S.Max,default=2") + "S Scaler", scaler,
			`{R: 5} | {R: 5, S: null} | {R: 5, S: {Max: 5}}`, `{R: 6, S: {Max: 5}} | {S: {Max: 1}} | {R: 5001, S: {Max: 5000}}`},
		{"required from outside", "D struct{" + tagged("Host string", "requiredIf=S.On") + "}\nS Scaler", scaler,
			`{} | {S: {"On": true}, D: {Host: a}}`, `{S: {"On": true}} | {S: {"On": true}, D: null} | {S: {"On": true}, D: {}}`},
		{"a default in a block", tagged("Key string", "requiredIf=T.Use") + "T struct{" + tagged("Use bool", "default=true") + "}", "",
			`{T: {Use: false}} | {Key: a}`, `{} | {T: null} | {T: {Use: null}}`},
		{"a default that is set", tagged("T []string", "default=a") + tagged("B int", "requiredIf=T"), "", `{T: []} | {B: 1}`, `{} | {T: null}`},
		{"a default that is not set", tagged("T bool", "default=false") + tagged("B int", "requiredIf=T"), "", `{}`, `{T: true}`},
		{"a default of its own", "T bool\n" + tagged("B string", "requiredIf=T,default=a"), "", `{T: true}`, `{T: true, B: ""}`},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, Options{}, strings.Clone) })
	}
	for fields, want := range map[string]string{
		tagged("Q int", "excludes=S.Mux") + "S Scaler":                   `did you mean "S.Max"?`,
		"L []struct{" + tagged("Q int", "excludes=S.On") + "}\nS Scaler": `no other key "S.On"`,
	} {
		if _, err := fromSource(t, fields, scaler, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}

func TestAtMostIsExact(t *testing.T) {
	for _, test := range []struct {
		low, high string
		from, to  int
	}{
		{"", "", 0, 100}, {"", "maximum=230", 0, 230}, {"minimum=-20,maximum=1000", "", -20, 1000},
	} {
		data, err := fromSource(t, tagged("A int", "atMost=B,"+test.low)+tagged("B int", test.high), "", Options{})
		if err != nil {
			t.Fatal(err)
		}
		// Helm does not know our keyword.
		asHelm := bytes.ReplaceAll(data, []byte(jsonschema.AtMost), []byte("x-unknown"))
		numbers := []int{test.from + 1, 57, test.to - 51, test.to - 1}
		checkPairs(t, asHelm, numbers)
		if test.to == exactUpTo {
			checkPairs(t, data, append(numbers, -7, 120, 1234, 1<<60))
		}
	}
}

func checkPairs(t *testing.T, data []byte, numbers []int) {
	t.Helper()
	schema, err := jsonschema.Compile("schema", data)
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range numbers {
		for _, pair := range [][2]int{{n, n}, {n + 1, n}, {n, n + 1}, {n, n - 1}} {
			if got := schema.Check(map[string]any{"A": pair[0], "B": pair[1]}); (got != nil) != (pair[0] > pair[1]) {
				t.Errorf("%v: got %q", pair, got)
			}
		}
	}
}

func TestAConditionIsLetInWhereverItPoints(t *testing.T) {
	const block = "type Block struct{ Cache bool; In struct{ X int } }\n" + level
	for _, test := range []verdicts{
		{"a declared block", "F, G Block", block, `{F: {db: false, In: {db: {enabled: true}}}} | {F: null}`, `{F: {db: a}} | {F: {dc: true}} | {G: {db: true}}`},
		{"a required block", tagged("F Block", "required,or=string") + "G Block", block, `{F: {db: true}} | {F: a}`, `{F: null} | {F: {Cache: 1}}`},
		{"a map of text", "F map[string]string", "", `{F: {db: true, a: b}} | {F: {db: a}}`, `{F: {a: true}}`},
		{"a map with few keys", "F map[Level]bool", block, `{F: {db: true, info: true}}`, `{F: {a: true}} | {F: {db: a}}`},
		{"a map of blocks", "F map[string]struct{ X int }", "", `{F: {In: {db: {enabled: true}, X: 1}}}`, `{F: {a: {db: {}}}} | {F: {In: {X: a}}}`},
		{"a declared switch", `F struct{ DB string 'json:"db"' }`, "", `{F: {db: a}}`, `{F: {db: true}}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.run(t, Options{Conditions: []string{"F.db", "F.In.db.enabled"}}, strings.Clone)
		})
	}
}
