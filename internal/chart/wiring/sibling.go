package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// nearlyAll is how many times more values a template reads from the block that it serves than from another.
const nearlyAll = 5

// A namesake is a key of values.yaml that is to one block what a given value is to another, as worker.tolerations is
// to server.tolerations, or to the top-level tolerations.
type namesake struct {
	keys []string
	// home is its block, and away that beside it which holds the given value, or is that value.
	home, away *usage.Value
	// isInner says that the given value has no block of its own, so that it may be meant for all.
	isInner  bool
	isUnread bool
}

// block returns the path of the map that has the key.
func (n namesake) block() data.Path { return data.PathOf(n.keys[:len(n.keys)-1]...) }

// namesakes returns those of v that lie in blocks which the template reads from, but which it does not depend on.
func (r *Reading) namesakes(t *template, v *usage.Value) (found []namesake) {
	keys := keysOf(v)
	if !v.Declared || keys == nil || r.analysis.IsForOthers(keys[0]) {
		return nil
	}
	depth := len(keys)
	for away := v; away.Parent != nil; away = away.Parent {
		depth--
		start := len(found)
		for _, rest := range [][]string{keys[depth+1:], keys[depth:]} {
			for _, home := range r.blocksPassedOver(t, away.Parent, rest) {
				if value, _ := data.Get(home.Default, rest...); home == away || !areAlike(value, v.Default) {
					continue
				}
				n := namesake{keys: append(keysOf(home), rest...), home: home, away: away}
				n.isInner, n.isUnread = len(rest) == len(keys)-depth, !r.analysis.Values.Reads(n.keys...)
				found = append(found, n)
			}
		}
		slices.SortStableFunc(found[start:], func(a, b namesake) int { return cmp.Compare(a.home.Step.Name, b.home.Step.Name) })
	}
	return found
}

// blocksPassedOver returns the blocks of a parent that a template reads from, and in which values.yaml has some keys
// that the template does not depend on.
func (r *Reading) blocksPassedOver(t *template, parent *usage.Value, rest []string) []*usage.Value {
	if len(rest) == 0 {
		return nil
	}
	question := keyBelow{parent, data.PathOf(rest...).String()}
	blocks, isKnown := t.passedOver[question]
	if isKnown {
		return blocks
	}
	for _, block := range t.blocks[keyBelow{parent, rest[0]}] {
		keys := append(keysOf(block), rest...)
		_, isDeclared := data.Get(block.Default, rest...)
		if isDeclared && !r.analysis.IsForOthers(keys[0]) && !t.touches(r.analysis.Values, keys) {
			blocks = append(blocks, block)
		}
	}
	t.passedOver[question] = blocks
	return blocks
}

// siblingValues finds the places where a template writes another block's value among those of a block that has its own.
func (r *Reading) siblingValues(t *template) []Fault {
	var beside, inner []Fault
	for _, site := range t.reads {
		if len(t.writes(site.value)) == 0 {
			continue
		}
		for _, n := range r.namesakes(t, site.value) {
			switch {
			case !t.isOutOfPlace(site, n) || !r.servesElsewhere(site, t.landingOf(site), n):
			case n.isInner:
				inner = append(inner, r.siblingFault(site, n, site.Guard))
			default:
				beside = append(beside, r.siblingFault(site, n, site.Guard))
			}
		}
	}
	// A value for all blocks may well stand beside one block's own, so another block's is the likelier mistake.
	return append(beside, slices.DeleteFunc(inner, func(fault Fault) bool {
		return slices.ContainsFunc(beside, func(other Fault) bool { return slices.Equal(other.Path, fault.Path) })
	})...)
}

func (t *template) isOutOfPlace(site read, n namesake) bool {
	if t.namesBlock(site, n) {
		return false
	}
	if n.isUnread {
		return isAllAbout(n.home, n.away, t.reads) || t.isAmong(site, n) || t.isOnlyStranger(site.value, n)
	}
	// Parts of a chart rightly tell each other's ports and names to their programs.
	landing := t.landingOf(site)
	isField := landing != nil && landing.Verbatim() && !slices.Contains(landing.Path, data.Step{Name: "env"})
	isStranger := isAllAbout(n.home, n.away, t.reads) || t.isOnlyStranger(site.value, n)
	return isField && !n.isInner && isStranger
}

// namesBlock reports whether a read fills something that is named after its block: a list such as initContainers, or
// the variable on the line above.
func (t *template) namesBlock(site read, n namesake) bool {
	if site.At.File != t.file || n.isInner {
		return false
	}
	if slices.Contains(fieldOf(t.landingOf(site)).Names(), n.away.Step.Name+"s") {
		return true
	}
	lines := strings.Split(t.source[max(site.At.Offset-200, 0):site.At.Offset], "\n")
	variable, isNamed := strings.CutPrefix(strings.TrimSpace(lines[max(len(lines)-2, 0)]), "- name: ")
	letters := strings.ToLower(strings.ReplaceAll(variable, "_", ""))
	return isNamed && !strings.Contains(variable, "{{") && strings.Contains(letters, strings.ToLower(n.away.Step.Name))
}

// landingOf returns where the value of a read is written, if it is.
func (t *template) landingOf(site read) *usage.Landing {
	var landing *usage.Landing
	for _, use := range t.writes(site.value) {
		isHere := use.At.File != t.file || use.At.Line >= site.At.Line
		if use.Landing == nil || !isHere || !isWithin(use.Guard, site.Guard) {
			continue
		}
		// A helper may write the value in several ways, by its shape.
		isPlainer := use.Landing.Verbatim() && slices.Equal(use.Landing.Path, fieldOf(landing))
		if landing == nil || isPlainer {
			landing = use.Landing
		}
	}
	return landing
}

// isAllAbout reports whether nearly all the values that are read from two blocks are from the first.
func isAllAbout(block, other *usage.Value, reads []read) bool {
	own, others := map[*usage.Value]bool{}, map[*usage.Value]bool{}
	for _, r := range reads {
		if r.value.Under(block) {
			own[r.value] = true
		} else if r.value.Under(other) {
			others[r.value] = true
		}
	}
	return len(own) >= nearlyAll*max(len(others), 1)
}

// isAmong reports whether the last value of either block that is written before a read is of the namesake's. What
// follows the read tells nothing, since it may belong to the next container or object.
func (t *template) isAmong(site read, n namesake) bool {
	for _, r := range slices.Backward(t.reads) {
		isOfEither := n.isInner || r.value.Under(n.home) || r.value.Under(n.away)
		if r.At.Line <= site.At.Line && r.value != site.value && isOfEither && len(t.writes(r.value)) > 0 {
			return r.value.Under(n.home)
		}
	}
	return false
}

// isOnlyStranger reports whether v is all that the template reads from its block, while it reads from the very map
// that has the namesake, deeper within the other. That tells a small template's subject.
func (t *template) isOnlyStranger(v *usage.Value, n namesake) (isNear bool) {
	block := n.block()
	for _, r := range t.reads {
		if r.value != v && r.value.Under(n.away) {
			return false
		}
		isNear = isNear || r.value.Path().HasPrefix(block)
	}
	return isNear && len(block) > len(n.home.Path())
}

// servesElsewhere reports whether the value of a read fills the same field in a second place, from which this one may
// have been copied.
func (r *Reading) servesElsewhere(site read, landing *usage.Landing, n namesake) bool {
	isFromHome := func(r read) bool { return r.value.Under(n.home) }
	for _, t := range r.readers[site.value] {
		for _, other := range t.readsOf[site.value] {
			isHere := other.At.File == site.At.File && areClose(other.At.Line, site.At.Line)
			if isHere {
				continue
			}
			here, there := fieldOf(landing), fieldOf(t.landingOf(other))
			if n.isUnread {
				// The same field lies at different depths in a Deployment and a CronJob.
				here, there = here[max(len(here)-1, 0):], there[max(len(there)-1, 0):]
			}
			isAtHome := n.isUnread || !slices.ContainsFunc(t.reads, isFromHome) || isAllAbout(n.away, n.home, t.reads)
			if slices.Equal(here, there) && isAtHome {
				return true
			}
		}
	}
	return false
}

func fieldOf(landing *usage.Landing) data.Path {
	if landing == nil {
		return nil
	}
	return landing.Path
}

// siblingSwitches finds the arms that are all about one block, but hang on another's switch in place of its own.
func (r *Reading) siblingSwitches(t *template) (faults []Fault) {
	for _, a := range t.arms {
		for _, v := range askedFor(a.Test, true) {
			if a.Else || !isSwitch(v) {
				continue
			}
			for _, n := range r.namesakes(t, v) {
				// Where the whole template serves the switch's block, it is the arm's body that strays.
				if !n.isInner && hangsOnAnother(a, v, n) && !isAllAbout(n.away, n.home, t.reads) {
					faults = append(faults, r.siblingFault(read{usage.Use{At: a.At}, v}, n, a.Guards[0]))
				}
			}
		}
	}
	return faults
}

func hangsOnAnother(a arm, v *usage.Value, n namesake) bool {
	block := n.block()
	var own, others int
	for _, r := range a.reads {
		switch {
		case r.value.Under(n.away):
			return false
		case r.value.Path().HasPrefix(block):
			own++
		default:
			others++
		}
	}
	// Blocks that only share the name of their switch, as most do, take more to be confused.
	if v.Parent == n.away && !n.isUnread {
		return own > others && isAllAbout(n.home, n.away, a.reads)
	}
	return own > 0 && own >= others
}

func (r *Reading) siblingFault(site read, n namesake, when *usage.Cond) Fault {
	path := data.PathOf(n.keys...)
	message := fmt.Sprintf("the template reads %s in place of this value, among others of %s", site.value, n.home)
	if n.isUnread {
		message += ", and no template reads this one"
	}
	hint := fmt.Sprintf("Read %s here. If %s is meant to serve both, put %s in the comment of %[1]s, or remove that.",
		path, site.value, valuesdoc.IgnoreMarker)
	return Fault{r.warning(finding.SiblingValue, path, site.At, message, hint), []*usage.Cond{when}, site.value}
}
