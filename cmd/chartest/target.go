package main

import (
	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/render"
)

// bindTarget adds the flags for the Helm, the release and the cluster to cmd. A flag that is not given leaves its field zero.
func bindTarget(cmd *cobra.Command, t *render.Target) {
	cli.BindEngine(cmd, &t.Engine)
	flags := cmd.Flags()
	flags.StringVar(&t.KubeVersion, "kube-version", "", "version of Kubernetes (default "+render.DefaultKubeVersion+")")
	flags.StringSliceVarP(&t.APIVersions, "api-versions", "a", nil, "further APIs that the cluster serves")
	flags.StringVar((*string)(&t.Capabilities), "capabilities", "", "APIs that templates are told of: cluster (default), or helm for what 'helm template' claims")
	flags.StringVarP(&t.Namespace, "namespace", "n", "", "namespace of the release (default \""+render.DefaultNamespace+"\")")
	flags.StringVar(&t.ReleaseName, "release-name", "", "name of the release (default \""+render.DefaultReleaseName+"\")")
	flags.BoolVar(&t.Upgrade, "is-upgrade", false, "render an upgrade instead of an install")
	_ = cmd.RegisterFlagCompletionFunc("capabilities",
		cobra.FixedCompletions([]string{string(render.ClusterAPIs), string(render.HelmAPIs)}, cobra.ShellCompDirectiveNoFileComp))
}
