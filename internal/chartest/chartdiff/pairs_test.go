package chartdiff_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/chartdiff/difftest"
	"github.com/chartest/chartest/internal/kube"
)

func TestPairs(t *testing.T) {
	for _, engine := range []chart.Engine{chart.Helm3, chart.Helm4} {
		for _, version := range []kube.Version{25, kube.Default} {
			pairs := difftest.Pairs(t, engine, version, 1)
			judged := difftest.Judged(t, difftest.WriteCharts(t, pairs), engine, version)
			for _, p := range pairs {
				if got := judged[p.New.Name]; got != p.Want {
					t.Errorf("%s on %s: %s: got %q, want %q", engine, version, p.New, got, p.Want)
				}
			}
		}
	}
}
