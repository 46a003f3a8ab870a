// Package rendertest makes renderers for tests.
package rendertest

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/helm3"
)

// Renderer returns a renderer for testchart.Load, which is closed when the test ends.
func Renderer(t testing.TB, files map[string]string) *render.Renderer {
	t.Helper()
	renderer, err := render.NewRenderer(testchart.Load(t, files), render.Options{Engine: helm3.Engine{}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(renderer.Close)
	return renderer
}
