package chart_test

import (
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
)

func BenchmarkFaultsOfSubcharts(b *testing.B) {
	testchart.Grow(b, "subcharts", 30, func(b *testing.B, size int) {
		const head = "apiVersion: v2\nversion: 1.0.0\nname: "
		files := map[string]string{
			"Chart.yaml": head + "app\ndependencies:\n" + testchart.Repeat("- {name: a#, version: 1.x}\n", size),
		}
		for i := range size {
			files[testchart.Numbered("charts/a#/Chart.yaml", i)] = testchart.Numbered(head+"a#\n", i)
		}
		dir := testchart.Dir(b, files)
		for b.Loop() {
			loaded, err := chart.Load(dir)
			if err != nil {
				b.Fatal(err)
			}
			if faults := loaded.Faults(); len(faults) > 0 {
				b.Fatal(faults)
			}
		}
	})
}
