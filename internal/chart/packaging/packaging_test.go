package packaging

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
)

func TestHideShipsOnlyWhatIsRead(t *testing.T) {
	const metadata = "apiVersion: v2\nname: c\nversion: 1.0.0\n"
	files := map[string]string{"Chart.yaml": metadata, "values.go": "", "main.go": "", ".chartest-tmp-1": "",
		"tests/run.sh": "", "tests/cases/a.yaml": "", "tests/golden/a.yaml": ""}
	for _, test := range []struct{ template, values, want string }{
		{``, "", ""},
		{`{{ .Files.Get "other" }}{{/* .Files.Get "main.go" */}}`, "", ""},
		{`{{ if false }}{{ $.Files.Get "main.go" }}{{ end }}`, "", "main.go"},
		{"{{ $f := .Files }}{{ $f.Lines `tests/run.sh` }}", "", "tests/run.sh"},
		{`{{ (.Files.Glob "**.{sh,txt}").AsConfig }}`, "", "tests/run.sh"},
		{`{{ tpl .Values.a . }}`, `a: "{{ .Files.Get \"main.go\" }}"`, "main.go"},
		{`{{ .Files.Get .Values.a }}`, "a: '*' # See values.go", "main.go tests/run.sh"},
		{`{{ .Values.a | .Files.Get }}`, "a: values.go", "main.go tests/run.sh values.go"},
		{`{{ .Files.Glob "tests/cases/*" }}`, "", "tests/cases/a.yaml tests/run.sh"},
		{`{{ range $name, $_ := .Files }}{{ end }}`, "", "error"},
	} {
		// The command may be given the chart, a subchart, or the subchart's parent.
		for _, at := range []struct{ home, given string }{{"", ""}, {"charts/s[1]/", "charts/s[1]"}, {"charts/s[1]/", ""}} {
			dir := t.TempDir()
			tree := maps.Clone(files)
			tree["templates/a.yaml"], tree["values.yaml"] = test.template, test.values
			err := os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte(metadata), 0o600)
			for name, text := range tree {
				file := filepath.Join(dir, at.home, name)
				err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
			}
			if err != nil {
				t.Fatal(err)
			}
			given := filepath.Join(dir, at.given)
			if _, err := Hide(given, Coming{}); (err != nil) != (test.want == "error") {
				t.Fatalf("%s in %v: got %v", test.template, at, err)
			} else if err != nil {
				continue
			}
			loaded, err := chart.Load(dir)
			if err != nil {
				t.Fatal(err)
			}
			var shipped []string
			for _, file := range loaded.Files() {
				name := strings.TrimPrefix(file.Name, at.home)
				if _, tried := files[name]; tried && name != "Chart.yaml" {
					shipped = append(shipped, name)
				}
			}
			if got := strings.Join(shipped, " "); got != test.want || Missing(given) != nil {
				t.Errorf("%s in %v: got %q and %q, want %q", test.template, at, got, Missing(given), test.want)
			}
		}
	}
}
