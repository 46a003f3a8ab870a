package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/report"
)

// IsPlugin reports whether Helm started us as `helm chartest`.
func IsPlugin() bool { return os.Getenv("HELM_PLUGIN_NAME") == "chartest" }

// Advice returns text with its commands spelt so that the user can run them.
func Advice(text string) string {
	if IsPlugin() {
		return report.AsPlugin(text)
	}
	return text
}

// spellAsPlugin makes the help name the commands as they are typed.
func spellAsPlugin(root *cobra.Command) {
	name := "helm chartest"
	if root.Name() != "chartest" {
		name += " " + root.Name()
	}
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: name}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Example = report.AsPlugin(cmd.Example)
	}
}
