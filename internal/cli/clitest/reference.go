package clitest

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
)

var writeReference = flag.Bool("write-reference", false, "write the command's reference page instead of comparing with it")

// Reference fails unless the command's page under docs/reference holds its help, and that help is complete.
// A main package cannot be imported, so `go generate` writes the page through this test.
func Reference(t *testing.T, root *cobra.Command) {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n<!-- Generated from the command's help by `go generate`. -->\n\n```text\n%s\n```\n", root.Name(), root.Long)
	page.WriteString("\n| Job | Commands |\n|---|---|\n")
	for _, group := range root.Groups() {
		var links []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				links = append(links, fmt.Sprintf("[%s](#%s-%[1]s)", cmd.Name(), root.Name()))
			}
		}
		fmt.Fprintf(&page, "| %s | %s |\n", group.ID, strings.Join(links, ", "))
	}
	for _, cmd := range root.Commands() {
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
	for _, cmd := range root.Commands() {
		if cmd.GroupID == "" {
			t.Errorf("%s is in no group of the help", cmd.CommandPath())
		}
		tryExamples(t, cmd)
	}
}

// tryExamples fails unless the command has examples of itself, and takes their flags and their number of arguments.
func tryExamples(t *testing.T, cmd *cobra.Command) {
	call := regexp.MustCompile(cmd.CommandPath() + `\b([^#|&>\n]*)`)
	examples := call.FindAllStringSubmatch(cmd.Example, -1)
	if len(examples) == 0 {
		t.Errorf("%s has no example of itself", cmd.CommandPath())
	}
	for _, example := range examples {
		err := cmd.ParseFlags(strings.Fields(example[1]))
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("the example %q does not work: %v", example[0], err)
		}
	}
}
