// Package blame decides whose fault a finding is: the chart's, or that of the values which the search made up.
//
// The [Rules] are asked in order, and the first that applies gives the ruling. A rule goes by [Evidence]: where each
// value lands, what the faulty field holds, how sure the search is of a value, and what happens in a second render with
// one thing changed. It reads neither the words of a message nor the name of a chart's key.
package blame

import (
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/finding"
)

// A Rule is one reason to report a finding, to lower it to a warning, or to drop it.
type Rule struct {
	// Name is what a ruling records, and Doc says when the rule applies.
	Name, Doc string
	Verdict   Verdict

	// shrunk rules need the fewest options that show the finding, and are passed over until those are known.
	shrunk bool
	// excusesDefaults rules also drop what the chart shows with no value made up.
	excusesDefaults bool
	// judge reports whether the rule applies. It may fill in the ruling's Hint and Cure.
	judge func(*Evidence, *Ruling) bool
}

// A Verdict is what a rule does with a finding.
type Verdict string

// Keep leaves the severity that the check gave.
const (
	Drop Verdict = "nothing"
	Warn Verdict = "warning"
	Keep Verdict = "kept"
)

// ChartsFault is the rule of a finding to which none of the Rules applies.
const ChartsFault = "sensible-values"

// A Ruling says what became of a finding, and by which rule.
type Ruling struct {
	Rule string
	// Severity is empty if the finding is dropped.
	Severity finding.Severity
	// Hint says why the finding is only a warning, or why it was dropped.
	Hint string
	// Cure, for values that are incomplete, is what completes them.
	Cure []*space.Option
	// ExcusesDefaults says that the ruling holds even if no value was made up.
	ExcusesDefaults bool
}

// Dropped reports whether the finding is not to be reported.
func (r Ruling) Dropped() bool { return r.Severity == "" }

// Judge returns the ruling of the first rule that applies. Without Evidence.Retry it renders nothing, and only says
// whether a finding is worth shrinking.
func Judge(e Evidence) Ruling {
	e.feeds = e.Feeds()
	for _, rule := range Rules {
		if rule.shrunk && e.Retry == nil {
			continue
		}
		r := Ruling{Rule: rule.Name, ExcusesDefaults: rule.excusesDefaults}
		if !rule.judge(&e, &r) {
			continue
		}
		switch rule.Verdict {
		case Drop:
			r.Hint = rule.Doc
		case Warn:
			r.Severity = finding.Warning
		case Keep:
			r.Severity = e.Finding.Severity
		}
		return r
	}
	return Ruling{Rule: ChartsFault, Severity: e.Finding.Severity}
}
