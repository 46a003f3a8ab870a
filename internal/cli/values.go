package cli

import (
	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
)

// BindValues adds Helm's values flags to cmd.
func BindValues(cmd *cobra.Command, v *chart.ValueFlags) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&v.Files, "values", "f", nil, "values file, or - for standard input (repeatable)")
	flags.StringArrayVar(&v.Set, "set", nil, "set values: key1=val1,key2=val2")
	flags.StringArrayVar(&v.SetString, "set-string", nil, "set string values: key1=val1,key2=val2")
	flags.StringArrayVar(&v.SetJSON, "set-json", nil, "set JSON values: key1=json1,key2=json2")
	flags.StringArrayVar(&v.SetFile, "set-file", nil, "set values to the content of files: key1=path1,key2=path2")
	flags.StringArrayVar(&v.SetLiteral, "set-literal", nil, "set one string value, taken literally: key=val")
}
