package render

import (
	"regexp"
	"strconv"
	"sync"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/chart"
)

// raiseVersions gives each chart of a release its next version.
func raiseVersions(tree *helmchart.Chart) {
	for _, c := range chart.Flatten(tree) {
		c.Metadata.Version, c.Metadata.AppVersion = raised(c.Metadata.Version), raised(c.Metadata.AppVersion)
	}
}

var lastOfVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\D*(?:\d+\.){0,2})(\d{1,18})(.*)$`) })

// raised returns a version with its patch number raised, which is the step that the fewest templates test for.
// One without a number, such as latest, stays.
func raised(version string) string {
	parts := lastOfVersion().FindStringSubmatch(version)
	if parts == nil {
		return version
	}
	number, _ := strconv.ParseInt(parts[2], 10, 64) // 18 digits fit
	return parts[1] + strconv.FormatInt(number+1, 10) + parts[3]
}
