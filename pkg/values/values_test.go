package values_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/pkg/schema"
	"github.com/chartest/chartest/pkg/values"
)

func read[T any](t *testing.T, path string) (content T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(data, &content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Package conformance puts the same values to real Helm binaries.
func TestVerdicts(t *testing.T) {
	value, err := schema.For[values.ApplicationChart](schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := jsonschema.Compile("schema", value)
	if err != nil {
		t.Fatal(err)
	}
	defaults := read[map[string]any](t, "../../fixtures/application/values.yaml")
	verdicts := read[[]struct {
		Name, Refused string
		Values        map[string]any
	}](t, "testdata/verdicts.yaml")
	if len(verdicts) == 0 {
		t.Fatal("there are no verdicts")
	}
	for _, verdict := range verdicts {
		violations := compiled.Check(data.Merge(defaults, verdict.Values))
		if verdict.Refused == "" && violations != nil || !strings.Contains(fmt.Sprint(violations), verdict.Refused) {
			t.Errorf("%s: got %q, want refused: %q", verdict.Name, violations, verdict.Refused)
		}
	}
}
