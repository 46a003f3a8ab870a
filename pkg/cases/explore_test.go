package cases_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chartest/chartest/pkg/cases"
)

func TestExplore(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"Chart.yaml":         {Data: []byte("{apiVersion: v2, name: app, version: 1.0.0}")},
		"templates/all.yaml": {Data: []byte(`{{ if .Values.debug }}{{ include "missing" . }}{{ end }}`)},
	}); err != nil {
		t.Fatal(err)
	}
	suite, err := cases.Open(dir, cases.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer suite.Close()
	result, err := suite.Explore(t.Context(), cases.ExploreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if !result.Failed() || !strings.Contains(result.String(), "debug: true") {
		t.Errorf("want a failure with the value debug: true, got:\n%s", result)
	}
}
