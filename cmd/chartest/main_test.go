package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/chartest/chartest/internal/cli/clitest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"chartest": main}) }

func TestScripts(t *testing.T) { clitest.Scripts(t) }

func TestEveryCommandHasAnExample(t *testing.T) { clitest.Examples(t, newRoot()) }
