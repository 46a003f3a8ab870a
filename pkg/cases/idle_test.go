package cases_test

import (
	"slices"
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/pkg/cases"
)

func TestOneCaseAloneSaysWhatWasNotTested(t *testing.T) {
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	const switched = "{{ if .Values.enabled }}" + object + "{{ end }}"
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"no object": {map[string]string{"templates/a.yaml": switched}, []string{"nothing-tested"}},
		"an object in another case": {
			map[string]string{"templates/a.yaml": switched, "tests/cases/a.yaml": "enabled: true"}, nil},
		"an empty filter": {
			map[string]string{"templates/a.yaml": switched, "templates/b.yaml": object, "tests/chartest.yaml": "templates: [a.yaml]"},
			[]string{"nothing-tested"}},
		"a dead key": {map[string]string{"templates/a.yaml": object, "tests/chartest.yaml": "set: {a: 1}"}, []string{"unused-value"}},
	} {
		t.Run(name, func(t *testing.T) {
			suite, err := cases.Open(testchart.Dir(t, test.files), cases.Options{Update: true})
			if err != nil {
				t.Fatal(err)
			}
			defer suite.Close()
			result, err := suite.Run(t.Context(), "default")
			var got []string
			for _, f := range result.Findings {
				got = append(got, f.Check)
			}
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %v and %v, want %v", got, err, test.want)
			}
		})
	}
}
