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

// BindEngine adds --engine to cmd. Without the flag, engine stays zero.
func BindEngine(cmd *cobra.Command, engine *chart.Engine) {
	cmd.Flags().Var((*engineFlag)(engine), "engine", "version of Helm to act as: helm3 (default) or helm4")
	_ = cmd.RegisterFlagCompletionFunc("engine",
		cobra.FixedCompletions([]string{string(chart.Helm3), string(chart.Helm4)}, cobra.ShellCompDirectiveNoFileComp))
}

type engineFlag chart.Engine

func (e *engineFlag) String() string { return string(*e) }
func (e *engineFlag) Type() string   { return "name" }

func (e *engineFlag) Set(name string) error {
	*e = engineFlag(name)
	return chart.Engine(name).Check()
}
