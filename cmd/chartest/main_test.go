package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/chartest/chartest/internal/cli/clitest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"chartest": main}) }

func TestScripts(t *testing.T) { clitest.Scripts(t) }

//go:generate go test -count=1 -run TestReference . -write-reference

func TestReference(t *testing.T) { clitest.Reference(t, newRoot()) }
