package compare

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A siteContainer is one container of a site.
type siteContainer struct {
	*site
	Container
}

// registryGaps returns the containers that are left out by a value which starts the names of most of a chart's images.
func (s *survey) registryGaps() (gaps []gap) {
	image := slot{ofContainer, "image"}
	for _, sites := range data.GroupBy(s.sites, func(at *site) string { return space.ChartOf(at.Template) }) {
		var all []siteContainer
		var knobs []*space.Knob
		for _, at := range sites {
			for _, c := range at.containers {
				all = append(all, siteContainer{at, c})
			}
			for _, in := range at.intakes {
				starts := in.slot == image && strings.HasPrefix(at.container(in.container).Image, wordFor(in.knob))
				if starts && isChartWide(in.knob.Parent) && !slices.Contains(knobs, in.knob) {
					knobs = append(knobs, in.knob)
				}
			}
		}
		for _, k := range knobs {
			var reached, missed []siteContainer
			for _, c := range all {
				if slices.Contains(c.intakes, intake{k, image, c.Name}) {
					reached = append(reached, c)
				} else {
					missed = append(missed, c)
				}
			}
			if hits := countImages(reached); hits < 2 || hits < 2*countImages(missed) {
				continue
			}
			var reachedSites []*site
			for _, c := range reached {
				reachedSites = append(reachedSites, c.site)
			}
			for _, c := range missed {
				in := intake{k, image, c.Name}
				gaps = append(gaps, gap{intake: in, missed: c.site, reached: reachedSites})
			}
		}
	}
	return gaps
}

func countImages(containers []siteContainer) int {
	return len(data.GroupBy(containers, func(c siteContainer) string { return c.imageName() }))
}
