package explore_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/explore"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// load makes a chart of the files. A later one replaces an earlier one of its name.
func load(t testing.TB, files ...txtar.File) *chart.Chart {
	t.Helper()
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Name] = string(file.Data)
	}
	return testchart.Load(t, texts)
}

func run(t testing.TB, chart *chart.Chart, opts explore.Options) *explore.Result {
	t.Helper()
	result, err := explore.Run(t.Context(), chart, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// describe gives a line for each finding: severity, check, position and the top-level keys of its values.
func describe(findings []finding.Finding) (text string) {
	findings = slices.Clone(findings)
	finding.Sort(findings)
	for _, f := range findings {
		words := append([]string{string(f.Severity), f.Check, f.Position()}, slices.Sorted(maps.Keys(f.Values))...)
		if f.Settings != nil {
			words = append(words, "(settings)")
		}
		text += strings.Join(words, " ") + "\n"
	}
	return text
}

// errorsOf returns the checks that fail when a chart is rendered as a finding says.
func errorsOf(t *testing.T, chart *chart.Chart, f finding.Finding) (checks []string) {
	t.Helper()
	inspector, err := inspect.New(chart, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer inspector.Renderer.Close()
	request := render.Request{Values: valueset.Of(f.Values)}
	if s := f.Settings; s != nil {
		request.KubeVersion, request.APIVersions = s.KubeVersion, s.APIVersions
		if s.Release != nil {
			request.ReleaseName, request.Upgrade = s.Release.Name, s.Release.Upgrade
		}
	}
	outcome, err := inspector.Inspect(t.Context(), inspect.Request{Request: request})
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range outcome.Findings {
		if found.Severity == finding.Error {
			checks = append(checks, found.Check)
		}
	}
	return checks
}

// TestCharts explores each archive in testdata, and compares the findings with its file "want".
// Where it has files under mended/, the chart with those must give no finding, and render cleanly
// with the values that broke it: that shows that the values were sensible.
func TestCharts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no charts")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var want string
			var files, mends []txtar.File
			for _, file := range archive.Files {
				switch name, isMend := strings.CutPrefix(file.Name, "mended/"); {
				case isMend:
					mends = append(mends, txtar.File{Name: name, Data: file.Data})
				case name == "want":
					want = string(file.Data)
				default:
					files = append(files, file)
				}
			}
			broken := load(t, files...)
			result := run(t, broken, explore.Options{})
			if diff := cmp.Diff(want, describe(result.Findings)); diff != "" {
				t.Errorf("findings (-want +got):\n%s\n%+v", diff, result.Findings)
			}
			if mends == nil {
				return
			}
			mended := load(t, append(files, mends...)...)
			if left := run(t, mended, explore.Options{}).Findings; left != nil {
				t.Errorf("the mended chart is blamed:\n%+v", left)
			}
			for _, f := range result.Findings {
				if f.Severity == finding.Error && !slices.Contains(errorsOf(t, broken, f), f.Check) {
					t.Errorf("%v does not reproduce %s", f.Values, f)
				}
				if checks := errorsOf(t, mended, f); checks != nil {
					t.Errorf("%v breaks the mended chart too: %v", f.Values, checks)
				}
			}
		})
	}
}

func manyFaults(t testing.TB) *chart.Chart {
	archive, err := txtar.ParseFile("testdata/kinds/many-faults.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return load(t, archive.Files...)
}

func TestSameResultOnAnyNumberOfCores(t *testing.T) {
	chart := manyFaults(t)
	result := func(workers int) string {
		r := run(t, chart, explore.Options{Workers: workers, Seed: 7})
		var text strings.Builder
		for _, f := range r.Findings {
			fmt.Fprintln(&text, f, f.Command)
		}
		return fmt.Sprint(text.String(), r.Summary())
	}
	if diff := cmp.Diff(result(1), result(5)); diff != "" {
		t.Errorf("one worker and five differ:\n%s", diff)
	}
}

func TestLimits(t *testing.T) {
	chart := manyFaults(t)
	full, small := run(t, chart, explore.Options{}), run(t, chart, explore.Options{Budget: 10})
	if small.Renders > 40 || small.Renders >= full.Renders || small.TimedOut {
		t.Errorf("a budget of 10 took %d renders (timed out: %v), and the default %d", small.Renders, small.TimedOut, full.Renders)
	}
	if hurried := run(t, chart, explore.Options{Time: 1}); !hurried.TimedOut || hurried.Renders == 0 {
		t.Errorf("with no time: timed out %v after %d renders, want true after rendering the defaults", hurried.TimedOut, hurried.Renders)
	}
}

func BenchmarkExplore(b *testing.B) {
	chart := manyFaults(b)
	for b.Loop() {
		run(b, chart, explore.Options{})
	}
}
