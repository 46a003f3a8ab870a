package explore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// A scene is an entry of testdata/rules.txtar: a chart, values for it, and the ruling on the finding that they bring.
type scene struct {
	Values, Settings string
	// Template is a whole template, and Pod the rest of one after its only container's image.
	Template, Pod string
	Set           []struct {
		Key, Style, Trust string
		To                any
		Items             int
	}
	Check string
	// Severity is that of the ruling, and empty for a finding that is dropped.
	Severity finding.Severity
}

const podStart = "apiVersion: v1\nkind: Pod\nmetadata: {name: app}\nspec:\n  containers:\n  - name: app\n    image: app:1\n"

// readScenes returns the scenes, each named after the rule that should apply and, after a slash, what is special.
func readScenes(t *testing.T) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/rules.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

// rulingOn plays a scene, and returns the ruling with the severity that the scene expects.
func rulingOn(t *testing.T, text string) (blame.Ruling, finding.Severity) {
	t.Helper()
	var sc scene
	if err := yaml.UnmarshalStrict([]byte(text), &sc); err != nil {
		t.Fatal(err)
	}
	if sc.Pod != "" {
		sc.Template = podStart + sc.Pod
	}
	chart := testchart.Load(t, map[string]string{
		"values.yaml": sc.Values, "templates/app.yaml": sc.Template, "tests/chartest.yaml": sc.Settings,
	})
	plan, err := suite.ReadPlan(chart, suite.PlanOptions{})
	if err != nil {
		t.Fatal(err)
	}
	inspector, err := inspect.New(chart, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer inspector.Renderer.Close()
	m := space.New(chart, nil, nil, plan.Base.Target)
	s := newSearch(Options{}, inspector, plan.Base, solve.New(m))
	s.ctx = t.Context()

	styles := map[string]space.Style{"named": space.Named, "awkward": space.Awkward, "emptied": space.Emptied}
	trusts := map[string]space.Trust{"shaped": space.Shaped, "guessed": space.Guessed}
	knobs := map[string]*space.Knob{"(release)": m.Settings.Release, "(kube)": m.Settings.Kube}
	for value, k := range m.ByValue {
		knobs[value.String()] = k
	}
	var choices []*space.Option
	for _, set := range sc.Set {
		if knobs[set.Key] == nil {
			t.Fatalf("no template reads %s", set.Key)
		}
		choices = append(choices, &space.Option{
			Knob: knobs[set.Key], Data: set.To, Items: set.Items, Style: styles[set.Style], Trust: trusts[set.Trust],
		})
	}
	out := s.observe(choices)
	for _, f := range out.findings {
		if f.Check == sc.Check {
			return s.rule(sighting{out, f, signatureOf(f)}), sc.Severity
		}
	}
	t.Fatalf("%v bring no %s, but %v", out.trial.Values(), sc.Check, out.findings)
	return blame.Ruling{}, ""
}

func TestRules(t *testing.T) {
	for _, file := range readScenes(t) {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			rule, _, _ := strings.Cut(file.Name, "/")
			if got, severity := rulingOn(t, string(file.Data)); got.Rule != rule || got.Severity != severity {
				t.Errorf("got %q by %s, want %q by %s", got.Severity, got.Rule, severity, rule)
			}
		})
	}
}

func TestEachRuleHasASceneAndIsInTheManual(t *testing.T) {
	scenes := readScenes(t)
	manual, err := os.ReadFile("../../../docs/exploring.md")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	for _, rule := range blame.Rules {
		if !slices.ContainsFunc(scenes, func(file txtar.File) bool { return file.Name == rule.Name }) {
			t.Errorf("testdata/rules.txtar has no scene %s", rule.Name)
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", rule.Name, rule.Doc, rule.Verdict)
	}
	if !strings.Contains(string(manual), table.String()) {
		t.Errorf("docs/exploring.md lacks these rows:\n%s", table.String())
	}
}

func TestRenamingKeysChangesNoRuling(t *testing.T) {
	// Each of these suggests a meaning, or is the name of a field that some scene has.
	loaded := strings.Fields(`name enabled port password existingSecret config configSecret configFile type tag image
		hostPID hostNetwork shareProcessNamespace replicas labels annotations secretName volumes key host value x`)
	sceneKey := regexp.MustCompile(`\bk[A-Z]\w*`)
	for _, file := range readScenes(t) {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			want, _ := rulingOn(t, string(file.Data))
			for seed := range uint64(6) {
				order, names := rand.New(rand.NewPCG(seed, 0)).Perm(len(loaded)), map[string]string{}
				renamed := sceneKey.ReplaceAllStringFunc(string(file.Data), func(key string) string {
					if names[key] == "" {
						names[key] = loaded[order[len(names)]]
					}
					return names[key]
				})
				if got, _ := rulingOn(t, renamed); got.Rule != want.Rule || got.Severity != want.Severity {
					t.Errorf("with %v: got %q by %s, want %q by %s", names, got.Severity, got.Rule, want.Severity, want.Rule)
				}
			}
		})
	}
}
