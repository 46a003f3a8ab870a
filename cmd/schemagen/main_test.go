package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/chartest/chartest/internal/cli/clitest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"schemagen": main})
}

func TestScripts(t *testing.T) { clitest.Scripts(t) }

//go:generate go test -count=1 -run TestReference . -write-reference

func TestReference(t *testing.T) { clitest.Reference(t, newRoot()) }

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
