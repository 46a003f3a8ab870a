package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// Rules turns checks off or changes their severity.
type Rules struct {
	Levels
	// Objects holds rules for some objects only. They win over the general ones, and a later one over an earlier.
	Objects []ObjectRules `json:"objects,omitempty"`
}

// Levels lists checks by what is to become of their findings.
type Levels struct {
	// Disable names the checks to turn off.
	Disable []string `json:"disable,omitempty"`
	// Warning names the checks whose findings are warnings.
	Warning []string `json:"warning,omitempty"`
	// Error names the checks whose findings are errors.
	Error []string `json:"error,omitempty"`
}

// ObjectRules turns checks off, or changes their severity, for the selected objects.
type ObjectRules struct {
	// Select says which objects the rules are for.
	Select Selector `json:"select"`
	Levels
}

// Selector picks objects. Each field that is set must match, and * in it stands for any text.
type Selector struct {
	// Kind is the object's kind, such as Deployment.
	Kind string `json:"kind,omitempty"`
	// Name is the object's name, such as "*-metrics".
	Name string `json:"name,omitempty"`
	// Template is the file that rendered the object, such as templates/service.yaml or "charts/db/*".
	Template string `json:"template,omitempty"`
}

// Validate returns an error for each rule that names no check, a check that cannot be changed, or no objects.
func (r Rules) Validate() error {
	errs := r.validate("")
	for i, o := range r.Objects {
		where := fmt.Sprintf("objects[%d].", i)
		if o.Select == (Selector{}) {
			errs = append(errs, fmt.Errorf("%sselect: give a kind, a name or a template", where))
		}
		errs = append(errs, o.validate(where)...)
	}
	return errors.Join(errs...)
}

// schemagenChecks have no effect in chartest.yaml, but stored settings may name them.
var schemagenChecks = []string{
	"undeclared-value", "type-mismatch", "stale-schema", "replaced-schema", "stale-docs", "breaking-change",
}

func (l Levels) validate(where string) []error {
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
			f.Severity = r.severity(f.Check, f.Severity)
			for _, o := range r.Objects {
				if o.Select.matches(f.Object, cmp.Or(f.Template, f.File)) {
					f.Severity = o.severity(f.Check, f.Severity)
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

func (l Levels) severity(check string, otherwise finding.Severity) finding.Severity {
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

func (s Selector) matches(object finding.Object, template string) bool {
	fits := func(pattern, text string) bool { return pattern == "" || glob(pattern, text) }
	// A name may be copied from a report, with what sets its object apart.
	isNamed := fits(s.Name, object.Name) || fits(s.Name, object.Name+object.Apart)
	return fits(s.Kind, object.Kind) && isNamed && fits(s.Template, template)
}

// String spells the selector as it is written in YAML.
func (s Selector) String() string {
	var parts []string
	for _, field := range [][2]string{{"kind", s.Kind}, {"name", s.Name}, {"template", s.Template}} {
		if field[1] != "" {
			parts = append(parts, field[0]+": "+field[1])
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// glob reports whether text fits a pattern in which * stands for any text, slashes included.
func glob(pattern, text string) bool {
	prefix, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return text == prefix
	}
	text, ok := strings.CutPrefix(text, prefix)
	for ok {
		var part string
		if part, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
