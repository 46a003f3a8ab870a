// Package fault holds what the parts of package check report to it: something wrong at a place in one object.
package fault

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// Fault is one thing wrong in an object. Package check adds the severity and the position, to make a finding.
type Fault struct {
	Check   string
	Path    data.Path
	Message string
	// Hint is set when there is better advice than the check's general remedy.
	Hint string
	// Other is a second field of the object that has a part in the fault, if there is one, and Role says which.
	Other data.Path
	Role  string
	// Uncertain makes a warning of what would be an error, because some clusters may take it.
	Uncertain bool
}

// Quote returns a user's text for a message: quoted, on one line, and cut short if it is long.
func Quote(text string) string {
	const most = 100
	count := 0
	for offset := range text {
		if count++; count > most {
			return strconv.Quote(text[:offset] + "…")
		}
	}
	return strconv.Quote(text)
}

// Reasons joins the messages of apimachinery's validators, without the regular expressions that end them.
func Reasons(reasons []string) string {
	short := make([]string, len(reasons))
	for i, reason := range reasons {
		reason, _, _ = strings.Cut(reason, " (e.g. ")
		short[i], _, _ = strings.Cut(reason, " (regex used ")
	}
	return strings.Join(short, "; ")
}

// Scalar returns a value for a message, or "" if it is no scalar.
func Scalar(value any) string {
	switch value := value.(type) {
	case string:
		return Quote(value)
	case bool, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// Mistyped returns the fault of a value that is not of the JSON type wanted, with advice for the usual causes.
func Mistyped(path data.Path, value any, want string) Fault {
	got := data.NarrowShapeOf(value).String()
	f := Fault{Check: WrongType, Path: path, Message: "got " + got + ", want " + want}
	scalar := Scalar(value)
	if scalar != "" {
		f.Message += ": " + scalar
	}
	text, _ := value.(string)
	_, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case strings.Contains(text, "{{"):
		f.Hint = "Helm does not expand templates in values; substitute the value before running Helm, or pass it through tpl."
	case want == "string" && scalar != "":
		f.Hint = "YAML reads the bare text as " + got + "; pipe it through quote."
	case want == "boolean" && (text == "true" || text == "false"), want == "integer" && notNumber == nil:
		f.Hint = "Print the value without quotes."
	case want == "array" && got == "object":
		f.Hint = `Start each item with "- ".`
	}
	return f
}
