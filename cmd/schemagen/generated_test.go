package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generated"
)

func TestASchemaIsLeftAsHelmCanReadIt(t *testing.T) {
	const content = "{\n}\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ name, saved, finding, want string }{
		{"BOM and CRLF", "\ufeff{\r\n}\r\n", "", "\ufeff{\r\n}\r\n"},
		{"stale with BOM and CRLF", "\ufeff[]\r\n", "out of date", "\ufeff{\r\n}\r\n"},
		{"laid out by a formatter", "{ }\n\n", "", "{ }\n\n"},
		{"stale with mixed endings", "{\n\"a\": 1\r\n}\r\n", "out of date", "{\n}\r\n"},
		{"UTF-16", utf16, "UTF-16", content},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			file := generated.File{Chart: dir, Name: chartschema.FileName, Path: filepath.Join(dir, chartschema.FileName), Content: []byte(content)}
			if err := os.WriteFile(file.Path, []byte(test.saved), 0o600); err != nil {
				t.Fatal(err)
			}
			cmd := newGenerate()
			cmd.SetContext(t.Context())
			var result report.Report
			for _, onlyCheck := range []bool{true, false} {
				if err := settle(cmd, file, onlyCheck, &result); err != nil {
					t.Fatal(err)
				}
			}
			if found := result.Findings; (found == nil) != (test.finding == "") || found != nil && !strings.Contains(found[0].Message, test.finding) {
				t.Errorf("got %v, want %q", found, test.finding)
			}
			if got, _ := os.ReadFile(file.Path); string(got) != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnInterruptedRunWritesNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	file := filepath.Join(t.TempDir(), "schema.json")
	root := newRoot()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs([]string{"generate", "--preset", chartschema.Preset, "-o", file})
	if err := root.ExecuteContext(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("the file was written")
	}
}
