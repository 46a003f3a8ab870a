package layout

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// Assert is a rule of the user's own, in CEL.
type Assert struct {
	// Select picks the objects that the rule is about, and fails if there are none. Without it the rule is about the
	// whole release.
	Select *Selector `json:"select,omitempty"`
	// Where is a CEL expression that narrows the selection to the objects for which it is true.
	Where string `json:"where,omitempty"`
	// Count is how many objects must be selected. With 0, the rule is that there is no such object.
	Count *int `json:"count,omitempty"`
	// Expr is a CEL expression that must be true. It can read objects and values and, for each selected object in turn,
	// object, pod and containers.
	Expr string `json:"expr,omitempty"`
	// Message says what must hold, and is shown when it does not. The default is the expression.
	Message string `json:"message,omitempty"`
	// Labels limits the rule to the cases that have one of these labels.
	Labels []string `json:"labels,omitempty"`
	// Optional lets the selection be empty in a case, as long as it is not in all of them.
	Optional bool `json:"optional,omitempty"`

	at Place
}

// WrittenAt returns the place of a rule that was read from settings. The cases of one Discovery share it.
func WrittenAt(a Assert) Place { return a.at }

func (a Assert) appliesTo(labels []string) bool {
	isWanted := func(label string) bool { return slices.Contains(a.Labels, label) }
	return len(a.Labels) == 0 || slices.ContainsFunc(labels, isWanted)
}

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

// Matches reports whether the selector picks an object.
func (s Selector) Matches(object finding.Object, template string) bool {
	fits := func(pattern, text string) bool { return pattern == "" || data.Glob(pattern, text) }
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
