// Package compat finds values that an old schema accepts and a new one refuses.
//
// Whether one schema includes another cannot be decided in general, so this
// package searches. It walks the parts that differ, makes up values that could
// tell the two apart, and reports only those that both whole schemas confirm.
package compat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

// maxPlaces bounds the walk, since definitions can be reached by very many paths.
const maxPlaces = 20_000

const (
	nowRequired = "the key is now required"
	nullRefused = "null is no longer accepted"
)

// A Change is one way in which the new side is stricter.
type Change struct {
	Path data.Path
	// Message says what changed, and Hint what users can do about it.
	Message, Hint string
	// Example is accepted by the old side and refused by the new. It is nil
	// for a change that may break values, though none was found.
	Example map[string]any
}

// Compare returns the changes that break values, ordered by path.
func Compare(before, after trial.Judge) ([]Change, error) {
	c := comparer{old: before, new: after, reported: map[string]bool{}}
	root := place{old: before.ViewAt(nil), new: after.ViewAt(nil)}
	if _, ok := c.old.Complete(map[string]any{}); !ok {
		return nil, errors.New("found no values that the old schema accepts, so nothing could be compared")
	}
	c.visit(root, nil)
	// Defaults can break what the schemas alone do not.
	c.try(root, probe{value: map[string]any{}, isDefaults: true})
	for _, part := range after.Parts[1:] {
		c.visitSubchart(part)
	}
	if c.places > maxPlaces {
		message := fmt.Sprintf("the search stopped after %d keys, so there may be more changes", maxPlaces)
		c.record(root, Change{Message: message})
	}
	slices.SortStableFunc(c.changes, func(a, b found) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	return byCause(c.changes), nil
}

type comparer struct {
	old, new trial.Judge
	// subchart leads to the subchart that is being compared, and switches turn it on.
	subchart []string
	switches map[string]any
	changes  []found
	reported map[string]bool
	places   int
}

// A place is a position in the values, with what each schema says about it.
type place struct {
	path     data.Path
	old, new jsonschema.View
	// renamedTo is a new key beside this one that has the same schema.
	renamedTo string
}

// key returns the place of a key. Added are the keys beside it that only the new side names.
func (p place) key(key string, added []string) place {
	return place{p.path.Key(key), p.old.Key(key), p.new.Key(key), renamedTo(p, key, added)}
}

// visitSubchart compares a subchart's schema with what the old side said of its values. Nobody has values for a
// subchart that is new, unless its key was in use.
func (c *comparer) visitSubchart(part trial.Part) {
	path, last := data.PathOf(part.Keys...), len(part.Keys)-1
	earlier, wasThere := c.old.Part(part.Keys)
	defaults, _ := c.old.Merge(map[string]any{})
	_, hadDefault := data.Get(defaults, part.Keys...)
	wasInUse := wasThere || hadDefault || c.old.ViewAt(path[:last]).Declares(part.Keys[last])
	if !wasInUse {
		return
	}
	c.subchart, c.switches = part.Keys, c.new.Switches(part.Keys)
	p := place{path: path, old: c.old.ViewAt(path), new: part.View()}
	if !earlier.View().Equal(p.new) {
		c.visit(p, nil)
	}
	c.try(p, probe{value: map[string]any{}, isDefaults: true})
}

// visit compares a place and all below it. The places above it end a recursion.
func (c *comparer) visit(p place, above []place) {
	if len(p.new) == 0 || p.old.Equal(p.new) || slices.ContainsFunc(above, p.repeats) {
		return
	}
	if c.places++; c.places > maxPlaces {
		return
	}
	breaks, tookAnything := false, len(p.path) > 0 && takesAnything(p.old)
	for _, candidate := range c.probes(p) {
		// That a key which took anything, or which is now refused, refuses null too is no news.
		lostNull := p.old.Any(namesNull) && !p.new.RefusesAll()
		if candidate.value != nil || !breaks || lostNull {
			breaks = c.try(p, candidate) || breaks
		}
		// All that the new side asks here, at any depth, has the one cause that it asks anything.
		if breaks && tookAnything {
			return
		}
	}
	if rule := newStringRule(p); rule != "" && !breaks {
		c.record(p, Change{
			Path:    p.path,
			Message: "must now match " + rule + "; no value was found that this breaks, but there may be one",
		})
	}
	if limit := newSizeLimit(p); limit != "" && !breaks {
		c.record(p, Change{
			Path:    p.path,
			Message: "may now have at most " + limit + "; no value was found that this breaks, but there may be one",
		})
	}
	above = append(slices.Clip(above), p)
	if p.old.MayBe(data.Object) && p.new.MayBe(data.Object) {
		c.visitKeys(p, above)
	}
	if p.old.MayBe(data.Array) && p.new.MayBe(data.Array) {
		c.visit(place{path: p.path.Item(0), old: p.old.Item(0), new: p.new.Item(0)}, above)
	}
}

func (c *comparer) visitKeys(p place, above []place) {
	var unruled []string
	namesKeys, added := len(p.old.Keys()) > 0, addedKeys(p)
	for _, key := range keysToVisit(p) {
		// A chart's own top-level keys are worth a line each, and so is the closing of an object that named its keys.
		isClosing := namesKeys && p.new.Key(key).RefusesAll()
		if len(p.path) > len(c.subchart) && !isClosing && takesAnything(p.old.Key(key)) {
			unruled = append(unruled, key)
		} else {
			c.visit(p.key(key, added), above)
		}
	}
	c.visitUnruled(p, unruled, added, above)
}

func namesNull(n *jsonschema.Node) bool {
	return slices.Contains(n.Types, "null") || slices.Contains(n.Enum, nil)
}

func (p place) repeats(earlier place) bool {
	return slices.Equal(targets(p.old), targets(earlier.old)) && slices.Equal(targets(p.new), targets(earlier.new))
}

// targets leaves out the nodes that only refer to others, as each use of a definition has its own.
func targets(v jsonschema.View) jsonschema.View {
	onlyRefers := func(p jsonschema.Part) bool { return p.Ref != "" && p.Properties == nil }
	return slices.DeleteFunc(slices.Clone(v), onlyRefers)
}

// keysToVisit returns the keys that either side names, and some that stand for the others.
func keysToVisit(p place) []string {
	keys := slices.Concat(p.old.Keys(), p.new.Keys(), trial.OtherKeys(p.old), trial.OtherKeys(p.new))
	if name, ok := droppedName(p); ok {
		keys = append(keys, name)
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return p.old.Key(key).RefusesAll() })
}

func addedKeys(p place) []string {
	return slices.DeleteFunc(p.new.Keys(), func(key string) bool { return hasProperty(p.old, key) })
}

func hasProperty(v jsonschema.View, key string) bool {
	return v.Any(func(n *jsonschema.Node) bool { return n.Properties[key] != nil })
}

// renamedTo returns the only added key that has the schema of a removed one, or "".
func renamedTo(p place, key string, added []string) string {
	if !p.new.Key(key).RefusesAll() || !hasProperty(p.old, key) {
		return ""
	}
	was := p.old.Key(key)
	isAlike := func(other string) bool { return was.Equal(p.new.Key(other)) }
	first := slices.IndexFunc(added, isAlike)
	if first < 0 || slices.ContainsFunc(added[first+1:], isAlike) {
		return ""
	}
	return added[first]
}

// try puts a value at a place, and records what only the new side refuses about it.
func (c *comparer) try(p place, candidate probe) (breaks bool) {
	example, ok := c.old.Complete(data.Merge(c.switches, trial.Wrap(p.path, candidate.value)))
	if !ok {
		return false
	}
	for _, violation := range c.new.Check(example) {
		depth := len(violation.Path) - len(p.path)
		if depth < 0 || !slices.Equal(violation.Path[:len(p.path)], p.path.Names()) {
			continue
		}
		if depth > 1 && !candidate.isDefaults && !candidate.isForRule {
			continue
		}
		missing := strings.HasPrefix(violation.Message, jsonschema.Missing)
		if missing && depth == 0 {
			// A null has deleted the default of a key that is now required; nobody relies on that.
			continue
		}
		breaks = true
		change := describe(p, candidate, violation)
		change.Example, change.Path = example, data.PathIn(example, violation.Path...)
		c.record(p, change)
	}
	return breaks
}

// describe words a violation as a change. Values that break for one reason get the same words.
func describe(p place, candidate probe, violation jsonschema.Violation) Change {
	message, _, _ := strings.Cut(violation.Message, "; did you mean")
	want := message
	if at := strings.LastIndex(message, ", want "); at >= 0 {
		want = message[at+len(", want "):]
	}
	here := len(violation.Path) == len(p.path)
	switch {
	case strings.HasPrefix(message, jsonschema.Missing):
		return Change{Message: nowRequired + strings.TrimPrefix(message, jsonschema.Missing)}
	case strings.HasPrefix(message, "got the key "):
		return Change{Message: "narrowed: as a key, the new schema wants " + want}
	case message != jsonschema.Unknown && here && candidate.isChoice && p.new.MayBe(data.ShapeOf(candidate.value)):
		return Change{Message: fmt.Sprintf("the value %s was dropped", trial.Spell(candidate.value)), Hint: "The new schema wants " + want + "."}
	case message != jsonschema.Unknown && here && candidate.value == nil:
		return Change{Message: nullRefused}
	case message != jsonschema.Unknown:
		return Change{Message: "narrowed: the new schema wants " + want}
	case here && p.renamedTo != "":
		return Change{Message: "the key was removed", Hint: fmt.Sprintf("It may have been renamed to %q.", p.renamedTo)}
	case slices.Contains([]string{trial.PlainKey, trial.OddKey}, violation.Path[len(violation.Path)-1]):
		return Change{Message: "keys that the schema does not name are no longer accepted"}
	}
	return Change{Message: "the key was removed"}
}

// newSizeLimit returns a limit on size that is lower than any of the old side's.
func newSizeLimit(p place) string {
	for _, size := range []struct {
		unit  string
		shape data.Shape
		most  func(*jsonschema.Node) int
	}{
		{"characters", data.String, func(n *jsonschema.Node) int { return n.MaxLength }},
		{"items", data.Array, func(n *jsonschema.Node) int { return n.MaxItems }},
		{"keys", data.Object, func(n *jsonschema.Node) int { return n.MaxProperties }},
	} {
		if !p.old.MayBe(size.shape) || len(p.old.Choices()) > 0 {
			continue
		}
		for _, s := range p.new.Described() {
			limit := size.most(s.Node)
			wasAsLow := p.old.Any(func(n *jsonschema.Node) bool { return size.most(n) >= 0 && size.most(n) <= limit })
			if limit >= 0 && !wasAsLow {
				return fmt.Sprint(limit, " ", size.unit)
			}
		}
	}
	return ""
}

// newStringRule returns a pattern or format that only the new side asks of a string.
func newStringRule(p place) string {
	if !p.old.MayBe(data.String) || len(p.old.Choices()) > 0 {
		return ""
	}
	known := stringRules(p.old)
	added := slices.DeleteFunc(stringRules(p.new), func(rule string) bool { return slices.Contains(known, rule) })
	return strings.Join(added, " and ")
}

func stringRules(v jsonschema.View) []string {
	var rules []string
	for _, s := range v.Only(jsonschema.Always, jsonschema.Alternative, jsonschema.Conditional) {
		if s.Pattern != "" {
			rules = append(rules, "the pattern "+s.Pattern)
		}
		if s.Format != "" {
			rules = append(rules, "the format "+s.Format)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
