package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

const (
	// maxUnruledKeys is how many keys of an object that gain their first rules are listed one by one.
	maxUnruledKeys = 3
	// maxOtherPaths bounds the further paths that one change names.
	maxOtherPaths = 10

	nowRuled = "narrowed: keys that took any value now have rules"
)

// A found is a change with what tells it from others.
type found struct {
	Change
	// cause names the nodes of both sides that differ, which many paths may share, and how they differ.
	cause string
}

// record adds a change, unless it only repeats one: for another made-up key, or as null for a key that is now required.
func (c *comparer) record(p place, change Change) {
	at := strings.ReplaceAll(change.Path.String(), trial.OddKey, trial.PlainKey) + "\x00"
	followsFromRequired := change.Message == nullRefused && c.reported[at+nowRequired]
	if c.reported[at+change.Message] || followsFromRequired {
		return
	}
	c.reported[at+change.Message] = true
	within := change.Path[min(len(p.path), len(change.Path)):]
	cause := fmt.Sprint(c.subchart, pointers(p.old), pointers(p.new), within, change.Message)
	c.changes = append(c.changes, found{change, cause})
}

func pointers(v jsonschema.View) []string {
	var all []string
	for _, part := range targets(v) {
		all = append(all, "#"+part.Pointer)
	}
	return all
}

// takesAnything reports whether a view has no keyword that could refuse a value.
func takesAnything(v jsonschema.View) bool {
	return !v.Any(func(n *jsonschema.Node) bool { return n.Refuses || len(n.Keywords()) > 0 })
}

// visitUnruled compares keys of p for which the old side had no rules. That the new side describes them is one cause,
// so the search ends once there are too many to list.
func (c *comparer) visitUnruled(p place, keys, added []string, above []place) {
	start := len(c.changes)
	var broken []string
	var example map[string]any
	for _, key := range keys {
		before := len(c.changes)
		c.visit(p.key(key, added), above)
		i := slices.IndexFunc(c.changes[before:], func(f found) bool { return f.Example != nil })
		if i < 0 {
			continue
		}
		if broken = append(broken, key); example == nil {
			example = c.changes[before+i].Example
		}
		if len(broken) > maxUnruledKeys {
			c.changes = c.changes[:start]
			c.record(p, Change{Path: p.path, Message: nowRuled, Example: example,
				Hint: "Among them are " + strings.Join(broken, ", ") + "."})
			return
		}
	}
}

// byCause makes one change of those that have one cause, such as a definition that several keys use.
func byCause(all []found) []Change {
	var firsts []found
	others := map[string][]data.Path{}
	for _, f := range all {
		if paths, isKnown := others[f.cause]; isKnown {
			others[f.cause] = append(paths, f.Path)
		} else {
			firsts, others[f.cause] = append(firsts, f), nil
		}
	}
	var changes []Change
	for _, f := range firsts {
		if paths := others[f.cause]; paths != nil {
			f.Hint = strings.TrimSpace(f.Hint + " The same holds at " + list(paths) + ".")
		}
		changes = append(changes, f.Change)
	}
	return changes
}

func list(paths []data.Path) string {
	var names []string
	for _, path := range paths[:min(len(paths), maxOtherPaths)] {
		names = append(names, path.String())
	}
	if rest := len(paths) - len(names); rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), rest)
	}
	return strings.Join(names, ", ")
}
