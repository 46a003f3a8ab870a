package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// An experiment does something to a release, as a user would: renames it, upgrades it or installs it twice.
type experiment struct {
	// changes are the values that it sets, if any.
	changes []*space.Option
	run     func(l *Lab, scene *release, changes []*space.Option) []mishap
}

// A mishap is what went wrong in an experiment, at one place.
type mishap struct {
	check, message string
	// hint is empty for the check's remedy, and severity for a warning.
	hint     string
	severity finding.Severity
	// at is the place to mend, and other the one that it does not agree with, if there is one.
	at, other spot
	// symptoms are the fields at which checks of single renders may see the same fault, but not its cause.
	symptoms []spot
	// field is what the message speaks of, if that lies beneath the place to mend.
	field data.Path
	// mistake is the same for the mishaps that one edit would likely mend, in any scene.
	mistake string
	// traces is text that holds what the changes to blame have set.
	traces string
}

// A spot is a field of an object of a release.
type spot struct {
	release *release
	node    *graph.Node
	path    data.Path
	role    string
}

var namePath, namespacePath = data.PathOf("metadata", "name"), data.PathOf("metadata", "namespace")

// conduct runs the experiments on one scene after another, as far as the share goes, and reports each mistake once.
func (l *Lab) conduct(experiments ...experiment) (faults []Fault) {
	told := map[[2]string]bool{}
	for _, scene := range l.scenes {
		for _, e := range experiments {
			if l.Left() == 0 {
				l.unjudged++
				continue
			}
			mishaps := slices.DeleteFunc(e.run(l, scene, e.changes), l.isReported)
			for _, same := range data.GroupBy(mishaps, mishap.key) {
				if !told[same[0].key()] {
					told[same[0].key()] = true
					faults = append(faults, l.faultOf(e, scene, same))
				}
			}
		}
	}
	return faults
}

func (m mishap) key() [2]string { return [2]string{m.check, m.mistake} }

// isReported reports whether a check of single renders speaks of the same field, and the search has met that finding.
func (l *Lab) isReported(m mishap) bool {
	return slices.ContainsFunc(findingsAt(m.at, m.other), l.Met)
}

func findingsAt(spots ...spot) (found []finding.Finding) {
	for _, s := range spots {
		if s.node == nil {
			continue
		}
		for _, f := range s.release.Findings {
			// A finding may be at the name where the spot is at the namespace beside it.
			isBeside := len(f.Path) > 2 && len(f.Path) == len(s.path) && s.path.HasPrefix(f.Path[:len(f.Path)-1])
			isThere := isBeside || s.path.HasPrefix(f.Path)
			if len(f.Path) > 0 && f.Object == s.node.Label() && isThere {
				found = append(found, f)
			}
		}
	}
	return found
}

// faultOf reports the mishaps of one mistake, with the values that the first needs.
func (l *Lab) faultOf(e experiment, scene *release, same []mishap) Fault {
	const mostPlaces = 4
	first, choices := l.narrow(e, scene, same[0])
	f := l.locate(first.at)
	f.Check, f.Severity, f.Message = first.check, first.severity, first.message
	if first.field != nil {
		f.Path = first.field
	}
	hint := first.hint
	if hint == "" {
		described, _ := check.Named(first.check)
		hint = described.Remedy
	}
	f.Hint = strings.TrimSpace(hint + " " + f.Hint)
	var others []spot
	if first.other.node != nil {
		others = append(others, first.other)
	}
	templates := []string{first.at.node.Source.Template}
	for _, m := range same {
		if template := m.at.node.Source.Template; !slices.Contains(templates, template) {
			templates, m.at.role = append(templates, template), "also at"
			others = append(others, m.at)
		}
	}
	for i, s := range others {
		place := finding.Place{File: l.Source(s.node.Source.Template), Role: s.role}
		// Each line takes a render.
		if i < mostPlaces {
			located := l.locate(s)
			place.File, place.Line = located.File, located.Line
		}
		if place.Position() != f.Position() && !slices.Contains(f.Related, place) {
			f.Related = append(f.Related, place)
		}
	}
	// A subchart with two aliases makes each mistake twice.
	fault := Fault{Finding: f, Choices: choices, Mistake: f.Position()}
	for _, m := range same {
		fault.Symptoms = append(fault.Symptoms, findingsAt(m.symptoms...)...)
	}
	return fault
}

func (l *Lab) locate(s spot) finding.Finding {
	return l.Locate(s.release.Render, s.release.Objects[s.node.Index], s.path)
}

// narrow returns a mishap as it shows with few values, and those. Halving would take more renders than a large chart
// can spare, so it tries ever wider guesses: the defaults, the components in question, and all that bears on those.
func (l *Lab) narrow(e experiment, scene *release, m mishap) (mishap, []*space.Option) {
	templates := []string{l.Source(m.at.node.Source.Template)}
	if m.other.node != nil {
		templates = append(templates, l.Source(m.other.node.Source.Template))
	}
	isElsewhere := func(o *space.Option) bool {
		return o.Knob.Value != nil && !slices.ContainsFunc(templates, func(t string) bool { return o.Knob.Templates[t] })
	}
	changes := slices.DeleteFunc(slices.Clone(e.changes), func(o *space.Option) bool {
		return isElsewhere(o) || !strings.Contains(m.traces, fmt.Sprint(o.Data))
	})
	if len(changes) == 0 {
		changes = e.changes
	}
	t := l.Start()
	for _, c := range l.Effects.Components {
		if slices.Contains(templates, c.Template) && scene.Trial.Decide(c.Goal.Guard) >= 0 {
			t.Add(c.Goal)
		}
	}
	near := slices.DeleteFunc(slices.Clone(scene.Choices), isElsewhere)
	guesses := slices.CompactFunc([][]*space.Option{nil, chosenIn(t), near, scene.Choices}, sameChoices)
	for _, guess := range guesses {
		if len(guess)+len(changes) >= len(scene.Choices)+len(e.changes) {
			continue
		}
		if again, shows := l.retry(e, guess, changes, m); shows {
			return l.pare(e, guess, changes, again)
		}
	}
	return l.pare(e, scene.Choices, e.changes, m)
}

// pare takes away choices, many at first and then one by one, for as long as the share lasts.
func (l *Lab) pare(e experiment, choices, changes []*space.Option, m mishap) (mishap, []*space.Option) {
	kept := withAll(choices, changes)
	isChange := func(o *space.Option) bool { return slices.Contains(changes, o) }
	// A try takes about two renders, and half of what is left stays for other experiments.
	const leastTries = 6
	tries := max(l.Left()/4, leastTries)
	for size := len(kept) / 2; size > 0; size /= 2 {
		for start := 0; start < len(kept) && len(kept) > 1 && tries > 0; tries-- {
			rest := slices.Concat(kept[:start], kept[min(start+size, len(kept)):])
			restOfChanges := slices.DeleteFunc(slices.Clone(rest), func(o *space.Option) bool { return !isChange(o) })
			if again, shows := l.retry(e, slices.DeleteFunc(slices.Clone(rest), isChange), restOfChanges, m); shows {
				kept, m = rest, again
			} else {
				start += size
			}
		}
	}
	return m, kept
}

// retry runs an experiment on the scene of some choices, and looks for a mishap in the same template.
func (l *Lab) retry(e experiment, choices, changes []*space.Option, m mishap) (again mishap, shows bool) {
	if len(changes) == 0 && len(e.changes) > 0 {
		return m, false
	}
	scene := l.defaults
	if len(choices) > 0 {
		scene = l.renderRelease(choices, nil)
	}
	template := m.at.node.Source.Template
	if scene == nil || scene.First(func(n *graph.Node) bool { return n.Source.Template == template }) == nil {
		return m, false
	}
	for _, again := range e.run(l, scene, changes) {
		if again.key() == m.key() && again.at.node.Source.Template == template {
			return again, true
		}
	}
	return m, false
}

// ownerOf returns the chart or subchart that wrote an object.
func ownerOf(n *graph.Node) string { return space.ChartOf(n.Source.Template) }
