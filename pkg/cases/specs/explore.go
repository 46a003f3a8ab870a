package specs

import (
	"context"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/pkg/cases"
)

// ExploreOptions say how to explore. The zero value does what the command does.
type ExploreOptions struct {
	// Tests is a folder that stands in for the chart's tests folder.
	Tests string
	// Strict fails on warnings.
	Strict bool
	cases.ExploreOptions
}

// Explore registers a spec, labelled "explore", that fails if sensible values break the chart. A folder of charts
// gets one for each.
//
// Call it where ginkgo.It could be called. It always returns true.
func Explore(chart string, opts ExploreOptions) bool {
	at := types.NewCodeLocation(1)
	return forCharts(chart, at, func(path string) {
		ginkgo.It("no sensible values break "+title(path), at, ginkgo.Label("explore"), func(ctx context.Context) {
			goCases := declared.goCases(testsDir(path, opts.Tests))
			suite, err := cases.Open(path, cases.Options{Cases: goCases, Tests: opts.Tests, Strict: opts.Strict})
			var result cases.Result
			if err == nil {
				defer suite.Close()
				result, err = suite.Explore(ctx, opts.ExploreOptions)
			}
			conclude(at, result.Failed(), result.String(), err)
		})
	})
}
