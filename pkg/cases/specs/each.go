package specs

import (
	"context"
	"fmt"
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/pkg/cases"
)

// Each registers a spec that runs body on the release of each case whose labels match a filter. The filter is a label,
// an expression as for Ginkgo's --label-filter, or "" for all cases. The cases that expect an error are left out, and
// a filter that leaves none is a failure. The chart may be a folder of charts.
//
// Call it where ginkgo.It could be called. It always returns true.
func Each(chart, filter, text string, body func(*Release)) bool {
	at := types.NewCodeLocation(1)
	return ginkgo.Describe(text, at, func() {
		if err := registerEach(chart, filter, at, body); err != nil {
			failingSpec(at, "has cases", err)
		}
	})
}

func registerEach(chart, filter string, at types.CodeLocation, body func(*Release)) error {
	matches, err := types.ParseLabelFilter(filter)
	if err != nil {
		return fmt.Errorf("%q is neither a label nor a label filter", filter)
	}
	paths, err := cases.Find(chart)
	if err != nil {
		return err
	}
	var labels []string
	count := 0
	for _, path := range paths {
		suite, done, err := declared.suiteFor(path)
		if err != nil {
			return err
		}
		for _, c := range suite.Cases() {
			if c.Error != "" {
				continue
			}
			if labels = append(labels, c.Labels...); !matches(c.Labels) {
				continue
			}
			count++
			text := "in the case " + c.Name + " of " + title(path)
			ginkgo.It(text, at, ginkgo.Label(c.Labels...), func(ctx context.Context) {
				release, err := renderCase(ctx, path, c.Name)
				if err != nil {
					conclude(at, true, "", err)
				} else if release.Failed() {
					// It may have no objects, of which anything holds.
					conclude(locationOf(c), true, "the case has errors:\n"+release.String(), nil)
				} else {
					body(release)
				}
			})
		}
		done()
	}
	if count == 0 {
		return fmt.Errorf("%q selects no case, so nothing was tested; the cases that expect no error have the labels %v",
			filter, slices.Compact(slices.Sorted(slices.Values(labels))))
	}
	return nil
}

func renderCase(ctx context.Context, chart, name string) (*Release, error) {
	suite, done, err := declared.suiteFor(chart)
	if err != nil {
		return nil, err
	}
	defer done()
	return suite.RenderCase(ctx, name)
}
