package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/onsi/ginkgo/v2/reporters"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

func printed(t testing.TB, r Report, opts Options) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, r, opts); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func sample() Report {
	r := Report{Summary: []string{"100 cases failed"}, Unchecked: map[string]int{"a.io/v1/Thing": 2}, Findings: []finding.Finding{
		{Severity: finding.Error, Check: finding.YAMLSyntax, Message: "YAML parse error", Hint: "Indent it.", Chart: "web",
			File: "templates/_a.tpl", Line: 7, Template: "templates/a.yaml", RenderedLine: 10, Cases: []string{"c0"},
			Excerpt: []finding.ExcerptLine{{Number: 9, Text: "a:"}, {Number: 10, Text: "- b: c: d"}},
			Values:  map[string]any{"a": []any{"b"}}, Settings: &finding.Settings{Release: &finding.Release{Upgrade: true}},
			Command: "chartest check web"},
		{Severity: finding.Warning, Check: "deprecated-api", Message: "deprecated", Chart: "web", File: "templates/b.yaml", RenderedLine: 2},
		{Severity: finding.Error, Check: finding.GoldenMismatch, Message: "lines changed", Chart: "web", File: "templates/b.yaml",
			Object: finding.Object{Kind: "ConfigMap", Name: "b"}, Path: data.PathOf("data", "a"), Diff: " a\n-b\n+c\n", Cases: []string{"c1"}, Command: "chartest run web --update"},
	}}
	for i := range 100 {
		name := fmt.Sprint("c", i)
		r.Cases = append(r.Cases, Case{Chart: "web", Name: name, Status: Failed})
		for _, object := range []string{"Pod/a", "Service/a"} {
			r.Findings = append(r.Findings, finding.Finding{Severity: finding.Error, Check: finding.GoldenMismatch, Message: `added: "x"`,
				Chart: "web", File: "templates/a.yaml", Object: finding.ObjectCalled(object), Path: data.PathOf("metadata", "labels", "team"), Cases: []string{name}, Command: "chartest run web --update"})
		}
	}
	return r
}

func TestFormatsForPeople(t *testing.T) {
	for format, file := range map[Format]string{Text: "sample.txt", Markdown: "sample.md"} {
		want, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r", ""), printed(t, sample(), Options{Format: format})); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
	if got := printed(t, sample(), Options{Color: true}); !strings.Contains(got, "| \x1b[31m-b\x1b[0m\n") {
		t.Errorf("no colour in %q", got)
	}
}

func TestJSON(t *testing.T) {
	var got Report
	if err := json.Unmarshal([]byte(printed(t, sample(), Options{Format: JSON})), &got); err != nil {
		t.Fatal(err)
	}
	if len(got.Findings) != 5 || len(got.Findings[4].Cases) != 100 || got.Findings[4].Object.String() != "Service/a" {
		t.Errorf("got %+v, want each object's finding once, with all its cases", got.Findings)
	}
	if got := printed(t, Report{}, Options{Format: JSON}); !strings.Contains(got, `"findings": []`) {
		t.Errorf("got %s, want an empty list", got)
	}
}

func TestJUnit(t *testing.T) {
	r := sample()
	r.Cases = append(r.Cases, Case{Chart: "db", Name: "c0", Status: Updated}, Case{Chart: "db", Name: "c1", Status: Skipped})
	var got reporters.JUnitTestSuites
	if err := xml.Unmarshal([]byte(printed(t, r, Options{Format: JUnit})), &got); err != nil {
		t.Fatal(err)
	}
	if got.Tests != 103 || got.Failures != 100 || got.Disabled != 1 || len(got.TestSuites) != 2 {
		t.Fatalf("got %d tests, %d failures, %d disabled in %d suites", got.Tests, got.Failures, got.Disabled, len(got.TestSuites))
	}
	tests := got.TestSuites[0].TestCases
	if failure := tests[1].Failure; !strings.Contains(failure.Description, "| +c") || !strings.Contains(failure.Description, "--update") ||
		strings.Contains(failure.Description, "YAML parse error") {
		t.Errorf("c1 fails with %q", failure.Description)
	}
	if last := tests[100]; last.Name != outsideCases || last.Failure != nil || !strings.Contains(last.SystemOut, "deprecated") {
		t.Errorf("the warning gave %+v", last)
	}
}

func TestGitHubNamesFilesFromTheWorkspace(t *testing.T) {
	workspace := t.TempDir()
	chart := filepath.Join(workspace, "charts", "a,b")
	if err := os.MkdirAll(chart, 0o755); err != nil {
		t.Fatal(err)
	}
	values := filepath.Join(chart, "values.yaml")
	if err := os.WriteFile(values, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		f    finding.Finding
		want string
	}{
		{finding.Finding{Chart: chart, File: "values.yaml", Line: 3, Hint: "100%"},
			"::error file=charts/a%2Cb/values.yaml,line=3,title=c::values.yaml:3: m%0A100%25\n"},
		{finding.Finding{Chart: chart, File: "values.yaml", RenderedLine: 9}, "::error file=charts/a%2Cb/values.yaml,title=c::"},
		{finding.Finding{Chart: "other", File: values, Outside: true}, "::error file=charts/a%2Cb/values.yaml,title=c::"},
		{finding.Finding{Chart: "web.tgz", File: "values.yaml", Line: 3}, "::error title=c::values.yaml:3: m\n"},
	}
	for _, tt := range tests {
		tt.f.Severity, tt.f.Check, tt.f.Message = finding.Error, "c", "m"
		got := printed(t, Report{Findings: []finding.Finding{tt.f}}, Options{Format: GitHub, Workspace: workspace})
		if !strings.HasPrefix(got, tt.want) {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestSecretDataIsHidden(t *testing.T) {
	excerpt := func(text string) (lines []finding.ExcerptLine) {
		for i, line := range strings.Split(text, "\n") {
			lines = append(lines, finding.ExcerptLine{Number: i + 1, Text: line})
		}
		return lines
	}
	tests := []struct {
		f     finding.Finding
		shown string
	}{
		{finding.Finding{Object: finding.Object{Kind: "Secret", Name: "a"}, Path: data.PathOf("data", "tls.key"), Diff: " hunter2\n-hunter2\n+hunter2\n"}, "tls.key"},
		{finding.Finding{Object: finding.Object{Kind: "Secret", Name: "a"}, Diff: "+metadata:\n+  name: shown\n+stringData:\n+  a: |\n+    hunter2: hunter2\n+  key: hunter2\n"}, "key: (hidden)"},
		{finding.Finding{Object: finding.Object{Kind: "Secret", Name: "a"}, Excerpt: excerpt("    hunter2: x\n  b: hunter2\ntype: Opaque")}, "type: Opaque"},
		{finding.Finding{Excerpt: excerpt("kind: Secret\nmetadata:\n  name: shown\ndata: {a: hunter2}")}, "name: shown"},
		{finding.Finding{Secret: true, Excerpt: excerpt("data:\n  key: hunter2\nhunter2\n  hunter2")}, "key: (hidden)"},
	}
	for i, tt := range tests {
		tt.f.Severity = finding.Error
		r := Report{Findings: []finding.Finding{tt.f}}
		for _, format := range Formats() {
			if got := printed(t, r, Options{Format: format}); strings.Contains(got, "hunter2") || !strings.Contains(got, tt.shown) {
				t.Errorf("finding %d as %s:\n%s", i, format, got)
			}
			if got := printed(t, r, Options{Format: format, ShowSecrets: true}); !strings.Contains(got, "hunter2") {
				t.Errorf("finding %d as %s, when asked:\n%s", i, format, got)
			}
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var r Report
	for i := range 2000 {
		r.Findings = append(r.Findings, finding.Finding{Severity: finding.Error, Check: "c", Message: fmt.Sprint("finding number ", i)})
	}
	r.Findings = append(r.Findings, finding.Finding{Severity: finding.Error, Check: "c", Chart: "last", Message: "its only one"})
	got := printed(t, r, Options{Format: Markdown})
	if !strings.Contains(got, "its only one") {
		t.Error("one chart's findings hide another's")
	}
	if len(got) > 65536 || !strings.Contains(got, "more are left out") {
		t.Errorf("got %d bytes, ending in %q", len(got), got[len(got)-50:])
	}
}

func TestLongReportsKeepWhatMatters(t *testing.T) {
	for name, line := range map[string]string{
		"plain": strings.Repeat("x", 900), "escaped": strings.Repeat("\x01", 900), "backticks": strings.Repeat("`", 70_000),
	} {
		t.Run(name, func(t *testing.T) {
			long := strings.Repeat(line+"\n", 80)
			r := Report{Summary: []string{long, "the totals"}}
			for i := range 30 {
				r.Findings = append(r.Findings, finding.Finding{Severity: finding.Warning, Check: "c", Message: fmt.Sprint(i, long)})
			}
			r.Findings = append(r.Findings, finding.Finding{Severity: finding.Error, Check: finding.GoldenMismatch,
				Message: "the change\n" + long, Diff: long, Command: "chartest run --update"})

			comment := printed(t, r, Options{Format: Markdown})
			if len(comment) > maxComment {
				t.Errorf("the comment has %d bytes", len(comment))
			}
			rest := comment
			for _, want := range []string{"chartest run --update", "the change", "more are left out", "the totals"} {
				var found bool
				if _, rest, found = strings.Cut(rest, want); !found {
					t.Fatalf("the comment lacks %q, or has it too early", want)
				}
			}

			annotations := printed(t, r, Options{Format: GitHub})
			for annotation := range strings.Lines(annotations) {
				_, message, _ := strings.Cut(strings.TrimPrefix(annotation, "::"), "::")
				if size := len(strings.ReplaceAll(strings.TrimSpace(message), "%0A", "\n")); size > maxAnnotation {
					t.Errorf("an annotation has %d bytes", size)
				}
			}
			if !strings.Contains(annotations, "the change%0ATo accept: chartest run --update%0A") {
				t.Error("the command does not follow the annotation's title")
			}
		})
	}
}

func TestJUnitClassHasNoDot(t *testing.T) {
	for chart, want := range map[string]string{
		"": "chart", ".": "chart", "..": "chart", "./charts/web/": "charts/web", "../web-1.2.0.tgz": "web-1_2_0_tgz",
	} {
		got := printed(t, Report{Cases: []Case{{Chart: chart, Name: "default"}}}, Options{Format: JUnit})
		if !strings.Contains(got, `classname="`+want+`"`) {
			t.Errorf("%q: want the class %s in %s", chart, want, got)
		}
	}
}

func TestPluginRespellsOnlyAdvice(t *testing.T) {
	r := Report{Summary: []string{"Record it: chartest run -u", "Recorded by chartest run"}, Findings: []finding.Finding{{
		Message: `got "chartest run"`, Hint: "Run 'schemagen lint'.", Command: "chartest check --set 'a=x: chartest run'",
	}}}
	got := printed(t, r, Options{Plugin: true})
	for _, want := range []string{`got "chartest run"`, "Run 'helm chartest schemagen lint'.",
		"$ helm chartest check --set 'a=x: chartest run'", "Record it: helm chartest run -u", "Recorded by chartest run"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func FuzzChartTextStaysText(f *testing.F) {
	for _, text := range []string{"\x1b]0;x\a\u009b\u202e", "\n::stop-commands::x\r ::error::y ##[group]", "]]></failure>&\x00\xff", "\n```\n<b>@a ``"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		marked := "MARK" + text + "MARK"
		r := Report{Summary: []string{text}, Cases: []Case{{Chart: "other", Name: text}}, Findings: []finding.Finding{{
			Severity: finding.Error, Check: "c", Message: marked, Hint: text, Chart: marked, File: marked, Object: finding.ObjectCalled(marked), Path: data.PathOf(text), Diff: text,
			Template: text, Excerpt: []finding.ExcerptLine{{Text: text}}, Cases: []string{text}, Values: map[string]any{text: text}, Command: text}}}
		for _, format := range []Format{Text, GitHub, Markdown} {
			got := printed(t, r, Options{Format: format})
			if strings.ContainsAny(got, "\x1b\a\r\x00\u009b\u202e") || strings.Contains(got, "##[") {
				t.Errorf("%s lets a control through: %q", format, got)
			}
			for i, line := range strings.Split(got, "\n") {
				if strings.HasPrefix(strings.TrimSpace(line), "::") && (format != GitHub || i > 0) {
					t.Errorf("%s lets a command through: %q", format, line)
				}
			}
		}
		if prose := outsideCode(printed(t, r, Options{Format: Markdown})); strings.Contains(prose, "MARK") {
			t.Errorf("chart text is Markdown in %q", prose)
		}
		var suites reporters.JUnitTestSuites
		if err := xml.Unmarshal([]byte(printed(t, r, Options{Format: JUnit})), &suites); err != nil || suites.Failures != 1 {
			t.Errorf("JUnit has %d failures, %v", suites.Failures, err)
		}
	})
}

// outsideCode drops what lies between a run of backticks and the next that is at least as long.
func outsideCode(markdown string) string {
	var prose string
	for {
		start := strings.Index(markdown, "`")
		if start < 0 {
			return prose + markdown
		}
		code := strings.TrimLeft(markdown[start:], "`")
		prose += markdown[:start]
		_, markdown, _ = strings.Cut(code, markdown[start:len(markdown)-len(code)])
	}
}

func TestProgress(t *testing.T) {
	var none *Progress
	none.Show("x")
	none.Clear()

	var b strings.Builder
	p := &Progress{terminal: &b}
	p.Show("case %s", "a\nb")
	p.last = time.Now().Add(time.Hour)
	p.Show("too soon")
	p.Clear()
	p.Clear()
	if want := eraseLine + wrapOff + `case a\nb` + wrapOn + eraseLine; b.String() != want {
		t.Errorf("got %q, want %q", b.String(), want)
	}
}

func TestLongUpgradeEndsWithItsVerdict(t *testing.T) {
	for changes, want := range map[int]int{1: 1, 100: 2} {
		r := Report{IsUpgrade: true}
		for i := range changes {
			r.Findings = append(r.Findings, finding.Finding{Severity: finding.Error, Check: fmt.Sprint("c", i), Message: "m"})
		}
		if got := printed(t, r, Options{Format: Text}); strings.Count(got, "Nothing breaking") != want {
			t.Errorf("%d changes: want the verdict %d times in\n%s", changes, want, got)
		}
	}
}
