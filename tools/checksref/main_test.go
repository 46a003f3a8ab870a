package main

import (
	"os"
	"strings"
	"testing"
)

func TestPageIsCurrent(t *testing.T) {
	stored, err := os.ReadFile("../../docs/reference/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(stored), "\r\n", "\n") != page() {
		t.Error("docs/reference/checks.md is stale: run go generate ./internal/chartest/check")
	}
}

func TestEachCheckIsDescribedOnce(t *testing.T) {
	listed := map[string]bool{}
	for _, section := range sections() {
		for _, c := range section.Checks {
			if listed[c.Name] {
				t.Errorf("two checks are named %s", c.Name)
			}
			listed[c.Name] = true
			if c.Severity == "" || !strings.HasSuffix(c.Doc, ".") || !strings.HasSuffix(c.Remedy, ".") {
				t.Errorf("%s needs a severity, and a doc and a remedy in sentences", c.Name)
			}
		}
	}
}
