package clitest

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
)

var writeReference = flag.Bool("write-reference", false, "write the command's reference page instead of comparing with it")

// Reference fails unless the command's page under docs/reference holds its help, and each command has an example.
// A main package cannot be imported, so `go generate` writes the page through this test.
func Reference(t *testing.T, root *cobra.Command) {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n<!-- Generated from the command's help by `go generate`. -->\n\n```text\n%s\n```\n", root.Name(), root.Long)
	for _, cmd := range root.Commands() {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s.\n\n```text\n", cmd.CommandPath(), cmd.Short)
		if cmd.Long != "" {
			fmt.Fprintf(&page, "%s\n\n", cmd.Long)
		}
		fmt.Fprintf(&page, "%s```\n", cmd.UsageString())
	}
	path := "../../docs/reference/" + root.Name() + ".md"
	if *writeReference {
		if err := os.WriteFile(path, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if diff := cmp.Diff(strings.ReplaceAll(string(stored), "\r\n", "\n"), page.String()); err != nil || diff != "" {
		t.Errorf("%s is out of date; run go generate: %v %s", path, err, diff)
	}
}
