package mend

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
)

// A site is a line that may be to blame for an error.
type site struct {
	*source
	file string
	// at counts from 0, as all lines of a source do.
	at int
	// skipped marks the lines that the failing render did not run.
	skipped []bool
	// distance is 0 for the error's own line.
	distance int
	fault    finding.Finding
	// names are those that the chart's templates can include.
	names func() []string
}

func (s site) line() line { return s.lines[s.at] }

// replace is the edit that gives the site's line other text, which may be several lines.
func (s site) replace(lines ...string) edit {
	return edit{lines: map[int]string{s.at: strings.Join(lines, "\n")}}
}

// neighbour returns the nearest line that wrote something, above (-1) or below (1) another.
func (s site) neighbour(from, direction int) (at int, found bool) {
	for at = from + direction; at >= 0 && at < len(s.lines); at += direction {
		if _, writes := s.lines[at].column(); writes && !s.skipped[at] {
			return at, true
		}
	}
	return 0, false
}

// keyAbove returns the line of the key that waits for a value just above a line.
func (s site) keyAbove(from int) (at int, found bool) {
	if at, found = s.neighbour(from, -1); found {
		_, _, found = s.lines[at].key()
	}
	return at, found
}

// A level is a column at which a block could go on from the lines above it.
type level struct {
	column int
	// guess says that the template does not show the block to belong there.
	guess bool
}

// levels returns the columns at which a block could start on a line, nearest to the present one first.
func (s site) levels(from, present int) []level {
	if at, found := s.keyAbove(from); found {
		// The block is the key's value, so it must agree only with what follows it there.
		_, column, _ := s.lines[at].key()
		levels := []level{{column: column + 2}}
		if below, found := s.neighbour(s.at, 1); found {
			next, _ := s.lines[below].column()
			if next > column || (next == column && s.lines[below].isItem()) {
				levels = slices.Insert(levels, 0, level{column: next})
			}
		}
		return slices.Compact(levels)
	}
	const most = 4
	guesses, deepest := map[int]bool{}, -1
	for at, found := s.neighbour(from, -1); found && deepest != 0; at, found = s.neighbour(at, -1) {
		column, _ := s.lines[at].column()
		if deepest >= 0 && column >= deepest {
			continue
		}
		guesses[column] = deepest >= 0 && !s.lines[at].isItem()
		deepest = column
	}
	columns := slices.Sorted(maps.Keys(guesses))
	slices.Reverse(columns)
	away := func(column int) int { return max(column-present, present-column) }
	slices.SortStableFunc(columns, func(a, b int) int { return away(a) - away(b) })
	var levels []level
	for _, column := range columns[:min(most, len(columns))] {
		levels = append(levels, level{column, guesses[column]})
	}
	return levels
}

// around returns the site, and those that ran just before and after it: a parser notices a slip some lines late.
func (s site) around() []site {
	sites := []site{s}
	for _, reach := range []struct{ direction, lines int }{{-1, 10}, {1, 2}} {
		next, taken := s, 0
		for next.at += reach.direction; next.at >= 0 && next.at < len(s.lines); next.at += reach.direction {
			if taken == reach.lines {
				break
			}
			if s.skipped[next.at] || strings.TrimSpace(next.line().text) == "" {
				continue
			}
			next.distance++
			sites = append(sites, next)
			if _, writes := next.line().column(); writes {
				taken++
			}
		}
	}
	return sites
}

// definition returns the name, in its quotes, of the helper that the site is in. It is empty outside of any.
func (s site) definition() string {
	for a := s.line().arm; a != nil; a = a.parent {
		if a.keyword == "define" {
			return a.pipeline
		}
	}
	return ""
}
