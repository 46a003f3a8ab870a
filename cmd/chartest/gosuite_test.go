package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestTheGoSuiteAnswersEachFlagOfRun(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/go.md")
	if err != nil {
		t.Fatal(err)
	}
	newRun().Flags().VisitAll(func(flag *pflag.Flag) {
		if !strings.Contains(string(manual), "`--"+flag.Name+"`") {
			t.Errorf("docs/reference/go.md does not say what stands for --%s in the suite", flag.Name)
		}
	})
}
