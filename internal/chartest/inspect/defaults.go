package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data"
)

// numberDefaults returns check.Options.DefaultsOf for a chart. It reads the defaults when it is first called.
func numberDefaults(c *chart.Chart) func(digits string) []data.Path {
	index := sync.OnceValue(func() map[string][]data.Path {
		// Defaults that do not merge have failed the render, which reports it.
		defaults, _ := c.Merge(nil)
		paths := map[string][]data.Path{}
		for path, value := range data.Leaves(defaults) {
			digits := fmt.Sprint(value)
			if _, err := strconv.Atoi(digits); err == nil {
				paths[digits] = append(paths[digits], slices.Clone(path))
			}
		}
		return paths
	})
	return func(digits string) []data.Path { return index()[digits] }
}
