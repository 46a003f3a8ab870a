package cli

import "github.com/spf13/cobra"

// AddGroup adds commands to root. Its help lists them together, under the job that they serve.
func AddGroup(root *cobra.Command, job string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: job, Title: job + ":"})
	for _, cmd := range commands {
		cmd.GroupID = job
	}
	root.AddCommand(commands...)
}
