package usage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// A Position is a place in a template's source.
type Position struct {
	File   string // relative to the root chart, as in "charts/db/templates/service.yaml"
	Line   int    // from 1
	Offset int    // the byte offset that text/template/parse gives the node
}

// String returns "file:line".
func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// How is one way of using a value.
type How uint8

// The ways of using a value. One expression often makes several uses:
// {{ .Values.a | default 1 | quote }} is a Read, a Defaulted and a Printed.
const (
	// Read is the naming of a value, which says nothing of the keys beneath it.
	Read How = iota
	// Tested asks whether the value is empty, or whether its key is there.
	Tested
	// Compared is a comparison, with Const if the other side is a constant.
	Compared
	// KindTested asks for the value's Go kind. Const is the kind, if known.
	KindTested
	// Ranged is a loop over the value.
	Ranged
	// Defaulted gives an empty value a fallback, which is Const if a constant.
	Defaulted
	// Required stops the render if the value is empty.
	Required
	// Converted passes the value to Func, which takes the shape Wants.
	Converted
	// Merged combines the value with other maps or lists.
	Merged
	// Templated passes the value, or its YAML, to tpl.
	Templated
	// Encoded passes the value to toYaml, toJson or their like.
	Encoded
	// Printed writes the value to the output, at Landing if that is known.
	Printed
	// Assigned is a template's own writing of the key, with set.
	Assigned
	// Lost means that the analysis could not follow the value: it has a key
	// computed at render time, or went where the analysis does not look.
	Lost
)

// A Use is one thing that a template does with a value.
type Use struct {
	How How
	At  Position
	// Template is the file being rendered, which differs from At.File in a helper.
	Template string
	// Guard holds whenever the use happens.
	Guard *Cond

	Func    string     // the template function involved, or "with", if any
	Const   any        // see How: a string, float64, bool, or an empty list or map
	Instead *Value     // for Defaulted, the fallback if that is a value
	Wants   data.Shape // the only shape that Func takes, if there is just one
	Landing *Landing   // for Printed, where it can be told

	// Maybe marks a Read that looks in several places at once, such as a key of
	// merged maps or of "default a b". The key need be in just one of them.
	Maybe bool
	// InValue marks a use by a template that is the default of a value, which tpl runs. Prints do not have it.
	InValue bool
}

// PassesOn reports whether the use hands the value on in one piece, so that keys
// which no template names may matter. A checksum does not count, nor does a
// computed key, since [Value.Elem] tells what becomes of the member.
func (u Use) PassesOn() bool {
	switch u.How {
	case Printed:
		return u.Landing == nil || !slices.ContainsFunc(u.Landing.Via, func(function string) bool { return strings.HasSuffix(function, "sum") })
	case Lost:
		return u.Func != "index" && u.Func != "hasKey"
	}
	return false
}

// A Branch is one arm of an if, with or range.
type Branch struct {
	// At is the position of the IfNode, WithNode or RangeNode. An "else if" is
	// a node of its own inside the else arm.
	At Position
	// Else marks the arm taken when the test fails, written or not.
	Else bool
	// Last is the offset of the last node of the whole if, with or range, which its end follows.
	Last int
	// Test is the node's own condition for this arm.
	Test *Cond
	// Guards are the whole conditions under which the arm runs, one for each
	// way to reach it, up to a limit. The arm runs if any of them holds.
	Guards []*Cond
}

// A Refusal is a call of fail, or of required on a text that is made of values.
type Refusal struct {
	At    Position
	Guard *Cond // holds whenever the call happens
}
