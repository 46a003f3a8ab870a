package storage

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/helm3"
)

// alikeDocuments renders documents that are mostly one text, which compresses only where they are joined.
func alikeDocuments(t testing.TB, count int) (*Gauge, *render.Result) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	var shared strings.Builder
	for range 100 {
		fmt.Fprintf(&shared, "%x", random.Uint64())
	}
	template := fmt.Sprintf(`{{ range until %d }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a{{ . }}}, data: {a: %s, b: {{ randAlphaNum 800 }}}}
{{ end }}`, count, shared.String())
	renderer, err := render.NewRenderer(testchart.Load(t, map[string]string{"templates/a.yaml": template}),
		render.Options{Engines: map[chart.Engine]render.Engine{chart.Helm3: helm3.Engine{}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(renderer.Close)
	result, err := renderer.Render(t.Context(), render.Request{})
	if err != nil || !result.IsWhole() {
		t.Fatal(err, result)
	}
	return NewGauge(renderer), result
}

func TestBoundsClearOnlyWhatFits(t *testing.T) {
	for count, fits := range map[int]bool{1000: true, 1300: false} {
		g, result := alikeDocuments(t, count)
		size, _ := g.storedSize(render.Request{}, nil, result)
		findings, err := g.Check(render.Request{}, result)
		isCleared := g.surelyFits(0, runsOf(result.Manifests))
		if err != nil || (size <= corev1.MaxSecretSize) != fits || (findings == nil) != fits || isCleared != fits {
			t.Errorf("%d documents take %d bytes: got %v, %v, cleared %t", count, size, findings, err, isCleared)
		}
	}
}

func BenchmarkNearTheLimit(b *testing.B) {
	g, result := alikeDocuments(b, 1000)
	for b.Loop() {
		if findings, err := g.Check(render.Request{}, result); err != nil || findings != nil {
			b.Fatal(findings, err)
		}
	}
}
