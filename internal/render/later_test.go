package render_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/render"
)

func TestLaterAndRedraw(t *testing.T) {
	r := newRenderer(t, map[string]string{
		"Chart.yaml":                  "{apiVersion: v2, name: app, version: 1.2.9-rc.1, appVersion: v3.4}",
		"templates/a.yaml":            `a: {{ .Chart.Version }} {{ .Chart.AppVersion }} {{ .Release.Revision }}`,
		"templates/day.yaml":          `a: {{ now | date "Jan 2" }}`,
		"templates/random.yaml":       `a: {{ randAlpha 12 }}`,
		"charts/sub/Chart.yaml":       "{apiVersion: v2, name: sub, version: 1.0.0, appVersion: latest}",
		"charts/sub/templates/a.yaml": `a: {{ .Chart.Version }} {{ .Chart.AppVersion }}`,
	})
	for _, engine := range []chart.Engine{chart.Helm3, chart.Helm4} {
		target := render.Target{Engine: engine}
		later := texts(mustRender(t, r, render.Request{Target: target, Later: true}))
		redrawn := texts(mustRender(t, r, render.Request{Target: target, Redraw: true}))
		first := texts(mustRender(t, r, render.Request{Target: target}))
		for name, want := range map[string][2]string{
			"templates/a.yaml":            {"a: 1.2.9-rc.1 v3.4 1", "a: 1.2.10-rc.1 v3.5 2"},
			"templates/day.yaml":          {"a: Jan 1", "a: Feb 2"},
			"charts/sub/templates/a.yaml": {"a: 1.0.0 latest", "a: 1.0.1 latest"},
		} {
			if got := [2]string{first[name], later[name]}; got != want || redrawn[name] != want[0] {
				t.Errorf("%s, %s: got %q and, redrawn, %q; want %q", engine, name, got, redrawn[name], want)
			}
		}
		const random = "templates/random.yaml"
		if later[random] != first[random] || redrawn[random] == first[random] {
			t.Errorf("%s: got %q, later %q, redrawn %q; want only the last to differ",
				engine, first[random], later[random], redrawn[random])
		}
	}
}
