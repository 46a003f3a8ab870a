package specs

import (
	"context"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"

	"github.com/chartest/chartest/pkg/cases"

	"github.com/chartest/chartest/internal/report"
)

// ExploreOptions say how to explore. The zero value does what the command does.
type ExploreOptions struct {
	// Tests is a folder that stands in for the chart's tests folder.
	Tests string
	// Strict fails on warnings.
	Strict bool
	cases.ExploreOptions
}

// Explore registers a spec, labelled "explore", that fails if sensible values break the chart.
//
// Call it where ginkgo.It could be called. It always returns true.
func Explore(chart string, opts ExploreOptions) bool {
	name := "no sensible values break chart " + filepath.Base(absolute(chart))
	return ginkgo.It(name, ginkgo.Offset(1), ginkgo.Label("explore"), func(ctx context.Context) {
		suite, err := cases.Open(chart, cases.Options{Tests: opts.Tests, Strict: opts.Strict})
		if err != nil {
			ginkgo.Fail(report.Error(err))
		}
		defer suite.Close()
		conclude(suite.Explore(ctx, opts.ExploreOptions))
	})
}
