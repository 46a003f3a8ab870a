package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"schemagen": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": status, "windows": saveAsOnWindows},
	})
}

// status runs a program, and fails unless it exits as told: status 2 schemagen generate.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if want := "exit status " + args[0]; got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}

// saveAsOnWindows gives files a byte order mark and CRLF line endings.
func saveAsOnWindows(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o600))
	}
}

func TestFixtureIsCurrent(t *testing.T) {
	for _, command := range []string{"generate", "docs"} {
		var out strings.Builder
		root := newRoot()
		root.SetOut(&out)
		root.SetArgs([]string{command, "../../fixtures/application", "--check"})
		if err := root.Execute(); err != nil {
			t.Errorf("%s: %v\n%s", command, err, &out)
		}
	}
}
