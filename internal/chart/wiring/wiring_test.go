package wiring_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/wiring"
)

func describe(t *testing.T, files map[string]string) (text string) {
	t.Helper()
	chart := testchart.Load(t, files)
	for _, f := range wiring.Read(chart, usage.Analyze(chart)).Faults() {
		text += fmt.Sprintf("%s %s %s: %s\n", f.Check, f.Position(), f.Path, f.Message)
		for _, place := range f.Related {
			text += fmt.Sprintf("  %s %s\n", place.Role, place.Position())
		}
	}
	return text
}

// Each archive is a chart with faults beside near misses, and the findings in its file "want". They must not depend on
// how the lines end.
func TestFaults(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no charts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, ending := range []string{"\n", "\r\n"} {
				files := map[string]string{}
				for _, file := range archive.Files[1:] {
					files[file.Name] = strings.ReplaceAll(string(file.Data), "\n", ending)
				}
				if diff := cmp.Diff(string(archive.Files[0].Data), describe(t, files)); diff != "" {
					t.Errorf("with %q (-want +got):\n%s", ending, diff)
				}
			}
		})
	}
}

func TestMarkerSaysThatItIsMeant(t *testing.T) {
	files := map[string]string{"templates/t.yaml": "{{ if .Values.a.b }}x{{ end }}", "values.yaml": "a:\n  b: []\n"}
	if describe(t, files) == "" {
		t.Fatal("got nothing without the marker")
	}
	for _, values := range []string{"a:\n  # schemagen:ignore\n  b: []\n", "# schemagen:ignore\na:\n  b: []\n"} {
		files["values.yaml"] = values
		if got := describe(t, files); got != "" {
			t.Errorf("got %s for %q, want nothing", got, values)
		}
	}
}
