package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/report"
)

// errorText returns an error as it may be printed.
func errorText(cmd *cobra.Command, err error) string {
	if show, _ := cmd.Flags().GetBool(showSecretsFlag); show {
		return report.Inert(err.Error())
	}
	return report.Error(errors.New(secret.HideAddresses(hideSetFlags(cmd, err.Error()), cmd.Flags().Args()...)))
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
