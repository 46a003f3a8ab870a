package chart_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
)

func TestFaults(t *testing.T) {
	type files = map[string]string
	chartFile := func(name, version, dependencies string) string {
		return "apiVersion: v2\nname: " + name + "\nversion: " + version + "\ndependencies: [" + dependencies + "]\n"
	}
	const onBase = `{name: base, version: 1.x, repository: "file://../base"}`
	packaged := files{
		"app/Chart.yaml":         chartFile("app", "1.0.0", `{name: lib, version: 1.x, repository: "file://../lib"}`),
		"lib/Chart.yaml":         "# A remark.\n" + chartFile("lib", "1.0.0", onBase),
		"lib/files/a.txt":        "one\ntwo\n",
		"lib/.helmignore":        "*.md\n",
		"base/Chart.yaml":        chartFile("base", "1.0.0", ""),
		"base/templates/_a.tpl":  "a",
		"lib/values.schema.json": "{}",
	}
	for _, test := range []struct {
		name  string
		edits files
		want  string
	}{
		{"unchanged", nil, ""},
		{"line endings", files{"lib/files/a.txt": "one\r\ntwo\r\n"}, ""},
		{"the layout of Chart.yaml", files{"lib/Chart.yaml": chartFile("lib", `"1.0.0"`, onBase)}, ""},
		{"a file that is not packaged", files{"lib/README.md": "new"}, ""},
		{"a chart within the library", files{"lib/try/Chart.yaml": chartFile("try", "1.0.0", "")}, ""},
		{"a file", files{"lib/files/a.txt": "other"}, "../lib/files/a.txt differs"},
		{"a new empty file", files{"lib/files/b.txt": ""}, "../lib/files/b.txt differs"},
		{"a version bump within the range", files{"lib/Chart.yaml": chartFile("lib", "1.1.0", onBase)}, "../lib/Chart.yaml differs"},
		{"a folder that is broken", files{"lib/values.yaml": "["}, "../lib does not load"},
		{"a nested dependency", files{"base/templates/_a.tpl": "b"}, "../base/templates/_a.tpl differs"},
		{"a version outside the range", files{"app/Chart.yaml": chartFile("app", "1.0.0", `{name: lib, version: 2.x, repository: "@far"}`)},
			"holds lib 1.0.0, but the dependency asks for 2.x"},
		{"a dependency that was dropped", files{"app/Chart.yaml": chartFile("app", "1.0.0", ""),
			"app/Chart.lock": `dependencies: [{name: lib, version: 1.0.0, repository: "@far"}]`}, "no longer a dependency"},
		{"an archive that was put there by hand", files{"app/Chart.yaml": chartFile("app", "1.0.0", "")}, ""},
		{"a subchart's hidden schema", files{"app/.helmignore": "# Data.\r\n*.json\r\n", "app/charts/own/values.schema.json": "{}",
			"app/charts/own/Chart.yaml": chartFile("own", "1.0.0", "")}, `.helmignore:2: the rule "*.json" hides charts/own/values.schema.json`},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := testchart.Dir(t, packaged)
			load := func(name string) *chart.Chart {
				loaded, err := chart.Load(filepath.Join(dir, name))
				if err != nil {
					t.Fatal(err)
				}
				return loaded
			}
			if _, err := load("lib").Save(filepath.Join(dir, "app", "charts")); err != nil {
				t.Fatal(err)
			}
			for name, text := range test.edits {
				path := filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			got := load("app").Faults()
			if test.want == "" && len(got) > 0 || test.want != "" && (len(got) != 1 || !strings.Contains(got[0].String(), test.want)) {
				t.Errorf("got %v, want %q", got, test.want)
			}
		})
	}
}
