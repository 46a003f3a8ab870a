package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

// Twins are two workloads that stand in for each other, or that hold copies of one container. Each pair is there in
// both orders.
type twins struct {
	reached, missed *site
	standIn         bool
}

func (s *survey) findTwins() (pairs []twins) {
	workloads := slices.DeleteFunc(slices.Clone(s.sites), func(at *site) bool { return len(at.containers) == 0 })
	// Nothing is owed to a twin that takes no value of the other's, so only those that share one are paired.
	takers := map[*space.Knob][]int{}
	for i, at := range workloads {
		for _, k := range at.knobsOfPods() {
			takers[k] = append(takers[k], i)
		}
	}
	for _, missed := range workloads {
		sharers := map[int]bool{}
		for _, k := range missed.knobsOfPods() {
			for _, i := range takers[k] {
				sharers[i] = true
			}
		}
		for _, i := range slices.Sorted(maps.Keys(sharers)) {
			reached := workloads[i]
			isAlike := reached.runsToEnd() == missed.runsToEnd() && reached.isForWindows() == missed.isForWindows()
			if reached == missed || !isAlike || space.ChartOf(reached.Template) != space.ChartOf(missed.Template) {
				continue
			}
			pair := twins{reached: reached, missed: missed, standIn: s.standInForEachOther(reached, missed)}
			if pair.standIn || slices.ContainsFunc(reached.containers, pair.bothHave) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

func (s *site) knobsOfPods() []*space.Knob {
	return s.knobsBeside(intake{}, func(in intake) bool { return in.level != ofObject })
}

func (p twins) bothHave(c Container) bool {
	other := p.missed.container(c.Name)
	return other != nil && isSameImage(c, *other)
}

// standInForEachOther reports whether two workloads have one name or one main container, and no values make both.
func (s *survey) standInForEachOther(a, b *site) bool {
	together := func(r *Render) bool { return slices.Contains(b.renders, r) }
	if a.goal == nil || b.goal == nil || slices.ContainsFunc(a.renders, together) {
		return false
	}
	both := &solve.Goal{Guard: &usage.Cond{Op: usage.And, X: a.goal.Guard, Y: b.goal.Guard}}
	isAlike := a.Name == b.Name || a.containers[0].Name == b.containers[0].Name
	return isAlike && !s.Solver.NewTrial().Pursue(both)
}

// twinGaps returns the marked values that one of two twins honours and the other never reads.
func (s *survey) twinGaps(pairs []twins) (gaps []gap) {
	for _, p := range pairs {
		for _, in := range p.reached.intakes {
			if !p.missed.takesAnywhere(in.knob) && s.suitsTwin(p, in) && s.isOwedToTwin(p, in) {
				gaps = append(gaps, p.gap(in))
			}
		}
	}
	return gaps
}

func (p twins) gap(in intake) gap {
	return gap{intake: in, missed: p.missed, reached: []*site{p.reached}, isTwin: true}
}

// knobsBeside returns the values that a site takes in the container of an intake or, if it has none, anywhere.
func (s *site) knobsBeside(in intake, keep func(intake) bool) (knobs []*space.Knob) {
	isListed := map[*space.Knob]bool{}
	for _, other := range s.intakes {
		isBeside := in.container == "" || other.container == in.container
		if isBeside && keep(other) && !isListed[other.knob] {
			knobs, isListed[other.knob] = append(knobs, other.knob), true
		}
	}
	return knobs
}

// suitsTwin reports whether a value's field means the same in the twin, which has no value of its own for it.
func (s *survey) suitsTwin(p twins, in intake) bool {
	isBlock := s.isBlock(in.knob)
	isStorage := in.field == "spec.volumes" || in.field == "volumeMounts"
	switch {
	case !isBlock && (isStorage || in.isMetadata()):
		// A StatefulSet has other ways to name its storage, and a name in a label is no setting.
		return false
	case in.level == ofContainer && !p.bothHave(*p.reached.container(in.container)):
		return false
	case in.level != ofContainer && !p.standIn:
		return false
	case in.level == ofObject && !p.missed.hasFieldOf(p.reached, in.field):
		return false
	case p.isUnderOwnKind(in.knob):
		return false
	case in.level == ofObject && isSaidToBeFor(in.knob, p.reached) && !isSaidToBeFor(in.knob, p.missed):
		return false
	case p.standIn && s.isSetting(in) && s.settingsDifferBesides(p, in.knob):
		// The twins run the program in different modes, and each mode has its settings.
		return false
	case in.keepsApart() && p.missed.Kind == "DaemonSet":
		return false
	}
	isOneValue := in.level != ofContainer || in.field == "imagePullPolicy"
	if !isBlock && isOneValue {
		return !s.writesAnyValue(p.missed, in.slot)
	}
	isOwn := func(other intake) bool { return other.slot == in.slot && !p.reached.takesAnywhere(other.knob) }
	return len(p.missed.knobsBeside(in, isOwn)) == 0
}

// isUnderOwnKind reports whether a value lies in a block that is named after the kind of the twin that honours it.
func (p twins) isUnderOwnKind(k *space.Knob) bool {
	isKind := func(key string) bool { return strings.EqualFold(key, p.reached.Kind) }
	return p.reached.Kind != p.missed.Kind && slices.ContainsFunc(k.Value.Path().Names(), isKind)
}

// isSaidToBeFor reports whether a value's comment names the kind of a site, or the ReplicaSets of a Deployment.
func isSaidToBeFor(k *space.Knob, at *site) bool {
	comment := k.Doc()
	if at.Kind == "Deployment" && strings.Contains(comment, "replicaset") {
		return true
	}
	return strings.Contains(comment, strings.ToLower(at.Kind))
}

// isSetting reports whether a single value goes to the program in a container.
func (s *survey) isSetting(in intake) bool {
	isForProgram := slices.Contains([]string{"env", "args", "command"}, in.field)
	return in.level == ofContainer && isForProgram && !s.isBlock(in.knob)
}

// settingsDifferBesides reports whether one of two twins has a setting, other than a knob, that the other lacks.
func (s *survey) settingsDifferBesides(p twins, k *space.Knob) bool {
	hasMore := func(a, b *site) bool {
		return slices.ContainsFunc(a.intakes, func(in intake) bool {
			return in.knob != k && s.isSetting(in) && !b.takes(in.knob, in.slot)
		})
	}
	return hasMore(p.reached, p.missed) || hasMore(p.missed, p.reached)
}

// hasFieldOf reports whether a workload has a field of another, outside their pods.
func (s *site) hasFieldOf(other *site, field string) bool {
	if strings.HasPrefix(field, "metadata.") {
		// Charts often have annotations that are meant for the one kind.
		return s.Kind == other.Kind && field != "metadata.name"
	}
	own, _ := kube.TypeOf(s.APIVersion, s.Kind)
	others, _ := kube.TypeOf(other.APIVersion, other.Kind)
	for name := range strings.SplitSeq(field, ".") {
		_, own = usage.Descend(own, data.Step{Name: name})
		_, others = usage.Descend(others, data.Step{Name: name})
	}
	return own != nil && own == others
}

// writesAnyValue reports whether a site's template writes a value to a slot, be it one that takes no mark.
func (s *survey) writesAnyValue(at *site, to slot) bool {
	lands := func(use usage.Use) bool {
		return use.Template == at.Template && use.Landing != nil && slotAt(at.Object, use.Landing.Path) == to
	}
	return slices.ContainsFunc(s.knobsOf[at.Template], func(k *space.Knob) bool {
		return slices.ContainsFunc(k.Value.Uses, lands)
	})
}

// isOwedToTwin reports whether the twin takes most of a value's neighbours, and never looks at the value itself.
func (s *survey) isOwedToTwin(p twins, in intake) bool {
	const enough = 2
	for block := in.knob.Parent; block != nil; block = block.Parent {
		inBlock := func(other intake) bool {
			return other.level != ofObject && other.knob != in.knob && other.knob.Value.Under(block.Value)
		}
		neighbours := p.reached.knobsBeside(in, inBlock)
		shared := slices.DeleteFunc(p.missed.knobsBeside(in, inBlock), func(k *space.Knob) bool {
			return !slices.Contains(neighbours, k)
		})
		switch {
		case !p.standIn && isChartWide(block):
			// Two components that run one image may differ in all that is not about it.
			return false
		case len(neighbours) > 0 && len(shared) == 0:
			return false
		case p.standIn && isChartWide(block):
			return len(shared) > 0 && 2*len(shared) >= len(neighbours) && s.overlooks(p, in.knob, shared)
		case len(neighbours) >= enough:
			return 3*len(shared) >= 2*len(neighbours) && s.overlooks(p, in.knob, shared)
		}
	}
	return false
}

// overlooks reports whether the twin's text has no place for a value. Where the two share their text, a condition that
// keeps the value to one of them is meant.
func (s *survey) overlooks(p twins, k *space.Knob, shared []*space.Knob) bool {
	if !k.Templates[p.missed.Template] {
		return true
	}
	isCopied := func(k *space.Knob) bool {
		here, there := s.usesIn(p.missed, k), s.usesIn(p.reached, k)
		return len(here) > 0 && len(there) > 0 && here[0].At != there[0].At
	}
	copies := slices.DeleteFunc(slices.Clone(shared), func(k *space.Knob) bool { return !isCopied(k) })
	return len(s.usesIn(p.missed, k)) == 0 && 2*len(copies) > len(shared)
}
