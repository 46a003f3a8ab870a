package chart_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
)

func TestFilesThatHelmMisreadsAreNamed(t *testing.T) {
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	for _, test := range []struct{ file, text, want string }{
		{"templates/_a.tpl", utf16(`{{ define "a" }}{{ end }}`), "UTF-16"},
		{"templates/_a.tpl", "\ufeff{{ define \"a\" }}\r\n{{ end }}", ""},
		{"templates/NOTES.txt", utf16("No action."), ""},
		{"values.schema.json", utf16("{}"), "UTF-16"},
		{".helmignore", utf16("*.bak\r\n"), "UTF-16"},
		{".helmignore", "*.bak\r*.tmp\r", "carriage return"},
		{".helmignore", "\ufeff*.bak\r\r\n*.tmp\r", ""},
	} {
		loaded := testchart.Load(t, map[string]string{test.file: test.text, "values.go": "package values\n"})
		found := append(loaded.MisreadFiles(), loaded.BrokenSchemas()...)
		if test.want == "" {
			if len(found) > 0 {
				t.Errorf("%s %q: got %v, want nothing", test.file, test.text, found)
			}
			continue
		}
		if len(found) != 1 || found[0].File != test.file || !strings.Contains(found[0].Message, test.want) {
			t.Errorf("%s %q: got %v, want %q", test.file, test.text, found, test.want)
		}
		if _, err := packaging.Hide(loaded.Dir, packaging.Coming{}); (err != nil) != (test.file == ".helmignore") {
			t.Errorf("%s %q: adding rules gave %v, want a refusal only for .helmignore", test.file, test.text, err)
		}
	}
}

func TestPitfallsOfAnArchivedSubchartAreLeftOut(t *testing.T) {
	sub := testchart.Load(t, map[string]string{
		"Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}", "values.yaml": "a: 1\na: 2\n",
	})
	dir := testchart.Dir(t, map[string]string{"charts/.keep": ""})
	if _, err := sub.Save(dir + "/charts"); err != nil {
		t.Fatal(err)
	}
	parent, err := chart.Load(dir)
	if err != nil || len(parent.Subcharts()) != 1 {
		t.Fatalf("got %v, %v, want a chart with one subchart", parent, err)
	}
	own, above := sub.Pitfalls(valueset.Set{}, true), parent.Pitfalls(valueset.Set{}, true)
	if len(own) != 1 || len(above) != 0 {
		t.Errorf("got %v and, from the parent, %v; want one and none", own, above)
	}
}
