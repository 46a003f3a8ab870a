package golden

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/chartest/change/changetest"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

const app = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 1
  paused: false
  containers:
    - name: app
      args: [--level=info, --port=80]
      env: [{name: A}, {name: B}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  app.ini: |
    [log]
    level=info
---
apiVersion: v1
kind: Service
metadata:
  name: app
`

// renderApp returns app with pairs of old and new text replaced.
func renderApp(replacements ...string) []manifest.Manifest {
	return manifest.Split("templates/app.yaml", strings.NewReplacer(replacements...).Replace(app))
}

func update(t testing.TB, s *Store, name string, rendered []manifest.Manifest) (written bool) {
	t.Helper()
	written, _, err := s.Update(name, Changes, Render{Manifests: rendered})
	if err != nil {
		t.Fatal(err)
	}
	return written
}

// verdict compares as a later run would, with a store of its own.
func verdict(t testing.TB, dir, name string, rendered []manifest.Manifest) string {
	t.Helper()
	findings, err := Open(dir).Compare(name, Render{Manifests: rendered})
	if err != nil {
		return strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")
	}
	var lines []string
	for _, f := range findings {
		if f.Severity != finding.Error {
			t.Errorf("%v is no error", f)
		}
		f.File = filepath.Base(f.File)
		lines = append(lines, f.Check+" "+f.String())
	}
	return strings.Join(lines, "\n")
}

func wantVerdict(t testing.TB, dir, name string, rendered []manifest.Manifest, want string) {
	t.Helper()
	if got := verdict(t, dir, name, rendered); !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("case %s: got %q, want %q", name, got, want)
	}
}

func contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(data)
	}
	return files
}

func save(t testing.TB, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// The format is frozen: goldens that users have recorded must read, and be written, just so.
func TestFormat(t *testing.T) {
	dir := t.TempDir()
	busy := renderApp("replicas: 1", "replicas: 3\n  selector: {a.b/c: d}", "  paused: false\n", "",
		"level=info", "level=debug", "[{name: A}, {name: B}]", "[{name: B}, {name: X}, {name: A}, {name: Z}]", "Service", "Secret")
	update(t, Open(dir), layout.Default, renderApp())
	update(t, Open(dir), "très busy@1.30,tier=small", busy)
	for name, file := range map[string]string{layout.Default: "default.yaml", "très busy@1.30,tier=small": "changes-v2.yaml"} {
		if diff := cmp.Diff(strings.ReplaceAll(contents(t, "testdata")[file], "\r", ""), contents(t, dir)[name+".yaml"]); diff != "" {
			t.Errorf("%s: %s", file, diff)
		}
	}
	wantVerdict(t, "testdata", "changes", busy, "")
	wantVerdict(t, "testdata", "changes-v2", busy, "")
	wantVerdict(t, "testdata", layout.Default, renderApp(), "")
	wantVerdict(t, "testdata", layout.Default, renderApp("replicas: 1", "replicas: 2"), "golden-mismatch app.yaml: Deployment/app: spec.replicas: changed: old 1, new 2")
	wantVerdict(t, "testdata", "changes", renderApp(), "spec.replicas: changed: old 3, new 1")
	wantVerdict(t, "testdata", layout.Default, nil, "default.yaml: Service/app: the object is no longer rendered")
	wantVerdict(t, "testdata", "other", renderApp(), "golden-missing other.yaml")
}

func randomRender(random changetest.Source, from []manifest.Manifest) []manifest.Manifest {
	var objects []*manifest.Object
	add := func(apiVersion, kind, name string, spec map[string]any) {
		metadata := map[string]any{"name": name, "namespace": []string{"a", "a", "a", "b"}[random.IntN(4)]}
		objects = append(objects, manifest.NewObject(map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": spec}))
	}
	for _, o := range manifest.Objects(from) {
		switch spec, _ := o.Fields["spec"].(map[string]any); random.IntN(6) {
		case 0:
		case 1:
			objects = append(objects, o)
		default:
			add(o.APIVersion, o.Kind, o.Name, random.EditMap(spec))
		}
	}
	for len(objects) < 3 || random.IntN(4) == 0 {
		add([]string{"v1", "a.io/v1"}[random.IntN(2)], []string{"A", "B"}[random.IntN(2)], []string{"x", "y: z", ""}[random.IntN(3)], random.Map(3))
	}
	return []manifest.Manifest{{Document: &manifest.Document{Objects: objects}}}
}

func TestChangesAreLossless(t *testing.T) {
	for seed := range uint64(500) {
		random := changetest.New(seed)
		first := randomRender(random, nil)
		rendered := randomRender(random, first)
		base, err := parseFile("default.yaml", []byte(fullText(manifest.Objects(first))))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		text, err := record(base, []Form{Changes, Changes, Changes, Whole}[seed%4], Render{Manifests: rendered})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		stored, err := parseFile("case.yaml", []byte(text))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		expected, misfits, err := stored.expected(base)
		if err != nil || misfits != nil {
			t.Fatalf("seed %d: %v %v", seed, err, misfits)
		}
		stored.documents = expected
		restored, err := stored.objects()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		texts := func(objects []*manifest.Object) map[string]int {
			counts := map[string]int{}
			for _, o := range objects {
				counts[encode(o)]++
			}
			return counts
		}
		if diff := cmp.Diff(texts(manifest.Objects(rendered)), texts(restored)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		if findings, err := compare(stored.documents, rendered); findings != nil || err != nil {
			t.Fatalf("seed %d: a render fails against its own golden: %v %v\n%s", seed, findings, err, stored.text)
		}
		other := randomRender(random, rendered)
		if findings, _ := compare(stored.documents, other); (findings == nil) != (change.Findings(rendered, other) == nil) {
			t.Fatalf("seed %d: the golden and the render that it came from judge another render differently", seed)
		}
	}
}

func TestAChangeToEveryObjectStaysInDefault(t *testing.T) {
	cases := map[string][]string{
		layout.Default: nil,
		"same":         nil,
		"labels":       {"  name: app\nspec:", "  name: app\n  labels: {own: a}\nspec:"},
		"items":        {"{name: B}", "{name: B}, {name: OWN}", "--port=80", "--port=81"},
		"lines":        {"    level=info", "    level=debug"},
		"overrides":    {"replicas: 1", "replicas: 5"},
		"object":       {"kind: Service", "kind: Secret"},
	}
	later := func(name string) []manifest.Manifest {
		text := strings.NewReplacer(cases[name]...).Replace(app)
		text = strings.Replace(text, "{own: a}", "{own: a, team: x}", 1)
		rendered := manifest.Split("", text)
		for _, o := range manifest.Objects(rendered) {
			if metadata, _ := o.Fields["metadata"].(map[string]any); metadata["labels"] == nil {
				metadata["labels"] = map[string]any{"team": "x"}
			}
			if spec, _ := o.Fields["spec"].(map[string]any); spec != nil {
				spec["containers"] = append([]any{map[string]any{"name": "first"}}, spec["containers"].([]any)...)
			}
		}
		return rendered
	}
	dir := t.TempDir()
	s := Open(dir)
	update(t, s, layout.Default, renderApp())
	for name, replacements := range cases {
		update(t, s, name, renderApp(replacements...))
	}
	for name := range cases {
		wantVerdict(t, dir, name, later(name), `Deployment/app: metadata.labels.team: added: "x"`)
	}
	update(t, s, layout.Default, later(layout.Default))
	for name := range cases {
		if got, want := update(t, s, name, later(name)), name == "object"; got != want {
			t.Errorf("case %s: written %v, want %v", name, got, want)
		}
		wantVerdict(t, dir, name, later(name), "")
	}
}

func TestMalformedGoldens(t *testing.T) {
	const header = "chartest: changes/v2\n"
	tests := []struct{ text, want string }{
		{"apiVersion: v1\nkind: Service\nmetadata: {name: app}\nspec: a: b\n", "case.yaml:4: malformed golden: invalid YAML"},
		{"apiVersion: v1\nkind: Service\nmetadata: {name: app}\na: 1\na: 2\n", "case.yaml:5: malformed golden: duplicate key a"},
		{"- a\n", "not a map"},
		{header + "<<<<<<< HEAD\n", "case.yaml:2: malformed golden: it holds a merge conflict"},
		{header + "renamed: {a: 1}\n", "renamed: a: want an old name and a new one"},
		{header + "fromDefault: {<a>: Service/app}\n", "want Kind/name at PATH"},
		{header + "fromDefault: {<a>: Service/app at spec}\n", "there is nothing here for <a> to stand for"},
		{header + "whole: true\nremoved: [Service/app]\n", "a whole golden has no changed or removed objects"},
		{header + "moved: []\n", "moved: unknown key"},
		{header + "changed: {Service/app: {unset: [a]}}\n", "changed: Service/app: unset: unknown key"},
		{header + "changed: {Service/app: {append: {a: 1}}}\n", "want a list"},
		{header + "changed: {Service/app: {set: {a..b: 1}}}\n", "field path"},
		{header + "changed: {Service/other: {set: {a: 1}}}\n", "golden-mismatch case.yaml: Service/other: the stored changes do not fit default.yaml"},
		{"\xff\x00", "case.yaml:1"},
		{"", "the object is new"},
	}
	for _, tt := range tests {
		dir := t.TempDir()
		update(t, Open(dir), layout.Default, renderApp())
		save(t, dir, "case.yaml", tt.text)
		wantVerdict(t, dir, "case", renderApp(), tt.want)
		if tt.text != "" && !strings.HasPrefix(tt.text, header) {
			if _, _, err := Open(dir).Update("case", Changes, Render{Manifests: renderApp()}); err == nil || contents(t, dir)["case.yaml"] != tt.text {
				t.Errorf("%q, which we did not write, was replaced", tt.text)
			}
			save(t, dir, "case.yaml", fullIntro+strings.ToValidUTF8(strings.ReplaceAll(tt.text, "\x00", ""), ""))
		}
		update(t, Open(dir), "case", renderApp())
		wantVerdict(t, dir, "case", renderApp(), "")
	}
}

func TestUnknownFormatIsNeitherReadNorReplaced(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "case.yaml", "chartest: changes/v3\n")
	wantVerdict(t, dir, "case", renderApp(), `case.yaml: unknown golden format "changes/v3"`)
	if _, _, err := Open(dir).Update("case", Full, Render{Manifests: renderApp()}); err == nil || contents(t, dir)["case.yaml"] != "chartest: changes/v3\n" {
		t.Errorf("got error %v and %q", err, contents(t, dir))
	}
}

func TestChangesNeedDefault(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "case.yaml", "chartest: changes/v1\n")
	wantVerdict(t, dir, "case", nil, "golden-missing default.yaml")
	update(t, Open(dir), "case", renderApp())
	wantVerdict(t, dir, "case", renderApp(), "")
	save(t, dir, "default.yaml", "chartest: changes/v1\n")
	wantVerdict(t, dir, layout.Default, nil, "it holds changes")
}

func FuzzGolden(f *testing.F) {
	files := contents(f, "testdata")
	f.Add(files["changes.yaml"])
	f.Add(files["service-v2.yaml"])
	f.Add(files["default.yaml"])
	base, err := parseFile("default.yaml", []byte(files["default.yaml"]))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseFile("case.yaml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "case.yaml") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		expected, _, err := parsed.expected(base)
		if err != nil && !strings.HasPrefix(err.Error(), "case.yaml") {
			t.Errorf("default.yaml is blamed: %v", err)
		}
		_, _ = compare(expected, renderApp())
	})
}

func BenchmarkCompare100Cases(b *testing.B) {
	var crd strings.Builder
	crd.WriteString("apiVersion: v1\nkind: Large\nmetadata: {name: large}\nspec:\n")
	for i := range 20000 {
		fmt.Fprintf(&crd, "  field%d: {type: string, description: What this field is for and what it may be set to.}\n", i)
	}
	large := manifest.Parse(crd.String()).Objects[0]
	renders := func() (all [][]manifest.Manifest) {
		shared := manifest.Manifest{Document: &manifest.Document{Objects: []*manifest.Object{manifest.NewObject(large.Fields)}}}
		for i := range 100 {
			all = append(all, append(renderApp("replicas: 1", fmt.Sprint("replicas: ", i)), shared))
		}
		return all
	}
	dir := b.TempDir()
	s := Open(dir)
	update(b, s, layout.Default, renders()[1])
	for i, rendered := range renders() {
		update(b, s, fmt.Sprint(i), rendered)
	}
	for b.Loop() {
		s := Open(dir)
		for i, rendered := range renders() {
			if findings, err := s.Compare(fmt.Sprint(i), Render{Manifests: rendered}); findings != nil || err != nil {
				b.Fatal(findings, err)
			}
		}
	}
}
