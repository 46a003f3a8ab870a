package compare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A spread is a value, and the sites of one chart at whose slot it arrives.
type spread struct {
	knob *space.Knob
	slot
	reached []*site
}

// oddOnesOut returns the gaps of values that reach nearly all objects or pods in their scope.
func (s *survey) oddOnesOut() (gaps []gap) {
	type key struct {
		knob  *space.Knob
		slot  slot
		chart string
	}
	var spreads []*spread
	known := map[key]*spread{}
	for _, at := range s.sites {
		for _, in := range at.intakes {
			if !s.maySpread(in) {
				continue
			}
			id := key{in.knob, in.slot, space.ChartOf(at.Template)}
			if known[id] == nil {
				known[id] = &spread{knob: in.knob, slot: in.slot}
				spreads = append(spreads, known[id])
			}
			if p := known[id]; !slices.Contains(p.reached, at) {
				p.reached = append(p.reached, at)
			}
		}
	}
	for _, p := range spreads {
		for _, missed := range s.missedBy(p) {
			g := gap{intake: intake{knob: p.knob, slot: p.slot}, missed: missed, reached: p.reached}
			if p.level == ofContainer {
				g.container = p.likeContainer(missed).Name
			}
			gaps = append(gaps, g)
		}
	}
	return gaps
}

// maySpread reports whether a value is the user's addition to a field that any object or pod may have.
func (s *survey) maySpread(in intake) bool {
	switch in.level {
	case ofObject:
		// What is named after pods reaches other objects only because they share a helper.
		isForPods := isNamedAfterPods().MatchString(in.knob.Name)
		// Items with fields of their own make objects, and are no labels.
		isOfItems := in.knob.Elem != nil && len(in.knob.Elem.Fields) > 0
		return in.isMetadata() && s.isBlock(in.knob) && !isForPods && !isOfItems
	case ofPod:
		isName := in.field == "spec.imagePullSecrets" || in.field == "spec.priorityClassName"
		isAddition := s.isBlock(in.knob) && !isContainerList(strings.TrimPrefix(in.field, "spec."))
		return isName || isAddition
	}
	return s.isBlock(in.knob) && slices.Contains([]string{"env", "envFrom", "volumeMounts"}, in.field)
}

var isNamedAfterPods = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^pod[A-Z_]|[a-z]Pod[A-Z]`) })

// claimsAll matches a comment which says that a value is for all objects or pods.
var claimsAll = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(all|every)\b( [\w-]+){0,4} ` +
		`(objects?|resources?|pods?|deployments?|components?|workloads?|containers?|manifests?)\b`)
})

// claimsPods matches such a claim if it takes in the pods of jobs.
var claimsPods = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`pod|container|component|workload`) })

// missedBy returns the sites that a value is evidently meant for, and does not reach.
func (s *survey) missedBy(p *spread) []*site {
	var missed []*site
	for _, at := range s.sites {
		isInChart := space.ChartOf(at.Template) == space.ChartOf(p.reached[0].Template)
		if isInChart && !slices.Contains(p.reached, at) && s.couldTake(at, p) {
			missed = append(missed, at)
		}
	}
	if missed = s.inScope(missed, p.knob.Parent, p.reached); len(missed) == 0 {
		return nil
	}
	claim := claimsAll().FindString(p.knob.Doc())
	isClaimed := claim != ""
	if p.level != ofObject && !slices.ContainsFunc(p.reached, (*site).runsToEnd) {
		// What a server takes is often not meant for a job.
		isForJobs := claimsPods().MatchString(claim) || p.isNeededToStart()
		missed = slices.DeleteFunc(missed, func(at *site) bool { return at.runsToEnd() && !isForJobs })
	}
	if p.level == ofContainer && !claimsPods().MatchString(claim) {
		// Each job runs a command of its own, which need not want what another's does.
		missed = slices.DeleteFunc(missed, (*site).runsToEnd)
	}
	families := data.GroupBy(p.reached, func(at *site) string { return familyOf(at.Object) })
	if p.level == ofObject && (len(families) == 1 || !s.areFew(missed, p, isClaimed)) {
		// The value may be for some kinds only.
		missed = slices.DeleteFunc(missed, func(at *site) bool {
			return !slices.ContainsFunc(p.reached, func(other *site) bool { return other.Kind == at.Kind })
		})
	}
	if !s.areFew(missed, p, isClaimed) {
		missed = slices.DeleteFunc(missed, func(at *site) bool { return !p.goesWithImage(at) })
	}
	return slices.DeleteFunc(missed, func(at *site) bool { return s.isExcused(at, p) })
}

// couldTake reports whether a site has a value's slot, and something that could use it.
func (s *survey) couldTake(at *site, p *spread) bool {
	switch p.level {
	case ofObject:
		// Definitions are most often generated, and copied in as they are.
		isDefinition := func(at *site) bool { return at.Kind == "CustomResourceDefinition" }
		return !isDefinition(at) || slices.ContainsFunc(p.reached, isDefinition)
	case ofContainer:
		return p.likeContainer(at) != nil
	}
	if p.field == "spec.volumes" {
		// A volume is for a program, which another image does not have.
		return p.sharesImage(at)
	}
	return len(at.containers) > 0
}

// inScope keeps the sites that belong to a block of values: they depend on a key of it that all its members read.
func (s *survey) inScope(sites []*site, block *space.Knob, members []*site) []*site {
	if isChartWide(block) {
		return sites
	}
	var shared []*space.Knob
	for v := range block.Value.All() {
		k := s.Solver.ByValue[v]
		isUnread := func(at *site) bool { return !k.Templates[at.Template] }
		if k != nil && len(k.Fields) == 0 && !slices.ContainsFunc(members, isUnread) {
			shared = append(shared, k)
		}
	}
	return slices.DeleteFunc(sites, func(at *site) bool {
		// What prints all values depends on every block, and belongs to none.
		printsAll := func(use usage.Use) bool { return use.Template == at.Template && use.PassesOn() }
		return !slices.ContainsFunc(shared, at.dependsOn) || slices.ContainsFunc(s.Solver.Analysis.Values.Uses, printsAll)
	})
}

func countTemplates(sites []*site) int {
	return len(data.GroupBy(sites, func(at *site) string { return at.Template }))
}

// areFew reports whether the sites that a value misses are the exception.
func (s *survey) areFew(missed []*site, p *spread, isClaimed bool) bool {
	misses, hits := countTemplates(missed), countTemplates(p.reached)
	switch {
	case isClaimed:
		return hits >= misses
	case p.isWrittenByHelper():
		return hits >= 2*misses
	}
	return hits >= 3*misses
}

// isWrittenByHelper reports whether a value for the whole chart is only read in helpers, which all may include.
func (p *spread) isWrittenByHelper() bool {
	isInTemplate := func(use usage.Use) bool { return use.At.File == use.Template }
	return isChartWide(p.knob.Parent) && !slices.ContainsFunc(p.knob.Value.Uses, isInTemplate)
}

// goesWithImage reports whether a site runs an image that the value pulls elsewhere, and so cannot do without it.
func (p *spread) goesWithImage(at *site) bool {
	return p.field == "spec.imagePullSecrets" && isChartWide(p.knob.Parent) && p.sharesImage(at)
}

// isNeededToStart reports whether a pod without the value may find no node, or no image.
func (p *spread) isNeededToStart() bool {
	needed := []string{"spec.imagePullSecrets", "spec.nodeSelector", "spec.tolerations"}
	return p.level == ofPod && slices.Contains(needed, p.field)
}

func (p *spread) sharesImage(at *site) bool {
	return slices.ContainsFunc(p.reached, func(other *site) bool {
		return slices.ContainsFunc(at.containers, func(c Container) bool {
			return len(other.containers) > 0 && !c.Init && isSameImage(c, other.containers[0])
		})
	})
}

// likeContainer returns the first container of a site with the image of one that the value reaches, or nil.
func (p *spread) likeContainer(at *site) *Container {
	for i, c := range at.containers {
		for _, other := range p.reached {
			for _, in := range other.intakes {
				if in.knob == p.knob && in.slot == p.slot && !c.Init && isSameImage(c, *other.container(in.container)) {
					return &at.containers[i]
				}
			}
		}
	}
	return nil
}

// imageName returns the container's image without its tag.
func (c Container) imageName() string { return strings.TrimSuffix(c.Image, manifest.ImageTag(c.Image)) }

func isSameImage(a, b Container) bool { return a.Image != "" && a.imageName() == b.imageName() }

// isExcused reports whether the chart shows that it means a site to do without a value.
func (s *survey) isExcused(at *site, p *spread) bool {
	writesSlot := func(use usage.Use) bool {
		return use.Landing != nil && use.Landing.Kind == at.Kind && slotAt(at.Object, use.Landing.Path) == p.slot
	}
	switch {
	case !at.hasNamesakes && slices.ContainsFunc(s.usesIn(at, p.knob), writesSlot):
		// It is written there on some condition.
		return true
	case p.field == "spec.imagePullSecrets" && s.reachesAccount(p.knob):
		return true
	case p.keepsApart() && (at.runsToEnd() || at.Kind == "DaemonSet"):
		return true
	}
	// A value of its own takes the place of the shared one, unless the others have both.
	hasOwn := func(at *site) bool {
		return slices.ContainsFunc(at.intakes, func(in intake) bool {
			isShared := func(other *site) bool { return other != at && other.takes(in.knob, in.slot) }
			return in.slot == p.slot && in.knob != p.knob && s.maySpread(in) && !slices.ContainsFunc(p.reached, isShared)
		})
	}
	withBoth := slices.DeleteFunc(slices.Clone(p.reached), func(other *site) bool { return !hasOwn(other) })
	return hasOwn(at) && len(withBoth) < 2
}

// reachesAccount reports whether pull secrets go into a ServiceAccount, which gives them to its pods.
func (s *survey) reachesAccount(k *space.Knob) bool {
	return slices.ContainsFunc(s.sites, func(at *site) bool {
		return at.Kind == "ServiceAccount" && at.takesAnywhere(k)
	})
}
