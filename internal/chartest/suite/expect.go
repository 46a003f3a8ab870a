package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding"
)

// expectError returns nothing if one of the errors is the one that the case expects. Otherwise it adds a finding
// that says so.
func expectError(c *Case, findings []finding.Finding) []finding.Finding {
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return meets(f, c.Error) }) {
		return nil
	}
	unmet := finding.Finding{Severity: finding.Error, Check: check.ExpectedError, File: c.File, Line: c.Line,
		Outside: true, Message: fmt.Sprintf("the case should fail with %q, and does not fail", c.Error)}
	if finding.HasError(findings) {
		unmet.Message = fmt.Sprintf("the case should fail with %q, and fails in another way", c.Error)
	}
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return strings.Contains(f.Message, c.Error) }) {
		unmet.Hint = `Only an error's own words count: not a warning's, nor advice such as "did you mean".`
	}
	return append(findings, unmet)
}

// advice matches what our checks append to a message once they have stated the fault.
var advice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`; (?:did you mean "(.*)"\?|(?:did you mean|it belongs|it is in|it has|use) .*)`)
})

// meets reports whether a finding is an error whose fault, in its own words, holds the expected text.
func meets(f finding.Finding, expected string) bool {
	if f.Severity != finding.Error {
		return false
	}
	// A fault in a value is also that of the template which passed it on.
	for _, place := range f.Related {
		there := f
		there.File, there.Line, there.Outside, there.Related = place.File, place.Line, place.Outside, nil
		if meets(there, expected) {
			return true
		}
	}
	// The name of the case's own file proves nothing, and neither does a line's number without its file.
	if f.Outside {
		f.File = ""
	}
	if f.Outside || !strings.Contains(expected, ":") {
		f.Line = 0
	}
	isUsersText := f.Check == finding.ChartRefusal || f.Check == finding.TemplateError || f.Check == check.AssertFailed
	if match := advice().FindStringSubmatch(f.Message); match != nil && !isUsersText {
		// A slip such as maxReplicass holds the word that was meant, whose rule never ran.
		if meant := match[1]; meant != "" && (expected == meant || strings.HasSuffix(expected, "."+meant)) {
			return false
		}
		f.Message = strings.Replace(f.Message, match[0], "", 1)
	}
	text := f.Check + ": " + f.String()
	// Cases of the first release have a path's keys after dots, whatever they hold.
	dotted := strings.TrimPrefix(strings.NewReplacer(`["`, ".", `"]`, "").Replace(f.Path.String()), ".")
	return strings.Contains(text, expected) || strings.Contains(strings.Replace(text, f.Path.String(), dotted, 1), expected)
}
