package mend

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/render"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// find mends the chart in dir. Each trigger is a mistake, and clean are the values of clean renders.
func find(ctx context.Context, t *testing.T, dir string, triggers []string, clean ...string) *Fixes {
	t.Helper()
	inspector := must(inspect.New(must(chart.Load(dir))(t), render.Options{}))(t)
	defer inspector.Renderer.Close()
	observe := func(text string) (inspect.Request, *inspect.Outcome) {
		var values map[string]any
		if err := yaml.Unmarshal([]byte(text), &values); err != nil {
			t.Fatal(err)
		}
		request := inspect.Request{Request: render.Request{Values: valueset.Of(values), Cover: true}}
		return request, must(inspector.Inspect(t.Context(), request))(t)
	}
	search := Search{Inspector: inspector}
	for _, text := range clean {
		request, outcome := observe(text)
		if slices.ContainsFunc(outcome.Findings, isFlaw) {
			t.Fatalf("%s is not clean: %v", text, outcome.Findings)
		}
		search.Clean = append(search.Clean, Render{Request: func() inspect.Request { return request }, Hits: outcome.Hits})
	}
	var mistakes [][]Fault
	for _, text := range triggers {
		request, outcome := observe(text)
		findings := must(inspector.Explain(t.Context(), request, outcome, outcome.Findings))(t)
		at := slices.IndexFunc(findings, isFlaw)
		if at < 0 {
			t.Fatalf("%s shows no error", text)
		}
		mistakes = append(mistakes, []Fault{{Finding: findings[at], Request: request, Values: request.Values.Data}})
	}
	return must(Find(ctx, search, mistakes))(t)
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(dir, name)))(t))
}

// Each file of testdata is named for the repair that it needs, or none. It holds a chart, the values of trigger.yaml
// and clean.yaml, and under want/ each template that --fix changes.
func TestRepairs(t *testing.T) {
	savings := map[string]func(string) string{
		"plain":            func(text string) string { return text },
		"CRLF and BOM":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, path := range must(filepath.Glob("testdata/*.txtar"))(t) {
		for saving, save := range savings {
			t.Run(filepath.Base(path)+"/"+saving, func(t *testing.T) {
				t.Parallel()
				files, want := map[string]string{}, map[string]string{}
				for _, file := range must(txtar.ParseFile(path))(t).Files {
					name, isWanted := strings.CutPrefix(file.Name, "want/")
					text := string(file.Data)
					if strings.Contains(name, "templates/") {
						text = save(text)
					}
					if want[name] = text; !isWanted {
						files[name] = text
					}
				}
				dir := testchart.Dir(t, files)
				fixes := find(t.Context(), t, dir, []string{files["trigger.yaml"]}, files["clean.yaml"])
				repair, _, _ := strings.Cut(filepath.Base(path), ".")
				if got := strings.Join(fixes.Each[0].Repairs, " "); got != strings.TrimPrefix(repair, "none") {
					t.Errorf("got the repairs %q, want %s:\n%s", got, repair, fixes.Each[0].Diff)
				}
				must(fixes.Apply())(t)
				for name, text := range want {
					if diff := cmp.Diff(text, read(t, dir, name)); diff != "" {
						t.Errorf("%s (-want +got):\n%s", name, diff)
					}
				}
			})
		}
	}
}

func TestEachRepairHasATestAndIsInTheManual(t *testing.T) {
	manual := read(t, "../../../../docs", "exploring.md")
	for _, r := range repairs {
		if _, err := os.Stat("testdata/" + r.name + ".txtar"); err != nil {
			t.Error(err)
		}
		if row := "| `" + r.name + "` | " + strings.ReplaceAll(r.doc, "|", `\|`) + " |"; !strings.Contains(manual, row) {
			t.Errorf("docs/exploring.md lacks the row\n%s", row)
		}
	}
}

const twoSlips = "apiVersion: v1\r\nkind: ConfigMap\nmetadata:\n  name: app\n" +
	"  {{- with .Values.labels }}\n  labels:\n    {{- toYaml . | nindent 4 }}\n" +
	"    {{- toYaml $.Values.more | nindent 4 }}\r\n  {{- end }}\n" +
	"data:\r\n  mode: plain\n  level: {{ .Values.level }}\n"

func chartWithTwoSlips(t *testing.T) (dir string, triggers []string) {
	files := map[string]string{"templates/app.yaml": twoSlips, "values.yaml": "level: info\nmore: {}\n"}
	return testchart.Dir(t, files), []string{"labels: {team: my-team}", "level: 3"}
}

func TestFixesInOneFileKeepEachLineEnding(t *testing.T) {
	dir, triggers := chartWithTwoSlips(t)
	fixes := find(t.Context(), t, dir, triggers)
	must(fixes.Apply())(t)
	want := strings.NewReplacer(
		"    {{- toYaml $", "    {{- if $.Values.more }}\r\n    {{- toYaml $",
		"4 }}\r\n", "4 }}\r\n    {{- end }}\r\n",
		".level }}", ".level | quote }}",
	).Replace(twoSlips)
	if diff := cmp.Diff(want, read(t, dir, "templates/app.yaml")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := fixes.Each[1].Diff; strings.Contains(diff, "if $.Values.more") {
		t.Errorf("the second diff holds the first fix:\n%s", diff)
	}
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	dir, triggers := chartWithTwoSlips(t)
	fixes := find(t.Context(), t, dir, triggers)
	edited := "# mine\n" + twoSlips
	if err := os.WriteFile(filepath.Join(dir, "templates/app.yaml"), []byte(edited), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := fixes.Apply(); err == nil || !strings.Contains(err.Error(), "app.yaml: the file changed") {
		t.Errorf("got the error %v, want one that names the file", err)
	}
	if got := read(t, dir, "templates/app.yaml"); got != edited {
		t.Errorf("the file is now:\n%s", got)
	}
}

func TestALinkedTemplateGetsNoFix(t *testing.T) {
	other, triggers := chartWithTwoSlips(t)
	dir := testchart.Dir(t, map[string]string{"templates/_empty.tpl": "", "values.yaml": read(t, other, "values.yaml")})
	const name = "templates/app.yaml"
	if err := os.Symlink(filepath.Join(other, name), filepath.Join(dir, name)); err != nil {
		t.Skip(err)
	}
	if paths := must(find(t.Context(), t, dir, triggers).Apply())(t); paths != nil {
		t.Errorf("wrote %v", paths)
	}
}

func TestAnArchiveGetsFixesButIsNotEdited(t *testing.T) {
	dir, triggers := chartWithTwoSlips(t)
	archive := must(must(chart.Load(dir))(t).Save(t.TempDir()))(t)
	fixes := find(t.Context(), t, archive, triggers)
	if fixes.Each[0].Diff == "" {
		t.Error("got no fix")
	}
	if _, err := fixes.Apply(); err == nil {
		t.Error("got no error from Apply")
	}
}

func TestAPassedDeadlineIsNoError(t *testing.T) {
	dir, triggers := chartWithTwoSlips(t)
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if got := find(ctx, t, dir, triggers).Untried; got != len(triggers) {
		t.Errorf("got %d untried, want %d", got, len(triggers))
	}
}

func TestPatchesThatDisagreeDoNotJoin(t *testing.T) {
	at := place{"templates/app.yaml", 3}
	if _, agree := (patch{at: "a"}).joined(patch{at: "b"}); agree {
		t.Error("two texts for one line were joined")
	}
	if both, _ := (patch{at: "a"}).joined(patch{at: "a"}); both[at] != "a" {
		t.Errorf("one edit, made twice, gave %v", both)
	}
}
