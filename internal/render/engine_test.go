package render_test

import (
	"testing"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/helm3"
)

// countingEngine is Helm 3, and counts how often it is given the chart's templates to parse.
type countingEngine struct {
	helm3.Engine
	parses int
}

func (e *countingEngine) Render(tree *helmchart.Chart, scope map[string]any, lookup render.Lookup) (map[string]string, error) {
	for _, file := range tree.Templates {
		if file.Name == "../app/"+notes {
			e.parses++
		}
	}
	return e.Engine.Render(tree, scope, lookup)
}

func TestTemplatesAreParsedOnceForManyRenders(t *testing.T) {
	engine := &countingEngine{}
	loaded := testchart.Load(t, map[string]string{notes: "{{ .Values.a }}"})
	r, err := render.NewRenderer(loaded, render.Options{Engines: map[chart.Engine]render.Engine{chart.Helm3: engine}})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for _, want := range []string{"x", "y", "z"} {
		if got := mustRender(t, r, render.Request{Values: valueset.Of(map[string]any{"a": want})}).Notes; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if engine.parses != 1 {
		t.Errorf("got %d parses, want 1", engine.parses)
	}
}

func TestLookup(t *testing.T) {
	object := func(kind, namespace, name string) *manifest.Object {
		return &manifest.Object{APIVersion: "v1", Kind: kind, Namespace: namespace, Name: name, Fields: map[string]any{"is": name}}
	}
	request := render.Request{Lookup: []*manifest.Object{
		object("Secret", "one", "a"), object("Secret", "two", "b"), object("Secret", "", "c"), object("Node", "one", "d"),
	}}
	for arguments, want := range map[string]string{
		`"Secret" "one" "a"`: "map[is:a]",
		`"Secret" "two" "a"`: "map[]",
		`"Secret" "two" "c"`: "map[is:c]",
		`"Node" "two" "d"`:   "map[is:d]",
		`"Secret" "one" ""`:  "map[apiVersion:v1 items:[map[is:a] map[is:c]] kind:SecretList]",
		`"Secret" "" ""`:     "map[apiVersion:v1 items:[map[is:a] map[is:b] map[is:c]] kind:SecretList]",
		`"Service" "" ""`:    "map[apiVersion:v1 items:[] kind:ServiceList]",
	} {
		r := newRenderer(t, map[string]string{notes: `{{ lookup "v1" ` + arguments + ` }}`})
		if got := mustRender(t, r, request).Notes; got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}
