package cli

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/secret"
)

// quotedByYAML matches the errors in which the YAML parser repeats a value. An anchor's name is mostly plain letters,
// and a password that starts with * is not.
var quotedByYAML = regexp.MustCompile("(unknown anchor ')[^']*\\d[^']*(')|(cannot decode !!\\w+ `)(?s:.*)(` as a)|(invalid map key: ).*")

// errorText returns an error as it may be printed. Values that could not be read land nowhere, so that nothing tells
// a secret among them: it hides what the error repeats of any.
func errorText(cmd *cobra.Command, err error) string {
	text := err.Error()
	if show, _ := cmd.Flags().GetBool(showSecretsFlag); !show {
		text = secret.HideAddresses(hideSetFlags(cmd, text), cmd.Flags().Args()...)
		text = quotedByYAML.ReplaceAllString(text, "${1}${3}${5}"+secret.Hidden+"${2}${4}")
	}
	return report.Inert(text)
}

// hideSetFlags hides the value of a flag such as --set where an error repeats it.
func hideSetFlags(cmd *cobra.Command, text string) string {
	var parts secret.Set
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		if !isList || !strings.HasPrefix(flag.Name, "set") || flag.Name == "set-file" {
			return
		}
		for _, arg := range list.GetSlice() {
			name := "--" + flag.Name + " "
			if key, value, isPair := strings.Cut(arg, "="); isPair && strings.Contains(text, name+arg+":") {
				text = strings.ReplaceAll(text, name+arg, name+key+"="+secret.Hidden)
				// Helm takes what follows a comma for a key, and names it.
				for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == '.' }) {
					parts.Add(secret.Value{Text: part})
				}
			}
		}
	})
	return parts.Hide(text, nil)
}
