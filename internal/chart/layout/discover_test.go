package layout

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/testchart"
)

func TestDiscoveredNames(t *testing.T) {
	for _, test := range []struct {
		rule        string
		files, want []string
	}{
		{"files: s/<a>/<b>.yaml", []string{"s/x/y.yaml", "s/x/z.yml", "s/x/no.txt", "s/.git/y.yaml", "s/y.yaml"}, []string{"x-y", "x-z"}},
		{"files: s/*", []string{"s/x.yaml", "s/README.md", "s/folder.yaml/y.yaml"}, []string{"x.yaml"}},
		{"files: s/one.yaml", []string{"s/one.yaml"}, []string{"one"}},
		{"files: s/<a>/values-<a>.yaml", []string{"s/x/values-x.yaml", "s/x/values-y.yaml"}, []string{"x"}},
		{"files: <a>.yaml", []string{"x.yaml"}, []string{"x"}},
		{"files: 's/[<a>].yaml'", []string{"s/[cafe\u0301].yaml"}, []string{"caf\u00e9"}},
		{"files: s/<a>-<b>.yaml, name: <b>.<a>", []string{"s/order-api-prod.yaml"}, []string{"prod.order-api"}},
		{"files: s/<a>-<b>.yaml, name: <b>.<a>, values: [<a>.yaml]", []string{"s/prod-order-api.yaml", "prod.yaml"}, []string{"order-api.prod"}},
		{"files: s/<a>.yaml, values: [s/base.yaml]", []string{"s/base.yaml", "s/x.yaml"}, []string{"x"}},
	} {
		files := map[string]string{"tests/chartest.yaml": "discover: [{" + test.rule + "}]"}
		for _, file := range test.files {
			files["tests/"+file] = ""
		}
		var got []string
		for _, c := range readCases(t, files, Options{})[1:] {
			got = append(got, c.Name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}

func TestDistinctNames(t *testing.T) {
	for _, test := range []struct{ files, want []string }{
		{[]string{"a/small.yaml", "b/large.yaml"}, []string{"small", "large"}},
		{[]string{"e/dev/v.yaml", "e/prod/v.yaml", "w.yaml"}, []string{"dev-v", "prod-v", "w"}},
		{[]string{"eu/prod/v.yaml", "us/prod/V.yaml"}, []string{"eu-prod-v", "us-prod-V"}},
		{[]string{"../v.yaml", "../../v.yaml"}, []string{"up-v", "up-up-v"}},
		{[]string{"v.yaml", "dev/v.yaml"}, []string{"v", "dev-v"}},
		{[]string{"v.yaml", "v.json"}, []string{"v.yaml", "v.json"}},
	} {
		if got := distinctNames(test.files); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.files, got, test.want)
		}
	}
}

func TestPassingValuesHasDiscoveredCases(t *testing.T) {
	sets, err := PassingValues(testchart.Dir(t, map[string]string{
		"tests/chartest.yaml": "discover: [{files: ../s/<a>.yaml}]",
		"s/x.yaml":            "a: 1",
	}))
	if err != nil || len(sets) != 1 || sets[0].Data["a"] != 1.0 {
		t.Errorf("got %v, %v; want the values of x", sets, err)
	}
}

func TestOutsideInputs(t *testing.T) {
	root := realPath(testchart.Dir(t, map[string]string{
		".chartest.yaml":                 "{values: [common.yaml], crds: [crds]}",
		"charts/web/Chart.yaml":          "",
		"charts/web/own.yaml":            "",
		"charts/web/tests/chartest.yaml": "discover: [{files: ../../../s/<a>/<b>.yaml, values: [../../../<b>.yaml, ../own.yaml]}]",
		"common.yaml":                    "",
		"crds/one.yaml":                  "",
		"dev.yaml":                       "",
		"prod.yaml":                      "",
		"s/x/dev.yaml":                   "",
		"s/dev.yaml":                     "",
	}))
	if err := os.Mkdir(filepath.Join(root, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	in, err := OutsideInputs(filepath.Join(root, "charts", "web"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range in.Files {
		name, _ := PathFrom(root, file)
		got = append(got, name)
	}
	if diff := cmp.Diff([]string{".chartest.yaml", "common.yaml", "crds/one.yaml", "dev.yaml", "s/x/dev.yaml"}, got); diff != "" {
		t.Error(diff)
	}
	for file, want := range map[string]bool{
		"dev.yaml": true, "s/gone/prod.yaml": true, "charts/.chartest.yaml": true, "crds/gone.yaml": true,
		"s/x": true, "s/gone": true,
		"prod.yaml": false, "s/x/README.md": false, "s/dev.yaml": false, "other/.chartest.yaml": false, "../.chartest.yaml": false,
	} {
		if got := in.Include(filepath.Join(root, file)); got != want {
			t.Errorf("%s: got %t, want %t", file, got, want)
		}
	}
}
