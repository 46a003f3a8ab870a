package suite

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/report"
)

func runAll(t testing.TB, dir string, opts Options, run *Run) report.Report {
	t.Helper()
	loaded, err := chart.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Open(loaded, opts)
	if err != nil {
		t.Fatal(err)
	}
	result, err := run.Add(s).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return run.Conclude(result)
}

func TestReportsAreTheSameAtAnyWorkerCount(t *testing.T) {
	files := map[string]string{"templates/a.yaml": `{{ range until (int .Values.pad) }}
{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data: {key: {{ randAlpha 8 }}x, left: "map[a:b]", n: {{ .Values.n | default "none" }}}`}
	for i := range 40 {
		files[fmt.Sprintf("tests/cases/%02d.yaml", i)] = fmt.Sprintf("{pad: %d, 'n': %d}", i%3, i/30)
	}
	dir := testchart.Dir(t, files)
	runAll(t, dir, Options{Update: true}, &Run{})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, failFast := range []bool{false, true} {
		var first string
		for _, workers := range []int{1, 2, 8} {
			runtime.GOMAXPROCS(workers)
			var printed bytes.Buffer
			result := runAll(t, dir, Options{}, &Run{FailFast: failFast})
			if err := report.Write(&printed, result, report.Options{Format: report.JSON}); err != nil || len(result.Findings) < 30 {
				t.Fatal(err, result.Findings)
			}
			if workers == 1 {
				first = printed.String()
			} else if diff := cmp.Diff(first, printed.String()); diff != "" {
				t.Errorf("%d workers: %s", workers, diff)
			}
		}
	}
}

// BenchmarkRun times a whole run of each fixture, from loading the chart to the report.
func BenchmarkRun(b *testing.B) {
	for _, fixture := range []string{"application", "secrets", "umbrella"} {
		b.Run(fixture, func(b *testing.B) {
			for b.Loop() {
				if result := runAll(b, "../../../fixtures/"+fixture, Options{}, &Run{}); len(result.Findings) > 0 {
					b.Fatal(result.Findings)
				}
			}
		})
	}
}

// BenchmarkCase times one more case of an open suite: render, check and compare.
func BenchmarkCase(b *testing.B) {
	loaded, err := chart.Load("../../../fixtures/application")
	if err != nil {
		b.Fatal(err)
	}
	s, err := Open(loaded, Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	for i := 0; b.Loop(); i++ {
		if result, err := s.RunCase(b.Context(), s.Plan.Cases[i%len(s.Plan.Cases)]); err != nil || result.Failed() {
			b.Fatal(result, err)
		}
	}
}
