package chart_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
)

func TestFileDependencies(t *testing.T) {
	chartFile := func(name, version, needs string) string {
		return fmt.Sprintf(`{apiVersion: v2, name: %s, version: %s, dependencies: [{name: %s, version: 1.0.0, repository: "file://../%[3]s"}]}`, name, version, needs)
	}
	for want, files := range map[string]map[string]string{
		"depends on itself": {"a/Chart.yaml": chartFile("a", "1.0.0", "b"), "b/Chart.yaml": chartFile("b", "1.0.0", "a")},
		"holds b 2.0.0":     {"a/Chart.yaml": chartFile("a", "1.0.0", "b"), "b/Chart.yaml": "{apiVersion: v2, name: b, version: 2.0.0}"},
		"not a chart":       {"a/Chart.yaml": chartFile("a", "1.0.0", "b")},
	} {
		if _, err := chart.Load(testchart.Dir(t, files) + "/a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
