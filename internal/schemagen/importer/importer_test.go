package importer_test

import (
	"bytes"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/importer"
)

const chartFile = "{apiVersion: v2, name: app, version: 1.0.0}"

func load(t testing.TB, files ...txtar.File) (*chart.Chart, error) {
	t.Helper()
	if !slices.ContainsFunc(files, func(f txtar.File) bool { return f.Name == "Chart.yaml" }) {
		files = append(files, txtar.File{Name: "Chart.yaml", Data: []byte(chartFile)})
	}
	fsys, err := txtar.FS(&txtar.Archive{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return chart.Load(dir)
}

func mustImport(t testing.TB, files ...txtar.File) (*chart.Chart, *importer.Result) {
	t.Helper()
	chart, err := load(t, files...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := importer.Import(chart)
	if err != nil {
		t.Fatal(err)
	}
	if formatted, err := format.Source(result.Source); err != nil || !bytes.Equal(formatted, result.Source) {
		t.Errorf("the source is not as gofmt leaves it (%v):\n%s", err, result.Source)
	}
	return chart.WithSchema(result.Schema), result
}

func TestARecursiveSchemaKeepsItsTypeWhereItIsCut(t *testing.T) {
	_, result := mustImport(t, txtar.File{Name: "values.yaml", Data: []byte("route: {routes: []}")},
		txtar.File{Name: "values.schema.json", Data: []byte(`{"properties": {"route": {"$ref": "#/$defs/a%20route"}},
			"$defs": {"a route": {"type": "object", "properties": {
				"routes": {"type": "array", "items": {"$ref": "#/$defs/a%20route"}}}}}}`)})
	if !bytes.Contains(result.Source, []byte("Routes []map[string]any")) {
		t.Errorf("want a list of maps in:\n%s", result.Source)
	}
	if len(result.Lost) != 1 || result.Lost[0].What != "$ref" {
		t.Errorf("got the losses %v, want only the $ref", result.Lost)
	}
}

// TestCharts imports each archive in testdata. Its want/values.go and want/lost
// are goldens, which CHARTEST_UPDATE=1 rewrites. want/verdicts.yaml lists values
// that the schema must accept and refuse.
func TestCharts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives in testdata")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			chart, result := mustImport(t, archive.Files...)
			var lost bytes.Buffer
			for _, loss := range result.Lost {
				lost.WriteString(loss.String() + "\n")
			}
			got := map[string][]byte{"want/values.go": result.Source, "want/lost": lost.Bytes()}
			update := os.Getenv("CHARTEST_UPDATE") != ""
			for i, file := range archive.Files {
				if file.Name == "want/verdicts.yaml" {
					checkVerdicts(t, chart, file.Data)
				} else if data, ok := got[file.Name]; ok && update {
					archive.Files[i].Data = data
				} else if diff := cmp.Diff(string(file.Data), string(data)); ok && diff != "" {
					t.Errorf("%s (-want +got):\n%s", file.Name, diff)
				}
			}
			if update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func checkVerdicts(t *testing.T, chart *chart.Chart, data []byte) {
	var verdicts struct{ Accept, Refuse []map[string]any }
	if err := yaml.UnmarshalStrict(data, &verdicts); err != nil {
		t.Fatal(err)
	}
	for _, values := range append(verdicts.Accept, nil) {
		if found := chart.Validate(valueset.Of(values)); finding.HasError(found) {
			t.Errorf("%v is refused: %v", values, found)
		}
	}
	for _, values := range verdicts.Refuse {
		if !finding.HasError(chart.Validate(valueset.Of(values))) {
			t.Errorf("%v is accepted", values)
		}
	}
}

func TestSummary(t *testing.T) {
	_, result := mustImport(t,
		txtar.File{Name: "values.yaml", Data: []byte("a: {b: 1, c: true}\nd: {}\n")},
		txtar.File{Name: "templates/t.yaml", Data: []byte("x: {{ .Values.a.b }}{{ .Values.a.c }}\ny: {{ toJson .Values.d }}")})
	if marks := bytes.Count(result.Source, []byte("// +open:")); result.Typed != 2 || result.Open != 1 || marks != 1 {
		t.Errorf("%d typed, %d open and %d marked, want 2, 1 and 1", result.Typed, result.Open, marks)
	}
}

func TestWindowsFiles(t *testing.T) {
	const values = "# -- How many pods\nreplicas: 1\nlabels: {}\n  # team: a\n"
	template := txtar.File{Name: "templates/t.yaml", Data: []byte("a: {{ .Values.replicas }}\nb: {{ toJson .Values.labels }}\n")}
	_, plain := mustImport(t, template, txtar.File{Name: "values.yaml", Data: []byte(values)})
	_, windows := mustImport(t, template, txtar.File{Name: "values.yaml", Data: []byte("\ufeff" + strings.ReplaceAll(values, "\n", "\r\n"))})
	if diff := cmp.Diff(string(plain.Source), string(windows.Source)); diff != "" || !bytes.Contains(plain.Source, []byte("// How many pods\n")) {
		t.Errorf("with a byte order mark and CRLF (-plain +windows):\n%s\n%s", diff, plain.Source)
	}
}

// FuzzImport holds that any chart that Helm loads gets types, and that these accept its defaults.
func FuzzImport(f *testing.F) {
	f.Add("a: [1, x, {b: null}, null]\n# -- c */ `d`\n\"e,f\": {\"\": 1}\n", "x: {{ range .Values.a }}{{ .b }}{{ end }}", `{}`)
	f.Add("r: {limits: {cpu: ''}, z: 1}\np: -1\n", "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - resources: {{ toJson .Values.r }}\n    ports:\n    - containerPort: {{ .Values.p }}", `{}`)
	f.Add("a: x\nb: [1]\n", "{{ .Values.a }}", `{"required": ["c"], "properties": {"a": {"enum": ["x", "y,z"], "pattern": "^x"}, "b": {"items": {"minimum": 2}}, "d": {"$ref": "#/properties/d"}}}`)
	f.Fuzz(func(t *testing.T, values, template, schema string) {
		chart, err := load(t, txtar.File{Name: "values.yaml", Data: []byte(values)},
			txtar.File{Name: "templates/t.yaml", Data: []byte(template)}, txtar.File{Name: "values.schema.json", Data: []byte(schema)})
		if err != nil {
			t.Skip("Helm does not load it")
		}
		result, err := importer.Import(chart)
		if err != nil {
			if strings.Contains(err.Error(), importer.FileName) {
				t.Fatal(err)
			}
			t.Skip("the template or the schema does not parse")
		}
		if found := chart.WithSchema(result.Schema).Validate(valueset.Set{}); finding.HasError(found) {
			t.Errorf("the defaults are refused: %v\n%s", found, result.Source)
		}
	})
}
