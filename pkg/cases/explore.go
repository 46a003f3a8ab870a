package cases

import (
	"context"
	"strings"
	"time"

	"github.com/chartest/chartest/internal/chartest/explore"
)

// ExploreOptions say how to explore. The zero value does what the command does.
type ExploreOptions struct {
	// Seed picks the random mixes of values.
	Seed uint64
	// Budget is the number of renders to search with. The default depends on the chart's size.
	Budget int
	// Time limits the search. The default is 40 seconds. Unless it runs out, the result is the same on every run.
	Time time.Duration
}

// Explore searches for sensible values that break the chart, as `chartest explore` does. It writes nothing, and
// leaves out the findings that known.yaml in the tests folder lists. The Result's text has the values of each finding.
func (s *Suite) Explore(ctx context.Context, opts ExploreOptions) (Result, error) {
	var flags []string
	if s.opts.Tests != "" {
		flags = []string{"--tests", s.opts.Tests}
	}
	target := s.opts.Target
	for _, flag := range [][2]string{
		{"--engine", target.Engine}, {"--kube-version", target.KubeVersion}, {"--capabilities", target.Capabilities},
		{"--api-versions", strings.Join(target.APIVersions, ",")},
		{"--release-name", target.ReleaseName}, {"--namespace", target.Namespace},
	} {
		if flag[1] != "" {
			flags = append(flags, flag[:]...)
		}
	}
	if target.Upgrade {
		flags = append(flags, "--is-upgrade")
	}
	result, err := explore.Run(ctx, s.suite.Chart(), explore.Options{
		PlanOptions: s.opts.plan(), Seed: opts.Seed, Budget: opts.Budget, Time: opts.Time, Flags: flags,
	})
	if err != nil {
		return Result{}, err
	}
	return s.newResult(result.Findings, result.Summary()...), nil
}
