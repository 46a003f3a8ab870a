package importer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/jsonschema"
)

// suggestiveKeys are named like every sort of value, so that any rule that goes by a name meets one.
var suggestiveKeys = strings.Fields(`minAvailable maxUnavailable tag version id enabled create enableDebug addLabels
	ratio share timeout wait region zone port targetPort nodePort replicas password level name value args command flags
	maxSurge labels annotations targetLabels tolerations resources env volumes hosts size cpu threshold limit url`)

// A slot is a line of a manifest, in which @ stands for the value, under the lines that put it in its place.
type slot struct{ above, line string }

const (
	inPod       = "apiVersion: v1\nkind: Pod\nspec:\n"
	inContainer = inPod + "  containers:\n  - name: app\n"
	inBudget    = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nspec:\n"
	inCustom    = "apiVersion: example.com/v1\nkind: Widget\nspec:\n"
	inConfig    = "apiVersion: v1\nkind: ConfigMap\ndata:\n"
)

var bounds = []slot{
	{inBudget, "  {{- with @ }}\n  minAvailable: {{ . }}\n  {{- end }}"},
	{inBudget, "  {{- with @ }}\n  maxUnavailable: {{ . }}\n  {{- end }}"},
}

var slots = []slot{
	{inContainer, `    args: ["--k={{ @ }}"]`},
	{inContainer, `    image: "app:{{ @ }}"`},
	{inContainer, "    args:\n    {{- range @ }}\n    - {{ . | quote }}\n    {{- end }}"},
	{inContainer, "    env:\n    - name: K\n      value: {{ @ | quote }}"},
	{inContainer, "    ports:\n    - containerPort: {{ @ }}"},
	{inContainer, "    resources: {{- toYaml @ | nindent 6 }}"},
	{inPod, "  tolerations: {{- toYaml @ | nindent 4 }}"},
	{inPod, "  nodeSelector: {{- toYaml @ | nindent 4 }}"},
	{inPod, "  priorityClassName: {{ @ | quote }}"},
	{inPod, "  {{- if @ }}\n  hostNetwork: true\n  {{- end }}"},
	{inCustom, "  knob: {{ @ }}"},
	{inCustom, "  knobs: {{ toJson @ }}"},
	{inCustom, "  knob: {{ int @ }}"},
	{inCustom, "  knob: {{ toString @ | quote }}"},
	{inConfig, "  file: |\n    k = {{ @ }}"},
	{inConfig, `  k: {{ join "," @ | quote }}`},
	{inConfig, "  {{- range $k, $v := @ }}\n  {{ $k }}: {{ $v | quote }}\n  {{- end }}"},
	{inConfig, "  file: {{ toYaml @ | quote }}"},
}

// The default "-" leaves the key out of values.yaml.
var defaults = strings.Fields(`- null "" 0 5 1.25 true word 30s "8080" a/b [] {} [a] {"a":b}`)

var probes = []any{
	true, "false", 0.0, 7.0, -1.0, 70000.0, 0.5, "", "7", "0.5", "25%", "30s", "word", "Two Words",
	[]any{}, []any{"a"}, []any{1.0}, []any{map[string]any{"key": "a"}},
	map[string]any{}, map[string]any{"a": "b"}, map[string]any{"a": 1.0}, map[string]any{"a": []any{"b"}},
}

// A randomKey is a key without its name.
type randomKey struct {
	fallback string
	slots    []slot
}

func schemaOf(t *testing.T, keys []randomKey, names []string) *jsonschema.Schema {
	t.Helper()
	var values, template strings.Builder
	for i, key := range keys {
		if key.fallback != "-" {
			fmt.Fprintf(&values, "%s: %s\n", names[i], key.fallback)
		}
		for _, s := range key.slots {
			fmt.Fprintf(&template, "---\n%s%s\n", s.above, strings.ReplaceAll(s.line, "@", ".Values."+names[i]))
		}
	}
	_, result := mustImport(t, txtar.File{Name: "values.yaml", Data: []byte(values.String())},
		txtar.File{Name: "templates/all.yaml", Data: []byte(template.String())})
	schema, err := jsonschema.Compile("values.schema.json", result.Schema)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestRenamingKeysChangesNoVerdict(t *testing.T) {
	var plainKeys []string
	for i := range suggestiveKeys {
		plainKeys = append(plainKeys, fmt.Sprint("k", i))
	}
	verdicts := map[bool]int{}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		keys := make([]randomKey, len(suggestiveKeys))
		for i := range keys {
			keys[i].fallback = defaults[random.IntN(len(defaults))]
			for range 1 + random.IntN(4)/3 {
				keys[i].slots = append(keys[i].slots, slots[random.IntN(len(slots))])
			}
		}
		keys[0], keys[1] = randomKey{"null", bounds[:1]}, randomKey{"null", bounds[1:]}
		plain, named := schemaOf(t, keys, plainKeys), schemaOf(t, keys, suggestiveKeys)
		compare := func(probe any, which ...int) {
			plainValues, namedValues := map[string]any{}, map[string]any{}
			for _, i := range which {
				plainValues[plainKeys[i]], namedValues[suggestiveKeys[i]] = probe, probe
			}
			want, got := len(plain.Check(plainValues)) == 0, len(named.Check(namedValues)) == 0
			if verdicts[want]++; got != want {
				t.Errorf("seed %d: %#v is accepted: %t, but under plain names: %t\n%q",
					seed, namedValues, got, want, keys[which[0]])
			}
		}
		for i := range keys {
			for _, probe := range probes {
				compare(probe, i)
			}
		}
		// The two bounds of a budget exclude each other.
		compare(7.0, 0, 1)
	}
	if verdicts[true] < 1000 || verdicts[false] < 1000 {
		t.Errorf("%d values were accepted and %d refused, want many of each", verdicts[true], verdicts[false])
	}
}
