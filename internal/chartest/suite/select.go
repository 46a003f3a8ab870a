package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Selection picks cases. The zero Selection picks all.
type Selection struct {
	// Name matches the names of the cases to run.
	Name *regexp.Regexp
	// Labels picks the cases that have any of them.
	Labels []string
	Shard  Shard
}

// isAll reports whether the selection leaves out no case, whatever the cases are.
func (s Selection) isAll() bool { return !s.filters() && s.Shard.Count <= 1 }

func (s Selection) filters() bool { return s.Name != nil || len(s.Labels) > 0 }

func (s Selection) matches(c *Case) bool {
	hasLabel := slices.ContainsFunc(s.Labels, func(label string) bool { return slices.Contains(c.Labels, label) })
	return (s.Name == nil || s.Name.MatchString(c.Name)) && (len(s.Labels) == 0 || hasLabel)
}

// A Shard is one of Count shares of the cases, counted from 1. The zero Shard is all of them.
// It serves as the value of a flag.
type Shard struct{ Index, Count int }

// Holds reports whether the shard has the case at a position, from 0.
// Cases are dealt out in turn, so that shares differ in size by one at most.
func (s Shard) Holds(position int) bool { return s.Count == 0 || position%s.Count == s.Index-1 }

// Set reads I/N.
func (s *Shard) Set(text string) error {
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return fmt.Errorf("want I/N with I from 1 to N, such as 2/4")
	}
	*s = Shard{index, count}
	return nil
}

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the flag's value in help.
func (*Shard) Type() string { return "I/N" }
