package layout

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/testchart"
)

func readCases(t *testing.T, files map[string]string, opts Options) []*Case {
	t.Helper()
	tests, err := Open(testchart.Dir(t, files), opts)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := tests.Cases()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestValuesAreLaidInOrder(t *testing.T) {
	cases := readCases(t, map[string]string{
		"tests/chartest.yml": `
values: [suite.yaml]
set: {b: suite-set, c: suite-set}
cases:
  one:
    values: [own.yaml]
    set: {e: own-set, f: own-set}
    matrix: {set: {x: {f: matrix}}}`,
		"tests/suite.yaml":     "{a: suite-file, b: suite-file}",
		"tests/own.yaml":       "{c: own-file, d: own-file}",
		"tests/cases/one.yaml": "{d: case, e: case}",
		"ci/small-values.yaml": "{a: ci}",
		"ci/other.yaml":        "{a: no case}",
	}, Options{})
	got := map[string]map[string]any{}
	for _, c := range cases {
		got[c.Name] = c.Values.Data
	}
	want := map[string]map[string]any{
		"default":  {"a": "suite-file", "b": "suite-set", "c": "suite-set"},
		"ci-small": {"a": "ci", "b": "suite-set", "c": "suite-set"},
		"one@x":    {"a": "suite-file", "b": "suite-set", "c": "own-file", "d": "case", "e": "own-set", "f": "matrix"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFlagsLieBetweenTheSuiteAndACase(t *testing.T) {
	cases := readCases(t, map[string]string{"tests/chartest.yaml": `
kubeVersion: 1.30
apiVersions: [a/v1]
cases:
  own: {kubeVersion: 1.32, apiVersions: []}`,
	}, Options{Flags: Shared{KubeVersion: "1.31", APIVersions: []string{"b/v1"}}})
	for i, want := range []string{"1.31 a/v1,b/v1 kubeVersion", "1.32  cases.own.kubeVersion"} {
		c := cases[i]
		apis, at := strings.Join(c.Settings.APIVersions, ","), c.At("kubeVersion").String()
		if got := c.Settings.KubeVersion + " " + apis + " " + at; got != want {
			t.Errorf("%s: got %q, want %q", c.Name, got, want)
		}
	}
}

// A setting that is added to Shared and not to overlay would be read, and then do nothing.
func TestOverlayKeepsEverySetting(t *testing.T) {
	for field := range reflect.TypeFor[Shared]().Fields() {
		if field.Name == "Values" || field.Name == "Set" || field.Name == "Matrix" {
			continue
		}
		var given Shared
		switch value := reflect.ValueOf(&given).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.Pointer:
			value.Set(reflect.New(field.Type.Elem()))
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		default:
			value.SetString("given")
		}
		for _, got := range []Shared{overlay(given, Shared{}), overlay(Shared{}, given)} {
			if reflect.ValueOf(got).FieldByIndex(field.Index).IsZero() {
				t.Errorf("%s is lost", field.Name)
			}
		}
	}
}
