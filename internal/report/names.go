package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// anyName stands for the names in which the places of one change differ.
const anyName = "*"

// acrossNames makes one entry of those that are the same change from the same line, but for the names in them.
func acrossNames(entries []entry) []entry {
	type sameChange struct {
		check, message, hint, chart, path, diff, position string
		apart                                             int
	}
	count := 0
	groups := data.GroupBy(entries, func(e entry) sameChange {
		if count++; !e.IsChange() || e.Breaking || e.first.Object.IsZero() || len(e.Path) == 0 {
			return sameChange{apart: count}
		}
		n := e.nameless()
		return sameChange{e.Check, n.Message, e.Hint, e.Chart, n.Path.String(), n.Diff, e.first.Position(), 0}
	})
	merged := make([]entry, len(groups))
	for i, same := range groups {
		if merged[i] = same[0]; len(same) > 1 {
			merged[i] = joined(same)
		}
	}
	return merged
}

// nameless returns the entry without the name of its object, and without those of list items.
func (e entry) nameless() entry {
	own := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(e.first.Object.Name, "")) + `\b`)
	hide := func(text string) string {
		if e.first.Object.Name == "" {
			return text
		}
		return own.ReplaceAllLiteralString(text, anyName)
	}
	// A message's own words may be an object's name too.
	if words, values, found := strings.Cut(e.Message, ": "); found {
		e.Message = words + ": " + hide(values)
	}
	e.Diff, e.Path = hide(e.Diff), slices.Clone(e.Path)
	for i, step := range e.Path {
		if step.Kind == data.ByName {
			e.Path[i].Name = anyName
		} else if step.Kind == data.ByValue || i == len(e.Path)-1 {
			e.Path[i].Name = hide(step.Name)
		}
	}
	return e
}

// joined keeps what the entries agree on, and lists their paths so that no name is lost.
func joined(same []entry) entry {
	e, nameless := same[0], same[0].nameless()
	e.Path, e.Cases, e.objects = slices.Clone(e.Path), nil, nil
	for _, other := range same {
		if other.Message != e.Message || other.Diff != e.Diff {
			e.Message, e.Diff = nameless.Message, nameless.Diff
		}
		for i, step := range other.Path {
			if step != e.Path[i] {
				e.Path[i] = nameless.Path[i]
			}
		}
		if other.Position() != e.Position() {
			e.File, e.Line = "", 0
		}
		e.Cases, e.paths = append(e.Cases, other.Cases...), append(e.paths, other.Path.String())
		e.objects = append(append(e.objects, other.first.Object.String()), other.objects...)
	}
	e.Cases, e.paths = once(e.Cases), once(e.paths)
	if e.objects = once(e.objects); len(e.objects) == 1 {
		e.objects = nil
	} else {
		e.withoutObject()
	}
	return e
}

// once returns each text once, in order of appearance.
func once(texts []string) []string {
	var first []string
	for _, same := range data.GroupBy(texts, func(text string) string { return text }) {
		first = append(first, same[0])
	}
	return first
}
