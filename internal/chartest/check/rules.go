package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// Rules turns checks off or changes their severity.
type Rules layout.Rules

// Validate returns an error for each rule that names no check, a check that cannot be changed, or no objects.
func (r Rules) Validate() error {
	errs := validateLevels(r.Levels, "")
	for i, o := range r.Objects {
		where := fmt.Sprintf("objects[%d].", i)
		if o.Select == (layout.Selector{}) {
			errs = append(errs, fmt.Errorf("%sselect: give a kind, a name or a template", where))
		}
		errs = append(errs, validateLevels(o.Levels, where)...)
	}
	return errors.Join(errs...)
}

// schemagenChecks have no effect in chartest.yaml, but stored settings may name them.
var schemagenChecks = []string{
	"undeclared-value", "type-mismatch", "stale-schema", "replaced-schema", "stale-docs", "breaking-change",
}

func validateLevels(l layout.Levels, where string) []error {
	var errs []error
	listedIn := map[string]string{}
	for _, list := range []struct {
		key   string
		names []string
	}{{"disable", l.Disable}, {"warning", l.Warning}, {"error", l.Error}} {
		for _, name := range list.names {
			switch check, known := Named(name); {
			case slices.Contains(schemagenChecks, name):
			case !known:
				hint := suggest.DidYouMean(name, slices.Collect(maps.Keys(byName())))
				errs = append(errs, fmt.Errorf("%s%s: unknown check %q%s", where, list.key, name, hint))
			case check.Fixed && list.key != "error":
				errs = append(errs, fmt.Errorf("%s%s: %s is always an error: without it a run could pass having tested nothing", where, list.key, name))
			case cmp.Or(listedIn[name], list.key) != list.key:
				errs = append(errs, fmt.Errorf("%s%s: %s is also under %s", where, list.key, name, listedIn[name]))
			}
			listedIn[name] = list.key
		}
	}
	return errs
}

// Apply returns the findings that the rules leave, at the severity that they set. It does not change its argument,
// and applying the rules twice gives the same as once.
func (r Rules) Apply(findings []finding.Finding) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		if check, _ := Named(f.Check); !check.Fixed {
			f.Severity = severity(r.Levels, f.Check, f.Severity)
			for _, o := range r.Objects {
				if o.Select.Matches(f.Object, cmp.Or(f.Template, f.File)) {
					f.Severity = severity(o.Levels, f.Check, f.Severity)
				}
			}
		}
		if f.Severity != disabled {
			kept = append(kept, f)
		}
	}
	return kept
}

const disabled finding.Severity = "disabled"

func severity(l layout.Levels, check string, otherwise finding.Severity) finding.Severity {
	switch {
	case slices.Contains(l.Disable, check):
		return disabled
	case slices.Contains(l.Warning, check):
		return finding.Warning
	case slices.Contains(l.Error, check):
		return finding.Error
	}
	return otherwise
}
