// Package clitest runs the txtar scripts that test a command.
package clitest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// Scripts runs testdata/script/*.txtar. Besides testscript's own commands, they have:
//
//	status N PROGRAM ARG...   run a program, which must exit with N
//	replace FILE OLD NEW      replace text that the file must hold; \n in either is a newline
//	released DIR              unpack the files that the first release stored
//	windows FILE...           give files a byte order mark and CRLF line endings
//
// The condition [race] holds under the race detector.
func Scripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":   status,
			"replace":  replace,
			"released": unpackReleased,
			"windows":  saveAsOnWindows,
		},
		Condition: func(name string) (bool, error) {
			if name != "race" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			info, _ := debug.ReadBuildInfo()
			return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
		},
	})
}

func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("got exit status %d, want %s", got, args[0])
	}
}

func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	text, old, replacement := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, replacement)), 0o666))
}

func saveAsOnWindows(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o600))
	}
}

func unpackReleased(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: released DIR")
	}
	for _, name := range []string{"released.txtar", "released-changes-v2.txtar"} {
		archive, err := txtar.ParseFile("../../fixtures/" + name)
		ts.Check(err)
		ts.Check(txtar.Write(archive, ts.MkAbs(args[0])))
	}
}
