package compare

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A twinFlag is a flag or a choice that only one of two twins reads. It takes no mark, so where it takes effect shows
// only between two renders.
type twinFlag struct {
	twins
	option *space.Option
}

func (s *survey) twinFlags(pairs []twins) (suspects []twinFlag) {
	flags := s.flagsByTemplate()
	for _, p := range pairs {
		// Twins that differ in more flags than this are no copies of each other.
		const most = 3
		options := s.flagsOwedTo(p, flags[p.reached.Template])
		if len(options) > most {
			continue
		}
		for _, o := range options {
			isKnown := func(other twinFlag) bool { return other.option == o && other.missed == p.missed }
			if !slices.ContainsFunc(suspects, isKnown) {
				suspects = append(suspects, twinFlag{p, o})
			}
		}
	}
	return suspects
}

// flagsByTemplate returns the single values without a mark that each template uses.
func (s *survey) flagsByTemplate() map[string][]*space.Knob {
	flags := map[string][]*space.Knob{}
	for _, k := range s.Solver.Knobs {
		if !k.IsField() || k.InItem || s.Effects.Mark(k) != nil || !data.ShapeOf(k.Base).Has(data.Scalars) {
			continue
		}
		templates := map[string]bool{}
		for v := range k.Value.All() {
			for _, use := range v.Uses {
				templates[use.Template] = true
			}
		}
		for template := range templates {
			flags[template] = append(flags[template], k)
		}
	}
	return flags
}

// flagsOwedTo returns an option for each of some flags that a twin never reads, though it takes its neighbours.
func (s *survey) flagsOwedTo(p twins, flags []*space.Knob) (options []*space.Option) {
	for _, k := range flags {
		if k.Templates[p.missed.Template] || p.isUnderOwnKind(k) {
			continue
		}
		at := slices.IndexFunc(k.Options, func(o *space.Option) bool { return o.Trust == space.Sure && o.Data != nil })
		isOwedIn := func(c Container) bool {
			return p.bothHave(c) && s.isOwedToTwin(p, intake{knob: k, container: c.Name})
		}
		isOwedInPod := p.standIn && s.isOwedToTwin(p, intake{knob: k})
		isOwed := isOwedInPod || slices.ContainsFunc(p.reached.containers, isOwedIn)
		if isOwed && at >= 0 && !p.reached.dependsOn(k) {
			options = append(options, k.Options[at])
		}
	}
	return options
}

// confirmTwinFlag reports a flag that changes one twin's pods, and not the other's.
func (s *survey) confirmTwinFlag(w twinFlag) []Fault {
	k := w.option.Knob
	_, before, after := s.change(w.reached, w.option, &solve.Goal{Guard: writeIn(k, w.reached.Template).Guard})
	if after.Object == nil {
		return nil
	}
	var in intake
	for _, path := range differences(nil, before.Fields, after.Fields) {
		in = intake{knob: k, slot: slotAt(after, path)}
		if c, found := after.ContainerAt(path); found && in.level == ofContainer {
			in.container = w.reached.nameOf(c)
		}
		// A flag that also changes the replicas, the storage or the containers that there are may be for that workload.
		isKnown := in.level == ofPod || in.container != ""
		if !isKnown || !s.suitsTwin(w.twins, in) || !s.isOwedToTwin(w.twins, in) {
			return nil
		}
	}
	if in.knob == nil {
		return nil
	}
	g := w.gap(in)
	r, before, after := s.change(w.missed, w.option, &solve.Goal{Guard: s.guardOfContainer(w.missed, in.container)})
	if after.Object == nil || !reflect.DeepEqual(before.Fields, after.Fields) {
		return nil
	}
	path, hasSlot := g.pathIn(after)
	if !hasSlot {
		return nil
	}
	fault := s.faultOf(r, g, []*space.Knob{k}, []hole{{after, path}})
	fault.Choices, fault.Mistake = r.Choices, k.Value.String()
	return []Fault{fault}
}

// change renders a site with an option, and returns its object without and with that. Both are empty if one is missing.
func (s *survey) change(at *site, o *space.Option, where *solve.Goal) (r *Render, before, after Object) {
	t := s.Start()
	if !t.Add(&solve.Goal{Option: o}) || !at.switchOn(t) {
		return nil, Object{}, Object{}
	}
	t.Add(where)
	r = s.Render(chosenIn(t))
	plain := s.Render(without(r.Choices, o.Knob))
	i, j := slices.IndexFunc(plain.Objects, at.isSiteOf), slices.IndexFunc(r.Objects, at.isSiteOf)
	if i < 0 || j < 0 {
		return nil, Object{}, Object{}
	}
	return r, plain.Objects[i], r.Objects[j]
}

// differences returns the paths at which two objects differ. Lists of unlike length differ as a whole.
func differences(path data.Path, a, b any) (paths []data.Path) {
	if reflect.DeepEqual(a, b) {
		return nil
	}
	mapA, isMapA := a.(map[string]any)
	mapB, isMapB := b.(map[string]any)
	listA, _ := a.([]any)
	listB, _ := b.([]any)
	switch {
	case isMapA && isMapB:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(mapA)), maps.Keys(mapB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			paths = append(paths, differences(path.Key(key), mapA[key], mapB[key])...)
		}
	case len(listA) > 0 && len(listA) == len(listB):
		for i := range listA {
			paths = append(paths, differences(path.Item(i), listA[i], listB[i])...)
		}
	default:
		paths = append(paths, path)
	}
	return paths
}
