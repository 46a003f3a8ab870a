package usage

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// UnusedHint says what to do about a value that no template reads.
const UnusedHint = "Use the value in a template or remove it. If something else reads it, put " +
	valuesdoc.IgnoreMarker + " in its comment."

// Unused reports the keys of the analysed chart's values.yaml that no template reads, so that setting them does
// nothing. Of a map that is unread as a whole, only the map is reported.
func (a *Analysis) Unused(c *chart.Chart) []finding.Finding {
	if c.IsLibrary() {
		return nil
	}
	raw, _ := c.File("values.yaml")
	var findings []finding.Finding
	reported := map[string]bool{}
	var walk func(keys []string, path data.Path, value any, doc *valuesdoc.Key)
	walk = func(keys []string, path data.Path, value any, doc *valuesdoc.Key) {
		items, _ := value.([]any)
		for i, item := range items {
			walk(append(slices.Clip(keys), strconv.Itoa(i)), path.Each(), item, doc.Item())
		}
		entries, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			keys, path, doc := append(slices.Clip(keys), name), path.Key(name), doc.Key(name)
			isIgnored := doc != nil && doc.Ignored
			switch {
			case isIgnored || a.IsForOthers(keys[0]) || reported[path.String()]:
			case a.Values.Reads(keys...):
				walk(keys, path, entries[name], doc)
			case c.ValuesFile().Shares(keys) || Mentions(raw, "Values."+path.String()):
				// It holds an anchor, comes with one, or is named in a template that a value holds.
			default:
				reported[path.String()] = true
				hint := UnusedHint
				if name == "true" || name == "false" {
					hint = "YAML reads a bare key such as on, y or no as true or false. Put it in quotes."
				}
				line, _ := c.ValuesFile().Line(keys)
				findings = append(findings, unusedAt(line, path, "this value, so setting it does nothing", hint))
			}
		}
	}
	doc := valuesdoc.Parse(raw, a.Names)
	walk(nil, nil, c.Defaults(), doc)
	within := map[string]int{}
	for _, f := range findings {
		within[f.Path[0].Name]++
	}
	for _, top := range doc.Keys {
		if within[top.Name] >= fewestToMerge {
			findings = mergeUnused(findings, top)
		}
	}
	return findings
}

func unusedAt(line int, path data.Path, what, hint string) finding.Finding {
	return finding.Finding{Severity: finding.Warning, Check: finding.IgnoredValue, File: "values.yaml", Line: line,
		Path: path, Message: "no template reads " + what, Hint: hint}
}

const fewestToMerge = 5

// mergeUnused makes one finding of a top-level map that is mostly unread, as is left behind by a subchart that has gone.
func mergeUnused(findings []finding.Finding, top *valuesdoc.Key) []finding.Finding {
	isWithin := func(f finding.Finding) bool { return len(f.Path) > 1 && f.Path[0].Name == top.Name }
	var unread []string
	affected := map[string]bool{}
	for _, f := range findings {
		if isWithin(f) {
			unread, affected[f.Path[1].Name] = append(unread, f.Path[1:].String()), true
		}
	}
	if len(affected) < fewestToMerge || 2*len(affected) < len(top.Keys) {
		return findings
	}
	what := fmt.Sprintf("%d of the values in this map: %s", len(unread), strings.Join(unread, ", "))
	hint := "If they are meant for a subchart, Chart.yaml lacks that dependency. " + UnusedHint
	return append(slices.DeleteFunc(findings, isWithin), unusedAt(top.Line, data.PathOf(top.Name), what, hint))
}

// IsForOthers reports whether a top-level key is there for Helm, a subchart or a parent chart.
func (a *Analysis) IsForOthers(key string) bool {
	if v := a.Values.Fields[key]; v != nil && v.Subchart {
		return true
	}
	return slices.Contains([]string{"global", "exports", "tags", "enabled"}, key) || strings.HasPrefix(key, "x-")
}

// Mentions reports whether text has word, and not only as part of a longer one.
func Mentions(text []byte, word string) bool {
	if !bytes.Contains(text, []byte(word)) {
		return false
	}
	found, _ := regexp.Match(`(^|\W)`+regexp.QuoteMeta(word)+`($|\W)`, text) // A word that is not UTF-8 is not found.
	return found
}
