package cover_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chartest/cover"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/helm3"
)

func TestUnusedHelpersCountUnlessInALibrary(t *testing.T) {
	renderer, err := render.NewRenderer(testchart.Load(t, map[string]string{
		"templates/config.yaml":  `{{ include "used" . }}`,
		"templates/_own.tpl":     `{{ define "own" }}{{ if .Values.a }}{{ end }}{{ end }}`,
		"charts/base/Chart.yaml": "{apiVersion: v2, name: base, version: 1.0.0, type: library}",
		"charts/base/templates/_base.tpl": `{{ define "used" }}{{ if .Values.b }}{{ end }}{{ end }}` +
			`{{ define "unused" }}{{ if .Values.c }}{{ else }}{{ end }}{{ end }}`,
	}), render.Options{Engines: map[chart.Engine]render.Engine{chart.Helm3: helm3.Engine{}}})
	if err != nil {
		t.Fatal(err)
	}
	defer renderer.Close()
	if got := cover.NewRecorder(renderer).Chart().Count().Branches; got != 2 {
		t.Errorf("got %d branches, want 2: the chart's own, and the library's that it uses", got)
	}
}
